// Drop system: spawns, merges and collects experience, gold and ammunition drops.
#pragma once

#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/state/loot_state.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Adds a drop to `drops`, which is sorted by ID. Merges nearby drops of the same kind to stay
/// within `max_drop_count`, preserving their total value.
void add_drop(SimulationContext& context, std::vector<Drop>& drops, DropKind kind, Vec2 position,
              float value);

/// Spawns the drops for `loot_requests`, and clears the vector.
void spawn_loot(SimulationContext& context, std::vector<LootRequest>& loot_requests,
                const PlayerRegistry& registry, std::vector<Drop>& drops);

void collect_drops(SimulationContext& context, std::vector<Drop>& drops, PlayerRegistry& registry);

}  // namespace fivefold::simulation
