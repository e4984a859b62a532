// The fixed simulation timestep and the real-time clock types.
#pragma once

#include <chrono>
#include <cstdint>

namespace fivefold {

/// A number of simulation steps, used for both time points and durations.
using Tick = std::int32_t;

inline constexpr Tick ticks_per_second = 60;
inline constexpr float tick_seconds = 1.0F / ticks_per_second;

/// Rounds `seconds`, which must be non-negative, to the nearest tick.
constexpr Tick to_ticks(double seconds) {
  return static_cast<Tick>(seconds * ticks_per_second * 2 + 1) / 2;
}
constexpr double to_seconds(Tick ticks) { return static_cast<double>(ticks) / ticks_per_second; }

/// Main loops, monitoring threads and blocking waits read this clock. Other code takes the time as
/// a parameter, so that tests can inject it.
using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

}  // namespace fivefold
