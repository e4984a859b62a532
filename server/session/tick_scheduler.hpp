// Fixed-step scheduler for simulation ticks.
#pragma once

#include <cstdint>
#include <optional>

#include "shared/core/time.hpp"

namespace fivefold {

class TickScheduler {
 public:
  static constexpr Duration tick_period = Duration(std::chrono::seconds(1)) / ticks_per_second;
  /// If more ticks than this are due, all but one are skipped, because running them in a burst
  /// would move the horde before players could react.
  static constexpr int max_catch_up_ticks = 6;

  /// Returns the number of ticks due at `now` and advances the schedule. The first call after
  /// stop_schedule() returns 1.
  int consume_due_ticks(Time now) {
    if (next_tick_time_ && now < *next_tick_time_) return 0;
    if (!next_tick_time_) next_tick_time_ = now;
    const std::int64_t due_tick_count = (now - *next_tick_time_) / tick_period + 1;
    *next_tick_time_ += due_tick_count * tick_period;
    if (due_tick_count <= max_catch_up_ticks) return static_cast<int>(due_tick_count);
    skipped_tick_count_ += due_tick_count - 1;
    return 1;
  }

  void stop_schedule() { next_tick_time_.reset(); }
  /// Returns std::nullopt while the schedule is stopped.
  std::optional<Time> get_next_tick_time() const { return next_tick_time_; }
  std::uint64_t get_skipped_tick_count() const { return skipped_tick_count_; }

 private:
  std::optional<Time> next_tick_time_;
  std::uint64_t skipped_tick_count_ = 0;
};

}  // namespace fivefold
