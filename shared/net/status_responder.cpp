#include "shared/net/status_responder.hpp"

#include "shared/net/network_interfaces.hpp"
#include "shared/net/status_query.hpp"

namespace fivefold::net {

StatusResponder::StatusResponder(const UdpSocket& socket,
                                 const std::function<Bytes()>& status_provider)
    : socket_(socket), status_provider_(status_provider) {
  const SocketAddress address = socket.get_address();
  for (const InterfaceAddress& interface : list_interface_addresses()) {
    // Shared, because other servers may be bound to other addresses of the same subnet.
    if (interface.subnet.address == address.ip && interface.broadcast_ip)
      broadcast_socket_.emplace(SocketAddress{*interface.broadcast_ip, address.port},
                                AddressSharing::shared);
  }
}

void StatusResponder::handle_request(ByteSpan request, const UdpPath& path, Time now) {
  if (!status_provider_ || !per_ip_limiter_[path.remote_address.ip].try_acquire(now) ||
      !global_limiter_.try_acquire(now))
    return;
  const Bytes response = make_status_response(request, status_provider_());
  socket_.send_datagram(path, response);
  sent_bytes_ += response.size();
}

void StatusResponder::poll_broadcasts(Time now) {
  constexpr int max_datagram_count = 64;
  for (int count = 0; broadcast_socket_ && count < max_datagram_count; ++count) {
    const auto datagram = broadcast_socket_->receive_datagram();
    if (!datagram) return;
    if (is_status_request(datagram->bytes))
      handle_request(datagram->bytes, {datagram->path.remote_address}, now);
  }
}

}  // namespace fivefold::net
