// Two DetourCrowd configurations that the `tick` subcommand compares with the simulation.
#pragma once

#include <vector>

#include "server/simulation/state/simulation_state.hpp"

namespace fivefold::bench {

/// Number of scenario ticks that DetourCrowd replays. Only the second half is timed.
inline constexpr Tick replay_tick_count = 4 * ticks_per_second;

/// The part of a measured scenario that DetourCrowd replays.
struct ScenarioRecording {
  std::vector<Vec2> initial_enemy_positions;
  std::vector<std::vector<Vec2>> player_positions;  ///< Indexed by tick.
};

/// Returns the CPU milliseconds per tick of DetourCrowd at 60 Hz with its own pathfinding.
double measure_detour_pathfinding_ms(const simulation::SimulationState& state,
                                     const ScenarioRecording& recording);

struct DetourCrowdResult {
  double mean_tick_ms = 0;
  double mean_overlap = 0;  ///< compute_mean_overlap() of the final agent positions.
};

/// Measures DetourCrowd at the simulation's steering rate. Its agents receive their velocities from
/// a flow field, whose cost is not timed.
DetourCrowdResult measure_detour_with_flow_field(const simulation::SimulationState& state,
                                                 const ScenarioRecording& recording);

}  // namespace fivefold::bench
