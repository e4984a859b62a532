#include "client/connection/lan_discovery.hpp"

#include <algorithm>

#include "shared/net/network_interfaces.hpp"

namespace fivefold {

LanDiscovery::LanDiscovery() {
  for (const net::InterfaceAddress& interface : net::list_interface_addresses()) {
    // A datagram to 255.255.255.255 would be sent only on the default route's interface.
    if (interface.broadcast_ip)
      target_addresses_.push_back({*interface.broadcast_ip, net::default_port});
  }
}

void LanDiscovery::update_discovery(Time now) {
  constexpr int max_request_count = 4;
  constexpr std::size_t max_server_count = 64;
  if (is_finished_) return;
  for (const net::StatusResponse& response : status_query_.receive_responses()) {
    const auto status = protocol::decode_status(response.payload);
    const bool is_known =
        std::ranges::contains(servers_, response.server_address, &DiscoveredServer::address);
    if (status && !is_known && servers_.size() < max_server_count)
      servers_.push_back({response.server_address, *status});
  }
  if (now < next_request_time_) return;
  next_request_time_ = now + std::chrono::milliseconds(500);
  is_finished_ = request_count_++ == max_request_count;
  if (is_finished_) return;
  for (const net::SocketAddress address : target_addresses_) status_query_.send_request(address);
}

}  // namespace fivefold
