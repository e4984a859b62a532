// Discovers servers on the LAN by UDP broadcast. Only LanDiscovery::update_discovery() sends
// packets.
#pragma once

#include <vector>

#include "shared/net/status_query.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold {

struct DiscoveredServer {
  net::SocketAddress address;
  protocol::ServerStatusMessage status;
};

class LanDiscovery {
 public:
  /// Targets the default port at the broadcast address of every network interface.
  LanDiscovery();
  explicit LanDiscovery(net::SocketAddress target_address) : target_addresses_{target_address} {}

  /// Sends due requests and collects responses. Never blocks. Discovery finishes 2 s after the
  /// first call.
  void update_discovery(Time now);
  bool is_finished() const { return is_finished_; }
  const std::vector<DiscoveredServer>& get_servers() const { return servers_; }

 private:
  std::vector<net::SocketAddress> target_addresses_;
  net::StatusQuery status_query_;
  Time next_request_time_{};
  int request_count_ = 0;
  bool is_finished_ = false;
  std::vector<DiscoveredServer> servers_;
};

}  // namespace fivefold
