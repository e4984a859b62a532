#include "server/replication/event_queue.hpp"

namespace fivefold::replication {
namespace {

/// Several minutes of reliable events at the highest event rate of a match.
constexpr std::size_t max_reliable_event_count = 4096;
constexpr std::size_t max_reliable_events_per_snapshot = 32;
constexpr std::size_t max_sent_batch_count = 128;
/// Exceeds the number of events that fit in any snapshot's byte budget.
constexpr std::size_t max_unreliable_event_count = 96;
/// Margin around the view, in units: an effect that starts outside the view can extend into it.
constexpr float effect_margin = 200;

bool is_predicted_by_owner(const GameEvent& event, const Rules& rules) {
  using enum EventKind;
  const EventKind kind = event.kind;
  if (kind == ability_used || kind == explosion)
    return is_client_predicted(rules.abilities[event.definition_index]);
  return kind == dash_started || kind == reload_started || kind == hitscan_fired ||
         kind == projectile_ended;
}

/// Returns the offset, in units, that is added to the event's distance from the view center to give
/// its rank. A lower rank has higher priority.
float get_rank_bias(const GameEvent& event, PlayerId player_id) {
  using enum EventKind;
  const bool is_own_event = event.player_id == player_id;
  switch (event.kind) {
    case player_damaged:
    case dash_started:
    case reload_started:
    case crate_opened:
    case actor_attacked:
    case actor_died:
      return -10000;
    case ability_used:
    case explosion:
      return -1000;
    case enemy_died:
    case hitscan_fired:
      return 0;
    case damage_dealt:
    case reaction_triggered:
      return is_own_event ? 500 : 3000;
    default:
      return is_own_event ? 0 : 1500;
  }
}

}  // namespace

void EventQueue::enqueue_events(std::span<const GameEvent> events, Tick tick, const Rect& view) {
  const Rect interest_area = view.expand_by(effect_margin);
  for (const GameEvent& event : events) {
    const bool is_own_event = event.player_id == player_id_;
    const EventAudience audience = get_audience(event.kind);
    if (audience == EventAudience::all_players ||
        (is_own_event &&
         (audience == EventAudience::player || event.kind == EventKind::player_damaged))) {
      if (!has_event_backlog_overflow()) reliable_events_.push_back({tick, event});
    } else if (audience == EventAudience::nearby_players &&
               interest_area.contains(event.position) &&
               !(is_own_event && is_predicted_by_owner(event, rules_))) {
      const float rank =
          distance(event.position, view.get_center()) + get_rank_bias(event, player_id_);
      unreliable_events_.push_back({rank, {tick, event}});
      if (unreliable_events_.size() == 4 * max_unreliable_event_count)
        keep_highest_priority_events(max_unreliable_event_count);
    }
  }
}

void EventQueue::send_reliable_events(PacketBuilder& builder, const AckTracker& ack_tracker) {
  for (const ReliableEventBatch& batch : sent_batches_) {
    if (!ack_tracker.is_acknowledged(batch.sequence)) continue;
    for (; first_reliable_event_index_ < batch.end_event_index; ++first_reliable_event_index_)
      reliable_events_.pop_front();
  }
  while (!sent_batches_.empty() &&
         (sent_batches_.front().end_event_index <= first_reliable_event_index_ ||
          sent_batches_.size() >= max_sent_batch_count)) {
    sent_batches_.pop_front();
  }
  if (reliable_events_.empty()) return;

  const auto get_reliable_events = [](protocol::SnapshotPacket& packet) -> auto& {
    return packet.reliable_events;
  };
  const PacketSequence sequence = builder.add_item(reliable_events_.front(), get_reliable_events);
  builder.get_packet().first_reliable_event_index = first_reliable_event_index_;
  std::uint32_t count = 1;
  while (count < std::min(reliable_events_.size(), max_reliable_events_per_snapshot) &&
         builder.try_add_item(reliable_events_[count], get_reliable_events)) {
    ++count;
  }
  sent_batches_.push_back({sequence, first_reliable_event_index_ + count});
}

void EventQueue::send_unreliable_events(PacketBuilder& builder, std::size_t max_bytes) {
  // Select by rank, then sort by kind, because adjacent similar events delta-compress better.
  constexpr std::size_t typical_event_bytes = 7;
  keep_highest_priority_events(max_bytes > builder.get_total_bytes()
                                   ? (max_bytes - builder.get_total_bytes()) / typical_event_bytes
                                   : 0);
  std::ranges::sort(unreliable_events_, {}, [](const RankedEvent& ranked_event) {
    const GameEvent& event = ranked_event.timed_event.event;
    return std::tuple(event.kind, event.player_id, ranked_event.timed_event.tick);
  });
  for (const RankedEvent& ranked_event : unreliable_events_) {
    builder.add_item(ranked_event.timed_event, [](protocol::SnapshotPacket& packet) -> auto& {
      return packet.unreliable_events;
    });
  }
  unreliable_events_.clear();
}

bool EventQueue::has_event_backlog_overflow() const {
  return reliable_events_.size() >= max_reliable_event_count;
}

void EventQueue::keep_highest_priority_events(std::size_t count) {
  if (unreliable_events_.size() <= count) return;
  std::ranges::nth_element(unreliable_events_,
                           unreliable_events_.begin() + static_cast<std::ptrdiff_t>(count), {},
                           &RankedEvent::rank);
  unreliable_events_.resize(count);
}

}  // namespace fivefold::replication
