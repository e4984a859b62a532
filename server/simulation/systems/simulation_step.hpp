// The order in which the systems run in each tick.
#pragma once

#include <span>

#include "server/simulation/components/player_input.hpp"
#include "server/simulation/state/simulation_state.hpp"

namespace fivefold::simulation {

/// Advances `state` by one tick, running every system in a fixed order.
void step_simulation(SimulationState& state, std::span<const PlayerInput> inputs);

}  // namespace fivefold::simulation
