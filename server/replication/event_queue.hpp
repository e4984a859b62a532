// Filters, prioritizes and queues game events for one client.
#pragma once

#include "server/replication/packet_builder.hpp"

namespace fivefold::replication {

/// Returns whether client-side prediction covers `ability`: true unless a timer triggers it.
inline bool is_client_predicted(const AbilityDefinition& ability) {
  return ability.trigger != AbilityTrigger::timer;
}

class EventQueue {
 public:
  EventQueue(const Rules& rules, PlayerId player_id) : rules_(rules), player_id_(player_id) {}

  /// Enqueues the `events` of one tick that are relevant to the player, whose interest area is
  /// `view`.
  void enqueue_events(std::span<const GameEvent> events, Tick tick, const Rect& view);

  /// Sends unacknowledged reliable events, oldest first, in one packet.
  void send_reliable_events(PacketBuilder& builder, const AckTracker& ack_tracker);
  /// Sends the highest-priority unreliable events that are estimated to fit before the snapshot
  /// reaches `max_bytes`. Discards the others, which are cosmetic and would be stale by the next
  /// snapshot.
  void send_unreliable_events(PacketBuilder& builder, std::size_t max_bytes);

  /// Returns true if the queue of reliable events is full, so that new ones are discarded.
  bool has_event_backlog_overflow() const;

 private:
  struct RankedEvent {
    float rank = 0;  ///< A lower rank has higher priority.
    protocol::TimedEvent timed_event;
  };
  /// An acknowledgment of packet `sequence` acknowledges every reliable event below
  /// `end_event_index`.
  struct ReliableEventBatch {
    PacketSequence sequence = 0;
    std::uint32_t end_event_index = 0;
  };

  void keep_highest_priority_events(std::size_t count);

  const Rules& rules_;
  PlayerId player_id_;
  std::deque<protocol::TimedEvent> reliable_events_;
  std::uint32_t first_reliable_event_index_ = 0;
  std::deque<ReliableEventBatch> sent_batches_;
  std::vector<RankedEvent> unreliable_events_;
};

}  // namespace fivefold::replication
