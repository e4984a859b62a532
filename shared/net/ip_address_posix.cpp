#include <algorithm>
#include <charconv>
#include <ranges>

#include <arpa/inet.h>

#include "shared/net/ip_address.hpp"

namespace fivefold::net {
namespace {

constexpr int subscriber_prefix_length = 64;

constexpr Subnet ipv4_link_local_subnet{IpAddress::from_ipv4(0xA9FE0000), 16};
constexpr auto non_public_ipv4_subnets = std::to_array<Subnet>({
    {IpAddress::from_ipv4(0x00000000), 8},
    {IpAddress::from_ipv4(0x0A000000), 8},
    {IpAddress::from_ipv4(0x64400000), 10},  // Carrier-grade NAT.
    {IpAddress::from_ipv4(0x7F000000), 8},
    ipv4_link_local_subnet,
    {IpAddress::from_ipv4(0xAC100000), 12},
    {IpAddress::from_ipv4(0xC0000000), 24},  // DS-Lite and 464XLAT.
    {IpAddress::from_ipv4(0xC0A80000), 16},
    {IpAddress::from_ipv4(0xE0000000), 3},  // Multicast, reserved and broadcast.
});

/// Returns the address of `subnet` with each bit after the prefix copied from `fill_byte`.
IpAddress fill_host_bits(const Subnet& subnet, std::uint8_t fill_byte) {
  IpAddress ip = subnet.address;
  int remaining_bit_count = subnet.prefix_length + (ip.is_ipv4() ? 96 : 0);
  for (std::uint8_t& byte : ip.bytes) {
    const int host_mask = 0xFF >> std::clamp(remaining_bit_count, 0, 8);
    byte = static_cast<std::uint8_t>((byte & ~host_mask) | (fill_byte & host_mask));
    remaining_bit_count -= 8;
  }
  return ip;
}

std::optional<IpAddress> parse_ipv4(std::string_view text) {
  if (std::ranges::count(text, '.') != 3) return std::nullopt;
  std::uint32_t value = 0;
  for (const auto digits : std::views::split(text, '.')) {
    std::uint8_t octet = 0;
    const char* digits_end = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data(), digits_end, octet);
    if (error != std::errc{} || end != digits_end) return std::nullopt;
    value = value << 8 | octet;
  }
  return IpAddress::from_ipv4(value);
}

}  // namespace

bool IpAddress::is_ipv4() const {
  return std::equal(bytes.begin(), bytes.begin() + ipv4_offset, any_ipv4.bytes.begin());
}

bool IpAddress::is_unspecified() const { return *this == IpAddress{} || *this == any_ipv4; }

bool IpAddress::is_loopback() const {
  return *this == ipv6_loopback_ip || Subnet{loopback_ip, 8}.contains(*this);
}

bool IpAddress::is_link_local() const {
  return ipv4_link_local_subnet.contains(*this) || Subnet{{{0xFE, 0x80}}, 10}.contains(*this);
}

bool IpAddress::is_public() const {
  constexpr Subnet ipv6_global_unicast_subnet{{{0x20}}, 3};
  if (!is_ipv4()) return ipv6_global_unicast_subnet.contains(*this);
  return std::ranges::none_of(non_public_ipv4_subnets,
                              [&](const Subnet& subnet) { return subnet.contains(*this); });
}

bool Subnet::contains(IpAddress ip) const {
  return ip.is_ipv4() == address.is_ipv4() &&
         Subnet{ip, prefix_length}.get_first_address() == get_first_address();
}

IpAddress Subnet::get_first_address() const { return fill_host_bits(*this, 0); }
IpAddress Subnet::get_last_address() const { return fill_host_bits(*this, 0xFF); }

IpAddress get_subscriber_prefix(IpAddress ip) {
  if (ip.is_ipv4() || ip.is_loopback()) return ip;
  return Subnet{ip, subscriber_prefix_length}.get_first_address();
}

std::string format_subscriber_prefix(IpAddress ip) {
  if (ip.is_ipv4() || ip.is_loopback()) return format_ip(ip);
  return format_ip(get_subscriber_prefix(ip)) + "/" + std::to_string(subscriber_prefix_length);
}

std::optional<IpAddress> parse_ip(std::string_view text) {
  if (!text.contains(':')) return parse_ipv4(text);
  IpAddress ip;
  if (text.contains('\0') || inet_pton(AF_INET6, std::string(text).c_str(), ip.bytes.data()) != 1)
    return std::nullopt;
  return ip;
}

std::string format_ip(IpAddress ip) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(ip.is_ipv4() ? AF_INET : AF_INET6,
                   &ip.bytes[ip.is_ipv4() ? IpAddress::ipv4_offset : 0], text.data(), text.size());
}

}  // namespace fivefold::net
