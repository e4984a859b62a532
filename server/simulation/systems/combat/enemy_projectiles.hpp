// Enemy projectile system: moves fireballs and applies the periodic damage of fire zones. Clients
// render both at the local player's predicted time, so their hit tests do not rewind positions.
#pragma once

#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/projectile_store.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/game_state/entities.hpp"

namespace fivefold::simulation {

void update_enemy_projectiles(SimulationContext& context, EnemyProjectiles& enemy_projectiles,
                              const PlayerRegistry& registry,
                              std::vector<PlayerDamageRequest>& player_damage_requests);

}  // namespace fivefold::simulation
