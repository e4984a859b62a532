#include "server/simulation/state/spawner_state.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fivefold::simulation {

WaveSpawner::WaveSpawner(const Rules& rules, Tick elapsed_ticks, int maintained_enemy_count)
    : schedule(rules.waves.schedule, elapsed_ticks),
      maintained_count(std::min(maintained_enemy_count, max_enemy_slot_count)),
      max_alive_count(
          std::clamp(rules.horde.max_alive_count, maintained_count, max_enemy_slot_count)) {
  for (const auto& [kind, definition] : std::views::enumerate(rules.enemies)) {
    if (definition.is_special) special_kinds.push_back(static_cast<DefinitionIndex>(kind));
  }
}

FormationSpawner::FormationSpawner(const Rules& rules, Tick elapsed_ticks) {
  for (const auto& [formation_index, formation] : std::views::enumerate(rules.formations)) {
    Seconds spawn_seconds = formation.first_spawn_seconds;
    if (const Seconds overdue_seconds = to_seconds(elapsed_ticks) - spawn_seconds;
        overdue_seconds > 0) {
      if (formation.interval_seconds <= 0) continue;
      spawn_seconds +=
          std::ceil(overdue_seconds / formation.interval_seconds) * formation.interval_seconds;
    }
    if (formation.flyer_count > 0)
      entries.push_back({static_cast<DefinitionIndex>(formation_index), spawn_seconds});
  }
}

}  // namespace fivefold::simulation
