#include "shared/protocol/messages.hpp"

#include "shared/protocol/player_codec.hpp"

namespace fivefold::protocol {
namespace {

constexpr std::size_t max_status_bytes = 624;
/// Less than `max_label_length`, so that a status fits in `max_status_bytes` even at 4 bytes per
/// character.
constexpr std::size_t max_status_label_length = 40;
/// Exceeds `max_player_count` because results also list players who left during the run.
constexpr std::size_t max_listed_player_count = 64;
constexpr std::int64_t max_unix_time = 253402300799;  // 9999-12-31T23:59:59Z

/// Truncates `items` to `max_count` elements and serializes them as a list.
template <class Item, class Serializer>
void serialize_truncated_list(BitStream& stream, std::vector<Item>& items, std::size_t max_count,
                              Serializer serialize_item) {
  items.resize(std::min(items.size(), max_count));
  stream.serialize_list(items, max_count, serialize_item);
}

void serialize_fields(BitStream& stream, KeyExchangeValue& value) {
  for (std::uint8_t& byte : value) stream.serialize_fixed_width(byte);
}

void serialize_fields(BitStream& stream, JoinRequestMessage& message) {
  stream.serialize_text(message.name, max_player_name_length);
  stream.serialize_enum(message.credential, CredentialKind::invite);
  if (message.credential != CredentialKind::none) serialize_fields(stream, message.share);
}

void serialize_fields(BitStream& stream, CredentialChallengeMessage& message) {
  serialize_fields(stream, message.share);
}

void serialize_fields(BitStream& stream, CredentialProofMessage& message) {
  serialize_fields(stream, message.tag);
}

template <class EmptyMessage>
  requires std::is_empty_v<EmptyMessage>
void serialize_fields(BitStream& /*stream*/, EmptyMessage& /*message*/) {}

void serialize_fields(BitStream& stream, command::PickCard& pick) {
  stream.serialize_fixed_width(pick.offer_id);
  stream.serialize_index(pick.choice_index, cards_per_offer);
}

void serialize_fields(BitStream& stream, command::RerollOffer& reroll) {
  stream.serialize_fixed_width(reroll.offer_id);
}
void serialize_fields(BitStream& stream, command::SetPaused& pause) {
  stream.serialize_bool(pause.is_paused);
}

void serialize_fields(BitStream& stream, PlayerCommand& command) {
  stream.serialize_variant(command, [&](auto& request) { serialize_fields(stream, request); });
}

void serialize_fields(BitStream& stream, ChatRequestMessage& message) {
  stream.serialize_text(message.text, max_chat_length);
}

void serialize_fields(BitStream& stream, DisconnectMessage& message) {
  stream.serialize_enum(message.reason, DisconnectReason::backlog_overflow);
  stream.serialize_text(message.text, max_reason_length);
}

void serialize_fields(BitStream& stream, JoinAcceptedMessage& message) {
  stream.serialize_fixed_width(message.epoch);
  serialize_player_id(stream, message.player_id);
  stream.serialize_text(message.server_name, max_label_length);
  stream.serialize_ranged(message.description_bytes, 1, max_match_description_bytes);
}

void serialize_fields(BitStream& stream, DescriptionChunkMessage& message) {
  stream.serialize_bytes(message.bytes, max_chunk_bytes);
}

void serialize_fields(BitStream& stream, ChatMessage& message) {
  serialize_optional_player_id(stream, message.player_id);
  stream.serialize_text(message.name, max_player_name_length);
  stream.serialize_text(message.text, max_chat_length);
}

void serialize_fields(BitStream& stream, MatchResults& results) {
  stream.serialize_enum(results.outcome, MatchOutcome::victory);
  serialize_tick(stream, results.duration_ticks);
  stream.serialize_bool(results.is_practice);
  stream.serialize_golomb(results.boss_kill_count, 0);
  serialize_truncated_list(
      stream, results.players, max_listed_player_count, [&](PlayerResult& player) {
        serialize_optional_player_id(stream, player.profile.id);
        serialize_profile(stream, player.profile, max_card_count);
        player.damage_dealt = std::min(player.damage_dealt, std::uint64_t{1} << 60);
        stream.serialize_golomb(player.damage_dealt, 16);
        stream.serialize_golomb(player.reaction_count, 4);
        stream.serialize_golomb(player.revive_count, 0);
        stream.serialize_bool(player.is_top_ranked);
      });
}

void serialize_fields(BitStream& stream, MatchResultsMessage& message) {
  serialize_fields(stream, message.results);
  serialize_truncated_list(stream, message.best_runs, max_best_run_count, [&](RunRecord& run) {
    // Run records come from a database file that an operator can edit, so clamp them.
    run.end_unix_time = std::clamp<std::int64_t>(run.end_unix_time, 0, max_unix_time);
    run.duration_ticks = std::clamp(run.duration_ticks, 0, max_tick);
    stream.serialize_ranged(run.end_unix_time, 0, max_unix_time);
    serialize_tick(stream, run.duration_ticks);
    stream.serialize_golomb(run.level, 4);
    stream.serialize_golomb(run.kill_count, 8);
    serialize_truncated_list(
        stream, run.player_names, max_listed_player_count,
        [&](std::string& name) { stream.serialize_text(name, max_player_name_length); });
  });
}

void serialize_fields(BitStream& stream, ServerStatusMessage& status) {
  stream.serialize_fixed_width(status.version);
  stream.serialize_text(status.release, max_release_length);
  stream.serialize_text(status.name, max_label_length);
  stream.serialize_text(status.mode, max_status_label_length);
  stream.serialize_text(status.map, max_status_label_length);
  stream.serialize_enum(status.phase, MatchPhase::aborted);
  stream.serialize_ranged(status.player_count, 0, max_player_count);
  stream.serialize_ranged(status.max_player_count, 0, max_player_count);
  stream.serialize_bool(status.has_password);
  serialize_tick(stream, status.elapsed_ticks);
  stream.serialize_golomb(status.enemy_count, 8);
}

constexpr auto serialize_message = [](BitStream& stream, auto& message) {
  serialize_fields(stream, message);
};
constexpr auto serialize_tagged_message = [](BitStream& stream, auto& message) {
  stream.serialize_variant(message,
                           [&](auto& alternative) { serialize_message(stream, alternative); });
};

}  // namespace

Bytes encode_message(ClientMessage message) {
  return write_message(message, serialize_tagged_message);
}
Bytes encode_message(ServerMessage message) {
  return write_message(message, serialize_tagged_message);
}
Bytes encode_message(ServerStatusMessage status) {
  return write_message(status, serialize_message);
}

std::expected<ClientMessage, DecodeError> decode_client_message(ByteSpan bytes) {
  return read_message<ClientMessage>(bytes, max_client_message_bytes, serialize_tagged_message);
}

std::expected<ServerMessage, DecodeError> decode_server_message(ByteSpan bytes) {
  return read_message<ServerMessage>(bytes, max_server_message_bytes, serialize_tagged_message);
}

std::expected<ServerStatusMessage, DecodeError> decode_status(ByteSpan bytes) {
  return read_message<ServerStatusMessage>(bytes, max_status_bytes, serialize_message);
}

}  // namespace fivefold::protocol
