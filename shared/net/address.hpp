// Server addresses as people write them: HOST, HOST:PORT or [IPV6]:PORT.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shared/net/ip_address.hpp"

namespace fivefold::net {

inline constexpr std::uint16_t default_port = 27555;
inline constexpr std::size_t max_host_name_length = 253;

/// An unresolved address.
struct HostAndPort {
  /// A lowercase host name, or an IP address in canonical form. An IPv6 address has no brackets,
  /// and may end with "%INTERFACE".
  std::string host;
  std::uint16_t port = default_port;
  bool operator==(const HostAndPort&) const = default;
};

std::string to_string(SocketAddress address);
std::string to_string(const HostAndPort& host_and_port);

/// Returns `host` without the brackets in which an IPv6 address may be written.
std::string_view remove_brackets(std::string_view host);

/// Parses HOST, HOST:PORT, IPV6, [IPV6] or [IPV6]:PORT, ignoring surrounding whitespace and the
/// prefix "udp://". `implicit_port` applies if `text` has no port. Throws UserError if `text` is
/// invalid.
HostAndPort parse_host_and_port(std::string_view text, std::uint16_t implicit_port = default_port);

}  // namespace fivefold::net
