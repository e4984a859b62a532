// Flyer system: plans and spawns formations, and moves flyers in the six flight patterns.
#pragma once

#include <vector>

#include "server/simulation/state/actor_ai_state.hpp"
#include "server/simulation/state/projectile_store.hpp"

namespace fivefold::simulation {

/// Selects the waypoints nearest to `focus_position`. For `pass_by`, the start is random and the
/// end minimizes the path's distance to `focus_position`.
FormationPath plan_formation_path(SimulationContext& context, FlightPattern pattern,
                                  Vec2 focus_position);

/// Spawns `flyer_count` flyers in a V formation at the start of `path`.
void spawn_formation(SimulationContext& context, ActorStore& actors,
                     DefinitionIndex formation_index, int flyer_count, const FormationPath& path,
                     const StatMultipliers& multipliers, std::vector<Flyer>& flyers);

void update_flyers(SimulationContext& context, std::vector<Flyer>& flyers, ActorStore& actors,
                   const PlayerRegistry& registry, EnemyProjectiles& enemy_projectiles);

}  // namespace fivefold::simulation
