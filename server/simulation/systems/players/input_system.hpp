// Input system: turns player inputs into character movement and ability activations.
#pragma once

#include <span>
#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/components/player_input.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Records each player's most recent input and computes `lag_ticks` at `server_tick`. Runs in every
/// match phase, so that snapshots acknowledge inputs even if they have no effect.
void record_latest_inputs(PlayerRegistry& registry, std::span<const PlayerInput> inputs,
                          Tick server_tick);

/// Moves the characters of active players, and appends the abilities that inputs and timers trigger
/// to `activations`.
void apply_player_inputs(SimulationContext& context, PlayerRegistry& registry,
                         std::span<const PlayerInput> inputs,
                         std::vector<AbilityActivation>& activations);

}  // namespace fivefold::simulation
