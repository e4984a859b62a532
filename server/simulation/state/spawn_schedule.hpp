// Spawn timing, pack size and stat scaling as functions of the rules and the match clock.
#pragma once

#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Stores times in seconds and rounds to ticks only for comparison, so that rounding errors do not
/// accumulate.
class SpawnSchedule {
 public:
  /// Skips the spawns scheduled before `elapsed_ticks`.
  SpawnSchedule(const ScheduleDefinition& definition, Tick elapsed_ticks);

  Tick get_next_spawn_tick() const { return to_ticks(next_spawn_seconds_); }
  /// Returns true and advances the schedule if a spawn is due at `elapsed_ticks`.
  bool consume_due_spawn(Tick elapsed_ticks);

 private:
  ScheduleDefinition definition_;
  Seconds next_spawn_seconds_;
  Seconds interval_seconds_;
};

/// The two random rolls that a wave makes for each of `ArenaDefinition::spawners`: whether it
/// spawns a pack, and whether that pack includes special enemies.
bool roll_pack_spawn(const WaveRules& rules, Tick elapsed_ticks, Random& random);
bool roll_special_pack(const WaveRules& rules, Tick elapsed_ticks, Random& random);

/// Returns the number of enemies in a pack. `player_count_scale` is 1 for one player.
int compute_pack_size(const WaveRules& rules, Tick elapsed_ticks, float player_count_scale);

StatMultipliers compute_stat_multipliers(const HordeRules& rules, Tick elapsed_ticks);

}  // namespace fivefold::simulation
