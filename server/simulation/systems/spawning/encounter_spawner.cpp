#include "server/simulation/systems/spawning/encounter_spawner.hpp"

#include <algorithm>

namespace fivefold::simulation {

void spawn_due_boss(BossSpawner& spawner, const SpawnLocator& locator, Tick elapsed_ticks,
                    ActorStore& actors, std::vector<Boss>& bosses) {
  SimulationContext& context = locator.context;
  const BossRules& rules = context.rules.boss;
  if (!rules.is_enabled || !spawner.schedule.consume_due_spawn(elapsed_ticks)) return;
  const auto is_alive = [&](const Boss& boss) { return !actors[boss.actor_id].is_dead(); };
  if (std::ranges::count_if(bosses, is_alive) >= rules.max_alive_count) {
    ++spawner.suppressed_count;
    return;
  }

  StatMultipliers multipliers = compute_stat_multipliers(context.rules.horde, elapsed_ticks);
  multipliers.health *=
      1 + static_cast<float>(spawner.suppressed_count) / static_cast<float>(rules.max_alive_count);
  const std::vector<Vec2>& gates = context.arena.get_definition().boss_gates;
  const Vec2 gate = locator.find_clear_position(context.random.choose_item(gates), gates);
  const Vec2 position = locator.mesh.find_nearest_point(gate, max_arena_side_length).value_or(gate);
  bosses.push_back(spawn_boss(context, actors, position, multipliers));
}

void spawn_due_formations(FormationSpawner& spawner, SimulationContext& context,
                          const PlayerRegistry& registry, Tick elapsed_ticks, ActorStore& actors,
                          std::vector<Flyer>& flyers) {
  const FlyerRules& rules = context.rules.flyer;
  std::erase_if(spawner.entries, [&](ScheduledFormation& entry) {
    const FormationDefinition& formation = context.rules.formations[entry.formation_index];
    const int remaining_capacity = rules.max_alive_count - static_cast<int>(flyers.size());
    if (!entry.announced_path && remaining_capacity > 0 &&
        elapsed_ticks + to_ticks(rules.announcement_lead_seconds) >=
            to_ticks(entry.spawn_seconds)) {
      const Rect bounds = context.arena.get_bounds();
      const Player* target_player =
          registry.find_nearest_active_player(context.random.next_point_in_rect(bounds));
      entry.announced_path = plan_formation_path(
          context, formation.pattern,
          target_player != nullptr ? target_player->get_position() : bounds.get_center());
      context.emit_event({.kind = EventKind::formation_announced,
                          .definition_index = entry.formation_index,
                          .position = entry.announced_path->from});
    }
    if (elapsed_ticks < to_ticks(entry.spawn_seconds)) return false;

    if (entry.announced_path && remaining_capacity > 0) {
      spawn_formation(context, actors, entry.formation_index,
                      std::min(formation.flyer_count, remaining_capacity), *entry.announced_path,
                      compute_stat_multipliers(context.rules.horde, elapsed_ticks), flyers);
    }
    entry = {entry.formation_index, entry.spawn_seconds + formation.interval_seconds};
    return formation.interval_seconds <= 0;
  });
}

void spawn_crate_sentries(const SpawnLocator& locator, Tick elapsed_ticks,
                          std::vector<Crate>& crates, ActorStore& actors,
                          std::vector<Sentry>& sentries) {
  SimulationContext& context = locator.context;
  const SentryRules& rules = context.rules.sentry;
  for (Crate& crate : crates) {
    if (!crate.should_spawn_sentries || !locator.is_clear_of_players(crate.position)) continue;
    crate.should_spawn_sentries = false;
    auto sentry_count = std::ranges::count_if(sentries, [&](const Sentry& sentry) {
      return sentry.patrol_center == crate.position && !actors[sentry.actor_id].is_dead();
    });
    for (; sentry_count < rules.count_per_crate; ++sentry_count) {
      const Vec2 desired_position = locator.find_position_near(crate.position, rules.patrol_radius);
      const Vec2 position = locator.mesh.find_nearest_point(desired_position, max_arena_side_length)
                                .value_or(desired_position);
      sentries.push_back(
          spawn_sentry(context, actors, crate.position, position,
                       compute_stat_multipliers(context.rules.horde, elapsed_ticks)));
    }
  }
}

}  // namespace fivefold::simulation
