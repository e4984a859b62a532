#include "server/replication/ack_tracker.hpp"

#include <algorithm>
#include <utility>

#include "shared/protocol/horde_codec.hpp"

namespace fivefold::replication {
namespace {

/// Jitter can reorder packets that were sent up to this many ticks apart.
constexpr Tick reorder_tolerance_ticks = 3;

constexpr Tick congestion_interval_ticks = ticks_per_second / 2;
constexpr std::size_t max_round_trip_sample_count = 40;
/// Uncongested intervals required to decrease the congestion level, by current level. Leaving
/// level 1 requires the most, because at level 0 HordeSender ignores the queueing delay.
constexpr std::array<int, protocol::max_congestion_level + 1> recovery_interval_counts{1, 8, 3, 3};
/// An interval is congested if its minimum round-trip time exceeds the recent minimum by more than
/// this, which is more than a route change typically adds.
constexpr Tick congestion_delay_ticks = 9;
/// An interval is also congested if packet loss exceeds this, which is more than is typical of a
/// poor wireless link.
constexpr float congestion_loss_fraction = 0.25F;

}  // namespace

PacketSequence AckTracker::record_sent_packet(Tick tick) {
  ++last_sent_sequence_;
  sent_packets_[last_sent_sequence_ % sent_packets_.size()] = {.sequence = last_sent_sequence_,
                                                               .tick = tick};
  return last_sent_sequence_;
}

bool AckTracker::process_acks(const protocol::AckWindow& acks, Tick tick) {
  const PacketSequence latest_sequence = acks.latest_sequence;
  if (latest_sequence > last_sent_sequence_) return false;
  for (PacketSequence offset = 0;
       offset < std::min(latest_sequence, protocol::AckWindow::window_size); ++offset) {
    SentPacketRecord& record = sent_packets_[(latest_sequence - offset) % sent_packets_.size()];
    if (record.is_acknowledged || record.sequence != latest_sequence - offset ||
        !acks.is_received_or_stale(record.sequence)) {
      continue;
    }
    record.is_acknowledged = true;
    min_round_trip_ticks_ = std::min(min_round_trip_ticks_, tick - record.tick);
  }
  if (latest_sequence >= latest_acks_.latest_sequence) latest_acks_ = acks;
  return true;
}

void AckTracker::update_congestion_level(Tick tick, bool is_bandwidth_limited) {
  if (tick % congestion_interval_ticks != 0 || latest_acks_.latest_sequence == 0) return;
  const Tick round_trip_ticks = std::exchange(min_round_trip_ticks_, no_round_trip_sample);
  if (round_trip_history_.size() == max_round_trip_sample_count) round_trip_history_.pop_front();
  round_trip_history_.push_back(round_trip_ticks);

  if (is_bandwidth_limited || round_trip_ticks == no_round_trip_sample ||
      round_trip_ticks - std::ranges::min(round_trip_history_) > congestion_delay_ticks ||
      get_loss_fraction() > congestion_loss_fraction) {
    congestion_level_ = std::min(congestion_level_ + 1, protocol::max_congestion_level);
    uncongested_interval_count_ = 0;
  } else if (++uncongested_interval_count_ == recovery_interval_counts[congestion_level_]) {
    congestion_level_ = std::max(congestion_level_ - 1, 0);
    uncongested_interval_count_ = 0;
  }
}

Tick AckTracker::get_queueing_delay(Tick tick) const {
  if (round_trip_history_.empty()) return 0;
  return tick - get_record(latest_acks_.latest_sequence).tick -
         std::ranges::min(round_trip_history_);
}

bool AckTracker::is_acknowledged(PacketSequence sequence) const {
  return get_record(sequence).sequence == sequence && get_record(sequence).is_acknowledged;
}

bool AckTracker::is_lost(PacketSequence sequence) const {
  if (get_record(sequence).sequence != sequence) return true;
  return !get_record(sequence).is_acknowledged && sequence < latest_acks_.latest_sequence &&
         get_record(latest_acks_.latest_sequence).tick >=
             get_record(sequence).tick + reorder_tolerance_ticks;
}

}  // namespace fivefold::replication
