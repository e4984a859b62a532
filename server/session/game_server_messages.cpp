// GameServer's handlers for connection events, and for the messages of joined players.
#include <format>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/session/game_server.hpp"
#include "shared/core/overloaded.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/program_entry.hpp"

namespace fivefold {

void GameServer::handle_connection_event(const net::ConnectionEvent& event) {
  using net::ConnectionEventKind;
  if (event.kind == ConnectionEventKind::established)
    return pending_connections_.add_connection(
        {event.peer, event.address, event.public_key, event.handshake_hash, now_});
  if (event.kind == ConnectionEventKind::version_mismatch) {
    return record_rejection(
        event.address,
        std::format(
            "client version {} (protocol {}) is incompatible with server version {} (protocol {})",
            event.version.release, event.version.protocol, get_version(),
            protocol::protocol_version));
  }

  const bool has_payload = event.kind == ConnectionEventKind::received;
  const bool is_unreliable_packet =
      has_payload && event.channel == net::TransportChannel::unreliable;
  PlayerSlot* slot = find_player_slot(event.peer);
  if (slot == nullptr) {
    auto connection =
        is_unreliable_packet ? std::nullopt : pending_connections_.take_connection(event.peer);
    if (connection && has_payload) handle_join_message(std::move(*connection), event.bytes);
  } else if (is_unreliable_packet) {
    handle_input_packet(*slot, event.bytes);
  } else if (has_payload) {
    handle_message(*slot, event.bytes);
  } else {
    reserve_slot(*slot, event.kind == ConnectionEventKind::timed_out ? "connection timed out"
                                                                     : "connection closed");
  }
}

void GameServer::handle_input_packet(PlayerSlot& slot, ByteSpan bytes) {
  if (!slot.client->datagram_limiter.try_acquire(now_)) return;
  const auto inputs = slot.client->replicator->receive_input_packet(bytes);
  if (!inputs)
    return remove_player(slot.id, protocol::DisconnectReason::malformed_message,
                         "Malformed input packet.");
  slot.client->inputs.push(*inputs);
}

void GameServer::handle_message(PlayerSlot& slot, ByteSpan bytes) {
  if (!slot.client->message_limiter.try_acquire(now_)) {
    return remove_player(slot.id, protocol::DisconnectReason::malformed_message,
                         "Message rate limit exceeded.");
  }
  const auto message = protocol::decode_client_message(bytes);
  if (!message)
    return remove_player(slot.id, protocol::DisconnectReason::malformed_message,
                         "Malformed message.");
  const Overloaded message_handler{
      [&](const protocol::JoinRequestMessage&) {
        remove_player(slot.id, protocol::DisconnectReason::malformed_message,
                      "Duplicate join request.");
      },
      [&](const protocol::CredentialProofMessage&) {
        remove_player(slot.id, protocol::DisconnectReason::malformed_message,
                      "Unexpected credential proof.");
      },
      [&](const PlayerCommand& command) { get_simulation().execute_command(slot.id, command); },
      [&](const protocol::ChatRequestMessage& chat_message) {
        handle_chat(slot, chat_message.text);
      },
      [&](const protocol::QuitMessage&) {
        endpoint_.close_connection(slot.client->peer);
        release_slot(slot, "client quit");
      },
  };
  std::visit(message_handler, *message);
}

void GameServer::handle_chat(PlayerSlot& slot, std::string_view text) {
  std::string sanitized_text = sanitize_text(text, max_chat_length);
  if (sanitized_text.empty()) return;
  if (!slot.client->chat_limiter.try_acquire(now_)) {
    return send_message(slot.client->peer,
                        protocol::ChatMessage{invalid_player_id, options_.name,
                                              "Not sent: you are chatting too fast."});
  }
  spdlog::info("chat: <{}> {}", slot.name, sanitized_text);
  broadcast_message(protocol::ChatMessage{slot.id, slot.name, std::move(sanitized_text)});
}

void GameServer::send_message(net::PeerId peer, protocol::ServerMessage message) {
  endpoint_.send_packet(peer, net::TransportChannel::reliable,
                        protocol::encode_message(std::move(message)));
}

void GameServer::broadcast_message(protocol::ServerMessage message) {
  const Bytes bytes = protocol::encode_message(std::move(message));
  for (const PlayerSlot& slot : slots_) {
    if (slot.client)
      endpoint_.send_packet(slot.client->peer, net::TransportChannel::reliable, bytes);
  }
}

void GameServer::disconnect_client(PlayerSlot& slot, protocol::DisconnectReason reason,
                                   std::string_view text) {
  if (!slot.client) return;
  send_message(slot.client->peer, protocol::DisconnectMessage{reason, std::string(text)});
  endpoint_.close_connection(slot.client->peer);
  slot.client.reset();
}

void GameServer::reserve_slot(PlayerSlot& slot, std::string_view reason) {
  spdlog::info("{} disconnected and the player slot is reserved: {}", slot.name, reason);
  slot.client.reset();
  get_simulation().disconnect_player(slot.id);
}

void GameServer::release_slot(PlayerSlot& slot, std::string_view reason) {
  spdlog::info("{} left: {}", slot.name, reason);
  if (get_simulation().has_player(slot.id)) get_simulation().remove_player(slot.id);
  slot = {};
}

PlayerSlot* GameServer::find_player_slot(net::PeerId peer) {
  for (PlayerSlot& slot : slots_) {
    if (slot.client && slot.client->peer == peer) return &slot;
  }
  return nullptr;
}

}  // namespace fivefold
