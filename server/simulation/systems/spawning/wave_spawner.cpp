#include "server/simulation/systems/spawning/wave_spawner.hpp"

#include <algorithm>

namespace fivefold::simulation {
namespace {

/// Returns the radius of a disc that fits `pack_size` enemies without overlap.
float compute_pack_radius(int pack_size, const Rules& rules) {
  const float radius_per_enemy = 1.3F * rules.enemies[rules.horde.default_enemy_index].body.radius;
  return radius_per_enemy * std::sqrt(static_cast<float>(pack_size - 1));
}

/// The context and output of one tick's spawn requests.
struct SpawnBatch {
  WaveSpawner& spawner;
  const SpawnLocator& locator;
  Tick elapsed_ticks;
  int remaining_capacity;  ///< Enemies that can still spawn before `max_alive_count` is reached.
  std::vector<SpawnRequest>& spawn_requests;
  StatMultipliers multipliers;
  SimulationContext& context = locator.context;
  const Rules& rules = context.rules;
  float player_count_scale =
      locator.registry.compute_player_count_scale(rules.waves.pack_scale_per_teammate);

  void add_request(DefinitionIndex kind, Vec2 position) {
    spawn_requests.push_back({kind, position, multipliers});
    --remaining_capacity;
  }
};

std::optional<DefinitionIndex> roll_special_kind(SpawnBatch& batch, Tick elapsed_ticks) {
  SimulationContext& context = batch.context;
  if (batch.spawner.special_kinds.empty() ||
      !roll_special_pack(context.rules.waves, elapsed_ticks, context.random))
    return {};
  return context.random.choose_item(batch.spawner.special_kinds);
}

void request_pack(SpawnBatch& batch, Vec2 center, int pack_size,
                  std::optional<DefinitionIndex> special_kind) {
  batch.spawner.suppressed_count += std::max(pack_size - batch.remaining_capacity, 0);
  pack_size = std::min(pack_size, batch.remaining_capacity);
  if (pack_size <= 0) return;

  const float radius = compute_pack_radius(pack_size, batch.rules);
  center = batch.locator.find_clear_position(center, batch.context.arena.get_definition().spawners,
                                             radius);
  const auto request_enemies = [&](DefinitionIndex kind, int count) {
    if (count == 0) return;
    for (int i = 0; i < count; ++i)
      batch.add_request(kind, batch.locator.find_position_near(center, radius));
    batch.context.emit_event({.kind = EventKind::pack_spawned,
                              .definition_index = kind,
                              .count = static_cast<std::uint32_t>(count),
                              .position = center});
  };
  const int special_count =
      special_kind ? std::min(batch.rules.waves.specials_per_pack, pack_size) : 0;
  if (special_kind) request_enemies(*special_kind, special_count);
  request_enemies(batch.rules.horde.default_enemy_index, pack_size - special_count);
}

void request_opening_pack(SpawnBatch& batch) {
  const WaveRules& rules = batch.rules.waves;
  const Player* player = batch.locator.registry.find_nearest_active_player(
      batch.context.arena.get_bounds().get_center());
  if (player == nullptr) return;
  // Spawn in clusters around the player, so that there are enemies in every direction.
  constexpr int cluster_count = 6;
  const auto pack_size =
      static_cast<int>(static_cast<float>(rules.opening_pack_size) * batch.player_count_scale);
  for (int cluster = 0; cluster < std::min(cluster_count, pack_size); ++cluster) {
    const Vec2 offset = to_direction(two_pi * static_cast<float>(cluster) / cluster_count) *
                        rules.opening_pack_distance;
    const Vec2 desired_position =
        batch.context.arena.get_bounds().clamp_point(player->get_position() + offset);
    const auto center =
        batch.locator.mesh.find_nearest_point(desired_position, rules.opening_pack_distance);
    request_pack(batch, center.value_or(batch.context.arena.get_definition().spawners.front()),
                 (pack_size + cluster_count - 1 - cluster) / cluster_count, std::nullopt);
  }
}

void request_wave(SpawnBatch& batch) {
  batch.context.emit_event({.kind = EventKind::wave_started});
  const int pack_size =
      compute_pack_size(batch.rules.waves, batch.elapsed_ticks, batch.player_count_scale);
  for (const Vec2 spawn_point : batch.context.arena.get_definition().spawners) {
    if (!roll_pack_spawn(batch.rules.waves, batch.elapsed_ticks, batch.context.random)) continue;
    request_pack(batch, spawn_point, pack_size, roll_special_kind(batch, batch.elapsed_ticks));
  }
}

void replenish_practice_enemies(SpawnBatch& batch) {
  // Practice mode uses the pack size and special enemy ratio of a wave at this elapsed time.
  constexpr Tick reference_ticks = 15 * 60 * ticks_per_second;
  const WaveRules& rules = batch.rules.waves;
  const int pack_size =
      std::max(compute_pack_size(rules, reference_ticks, batch.player_count_scale), 1);
  const std::vector<Vec2>& spawn_points = batch.context.arena.get_definition().spawners;
  // Positioning one enemy takes about a microsecond. With this limit, spawning the maximum number
  // of enemies takes about half a second.
  constexpr int max_spawns_per_tick = 2000;
  const int missing_count = std::min(
      batch.spawner.maintained_count - (batch.spawner.max_alive_count - batch.remaining_capacity),
      max_spawns_per_tick);

  for (int i = 0; i < missing_count; ++i) {
    // Match the ratio in a wave, where only `specials_per_pack` enemies of a special pack are
    // special.
    const bool is_special_candidate =
        batch.context.random.next_int(0, pack_size - 1) < rules.specials_per_pack;
    const auto special_kind =
        is_special_candidate ? roll_special_kind(batch, reference_ticks) : std::nullopt;
    const DefinitionIndex kind = special_kind.value_or(batch.rules.horde.default_enemy_index);
    if (!batch.spawner.is_initial_fill_complete) {
      batch.add_request(kind, batch.locator.find_random_position());
      continue;
    }
    const float radius = compute_pack_radius(std::max(missing_count, pack_size), batch.rules);
    const Vec2 center = batch.locator.find_clear_position(
        batch.context.random.choose_item(spawn_points), spawn_points, radius);
    batch.add_request(kind, batch.locator.find_position_near(center, radius));
  }
  if (missing_count < max_spawns_per_tick) batch.spawner.is_initial_fill_complete = true;
}

}  // namespace

void request_due_spawns(WaveSpawner& spawner, const SpawnLocator& locator, Tick elapsed_ticks,
                        int alive_count, std::vector<SpawnRequest>& spawn_requests) {
  if (spawner.has_spawned_opening_pack && spawner.is_initial_fill_complete &&
      alive_count >= spawner.maintained_count &&
      elapsed_ticks < spawner.schedule.get_next_spawn_tick())
    return;
  SpawnBatch batch{
      spawner,        locator,
      elapsed_ticks,  spawner.max_alive_count - alive_count,
      spawn_requests, compute_stat_multipliers(locator.context.rules.horde, elapsed_ticks)};
  replenish_practice_enemies(batch);
  batch.multipliers.health *=
      static_cast<float>(1 + spawner.suppressed_count / std::max(spawner.max_alive_count, 1));
  if (!spawner.has_spawned_opening_pack) request_opening_pack(batch);
  if (spawner.schedule.consume_due_spawn(elapsed_ticks)) request_wave(batch);
  spawner.has_spawned_opening_pack = true;
}

}  // namespace fivefold::simulation
