// Sentry system: spawns and updates the actors that guard weapon crates.
#pragma once

#include <vector>

#include "server/simulation/state/actor_ai_state.hpp"

namespace fivefold::simulation {

/// Spawns a sentry that patrols around `patrol_center`. `position` must be on the navmesh.
Sentry spawn_sentry(SimulationContext& context, ActorStore& actors, Vec2 patrol_center,
                    Vec2 position, const StatMultipliers& multipliers);

void update_sentries(SimulationContext& context, std::vector<Sentry>& sentries, ActorStore& actors,
                     const Navmesh& mesh, const PlayerRegistry& registry,
                     std::vector<PlayerDamageRequest>& player_damage_requests);

}  // namespace fivefold::simulation
