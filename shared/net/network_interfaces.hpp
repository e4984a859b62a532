// This machine's IP addresses and subnets. No function here sends a packet.
#pragma once

#include <optional>
#include <vector>

#include "shared/net/ip_address.hpp"

namespace fivefold::net {

struct InterfaceAddress {
  Subnet subnet;  ///< `subnet.address` is this machine's address.
  std::optional<IpAddress> broadcast_ip;
};

/// Returns the addresses of the connected interfaces, except loopback.
std::vector<InterfaceAddress> list_interface_addresses();

/// Returns the source address that the routing table selects for `destination_ip`, or std::nullopt
/// if there is no route.
std::optional<IpAddress> find_source_address(IpAddress destination_ip);

/// Returns the addresses that other machines can dial: first the source address of the IPv4 default
/// route, then that of the IPv6 default route, then the others. Omits link-local IPv6 addresses,
/// which cannot be dialed without an interface name.
std::vector<IpAddress> list_reachable_addresses();

/// Returns true if `ip` is not a public address, or is in the subnet of one of `interfaces`.
bool is_on_local_network(IpAddress ip, const std::vector<InterfaceAddress>& interfaces);

}  // namespace fivefold::net
