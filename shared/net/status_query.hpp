// Connectionless server status requests and responses.
#pragma once

#include <optional>
#include <vector>

#include "shared/net/address_resolver.hpp"
#include "shared/net/transport.hpp"
#include "shared/net/udp_socket.hpp"

namespace fivefold::net {

/// Every request is padded to this size and no response is larger, which prevents traffic
/// amplification with a spoofed source address.
inline constexpr std::size_t status_request_bytes = 640;
inline constexpr std::size_t status_header_bytes = 16;
inline constexpr std::size_t max_status_payload_bytes = status_request_bytes - status_header_bytes;

bool is_status_request(ByteSpan datagram);
/// Builds the response to `request`. `payload` must not exceed `max_status_payload_bytes`.
Bytes make_status_response(ByteSpan request, ByteSpan payload);

struct StatusResponse {
  SocketAddress server_address;
  Bytes payload;
};

/// Sends status requests and collects the responses on a non-blocking socket.
class StatusQuery {
 public:
  StatusQuery();
  /// Sends one request. A broadcast address queries every server of that subnet that listens on the
  /// port.
  void send_request(SocketAddress server_address);
  /// Returns the responses received, waiting up to `timeout` for the first datagram.
  std::vector<StatusResponse> receive_responses(Duration timeout = {});

 private:
  UdpSocket socket_;
  Bytes request_;
};

/// Resends a request to each address from `resolver` until one responds, and returns the payload.
/// Returns std::nullopt if `timeout` expires after the lookups have finished. Throws UserError if
/// no address resolves.
std::optional<Bytes> query_server_status(AddressResolver resolver, Duration timeout);

}  // namespace fivefold::net
