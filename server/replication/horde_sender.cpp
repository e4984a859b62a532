#include "server/replication/horde_sender.hpp"

namespace fivefold::replication {
namespace {

using protocol::HordeChunk;
using protocol::HordeSlotRange;
using protocol::HordeSnapshot;

constexpr int max_chunks_per_snapshot = 8;
/// A chunk starts in a new packet if the current packet has fewer free bytes than this. A small
/// chunk compresses poorly, because its probability models have few samples to adapt to.
constexpr std::size_t min_chunk_bytes = 400;
/// Under congestion, near-only and full passes are deferred while the queueing delay exceeds these
/// tick counts.
constexpr Tick max_near_queueing_delay_ticks = 15;
constexpr Tick max_full_queueing_delay_ticks = 5;
constexpr int deferral_count_threshold = 5;
/// Regardless of queueing delay, each pass sends a chunk after this many ticks without one.
constexpr Tick max_near_interval_ticks = 3 * protocol::horde_interval_ticks;
constexpr Tick max_full_interval_ticks = 5 * protocol::horde_interval_ticks;

}  // namespace

HordeSender::HordeSendPlan HordeSender::make_send_plan(Tick tick,
                                                       const AckTracker& ack_tracker) const {
  const bool is_scheduled_tick = (tick + phase_) % protocol::horde_interval_ticks == 0;
  const int congestion_level = ack_tracker.get_congestion_level();
  if (congestion_level == 0) {
    return {.max_chunk_count =
                is_scheduled_tick || full_pass_.next_slot > 0 ? max_chunks_per_snapshot : 0};
  }
  // Under congestion, near enemies keep the normal update rate, and full passes use the remaining
  // bandwidth.
  const Tick queueing_delay = ack_tracker.get_queueing_delay(tick);
  if (is_scheduled_tick && (queueing_delay <= max_near_queueing_delay_ticks ||
                            tick - near_pass_.last_send_tick >= max_near_interval_ticks)) {
    return {.max_chunk_count = 2, .is_near_only = true};
  }
  const bool is_full_pass_due =
      full_pass_.next_slot > 0 ||
      tick - full_pass_.start_tick >= protocol::horde_interval_ticks * (1 + congestion_level);
  const bool can_send = queueing_delay <= max_full_queueing_delay_ticks ||
                        tick - full_pass_.last_send_tick >= max_full_interval_ticks;
  return {.max_chunk_count = is_full_pass_due && can_send ? 1 : 0,
          .is_full_pass_deferred = is_full_pass_due && !can_send};
}

void HordeSender::send_chunks(std::span<const EnemyState> enemies, PacketBuilder& builder,
                              const AckTracker& ack_tracker) {
  const Tick tick = builder.get_context().origin.tick;
  const HordeSendPlan plan = make_send_plan(tick, ack_tracker);
  deferral_count_ += plan.is_full_pass_deferred ? 1 : 0;
  if (plan.max_chunk_count == 0) return;
  if (!plan.is_near_only && full_pass_.next_slot == 0) deferral_count_ = 0;
  prune_baselines(tick, ack_tracker);

  HordePass& pass = plan.is_near_only ? near_pass_ : full_pass_;
  if (pass.next_slot == 0) pass.start_tick = tick;
  pass.last_send_tick = tick;
  for (int chunk_count = 0;
       chunk_count < plan.max_chunk_count && (chunk_count == 0 || pass.next_slot > 0);
       ++chunk_count) {
    if (chunk_count > 0 || builder.get_remaining_bytes() < min_chunk_bytes) builder.finish_packet();
    HordeChunk chunk{.is_near_only = plan.is_near_only,
                     .congestion_level = ack_tracker.get_congestion_level(),
                     .first_slot = pass.next_slot,
                     .slot_ranges = make_slot_ranges(pass.next_slot, HordeChunk::max_range_count,
                                                     plan.is_near_only, ack_tracker)};
    HordeSnapshot snapshot = encode_horde_chunk(
        chunk, enemies, builder.get_remaining_bytes() - HordeChunk::max_header_bytes, history_,
        builder.get_context());
    snapshot.sequence = builder.get_packet().sequence;
    builder.get_packet().horde_chunk = std::move(chunk);
    pass.next_slot = snapshot.end_slot % max_enemy_slot_count;
    history_.add_entry(std::make_shared<const HordeSnapshot>(std::move(snapshot)));
  }
}

bool HordeSender::is_bandwidth_limited() const {
  return deferral_count_ > deferral_count_threshold;
}

/// Partitions the slots from `slot` upward into at most `max_range_count` ranges. The baseline of
/// each range is the newest acknowledged HordeSnapshot that covers it.
std::vector<HordeSlotRange> HordeSender::make_slot_ranges(int slot, std::size_t max_range_count,
                                                          bool is_near_only,
                                                          const AckTracker& ack_tracker) const {
  std::vector<HordeSlotRange> slot_ranges;
  while (slot < max_enemy_slot_count && slot_ranges.size() < max_range_count) {
    HordeSlotRange& slot_range = slot_ranges.emplace_back();
    const auto& snapshots = history_.get_entries();
    for (auto it = snapshots.rbegin(); it != snapshots.rend() && slot_range.baseline_sequence == 0;
         ++it) {
      const HordeSnapshot& snapshot = **it;
      if (snapshot.end_slot <= slot || !ack_tracker.is_acknowledged(snapshot.sequence)) continue;
      if (snapshot.is_near_only && !is_near_only) continue;
      const bool contains_slot = snapshot.first_slot <= slot;
      slot_range.end_slot =
          std::min(slot_range.end_slot, contains_slot ? snapshot.end_slot : snapshot.first_slot);
      if (contains_slot) slot_range.baseline_sequence = snapshot.sequence;
    }
    slot = slot_range.end_slot;
  }
  return slot_ranges;
}

void HordeSender::prune_baselines(Tick tick, const AckTracker& ack_tracker) {
  history_.erase_before_tick(tick - protocol::max_baseline_age_ticks);
  Tick oldest_baseline_tick = tick;
  for (const HordeSlotRange& slot_range :
       make_slot_ranges(0, max_enemy_slot_count, false, ack_tracker)) {
    if (slot_range.baseline_sequence == 0) return;
    oldest_baseline_tick =
        std::min(oldest_baseline_tick, history_.find(slot_range.baseline_sequence)->origin.tick);
  }
  history_.erase_before_tick(oldest_baseline_tick);
}

}  // namespace fivefold::replication
