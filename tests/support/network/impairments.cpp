#include "tests/support/network/impairments.hpp"

#include <algorithm>
#include <utility>

namespace fivefold::test {

using namespace std::chrono_literals;

LinkImpairments make_severe_impairments() {
  return {.round_trip_time = 200ms,
          .jitter = 20ms,
          .loss_probability = 0.1F,
          .bursts_per_second = 0.1F,
          .burst_duration = 300ms,
          .duplicate_probability = 0.03F,
          .extra_delay_probability = 0.03F};
}

std::vector<Time> ImpairmentModel::sample_arrival_times(const LinkImpairments& impairments,
                                                        std::size_t size_bytes, Time now) {
  const auto scale_duration = [](Duration duration, float factor) {
    return std::chrono::duration_cast<Duration>(duration * double{factor});
  };
  if (update_burst_state(impairments, now) || size_bytes > impairments.max_datagram_bytes ||
      random_.next_bool(impairments.loss_probability))
    return {};
  if (impairments.bits_per_second > 0) {
    constexpr std::size_t ip_and_udp_header_bytes = 28;
    if (queue_end_time_ > now + impairments.max_queue_delay) return {};
    queue_end_time_ = std::max(queue_end_time_, now) +
                      Duration(8s) * static_cast<int>(size_bytes + ip_and_udp_header_bytes) /
                          impairments.bits_per_second;
    now = queue_end_time_;
  }
  std::vector<Time> arrival_times(random_.next_bool(impairments.duplicate_probability) ? 2 : 1);
  for (Time& arrival_time : arrival_times) {
    arrival_time = now + std::max(impairments.round_trip_time / 2 +
                                      scale_duration(impairments.jitter, random_.next_float(-1, 1)),
                                  0ns);
    if (random_.next_bool(impairments.extra_delay_probability))
      arrival_time += scale_duration(150ms, random_.next_float());
  }
  return arrival_times;
}

bool ImpairmentModel::update_burst_state(const LinkImpairments& impairments, Time now) {
  const Duration time_since_last_send =
      std::min(now - std::exchange(last_send_time_, now), impairments.burst_duration);
  if (random_.next_bool(impairments.bursts_per_second *
                        std::chrono::duration<float>(time_since_last_send).count())) {
    burst_end_time_ = now + impairments.burst_duration;
  }
  return now < burst_end_time_;
}

}  // namespace fivefold::test
