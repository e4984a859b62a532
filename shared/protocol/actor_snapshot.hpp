// Match, player and actor state: included in every snapshot, delta-compressed against a baseline.
#pragma once

#include "shared/game_state/match.hpp"
#include "shared/protocol/baseline_history.hpp"
#include "shared/protocol/entity_codec.hpp"

namespace fivefold::protocol {

/// State of the server's input queue, which the client uses to adjust its input rate.
struct InputQueueReport {
  static constexpr int max_queued_count = 15;

  std::uint32_t highest_received_sequence = 0;  ///< Highest input sequence received.
  int queued_count = 0;  ///< Inputs received but not yet applied, at most `max_queued_count`.
  bool operator==(const InputQueueReport&) const = default;
};

/// The actors with ids from `first_actor_id` to `last_actor_id`. A snapshot is split into several
/// id ranges only if its actors do not fit in one datagram.
struct ActorSnapshot {
  static constexpr EntityId max_entity_id = std::numeric_limits<EntityId>::max();

  PacketSequence sequence = 0;
  PacketOrigin origin;
  PacketSequence baseline_sequence = 0;
  EntityId first_actor_id = 0;
  EntityId last_actor_id = max_entity_id;
  std::vector<ActorState> actors;  ///< Sorted by id.

  // Serialized only if is_first_part().
  InputQueueReport input_report;
  MatchState match;
  LocalPlayerState local_player;
  std::vector<PlayerState> players;  ///< Sorted by id.

  bool is_first_part() const { return first_actor_id == 0; }
  bool is_id_in_range(EntityId id) const { return id >= first_actor_id && id <= last_actor_id; }
  bool operator==(const ActorSnapshot&) const = default;
};

/// Serializes the fields that follow `baseline_sequence`. `baseline` is a default-constructed
/// ActorSnapshot if there is no baseline.
void serialize_actor_snapshot(BitStream& stream, ActorSnapshot& snapshot,
                              const ActorSnapshot& baseline, const CodecContext& context);

}  // namespace fivefold::protocol
