// The long-term X25519 key pair that identifies a server or a player.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fivefold::net {

using CryptoKey = std::array<std::uint8_t, 32>;

struct Identity {
  CryptoKey secret_key{};
  CryptoKey public_key{};

  static Identity from_secret_key(const CryptoKey& secret_key);
  static Identity generate_random();
  /// Loads the identity file at `path`, creating it and its directory if missing. Concurrent
  /// callers get the same identity. Throws UserError, without modifying the file, if it is corrupt
  /// or has a newer format version. Otherwise calls restrict_file_permissions().
  static Identity load_or_create(const std::filesystem::path& path);
  /// Throws as load_or_create() does for an existing file, but writes nothing. Returns a warning if
  /// other users can access the file. A missing file is valid.
  static std::optional<std::string> validate_file(const std::filesystem::path& path);

  /// Creates or replaces the identity file at `path`. Throws UserError on failure.
  void save_to_file(const std::filesystem::path& path) const;
  /// Returns a secret that reveals neither `secret_key` nor `label`: their HMAC-SHA-256.
  CryptoKey derive_secret(std::string_view label) const;
};

/// Formats `key` as 64 hexadecimal digits.
std::string to_hex(const CryptoKey& key);
std::optional<CryptoKey> parse_key(std::string_view hex);

/// Formats the first 128 bits of `key` in groups of four hexadecimal digits, for manual comparison.
std::string format_fingerprint(const CryptoKey& key);

}  // namespace fivefold::net
