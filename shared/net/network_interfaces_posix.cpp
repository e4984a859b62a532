#include <algorithm>
#include <bit>
#include <memory>
#include <span>

#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include "shared/net/network_interfaces.hpp"
#include "shared/net/socket_address_posix.hpp"

namespace fivefold::net {
namespace {

int count_prefix_bits(IpAddress netmask, bool is_ipv4) {
  int bit_count = 0;
  for (const std::uint8_t byte :
       std::span(netmask.bytes).subspan(is_ipv4 ? IpAddress::ipv4_offset : 0))
    bit_count += std::popcount(byte);
  return bit_count;
}

}  // namespace

// Connecting a UDP socket selects the route and sends nothing.
std::optional<IpAddress> find_source_address(IpAddress destination_ip) {
  const int family = destination_ip.is_ipv4() ? AF_INET : AF_INET6;
  const int descriptor = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return std::nullopt;
  // Prefer a stable IPv6 address to a temporary one, which expires within days.
  constexpr int prefer_stable_source = 0x0002;  // IPV6_PREFER_SRC_PUBLIC
  setsockopt(descriptor, IPPROTO_IPV6, IPV6_ADDR_PREFERENCES, &prefer_stable_source,
             sizeof prefer_stable_source);
  NativeAddress address = to_native_address({destination_ip, 1}, family);
  socklen_t address_size = sizeof address;
  const bool has_route = connect(descriptor, &address.generic, address_size) == 0 &&
                         getsockname(descriptor, &address.generic, &address_size) == 0;
  close(descriptor);
  return has_route ? std::optional(from_native_address(address.generic).ip) : std::nullopt;
}

std::vector<InterfaceAddress> list_interface_addresses() {
  ifaddrs* list_head = nullptr;
  if (getifaddrs(&list_head) != 0) return {};
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list_guard(list_head, freeifaddrs);
  std::vector<InterfaceAddress> addresses;
  for (const ifaddrs* entry = list_head; entry != nullptr; entry = entry->ifa_next) {
    const int family = entry->ifa_addr != nullptr ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if ((entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING ||
        (family != AF_INET && family != AF_INET6))
      continue;
    const IpAddress ip = from_native_address(*entry->ifa_addr).ip;
    const Subnet subnet{
        ip, count_prefix_bits(from_native_address(*entry->ifa_netmask).ip, ip.is_ipv4())};
    const bool can_broadcast =
        ip.is_ipv4() && (entry->ifa_flags & IFF_BROADCAST) != 0 && subnet.prefix_length < 31;
    addresses.push_back(
        {subnet, can_broadcast ? std::optional(subnet.get_last_address()) : std::nullopt});
  }
  return addresses;
}

std::vector<IpAddress> list_reachable_addresses() {
  // These are reserved for documentation, so only a default route leads to them.
  constexpr IpAddress remote_ipv4 = IpAddress::from_ipv4(0xCB007101);
  constexpr IpAddress remote_ipv6{{0x20, 0x01, 0x0D, 0xB8, 0xFF, 0xFF, 0xFF, 0xFF, 1}};
  std::vector<IpAddress> addresses;
  const auto add_address = [&](std::optional<IpAddress> ip) {
    if (ip && !ip->is_loopback() && (ip->is_ipv4() || !ip->is_link_local()) &&
        !std::ranges::contains(addresses, *ip))
      addresses.push_back(*ip);
  };
  add_address(find_source_address(remote_ipv4));
  add_address(find_source_address(remote_ipv6));
  for (const InterfaceAddress& interface : list_interface_addresses())
    add_address(interface.subnet.address);
  return addresses;
}

bool is_on_local_network(IpAddress ip, const std::vector<InterfaceAddress>& interfaces) {
  return !ip.is_public() || std::ranges::any_of(interfaces, [&](const InterfaceAddress& interface) {
    // DHCPv6 assigns an address as a /128, although the network is its /64.
    return interface.subnet.contains(ip) ||
           get_subscriber_prefix(interface.subnet.address) == get_subscriber_prefix(ip);
  });
}

}  // namespace fivefold::net
