// The server side of status queries.
#pragma once

#include <functional>
#include <optional>

#include "shared/net/rate_limiter.hpp"
#include "shared/net/udp_socket.hpp"

namespace fivefold::net {

class StatusResponder {
 public:
  /// Responses are sent on `socket`, with the payload that `status_provider` returns. Both must
  /// outlive the responder.
  StatusResponder(const UdpSocket& socket, const std::function<Bytes()>& status_provider);

  /// Responds to `request`, a status request, unless a rate limit is exceeded.
  void handle_request(ByteSpan request, const UdpPath& path, Time now);
  /// Responds to the broadcast requests that `socket` misses if it is bound to one address.
  void poll_broadcasts(Time now);
  std::uint64_t get_sent_bytes() const { return sent_bytes_; }

 private:
  const UdpSocket& socket_;
  const std::function<Bytes()>& status_provider_;
  std::optional<UdpSocket> broadcast_socket_;
  PerIpRateLimiter per_ip_limiter_{{40, std::chrono::milliseconds(50)}};
  RateLimiter global_limiter_{200, std::chrono::milliseconds(5)};
  std::uint64_t sent_bytes_ = 0;
};

}  // namespace fivefold::net
