// Horde systems: movement, ranged attacks and contact damage.
#pragma once

#include "server/simulation/state/enemy_store.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/projectile_store.hpp"

namespace fivefold::simulation {

/// Advances the crowd simulation by one tick, with the active players as pursuit targets.
void update_horde_movement(EnemyStore& enemies, const PlayerRegistry& registry);

/// Makes enemies that have a ranged attack use it on a visible player in range.
void update_ranged_attacks(SimulationContext& context, EnemyStore& enemies,
                           const PlayerRegistry& registry, EnemyProjectiles& enemy_projectiles);

/// Appends, for each active player, the highest contact damage among the enemies in contact. Enemy
/// positions are rewound by that player's `lag_ticks` (lag compensation).
void request_contact_damage(const SimulationContext& context, const EnemyStore& enemies,
                            const PlayerRegistry& registry,
                            std::vector<PlayerDamageRequest>& player_damage_requests);

}  // namespace fivefold::simulation
