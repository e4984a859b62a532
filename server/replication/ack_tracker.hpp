// Acknowledgment tracking, loss detection and congestion control for one client's snapshot packets.
#pragma once

#include <array>

#include "shared/protocol/input_packet.hpp"

namespace fivefold::replication {

using protocol::PacketSequence;

class AckTracker {
 public:
  /// Records that the next packet is sent at `tick`, and returns its sequence number.
  PacketSequence record_sent_packet(Tick tick);
  PacketSequence get_next_sequence() const { return last_sent_sequence_ + 1; }

  /// Applies `acks`, received at `tick`. Returns false if they acknowledge a packet that was never
  /// sent.
  bool process_acks(const protocol::AckWindow& acks, Tick tick);
  /// Updates the congestion level. Call once per tick. `is_bandwidth_limited` means that queueing
  /// delay is low only because updates are being deferred.
  void update_congestion_level(Tick tick, bool is_bandwidth_limited);

  bool is_acknowledged(PacketSequence sequence) const;
  /// Returns true if packet `sequence` is too old to be tracked, or if it is unacknowledged
  /// although a packet sent at least `reorder_tolerance_ticks` later is acknowledged.
  bool is_lost(PacketSequence sequence) const;

  /// Returns 0 without congestion, rising to `max_congestion_level` while packets are queued or
  /// dropped.
  int get_congestion_level() const { return congestion_level_; }
  /// Returns the age of the newest acknowledged packet minus the minimum round-trip time, in ticks.
  /// Up to two snapshot intervals is normal; any excess is time spent in a network queue.
  Tick get_queueing_delay(Tick tick) const;
  float get_loss_fraction() const { return latest_acks_.get_loss_fraction(); }

 private:
  struct SentPacketRecord {
    PacketSequence sequence = 0;
    Tick tick = 0;
    bool is_acknowledged = false;
  };
  static constexpr Tick no_round_trip_sample = std::numeric_limits<Tick>::max();

  const SentPacketRecord& get_record(PacketSequence sequence) const {
    return sent_packets_[sequence % sent_packets_.size()];
  }

  std::array<SentPacketRecord, 1024> sent_packets_{};
  PacketSequence last_sent_sequence_ = 0;
  protocol::AckWindow latest_acks_;

  Tick min_round_trip_ticks_ = no_round_trip_sample;  ///< In the current congestion interval.
  std::deque<Tick> round_trip_history_;               ///< The minimum of each recent interval.
  int uncongested_interval_count_ = 0;
  int congestion_level_ = 0;
};

}  // namespace fivefold::replication
