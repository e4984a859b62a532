// Keeps a UDP port mapped on the router. The work runs in a child process, which bounds the memory
// and the time that a router's response can take, and removes the mapping even if the server is
// killed.
#pragma once

#include <optional>

#include "shared/net/ip_address.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/protocol/hosting_status.hpp"

namespace fivefold::server {

/// The hidden subcommand of fivefold-server that calls run_port_mapper_process(). Its argument is
/// the server's address.
inline constexpr const char* port_mapper_subcommand = "port-mapper";

/// The interval between attempts while the port is not mapped.
inline constexpr std::chrono::seconds mapping_retry_interval{20};

/// The server's handle to the child process. Only the destructor blocks, until the mapping has been
/// removed.
class PortMapper {
 public:
  /// `server_address` is the address to which the server is bound.
  explicit PortMapper(net::SocketAddress server_address) : server_address_(server_address) {}

  /// Starts or restarts the process if that is due, and returns its latest status.
  const protocol::PortMappingStatus& poll_status(Time now);

 private:
  net::SocketAddress server_address_;
  std::optional<ChildProcess> process_;
  Time next_start_time_{};
  protocol::PortMappingStatus status_{protocol::PortMappingState::pending};
};

/// Maps the port, renews the mapping and reports each outcome to the parent process. On a stop
/// signal, removes the mapping and returns.
void run_port_mapper_process(net::SocketAddress server_address);

}  // namespace fivefold::server
