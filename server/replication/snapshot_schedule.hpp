// Staggers the ticks at which player slots are sent their snapshots.
#pragma once

#include "shared/core/ids.hpp"
#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold::replication {

/// Returns the player's tick offset within the snapshot interval. Consecutive player slots form one
/// group per offset, which spreads the encoding cost of a full server evenly over the ticks.
constexpr int get_snapshot_phase(PlayerId player_id) {
  return player_id * protocol::snapshot_interval_ticks / max_player_count;
}

/// Returns the player's tick offset for horde updates, which spreads the players of one snapshot
/// phase over different snapshots.
constexpr int get_horde_phase(PlayerId player_id) {
  return get_snapshot_phase(player_id) + player_id * protocol::snapshot_interval_ticks;
}

}  // namespace fivefold::replication
