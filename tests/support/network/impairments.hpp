// Simulated network impairments: latency, jitter, loss, duplication and reordering.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "shared/core/random.hpp"
#include "shared/core/time.hpp"

namespace fivefold::test {

/// Each impairment applies to both directions.
struct LinkImpairments {
  Duration round_trip_time{};
  Duration jitter{};            ///< Maximum deviation of the one-way delay, positive or negative.
  float loss_probability = 0;   ///< 1 simulates an outage.
  float bursts_per_second = 0;  ///< Mean rate of loss bursts.
  Duration burst_duration{};    ///< Every datagram sent during a burst is lost.
  float duplicate_probability = 0;
  /// Probability of an additional delay of up to 150 ms, which reorders datagrams.
  float extra_delay_probability = 0;
  /// If positive, datagrams leave at this rate, and one that would wait in the queue for longer
  /// than `max_queue_delay` is dropped.
  int bits_per_second = 0;
  Duration max_queue_delay = std::chrono::milliseconds(250);
  /// Larger datagrams are dropped.
  std::size_t max_datagram_bytes = std::numeric_limits<std::size_t>::max();
};

/// Returns a 200 ms round-trip time and 10% loss, with burst loss, jitter, duplication and
/// reordering.
LinkImpairments make_severe_impairments();

/// Random impairment state for one direction of one link.
class ImpairmentModel {
 public:
  explicit ImpairmentModel(Random random) : random_(random) {}

  /// Returns the arrival times of a datagram of `size_bytes` sent at `now`: none if it is lost, two
  /// if it is duplicated.
  std::vector<Time> sample_arrival_times(const LinkImpairments& impairments, std::size_t size_bytes,
                                         Time now);

 private:
  /// Randomly starts a loss burst. Returns whether one is in progress at `now`.
  bool update_burst_state(const LinkImpairments& impairments, Time now);

  Random random_;
  Time last_send_time_{};
  Time burst_end_time_{};
  Time queue_end_time_{};
};

}  // namespace fivefold::test
