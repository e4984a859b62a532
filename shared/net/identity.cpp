#include "shared/net/identity.hpp"

#include <format>

#include "shared/core/bytes.hpp"
#include "shared/core/error.hpp"
#include "shared/net/key_file.hpp"
#include "shared/net/sodium_init.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"
#include "shared/platform/secret_file.hpp"

namespace fivefold::net {
namespace {

constexpr std::string_view identity_file_kind = "identity";

/// A dangling symbolic link does not count as missing: its target may be on an unmounted volume,
/// and a new key would change the identity.
bool is_identity_file_missing(const std::filesystem::path& path) {
  std::error_code ignored_error;
  return is_file_missing(path) && !is_symlink(path, ignored_error);
}

void create_identity_file(const std::filesystem::path& path) {
  create_parent_directories(path);
  const ScopedFileLock lock(path);
  if (!is_file_missing(path)) return;  // Another process acquired the lock first.
  Identity::generate_random().save_to_file(path);
}

CryptoKey read_secret_key(const std::filesystem::path& path) {
  const auto entries = read_key_file(path, identity_file_kind).entries;
  const auto secret_key = entries.size() == 1 ? parse_key(entries.front().text) : std::nullopt;
  if (!secret_key) {
    throw UserError("{}: expected exactly one key of 64 hexadecimal digits", path.string())
        .with_hint("restore the file, or rename it to generate a new identity");
  }
  return *secret_key;
}

}  // namespace

Identity Identity::from_secret_key(const CryptoKey& secret_key) {
  initialize_sodium();
  Identity identity{secret_key};
  crypto_scalarmult_base(identity.public_key.data(), secret_key.data());
  return identity;
}

Identity Identity::generate_random() {
  initialize_sodium();
  CryptoKey secret_key{};
  randombytes_buf(secret_key.data(), secret_key.size());
  return from_secret_key(secret_key);
}

Identity Identity::load_or_create(const std::filesystem::path& path) {
  if (is_identity_file_missing(path)) create_identity_file(path);
  const CryptoKey secret_key = read_secret_key(path);
  restrict_file_permissions(path);
  return from_secret_key(secret_key);
}

std::optional<std::string> Identity::validate_file(const std::filesystem::path& path) {
  if (is_identity_file_missing(path)) return std::nullopt;
  read_secret_key(path);
  return find_permission_warning(path);
}

void Identity::save_to_file(const std::filesystem::path& path) const {
  write_file_atomically(
      path, std::format("{}\n# Keep this key secret.\n{}\n",
                        format_key_file_header(identity_file_kind), to_hex(secret_key)));
}

CryptoKey Identity::derive_secret(std::string_view label) const {
  CryptoKey secret{};
  crypto_auth_hmacsha256(secret.data(), as_byte_span(label).data(), label.size(),
                         secret_key.data());
  return secret;
}

std::string to_hex(const CryptoKey& key) {
  std::array<char, 2 * sizeof(CryptoKey) + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), key.data(), key.size());
}

std::optional<CryptoKey> parse_key(std::string_view hex) {
  CryptoKey key{};
  if (hex.size() != 2 * key.size() || sodium_hex2bin(key.data(), key.size(), hex.data(), hex.size(),
                                                     nullptr, nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return key;
}

std::string format_fingerprint(const CryptoKey& key) {
  const std::string hex = to_hex(key);
  std::string fingerprint = hex.substr(0, 4);
  for (std::size_t offset = 4; offset < 32; offset += 4) fingerprint += "-" + hex.substr(offset, 4);
  return fingerprint;
}

}  // namespace fivefold::net
