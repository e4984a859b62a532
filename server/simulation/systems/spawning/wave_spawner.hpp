// Horde spawning system: requests the opening pack, the waves and practice mode's enemies.
#pragma once

#include <vector>

#include "server/simulation/state/enemy_store.hpp"
#include "server/simulation/state/spawner_state.hpp"
#include "server/simulation/systems/spawning/spawn_locator.hpp"

namespace fivefold::simulation {

/// Appends the spawns that are due at `elapsed_ticks` to `spawn_requests`. `alive_count` is the
/// current size of the horde.
void request_due_spawns(WaveSpawner& spawner, const SpawnLocator& locator, Tick elapsed_ticks,
                        int alive_count, std::vector<SpawnRequest>& spawn_requests);

}  // namespace fivefold::simulation
