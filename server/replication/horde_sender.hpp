// Schedules and encodes horde updates for one client. A pass iterates once over all enemy slots:
// a full pass sends every enemy in view, and a near-only pass only those in the near tier.
#pragma once

#include "server/replication/packet_builder.hpp"

namespace fivefold::replication {

class HordeSender {
 public:
  /// A pass is scheduled when the tick plus `phase` is a multiple of `horde_interval_ticks`.
  explicit HordeSender(int phase) : phase_(phase) {}

  /// Returns whether the snapshot at `tick` includes a horde chunk.
  bool is_due(Tick tick, const AckTracker& ack_tracker) const {
    return make_send_plan(tick, ack_tracker).max_chunk_count > 0;
  }
  /// Adds the due chunks to `builder`. Call for every snapshot. `enemies` is sorted by slot, and is
  /// read only if is_due().
  void send_chunks(std::span<const EnemyState> enemies, PacketBuilder& builder,
                   const AckTracker& ack_tracker);

  /// Returns whether queueing delay has deferred the full pass for more than
  /// `deferral_count_threshold` snapshots.
  bool is_bandwidth_limited() const;

 private:
  struct HordeSendPlan {
    int max_chunk_count = 0;
    bool is_near_only = false;
    bool is_full_pass_deferred = false;
  };
  struct HordePass {
    int next_slot = 0;  ///< Nonzero while the pass continues in a later chunk.
    Tick start_tick = 0;
    Tick last_send_tick = 0;
  };

  HordeSendPlan make_send_plan(Tick tick, const AckTracker& ack_tracker) const;
  std::vector<protocol::HordeSlotRange> make_slot_ranges(int slot, std::size_t max_range_count,
                                                         bool is_near_only,
                                                         const AckTracker& ack_tracker) const;
  void prune_baselines(Tick tick, const AckTracker& ack_tracker);

  int phase_;
  HordePass full_pass_;
  HordePass near_pass_;
  /// Number of snapshots since the latest full pass started in which a full pass was deferred.
  int deferral_count_ = 0;
  protocol::BaselineHistory<protocol::HordeSnapshot> history_;
};

}  // namespace fivefold::replication
