// Encrypted connections that have no player slot yet.
#pragma once

#include <deque>
#include <optional>

#include "server/session/access_control.hpp"
#include "shared/net/secure_endpoint.hpp"

namespace fivefold {

struct PendingConnection {
  net::PeerId peer = 0;
  net::SocketAddress address;
  net::CryptoKey key{};  ///< The client's authenticated public key.
  net::CryptoKey handshake_hash{};
  Time arrival_time{};
  std::string name;  ///< From the join request.
  /// Set from the challenge until the client's proof arrives.
  std::optional<CredentialChallenge> challenge;
};

class PendingConnections {
 public:
  static constexpr std::size_t max_connection_count = 64;
  /// Allows for several retransmissions of each message on a lossy link.
  static constexpr Duration join_timeout = std::chrono::seconds(20);

  void add_connection(PendingConnection connection);
  std::optional<PendingConnection> take_connection(net::PeerId peer);
  /// Removes and returns the oldest connection if it has not joined within `join_timeout`, or if
  /// there are more than `max_connection_count` connections.
  std::optional<PendingConnection> take_connection_to_evict(Time now);

 private:
  std::deque<PendingConnection> connections_;  ///< Oldest first.
};

}  // namespace fivefold
