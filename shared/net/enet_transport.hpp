// Transport implementation that uses ENet over UDP sockets.
#pragma once

#include <memory>

#include "shared/net/transport.hpp"

namespace fivefold::net {

class UdpTransport : public Transport {
 public:
  /// Returns the address to which the socket is bound.
  virtual SocketAddress get_address() const = 0;
  std::uint16_t get_port() const { return get_address().port; }
  /// Blocks until a datagram or a signal arrives, or `timeout` expires.
  virtual void wait_for_datagram(Duration timeout) = 0;
};

/// The IPv6 sources from which a server transport accepts datagrams.
enum class Ipv6Sources : std::uint8_t { any, local_network };

/// Listens on `address`; port 0 selects an ephemeral port. Throws UserError if the address is in
/// use or is not local.
std::unique_ptr<UdpTransport> open_server_transport(SocketAddress address,
                                                    Ipv6Sources ipv6_sources = Ipv6Sources::any);

/// Opens a transport that rejects all incoming connections.
std::unique_ptr<UdpTransport> open_client_transport();

}  // namespace fivefold::net
