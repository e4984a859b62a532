// The complete state of a match. Only Simulation, step_simulation(), replication and tests access
// all of it; each system receives only the parts that it needs.
#pragma once

#include <vector>

#include "server/simulation/state/actor_ai_state.hpp"
#include "server/simulation/state/enemy_store.hpp"
#include "server/simulation/state/loot_state.hpp"
#include "server/simulation/state/match_config.hpp"
#include "server/simulation/state/match_flow_state.hpp"
#include "server/simulation/state/player_spawn_points.hpp"
#include "server/simulation/state/projectile_store.hpp"
#include "server/simulation/state/spawner_state.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold::simulation {

/// State that is recreated for each run. begin_run() resets the characters and the horde
/// separately.
struct RunState {
  RunState(SimulationContext& context, const PracticeConfig& practice);

  WaveSpawner wave_spawner;
  BossSpawner boss_spawner;
  FormationSpawner formation_spawner;
  ActorStore actors;
  std::vector<Boss> bosses;
  std::vector<Sentry> sentries;
  std::vector<Flyer> flyers;
  EnemyProjectiles enemy_projectiles;
  PlayerProjectiles player_projectiles;
  std::vector<Drop> drops;
  std::vector<Crate> crates;
  RunStatistics statistics;
  MinimapGrid minimap_grid{};
};

/// Queues that one system fills and another system consumes.
struct RequestBuffers {
  std::vector<AbilityActivation> ability_activations;
  std::vector<DamageRequest> damage_requests;
  std::vector<PlayerDamageRequest> player_damage_requests;
  std::vector<DeathRecord> deaths;
  std::vector<LootRequest> loot_requests;
  std::vector<SpawnRequest> spawn_requests;
};

struct SimulationState {
  explicit SimulationState(MatchConfig match_config);
  SimulationState(const SimulationState&) = delete;
  SimulationState& operator=(const SimulationState&) = delete;

  const MatchConfig config;
  const Navmesh horde_mesh;
  const Navmesh boss_mesh;

  Tick tick = 0;  ///< The server tick, which also advances during a pause.
  SimulationContext context;
  std::vector<GameEvent> published_events;  ///< `context.events` as of the end of the last tick.
  MatchFlowState match_flow;
  PlayerRegistry player_registry;
  const PlayerSpawnPoints spawn_points;
  EnemyStore enemies;
  RunState run;
  RequestBuffers buffers;
};

/// Resets the characters, the horde and `state.run` for the next run.
void begin_run(SimulationState& state);

/// Releases slot `id` and clears every reference to it, so that the next player in that slot
/// inherits no state.
void purge_player(SimulationState& state, PlayerId id);

std::uint64_t hash_simulation_state(const SimulationState& state);

}  // namespace fivefold::simulation
