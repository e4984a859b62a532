// Player ability system: turns activations into shots and zones, and those into damage requests.
#pragma once

#include <vector>

#include "server/simulation/state/projectile_store.hpp"
#include "server/simulation/systems/combat/hit_query.hpp"

namespace fivefold::simulation {

/// Executes each of `activations`, and clears the vector.
void process_ability_activations(SimulationContext& context,
                                 std::vector<AbilityActivation>& activations,
                                 const HitQuery& hit_query, PlayerProjectiles& player_projectiles,
                                 std::vector<DamageRequest>& damage_requests);

/// Advances player shots and zones by one tick, appending their hits to `damage_requests`.
void update_player_projectiles(SimulationContext& context, PlayerProjectiles& player_projectiles,
                               const HitQuery& hit_query,
                               std::vector<DamageRequest>& damage_requests);

}  // namespace fivefold::simulation
