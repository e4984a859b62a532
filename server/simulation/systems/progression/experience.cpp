#include "server/simulation/systems/progression/experience.hpp"

#include <cmath>

namespace fivefold::simulation {
namespace {

/// Bounds the level-up loop for rules in which the required experience does not grow.
constexpr std::uint32_t max_player_level = 9999;

void set_progress(SimulationContext& context, Player& player, const LevelProgress& progress) {
  if (progress.level > player.progress.level) {
    context.emit_event({.kind = EventKind::leveled_up,
                        .player_id = player.id,
                        .count = progress.level - player.progress.level,
                        .position = player.get_position()});
  }
  player.progress = progress;
}

}  // namespace

double compute_required_experience(std::uint32_t level, const ProgressionRules& rules) {
  return rules.first_level_experience * std::pow(rules.level_growth, level - 1);
}

void grant_experience(SimulationContext& context, PlayerRegistry& registry, Player& collector,
                      float value) {
  const ProgressionRules& rules = context.rules.progression;
  const double player_count_scale =
      rules.is_experience_shared
          ? registry.compute_player_count_scale(rules.experience_scale_per_teammate)
          : 1;
  LevelProgress progress = rules.is_experience_shared ? registry.team_progress : collector.progress;
  progress.experience += value * collector.loadout.stats.experience_multiplier / player_count_scale;
  while (progress.level < max_player_level) {
    const double required_experience = compute_required_experience(progress.level, rules);
    if (progress.experience < required_experience) break;
    progress.experience -= required_experience;
    ++progress.level;
  }
  if (rules.is_experience_shared) {
    registry.team_progress = progress;
    apply_team_progress(context, registry);
  } else {
    set_progress(context, collector, progress);
  }
}

void apply_team_progress(SimulationContext& context, PlayerRegistry& registry) {
  if (!context.rules.progression.is_experience_shared) return;
  for (Player& player : registry.players) {
    if (player.is_spawned()) set_progress(context, player, registry.team_progress);
  }
}

}  // namespace fivefold::simulation
