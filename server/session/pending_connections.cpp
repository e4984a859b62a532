#include "server/session/pending_connections.hpp"

#include <algorithm>

namespace fivefold {

void PendingConnections::add_connection(PendingConnection connection) {
  const auto position = std::ranges::upper_bound(connections_, connection.arrival_time, {},
                                                 &PendingConnection::arrival_time);
  connections_.insert(position, std::move(connection));
}

std::optional<PendingConnection> PendingConnections::take_connection(net::PeerId peer) {
  const auto it = std::ranges::find(connections_, peer, &PendingConnection::peer);
  if (it == connections_.end()) return std::nullopt;
  PendingConnection connection = std::move(*it);
  connections_.erase(it);
  return connection;
}

std::optional<PendingConnection> PendingConnections::take_connection_to_evict(Time now) {
  if (connections_.empty()) return std::nullopt;
  const PendingConnection& oldest_connection = connections_.front();
  const bool should_evict = connections_.size() > max_connection_count ||
                            now - oldest_connection.arrival_time > join_timeout;
  return should_evict ? take_connection(oldest_connection.peer) : std::nullopt;
}

}  // namespace fivefold
