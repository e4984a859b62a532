// Two zstd-based encoders that the `snapshot` subcommand compares with the horde codec. Both assume
// no packet loss and no datagram size limit, and their sizes exclude packet headers.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "shared/game_state/entities.hpp"

namespace fivefold::bench {

/// Conventional crowd replication: 20 Hz snapshots with positions quantized to 4 units,
/// delta-compressed against the acknowledged snapshot.
class ZstdPositionDeltaEncoder {
 public:
  /// `baseline_age` is the age of the acknowledged snapshot, in snapshots.
  explicit ZstdPositionDeltaEncoder(std::size_t baseline_age) : sent_snapshots_(baseline_age) {}

  /// Encodes the next snapshot and returns its size in bytes.
  std::size_t encode_snapshot(std::vector<EnemyState> enemies);

 private:
  std::deque<std::vector<EnemyState>> sent_snapshots_;  ///< Newest first.
};

/// Uses the horde codec's update rate, precision tiers and dead reckoning, but compresses with zstd
/// instead of its context models and range coder.
class ZstdDeadReckoningEncoder {
 public:
  /// `baseline_age` is the age of the acknowledged update, in updates.
  explicit ZstdDeadReckoningEncoder(std::size_t baseline_age) : sent_updates_(baseline_age) {}

  /// Encodes the next update and returns its size in bytes. Call it once per
  /// `protocol::horde_interval_ticks`.
  std::size_t encode_update(std::vector<EnemyState> enemies, Vec2 view_center);

 private:
  /// The enemies as the client reconstructs them, newest update first.
  std::deque<std::vector<EnemyState>> sent_updates_;
};

}  // namespace fivefold::bench
