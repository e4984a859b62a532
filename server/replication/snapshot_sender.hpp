// Server side of replication for one client. Depends on game state types, not on the simulation.
#pragma once

#include "server/replication/change_tracker.hpp"
#include "server/replication/event_queue.hpp"
#include "server/replication/horde_sender.hpp"
#include "server/replication/snapshot_schedule.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold::replication {

class SnapshotSender {
 public:
  SnapshotSender(std::shared_ptr<const Rules> rules, std::uint8_t epoch, PlayerId player_id);

  /// See Replicator::receive_input_packet.
  std::optional<std::span<const InputFrame>> receive_input_packet(ByteSpan bytes);

  /// Records the `events` and the player's `interest_area` at `tick`. Call after every simulation
  /// tick.
  void record_tick(Tick tick, std::span<const GameEvent> events, const Rect& interest_area);
  /// Returns whether build_datagrams must be called for the recorded tick.
  bool is_snapshot_due() const {
    return (tick_ + get_snapshot_phase(player_id_)) % protocol::snapshot_interval_ticks == 0;
  }
  /// Returns whether build_datagrams reads its `horde` argument at the recorded tick.
  bool is_horde_snapshot_due() const { return horde_sender_.is_due(tick_, ack_tracker_); }
  /// Encodes one snapshot. `horde` is sorted by slot. The result is valid until the next call.
  std::span<const Bytes> build_datagrams(const Snapshot& snapshot,
                                         std::span<const EnemyState> horde, int queued_input_count);

  bool has_event_backlog_overflow() const { return event_queue_.has_event_backlog_overflow(); }
  const AckTracker& get_ack_tracker() const { return ack_tracker_; }

  /// Returns the recently sent actor snapshots, which are needed to decode the sent packets.
  const protocol::BaselineHistory<protocol::ActorSnapshot>& get_actor_history() const {
    return actor_history_;
  }

 private:
  template <class Item>
  ChangeTracker<Item>& get_tracker() {
    return std::get<ChangeTracker<Item>>(change_trackers_);
  }

  void update_change_trackers(const Snapshot& snapshot);
  void send_actor_snapshots(const Snapshot& snapshot, int queued_input_count,
                            PacketBuilder& builder);
  PacketSequence find_baseline_sequence(EntityId first_actor_id) const;
  void send_changes_and_unreliable_events(PacketBuilder& builder);

  std::shared_ptr<const Rules> rules_;
  std::uint8_t epoch_;
  PlayerId player_id_;
  Tick tick_ = 0;
  Rect interest_area_;

  std::vector<InputFrame> inputs_;
  std::uint32_t highest_received_input_sequence_ = 0;

  AckTracker ack_tracker_;
  protocol::BaselineHistory<protocol::ActorSnapshot> actor_history_;
  EventQueue event_queue_;
  std::tuple<ChangeTracker<ZoneState>, ChangeTracker<ProjectileState>, ChangeTracker<PlayerProfile>,
             ChangeTracker<CrateState>, ChangeTracker<DropState>,
             ChangeTracker<protocol::MinimapRow>>
      change_trackers_;
  HordeSender horde_sender_;

  Tick next_low_rate_update_tick_ = 0;
  // Sampled every `low_rate_interval_ticks`.
  std::array<std::uint32_t, max_player_count> kill_counts_{};
  std::vector<protocol::MinimapRow> minimap_rows_;

  std::vector<Bytes> datagrams_;  ///< The result of the last build_datagrams call.
};

}  // namespace fivefold::replication
