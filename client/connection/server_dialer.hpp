// Connects to all of a server's addresses at once, and keeps the first connection that completes
// its handshake.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shared/net/address_resolver.hpp"
#include "shared/net/secure_endpoint.hpp"

namespace fivefold {

class ServerDialer {
 public:
  /// `endpoint` must outlive the dialer.
  ServerDialer(net::SecureEndpoint& endpoint, const std::vector<net::HostAndPort>& addresses)
      : endpoint_(endpoint), resolver_(addresses) {}
  ServerDialer(const ServerDialer&) = delete;
  ServerDialer& operator=(const ServerDialer&) = delete;
  ~ServerDialer() { cancel_attempts(); }

  /// Starts an attempt for each address that has none, and periodically resolves host names again.
  /// Call it every frame while there is no connection.
  void update_attempts(Time now, const std::optional<net::CryptoKey>& expected_key);
  /// Returns true if `event` establishes a connection, which then belongs to the caller; the other
  /// attempts are canceled. Ignores an event that is not about an attempt.
  bool handle_event(const net::ConnectionEvent& event);

  /// Returns true while a server at one of the addresses is performing a handshake.
  bool is_server_responding() const;
  /// Returns the event with which an address was rejected: another key, another protocol version
  /// or an invalid handshake. This does not end the other attempts, because an invite's LAN address
  /// can belong to an unrelated server on the guest's network.
  const std::optional<net::ConnectionEvent>& get_rejection() const { return rejection_; }
  /// Returns true if every address has been rejected, or none could be resolved.
  bool has_failed() const { return has_failed_; }
  const std::optional<UserError>& get_lookup_error() const { return resolver_.get_error(); }

 private:
  struct DialAttempt {
    std::optional<net::PeerId> peer;
    Time retry_time{};
    bool is_rejected = false;
  };

  void cancel_attempts();

  net::SecureEndpoint& endpoint_;
  net::AddressResolver resolver_;
  std::optional<Time> next_lookup_time_;
  std::map<net::SocketAddress, DialAttempt> attempts_;
  std::optional<net::ConnectionEvent> rejection_;
  bool has_failed_ = false;
};

}  // namespace fivefold
