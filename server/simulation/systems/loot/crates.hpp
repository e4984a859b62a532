// Crate system: restocks and opens weapon crates.
#pragma once

#include <span>
#include <vector>

#include "server/simulation/components/player_input.hpp"
#include "server/simulation/state/loot_state.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Restocks the crates that are due, and opens a crate for each player in range who presses
/// interact and has enough gold.
void update_crates(SimulationContext& context, std::vector<Crate>& crates, PlayerRegistry& registry,
                   std::span<const PlayerInput> inputs);

}  // namespace fivefold::simulation
