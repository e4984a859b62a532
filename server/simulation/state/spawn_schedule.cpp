#include "server/simulation/state/spawn_schedule.hpp"

#include <algorithm>
#include <cmath>

namespace fivefold::simulation {
namespace {

constexpr Tick ticks_per_minute = 60 * ticks_per_second;

float to_minutes(Tick elapsed_ticks) {
  return static_cast<float>(elapsed_ticks) / ticks_per_minute;
}

}  // namespace

SpawnSchedule::SpawnSchedule(const ScheduleDefinition& definition, Tick elapsed_ticks)
    : definition_(definition),
      next_spawn_seconds_(definition.first_spawn_seconds),
      interval_seconds_(definition.first_spawn_seconds) {
  while (consume_due_spawn(elapsed_ticks - 1)) {
  }
}

bool SpawnSchedule::consume_due_spawn(Tick elapsed_ticks) {
  if (get_next_spawn_tick() > elapsed_ticks) return false;
  interval_seconds_ = std::max({interval_seconds_ * definition_.interval_decay_factor,
                                definition_.min_interval_seconds, to_seconds(1)});
  next_spawn_seconds_ += interval_seconds_;
  return true;
}

bool roll_pack_spawn(const WaveRules& rules, Tick elapsed_ticks, Random& random) {
  const int minutes = elapsed_ticks / ticks_per_minute;
  const int seconds = elapsed_ticks % ticks_per_minute / ticks_per_second;
  const double roll_threshold =
      rules.spawn_threshold + (minutes + seconds / 100.0) * rules.spawn_threshold_per_minute;
  return random.next_int(0, rules.spawn_roll_range - 1) <= roll_threshold;
}

bool roll_special_pack(const WaveRules& rules, Tick elapsed_ticks, Random& random) {
  const int elapsed_step_count = elapsed_ticks / ticks_per_minute / rules.special_step_minutes;
  return random.next_int(0, rules.special_roll_range - 1) < std::sqrt(elapsed_step_count);
}

int compute_pack_size(const WaveRules& rules, Tick elapsed_ticks, float player_count_scale) {
  const float minutes = to_minutes(elapsed_ticks);
  const float pack_size = rules.base_pack_size + rules.pack_size_per_minute * minutes +
                          rules.pack_size_per_minute_squared * compute_square(minutes);
  return static_cast<int>(
      std::lround(std::min(pack_size * player_count_scale, float{max_enemy_slot_count})));
}

StatMultipliers compute_stat_multipliers(const HordeRules& rules, Tick elapsed_ticks) {
  // Far above any survivable value, and far below the value at which damage totals overflow.
  constexpr float max_multiplier = 1e6F;
  const float minutes = to_minutes(elapsed_ticks);
  const auto compute_multiplier = [&](float linear_rate, float growth_factor) {
    return std::min((1 + linear_rate * minutes) * std::pow(growth_factor, minutes), max_multiplier);
  };
  return {.health = compute_multiplier(rules.health_per_minute, rules.health_growth),
          .damage = compute_multiplier(rules.damage_per_minute, rules.damage_growth),
          .speed = compute_multiplier(rules.speed_per_minute, 1)};
}

}  // namespace fivefold::simulation
