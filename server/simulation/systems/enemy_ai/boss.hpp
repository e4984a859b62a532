// Boss system: spawns and updates bosses and their orbs.
#pragma once

#include <vector>

#include "server/simulation/state/actor_ai_state.hpp"
#include "server/simulation/state/projectile_store.hpp"

namespace fivefold::simulation {

/// Spawns a boss and its orbs. `position` must be on the boss navmesh, and `multipliers` must not
/// include player count scaling.
Boss spawn_boss(SimulationContext& context, ActorStore& actors, Vec2 position,
                const StatMultipliers& multipliers);

void update_bosses(SimulationContext& context, std::vector<Boss>& bosses, ActorStore& actors,
                   const Navmesh& mesh, const PlayerRegistry& registry,
                   EnemyProjectiles& enemy_projectiles,
                   std::vector<PlayerDamageRequest>& player_damage_requests);

}  // namespace fivefold::simulation
