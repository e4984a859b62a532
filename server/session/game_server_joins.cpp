// GameServer's handlers for the messages of a client that has no player slot yet.
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/session/game_server.hpp"
#include "shared/core/overloaded.hpp"
#include "shared/core/text.hpp"

namespace fivefold {

void GameServer::handle_join_message(PendingConnection connection, ByteSpan bytes) {
  using protocol::DisconnectReason;
  if (shutdown_deadline_) {
    return reject_connection(connection,
                             {DisconnectReason::server_shutdown, "The server is shutting down."});
  }
  if (options_.find_ban_reason) {
    if (const auto ban_reason = options_.find_ban_reason(connection.key, connection.address.ip))
      return reject_connection(connection, {DisconnectReason::banned, *ban_reason});
  }
  if (const auto message = protocol::decode_client_message(bytes)) {
    const auto* request = std::get_if<protocol::JoinRequestMessage>(&*message);
    const auto* proof = std::get_if<protocol::CredentialProofMessage>(&*message);
    if (request != nullptr && !connection.challenge)
      return handle_join_request(std::move(connection), *request);
    if (proof != nullptr && connection.challenge)
      return handle_credential_proof(connection, *proof);
  }
  reject_connection(connection, {DisconnectReason::malformed_message,
                                 "The message was not a valid step of a join."});
}

void GameServer::handle_join_request(PendingConnection connection,
                                     const protocol::JoinRequestMessage& request) {
  connection.name = sanitize_text(request.name, max_player_name_length);
  if (connection.name.empty()) connection.name = "Player";
  const Overloaded decision_handler{
      [&](NoCredentialRequired) { accept_player(connection); },
      [&](const CredentialChallenge& challenge) {
        send_message(connection.peer, protocol::CredentialChallengeMessage{challenge.share});
        connection.challenge = challenge;
        pending_connections_.add_connection(connection);
      },
      [&](const protocol::DisconnectMessage& rejection) {
        reject_connection(connection, rejection);
      },
  };
  std::visit(decision_handler, access_control_.check_request(request, connection.handshake_hash));
}

void GameServer::handle_credential_proof(const PendingConnection& connection,
                                         const protocol::CredentialProofMessage& proof) {
  if (const auto rejection =
          access_control_.check_proof(*connection.challenge, proof, connection.address.ip, now_))
    return reject_connection(connection, *rejection);
  // The server proves itself last: its tag would let a client test a guess without being counted.
  send_message(connection.peer,
               protocol::CredentialProofMessage{connection.challenge->result.local_tag});
  accept_player(connection);
}

void GameServer::accept_player(const PendingConnection& connection) {
  const auto player_id = get_simulation().add_player(net::to_hex(connection.key), connection.name);
  if (!player_id) {
    return reject_connection(connection, {protocol::DisconnectReason::server_full,
                                          std::format("The server is full ({0} of {0}).",
                                                      hosted_match_.config.player_capacity)});
  }
  PlayerSlot& slot = slots_[*player_id];
  const bool is_rejoining = slot.id != invalid_player_id;
  disconnect_client(slot, protocol::DisconnectReason::session_replaced, {});
  slot = {*player_id, connection.name, connection.key, connection.address,
          ClientConnection{connection.peer}};
  ++counters_.join_count;
  spdlog::info("{} {} from {} with key {}", slot.name, is_rejoining ? "rejoined" : "joined",
               net::to_string(connection.address), net::format_fingerprint(connection.key));
  send_join_accepted(slot);
}

void GameServer::reject_connection(const PendingConnection& connection,
                                   const protocol::DisconnectMessage& rejection) {
  send_message(connection.peer, rejection);
  endpoint_.close_connection(connection.peer);
  const bool is_banned = rejection.reason == protocol::DisconnectReason::banned;
  record_rejection(connection.address, (is_banned ? "banned: " : "") + rejection.text);
}

void GameServer::record_rejection(net::SocketAddress address, std::string_view reason) {
  ++counters_.rejection_count;
  if (rejection_log_limiter_.try_acquire(now_))
    spdlog::info("Rejected {}: {}", net::to_string(address), reason);
}

void GameServer::send_join_accepted(PlayerSlot& slot) {
  ClientConnection& client = *slot.client;
  client.replicator =
      std::make_unique<Replicator>(hosted_match_.config.rules, ++client.epoch, slot.id);
  client.inputs = {};
  send_message(client.peer,
               protocol::JoinAcceptedMessage{client.epoch, slot.id, options_.name,
                                             hosted_match_.compressed_description->size()});
  client.description_transfer.emplace(hosted_match_.compressed_description, now_);
  if (is_results_phase_) send_message(client.peer, make_results_message());
}

void GameServer::send_description_chunks(ClientConnection& client) {
  if (!client.description_transfer) return;
  while (const auto chunk = client.description_transfer->take_next_chunk(
             endpoint_.get_quality(client.peer), now_)) {
    send_message(client.peer, protocol::DescriptionChunkMessage{{std::from_range, *chunk}});
  }
  if (client.description_transfer->is_finished()) client.description_transfer.reset();
}

}  // namespace fivefold
