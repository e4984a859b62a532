// The main loop of the port mapper's child process.
#include <algorithm>
#include <array>
#include <thread>

#include "server/port_mapping/port_mapper.hpp"
#include "server/port_mapping/router_client.hpp"
#include "shared/net/network_interfaces.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::server {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_heap_bytes = 32 << 20;
/// The time allowed for one attempt with both protocols. The UPnP search takes 2 s of it.
constexpr std::chrono::seconds attempt_timeout = 10s;
constexpr std::chrono::seconds removal_timeout = 2s;
/// Much shorter than the lease, to restore the mapping soon after the router restarts.
constexpr std::chrono::seconds max_renewal_interval = 60s;

/// The mapping of one local address on one router.
class RouterSession {
 public:
  RouterSession(net::IpAddress gateway, net::SocketAddress local_address)
      : gateway_(gateway),
        local_address_(local_address),
        clients_{make_nat_pmp_client(gateway, local_address),
                 make_upnp_client(gateway, local_address)} {}
  RouterSession(const RouterSession&) = delete;
  RouterSession& operator=(const RouterSession&) = delete;

  ~RouterSession() {
    const ScopedProcessDeadline deadline(removal_timeout);
    for (const auto& client : clients_) client->remove_mapping();
  }

  bool is_for_route(net::IpAddress gateway, net::SocketAddress local_address) const {
    return gateway == gateway_ && local_address == local_address_;
  }

  /// Tries each protocol, starting with the one that last succeeded. If none succeeds, returns the
  /// most informative failure.
  RouterResponse request_mapping() {
    const ScopedProcessDeadline deadline(attempt_timeout);
    RouterResponse best_response;
    for (auto& client : clients_) {
      if (is_stop_requested()) break;
      const RouterResponse response = client->request_mapping();
      if (response.status.state > best_response.status.state) best_response = response;
      if (response.status.state != protocol::PortMappingState::mapped) continue;
      std::swap(clients_.front(), client);
      break;
    }
    return best_response;
  }

 private:
  net::IpAddress gateway_;
  net::SocketAddress local_address_;
  std::array<std::unique_ptr<RouterClient>, 2> clients_;
};

/// Requests the mapping on the current default route, which changes when a laptop changes networks.
RouterResponse update_session(std::optional<RouterSession>& session,
                              net::SocketAddress server_address) {
  const std::optional<net::IpAddress> gateway = find_default_gateway();
  const std::optional<net::IpAddress> local_ip =
      gateway ? net::find_source_address(*gateway) : std::nullopt;
  if (!local_ip || (!server_address.ip.is_unspecified() && server_address.ip != local_ip))
    return {{protocol::PortMappingState::no_router}};
  const net::SocketAddress local_address{*local_ip, server_address.port};
  if (!session || !session->is_for_route(*gateway, local_address))
    session.emplace(*gateway, local_address);
  return session->request_mapping();
}

}  // namespace

void run_port_mapper_process(net::SocketAddress server_address) {
  install_stop_signal_handlers();
  limit_process_heap(max_heap_bytes);
  std::optional<RouterSession> session;
  Time lease_end_time{};
  for (Time next_attempt_time{}; !is_stop_requested(); std::this_thread::sleep_for(50ms)) {
    if (Clock::now() < next_attempt_time) continue;
    const RouterResponse response = update_session(session, server_address);
    if (is_stop_requested()) break;
    const Time now = Clock::now();
    const bool is_mapped = response.status.state == protocol::PortMappingState::mapped;
    next_attempt_time = now + (is_mapped ? std::clamp(response.lease / 2, 1s, max_renewal_interval)
                                         : mapping_retry_interval);
    // The mapping outlasts a renewal that gets no response.
    if (response.status.state == protocol::PortMappingState::no_response && now < lease_end_time)
      continue;
    lease_end_time = is_mapped ? now + std::min(response.lease, requested_lease) : now;
    send_report_to_parent(protocol::encode_report(response.status));
  }
}

}  // namespace fivefold::server
