// DetourCrowd, the standard crowd simulation for Recast navmeshes, which the `tick` subcommand
// measures for comparison.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "shared/core/time.hpp"
#include "shared/navmesh/navmesh.hpp"

class dtCrowd;  // NOLINT(readability-identifier-naming): Detour's name

namespace fivefold::bench {

/// Wraps dtCrowd in its cheaper configuration: separation without obstacle avoidance.
class DetourCrowd {
 public:
  /// With slightly more agents than this, dtCrowd's proximity grid omits some without an error.
  static constexpr int max_agent_count = 20000;

  DetourCrowd(const Navmesh& mesh, std::span<const Vec2> agent_positions, float speed);
  ~DetourCrowd();

  /// Advances one tick with DetourCrowd's own pathfinding. Each agent retargets its nearest player
  /// twice per second, staggered across ticks.
  void step_with_pathfinding(std::span<const Vec2> player_positions);

  /// Advances `tick_count` ticks in one step, without pathfinding. `velocities` is indexed by
  /// agent, in units per second.
  void step_with_velocities(std::span<const Vec2> velocities, Tick tick_count);

  std::vector<Vec2> get_positions() const;

 private:
  std::unique_ptr<dtCrowd> crowd_;
  int elapsed_ticks_ = 0;
};

}  // namespace fivefold::bench
