// The known-servers file, which pins each server's public key (trust on first use).
#pragma once

#include <filesystem>
#include <optional>

#include "shared/net/address.hpp"
#include "shared/net/identity.hpp"

namespace fivefold {

/// Returns the key stored for `server`, or std::nullopt if there is none or `file` does not exist.
/// Throws a UserError if `file` is malformed or has a newer format version.
std::optional<net::CryptoKey> find_known_key(const std::filesystem::path& file,
                                             const net::HostAndPort& server);

/// Stores `key` for `server` under a file lock, and preserves the rest of `file` byte for byte.
/// Throws a UserError as find_known_key() does, or if `file` cannot be written.
void save_known_key(const std::filesystem::path& file, const net::HostAndPort& server,
                    const net::CryptoKey& key);

}  // namespace fivefold
