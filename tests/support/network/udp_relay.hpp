// Forwards UDP datagrams between clients and a server on loopback, applying LinkImpairments.
#pragma once

#include <map>
#include <memory>

#include "shared/net/udp_socket.hpp"
#include "tests/support/network/impairments.hpp"

namespace fivefold::test {

class UdpRelay {
 public:
  UdpRelay(net::SocketAddress server_address, std::uint64_t seed)
      : server_address_(server_address), random_(seed) {}

  /// Returns the address to which clients connect.
  net::SocketAddress get_address() const { return listen_socket_.get_address(); }
  /// Receives pending datagrams and forwards those whose delay has elapsed. Call every few
  /// milliseconds.
  void forward_datagrams(const LinkImpairments& impairments, Time now);
  /// Changes the source port from which the server receives each client's datagrams.
  void change_client_addresses();

 private:
  struct RelayRoute {
    std::unique_ptr<net::UdpSocket> upstream_socket;
    ImpairmentModel upstream_model;
    ImpairmentModel downstream_model;
  };
  struct DelayedDatagram {
    net::SocketAddress client_address;
    bool is_upstream = false;
    Bytes bytes;
  };

  RelayRoute& get_or_create_route(net::SocketAddress client_address);
  void schedule_datagram(ImpairmentModel& model, const DelayedDatagram& datagram,
                         const LinkImpairments& impairments, Time now);

  net::SocketAddress server_address_;
  Random random_;
  net::UdpSocket listen_socket_{{net::loopback_ip, 0}};
  std::map<net::SocketAddress, RelayRoute> routes_;  ///< Keyed by client address.
  std::multimap<Time, DelayedDatagram> delayed_datagrams_;
};

}  // namespace fivefold::test
