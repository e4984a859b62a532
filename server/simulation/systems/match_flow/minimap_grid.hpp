// Builds the minimap's occupancy bitmap of horde enemies.
#pragma once

#include "server/simulation/state/enemy_store.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold::simulation {

/// Rebuilds `grid` only every two seconds, because each changed row is replicated to every client.
void update_minimap_grid(const SimulationContext& context, const EnemyStore& enemies,
                         MinimapGrid& grid);

}  // namespace fivefold::simulation
