// Encounter spawning system: spawns bosses, flyer formations and crate sentries when they are due.
#pragma once

#include <vector>

#include "server/simulation/state/spawner_state.hpp"
#include "server/simulation/systems/enemy_ai/boss.hpp"
#include "server/simulation/systems/enemy_ai/flyer.hpp"
#include "server/simulation/systems/enemy_ai/sentry.hpp"
#include "server/simulation/systems/loot/crates.hpp"
#include "server/simulation/systems/spawning/spawn_locator.hpp"

namespace fivefold::simulation {

/// Spawns a boss if one is due at `elapsed_ticks`. `locator` must use the boss navmesh.
void spawn_due_boss(BossSpawner& spawner, const SpawnLocator& locator, Tick elapsed_ticks,
                    ActorStore& actors, std::vector<Boss>& bosses);

/// Announces each formation `announcement_lead_seconds` before it is due, spawns it when it is due,
/// and reschedules it if it repeats.
void spawn_due_formations(FormationSpawner& spawner, SimulationContext& context,
                          const PlayerRegistry& registry, Tick elapsed_ticks, ActorStore& actors,
                          std::vector<Flyer>& flyers);

/// Spawns sentries until each restocked crate has `count_per_crate` of them. Defers a crate while a
/// player is near it.
void spawn_crate_sentries(const SpawnLocator& locator, Tick elapsed_ticks,
                          std::vector<Crate>& crates, ActorStore& actors,
                          std::vector<Sentry>& sentries);

}  // namespace fivefold::simulation
