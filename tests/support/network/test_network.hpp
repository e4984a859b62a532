// Server and client transports connected by impaired links, with an injected clock.
#pragma once

#include <cstdint>
#include <memory>

#include "shared/net/transport.hpp"
#include "tests/support/network/impairments.hpp"

namespace fivefold::test {

/// Must outlive the client transports that it creates.
class TestNetwork {
 public:
  TestNetwork() = default;
  TestNetwork(const TestNetwork&) = delete;
  TestNetwork& operator=(const TestNetwork&) = delete;
  virtual ~TestNetwork() = default;

  virtual net::Transport& get_server_transport() = 0;
  /// Returns the address to which clients connect.
  virtual net::SocketAddress get_server_address() const = 0;
  virtual std::unique_ptr<net::Transport> create_client_transport() = 0;
  /// Sets the network's clock. Call before polling the transports at `now`.
  virtual void advance_time(Time now) = 0;
  /// Changes every client's source address without notifying it (NAT rebinding, as after a router
  /// restart).
  virtual void change_client_addresses() = 0;

  /// May be modified at any time.
  LinkImpairments impairments;
};

/// Creates a network that uses no sockets and is deterministic for a given `seed`. Each client has
/// a distinct IP address. Traffic counters include ENet headers, but not pings or acknowledgments.
std::unique_ptr<TestNetwork> make_memory_network(std::uint64_t seed);

/// Creates a network that runs ENet over loopback sockets through a UdpRelay.
std::unique_ptr<TestNetwork> make_socket_network(std::uint64_t seed);

}  // namespace fivefold::test
