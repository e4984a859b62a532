// The state of the wave, boss and formation spawners, which systems/spawning updates.
#pragma once

#include <optional>
#include <vector>

#include "server/simulation/state/actor_ai_state.hpp"
#include "server/simulation/state/spawn_schedule.hpp"

namespace fivefold::simulation {

struct WaveSpawner {
  /// `maintained_enemy_count` is the number of enemies that practice mode keeps alive.
  WaveSpawner(const Rules& rules, Tick elapsed_ticks, int maintained_enemy_count);

  SpawnSchedule schedule;
  std::vector<DefinitionIndex> special_kinds;  ///< Indices into `Rules::enemies`.
  int maintained_count;
  int max_alive_count;
  /// Enemies not spawned because of `max_alive_count`. Raises the health of later waves.
  double suppressed_count = 0;
  bool has_spawned_opening_pack = false;
  /// Whether the first `maintained_count` enemies have been distributed over the arena.
  bool is_initial_fill_complete = false;
};

struct BossSpawner {
  BossSpawner(const BossRules& rules, Tick elapsed_ticks)
      : schedule(rules.schedule, elapsed_ticks) {}

  SpawnSchedule schedule;
  /// Bosses not spawned because of `BossRules::max_alive_count`. Raises the health of later bosses.
  int suppressed_count = 0;
};

struct ScheduledFormation {
  DefinitionIndex formation_index = 0;
  Seconds spawn_seconds = 0;                    ///< On the match clock.
  std::optional<FormationPath> announced_path;  ///< Set when the formation is announced.
};

struct FormationSpawner {
  FormationSpawner(const Rules& rules, Tick elapsed_ticks);

  std::vector<ScheduledFormation> entries;  ///< Formations that have a future spawn.
};

}  // namespace fivefold::simulation
