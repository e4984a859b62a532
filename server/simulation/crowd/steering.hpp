// Crowd steering: computes agent velocities from seek, separation, queuing and wall avoidance.
#pragma once

#include "server/simulation/crowd/target_selection.hpp"

namespace fivefold::simulation {

/// Maximum speed of any agent, in units per second. Bounds the search margin of spatial queries.
inline constexpr float max_agent_speed = 900;

/// Selects the instruction set of the steering loops: `widest` uses AVX2 where available. All modes
/// give bit-identical results.
enum class SimdMode { generic, widest };

/// Half-open range of AgentStorage indices.
struct AgentIndexRange {
  int begin = 0;
  int end = 0;
};

/// Computes a new velocity, which avoids walls, for each agent in `range` whose
/// `remaining_steps` is 0. The calls for one steering step must cover each index exactly once.
void steer_agents(AgentStorage& agents, AgentIndexRange range,
                  const TargetSelector& target_selector, const NavigationData& navigation_data,
                  Tick now, SimdMode simd_mode);

}  // namespace fivefold::simulation
