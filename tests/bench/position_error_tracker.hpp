// Error between each rendered enemy position and the server position at the frame's render tick.
#pragma once

#include <array>
#include <vector>

#include "server/simulation/state/simulation_state.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::bench {

/// Histogram of distances with a bin width of 0.05 world units.
class DistanceHistogram {
 public:
  void add_sample(float sample_distance);
  double compute_p99() const;

 private:
  static constexpr float bins_per_unit = 20;
  std::vector<std::uint64_t> samples_per_bin_ = std::vector<std::uint64_t>(20'000);
  std::uint64_t sample_count_ = 0;
};

class PositionErrorTracker {
 public:
  /// Records the server's enemy positions. Call after every tick.
  void record_ground_truth(const simulation::SimulationState& state);
  void measure_frame_error(const Frame& frame);

  DistanceHistogram near_errors;  ///< Within 800 units of the player.
  DistanceHistogram far_errors;
  DistanceHistogram error_deltas;  ///< Change in an enemy's error between consecutive frames.

 private:
  struct GroundTruthSample {
    Vec2 position{};
    int generation = -1;  ///< Negative for an empty slot.
  };
  struct RenderedErrorSample {
    Vec2 error{};
    int frame_index = -1;
    std::uint8_t generation = 0;
  };
  static constexpr Tick history_tick_count = 128;

  GroundTruthSample get_ground_truth(Tick world_tick, EnemySlot slot) const;

  std::array<std::vector<GroundTruthSample>, history_tick_count> history_;
  std::vector<RenderedErrorSample> previous_errors_ =
      std::vector<RenderedErrorSample>(max_enemy_slot_count);
  Tick latest_tick_ = 0;
  int frame_count_ = 0;
};

}  // namespace fivefold::bench
