// Read-only HTTP endpoints: /healthz and /metrics.
#pragma once

#include <cstdint>
#include <string>
#include <thread>

#include "server/monitoring/metrics.hpp"
#include "shared/net/address.hpp"

namespace fivefold::server {

class MonitoringServer {
 public:
  /// Serves requests on its own thread. Throws a UserError if it cannot listen on `address`.
  MonitoringServer(const net::HostAndPort& address, const SharedServerMetrics& metrics);

  std::uint16_t get_port() const { return port_; }

 private:
  std::uint16_t port_ = 0;
  std::jthread thread_;
};

}  // namespace fivefold::server
