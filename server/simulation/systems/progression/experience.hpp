// Experience system: individual and shared experience and level-ups.
#pragma once

#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Returns the experience that a single player needs to advance from `level` to the next level.
double compute_required_experience(std::uint32_t level, const ProgressionRules& rules);

/// Adds `value` times the collector's `experience_multiplier` to `collector`, or to the team if
/// experience is shared. A larger team needs more experience. This is implemented by dividing its
/// gains, so that existing progress is unaffected when a player joins or leaves.
void grant_experience(SimulationContext& context, PlayerRegistry& registry, Player& collector,
                      float value);

/// Copies `team_progress` to every spawned player, including those who joined late or reconnected.
/// Does nothing unless experience is shared.
void apply_team_progress(SimulationContext& context, PlayerRegistry& registry);

}  // namespace fivefold::simulation
