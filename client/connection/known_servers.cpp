#include "client/connection/known_servers.hpp"

#include <format>
#include <string>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/key_file.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"

namespace fivefold {
namespace {

constexpr std::string_view known_servers_kind = "known-servers";

struct KnownServer {
  std::string address;
  net::CryptoKey key;
};

net::KeyFile read_known_servers(const std::filesystem::path& file) {
  if (!is_file_missing(file)) return net::read_key_file(file, known_servers_kind);
  return {.contents = net::format_key_file_header(known_servers_kind) + "\n"};
}

/// Parses HOST:PORT, whitespace and a hexadecimal key.
KnownServer parse_known_server(const std::filesystem::path& file, const net::KeyFileEntry& entry) {
  const std::string_view text = entry.text;
  const std::size_t separator_index = std::min(text.find_first_of(" \t"), text.size());
  const auto key = net::parse_key(trim_whitespace(text.substr(separator_index)));
  if (!key) {
    throw UserError("{}:{}: expected HOST:PORT and 64 hexadecimal digits", file.string(),
                    entry.line_number)
        .with_hint("correct or delete the line");
  }
  try {
    return {net::to_string(net::parse_host_and_port(text.substr(0, separator_index))), *key};
  } catch (const UserError& error) {
    throw error.with_location(std::format("{}:{}", file.string(), entry.line_number));
  }
}

}  // namespace

std::optional<net::CryptoKey> find_known_key(const std::filesystem::path& file,
                                             const net::HostAndPort& server) {
  const std::string address = net::to_string(server);
  std::optional<net::CryptoKey> key;  // The last entry for `address` takes precedence.
  for (const net::KeyFileEntry& entry : read_known_servers(file).entries) {
    const KnownServer known_server = parse_known_server(file, entry);
    if (known_server.address == address) key = known_server.key;
  }
  return key;
}

void save_known_key(const std::filesystem::path& file, const net::HostAndPort& server,
                    const net::CryptoKey& key) {
  const std::string address = net::to_string(server);
  const std::string hex = net::to_hex(key);
  create_parent_directories(file);
  const ScopedFileLock lock(file);
  auto [contents, entries] = read_known_servers(file);
  bool has_entry = false;
  for (const net::KeyFileEntry& entry : entries) {
    if (parse_known_server(file, entry).address != address) continue;
    contents.replace(entry.byte_offset + entry.text.size() - hex.size(), hex.size(), hex);
    has_entry = true;
  }
  if (!has_entry) {
    const std::string_view newline = contents.contains("\r\n") ? "\r\n" : "\n";
    if (!contents.ends_with('\n')) contents += newline;
    contents += std::format("{} {}{}", address, hex, newline);
  }
  write_file_atomically(file, contents);
}

}  // namespace fivefold
