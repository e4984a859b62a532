// Seeded pseudorandom number generator. The standard distributions are implementation-defined, so
// they would not reproduce a run from its seed on every platform.
#pragma once

#include <cassert>
#include <cstdint>
#include <iterator>

#include "shared/core/geometry.hpp"

namespace fivefold {

/// SplitMix64: 64 bits of state, and every seed is valid. Not cryptographically secure.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next_uint64() {
    std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
  }

  /// Returns a uniformly distributed integer in [`low`, `high`].
  int next_int(int low, int high) {
    assert(low <= high);
    const auto value_count = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return static_cast<int>(low + static_cast<std::int64_t>(next_uint64() % value_count));
  }

  /// Returns a uniformly distributed value between `low` and `high`.
  float next_float(float low = 0, float high = 1) {
    return low + (high - low) * (static_cast<float>(next_uint64() >> 40) * 0x1p-24F);
  }

  bool next_bool(float probability) { return next_float() < probability; }
  Vec2 next_direction() { return to_direction(next_float(0, two_pi)); }
  Vec2 next_point_in_rect(const Rect& area) {
    return {next_float(area.min.x, area.max.x), next_float(area.min.y, area.max.y)};
  }
  Vec2 next_point_in_disc(float radius) {
    const float radial_distance = radius * std::sqrt(next_float());
    return next_direction() * radial_distance;
  }

  template <class List>
  const auto& choose_item(const List& list) {
    return list[next_int(0, static_cast<int>(std::size(list)) - 1)];
  }

  std::uint64_t get_state() const { return state_; }

 private:
  std::uint64_t state_;
};

}  // namespace fivefold
