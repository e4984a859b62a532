// Quality metrics for the crowd simulation: overlap, wall penetration and arrival.
#pragma once

#include <vector>

#include "server/simulation/crowd/crowd_simulation.hpp"

namespace fivefold::test {

/// Returns the mean penetration depth between each agent and its nearest neighbor, as a fraction of
/// the agent diameter.
double compute_mean_overlap(std::vector<Vec2> positions);
double compute_mean_overlap(const simulation::CrowdSimulation& crowd);

/// Returns the number of agents whose center is inside a wall or outside `arena`.
int count_agents_inside_walls(const simulation::CrowdSimulation& crowd, const Arena& arena);

/// Returns the fraction of agents that are transitively connected to `player_position`. Two points
/// are connected if they are less than 100 units apart and have line of sight.
double compute_arrival_fraction(const simulation::CrowdSimulation& crowd, const Arena& arena,
                                Vec2 player_position);

}  // namespace fivefold::test
