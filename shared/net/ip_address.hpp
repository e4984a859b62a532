// IPv4 and IPv6 addresses, and their classification.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fivefold::net {

/// The default value is `::`. An IPv4 address is stored in its IPv4-mapped form, `::ffff:a.b.c.d`.
struct IpAddress {
  static constexpr std::size_t ipv4_offset = 12;

  /// `value` is in host byte order: 127.0.0.1 is 0x7F000001.
  static constexpr IpAddress from_ipv4(std::uint32_t value) {
    IpAddress ip{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}};
    for (std::size_t i = 0; i < 4; ++i)
      ip.bytes[ipv4_offset + i] = static_cast<std::uint8_t>(value >> (24 - 8 * i));
    return ip;
  }

  bool is_ipv4() const;
  /// Returns true for `::` and 0.0.0.0.
  bool is_unspecified() const;
  bool is_loopback() const;
  bool is_link_local() const;
  /// Returns false for an address that the internet does not route to: loopback, link-local,
  /// private, carrier-grade NAT, multicast or reserved.
  bool is_public() const;

  auto operator<=>(const IpAddress&) const = default;

  std::array<std::uint8_t, 16> bytes{};
};

inline constexpr IpAddress any_ipv4 = IpAddress::from_ipv4(0);
inline constexpr IpAddress loopback_ip = IpAddress::from_ipv4(0x7F000001);
inline constexpr IpAddress ipv6_loopback_ip{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

struct Subnet {
  bool contains(IpAddress ip) const;
  /// Returns `address` with every bit after the prefix cleared.
  IpAddress get_first_address() const;
  /// Returns `address` with every bit after the prefix set.
  IpAddress get_last_address() const;

  IpAddress address;
  int prefix_length = 0;  ///< At most 32 if `address` is IPv4, otherwise at most 128.
};

struct SocketAddress {
  IpAddress ip;
  std::uint16_t port = 0;
  std::uint32_t scope_id = 0;  ///< The interface index of a link-local IPv6 address.
  auto operator<=>(const SocketAddress&) const = default;
};

/// Returns the part of `ip` that identifies a subscriber, for bans and rate limits: the /64 prefix
/// of an IPv6 address, because a host can use any address in it, or a whole IPv4 or loopback
/// address.
IpAddress get_subscriber_prefix(IpAddress ip);
/// Formats get_subscriber_prefix(), such as "192.0.2.1" or "2001:db8::/64".
std::string format_subscriber_prefix(IpAddress ip);

/// Parses a dotted-decimal IPv4 address, in which leading zeros do not denote octal, or an IPv6
/// address. Returns std::nullopt if `text` is neither.
std::optional<IpAddress> parse_ip(std::string_view text);
std::string format_ip(IpAddress ip);

}  // namespace fivefold::net
