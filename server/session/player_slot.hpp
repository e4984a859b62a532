// The game server's per-player state.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/replication/replicator.hpp"
#include "server/session/input_queue.hpp"
#include "server/session/paced_transfer.hpp"
#include "shared/net/secure_endpoint.hpp"

namespace fivefold {

/// The state that lasts for one connection of a player.
struct ClientConnection {
  net::PeerId peer = 0;
  std::uint8_t epoch = 0;  ///< Incremented for each JoinAcceptedMessage; identifies stale packets.
  std::unique_ptr<Replicator> replicator;
  /// Set while the match description is being sent. Snapshots start after it.
  std::optional<PacedTransfer> description_transfer;
  InputQueue inputs;
  // Arguments: burst size and refill interval. Each sustained rate is several times that of a
  // normal client, and each burst size admits the packets that arrive together after a network
  // stall.
  net::RateLimiter datagram_limiter{400, std::chrono::milliseconds(5)};
  net::RateLimiter message_limiter{200, std::chrono::milliseconds(15)};
  net::RateLimiter chat_limiter{5, std::chrono::seconds(2)};
};

struct PlayerSlot {
  PlayerId id = invalid_player_id;  ///< `invalid_player_id` while the slot is free.
  std::string name;
  net::CryptoKey key{};  ///< The client's public key, which identifies the player.
  net::SocketAddress address;
  std::optional<ClientConnection> client;  ///< std::nullopt while the player is disconnected.
};

}  // namespace fivefold
