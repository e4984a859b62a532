// Conversions between SocketAddress and the socket API's structures. Internal to shared/net.
#pragma once

#include <cstring>

#include <netinet/in.h>

#include "shared/net/ip_address.hpp"

namespace fivefold::net {

inline IpAddress from_native_ip(const in_addr& ip) {
  return IpAddress::from_ipv4(ntohl(ip.s_addr));
}

inline IpAddress from_native_ip(const in6_addr& ip) { return {std::to_array(ip.s6_addr)}; }

inline in_addr to_native_ipv4(IpAddress ip) {
  in_addr native_ip{};
  std::memcpy(&native_ip, &ip.bytes[IpAddress::ipv4_offset], sizeof native_ip);
  return native_ip;
}

inline in6_addr to_native_ipv6(IpAddress ip) {
  in6_addr native_ip{};
  std::memcpy(&native_ip, ip.bytes.data(), sizeof native_ip);
  return native_ip;
}

/// `address` must have the family AF_INET or AF_INET6.
inline SocketAddress from_native_address(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const auto& ipv4_address = reinterpret_cast<const sockaddr_in&>(address);
    return {from_native_ip(ipv4_address.sin_addr), ntohs(ipv4_address.sin_port)};
  }
  const auto& ipv6_address = reinterpret_cast<const sockaddr_in6&>(address);
  return {from_native_ip(ipv6_address.sin6_addr), ntohs(ipv6_address.sin6_port),
          ipv6_address.sin6_scope_id};
}

union NativeAddress {
  sockaddr generic;
  sockaddr_in ipv4;
  sockaddr_in6 ipv6;
};

inline NativeAddress to_native_address(SocketAddress address, int family) {
  if (family == AF_INET)
    return {.ipv4 = {AF_INET, htons(address.port), to_native_ipv4(address.ip)}};
  return {.ipv6 = {AF_INET6, htons(address.port), 0, to_native_ipv6(address.ip), address.scope_id}};
}

}  // namespace fivefold::net
