#include <algorithm>
#include <memory>
#include <thread>

#include <netdb.h>

#include "shared/net/address_resolver.hpp"
#include "shared/net/socket_address_posix.hpp"

namespace fivefold::net {

AddressResolver::AddressResolver(const std::vector<HostAndPort>& hosts) {
  for (const HostAndPort& host : hosts) lookups_.push_back({host});
  start_lookups();
}

AddressResolver::LookupResult AddressResolver::resolve_host(const HostAndPort& host_and_port) {
  const auto& [host, port] = host_and_port;
  // getaddrinfo would accept the historical notations, and read 192.168.1 as 192.168.0.1.
  if (host.find_first_not_of("0123456789.") == std::string::npos && !parse_ip(host)) {
    return std::unexpected(
        UserError("address '{}': expected four numbers from 0 to 255, such as 192.168.1.20", host));
  }
  const addrinfo hints{.ai_socktype = SOCK_DGRAM};
  addrinfo* list_head = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &list_head) != 0) {
    return std::unexpected(UserError("address '{}': cannot resolve the host name", host)
                               .with_hint("check the spelling"));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list_guard(list_head, freeaddrinfo);

  // Limit each family separately, so that many addresses of one cannot exclude the other.
  constexpr int max_addresses_per_family = 4;
  std::array<int, 2> family_counts{};
  std::vector<SocketAddress> addresses;
  for (const addrinfo* entry = list_head; entry != nullptr; entry = entry->ai_next) {
    const SocketAddress address = from_native_address(*entry->ai_addr);
    if (++family_counts[address.ip.is_ipv4() ? 0 : 1] <= max_addresses_per_family)
      addresses.push_back(address);
  }
  return addresses;
}

void AddressResolver::start_lookups() {
  for (HostLookup& lookup : lookups_) {
    if (lookup.pending_result.valid()) continue;
    std::packaged_task<LookupResult()> task([host = lookup.host] { return resolve_host(host); });
    lookup.pending_result = task.get_future();
    if (parse_ip(lookup.host.host)) {
      task();
    } else {
      std::thread(std::move(task)).detach();
    }
  }
}

std::vector<SocketAddress> AddressResolver::poll_addresses() {
  std::vector<SocketAddress> addresses;
  for (HostLookup& lookup : lookups_) {
    if (lookup.pending_result.valid() &&
        lookup.pending_result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
      if (LookupResult result = lookup.pending_result.get()) {
        lookup.addresses = std::move(*result);
      } else {
        error_ = result.error();
      }
    }
    for (const SocketAddress& address : lookup.addresses) {
      if (addresses.size() < max_candidate_count && !std::ranges::contains(addresses, address))
        addresses.push_back(address);
    }
  }
  return addresses;
}

bool AddressResolver::has_pending_lookup() const {
  return std::ranges::any_of(
      lookups_, [](const HostLookup& lookup) { return lookup.pending_result.valid(); });
}

}  // namespace fivefold::net
