#include "server/simulation/systems/spawning/spawn_locator.hpp"

#include <optional>

namespace fivefold::simulation {

float SpawnLocator::compute_nearest_player_distance(Vec2 position) const {
  float min_distance = 2 * max_arena_side_length;
  for (const Player& player : registry.players) {
    if (player.is_spawned())
      min_distance = std::min(min_distance, distance(position, player.get_position()));
  }
  return min_distance;
}

bool SpawnLocator::is_clear_of_players(Vec2 position, float radius) const {
  return compute_nearest_player_distance(position) >= context.rules.horde.spawn_clearance + radius;
}

Vec2 SpawnLocator::find_clear_position(Vec2 desired_position, std::span<const Vec2> alternatives,
                                       float radius) const {
  if (is_clear_of_players(desired_position, radius)) return desired_position;
  std::optional<Vec2> nearest_position;
  for (const Vec2 alternative : alternatives) {
    if (!is_clear_of_players(alternative, radius)) continue;
    if (!nearest_position ||
        distance(alternative, desired_position) < distance(*nearest_position, desired_position))
      nearest_position = alternative;
  }
  return nearest_position ? *nearest_position : find_random_position(radius);
}

Vec2 SpawnLocator::find_random_position(float radius) const {
  constexpr int max_attempt_count = 16;
  Vec2 best_position = mesh.sample_random_point(context.random);
  for (int i = 1; i < max_attempt_count && !is_clear_of_players(best_position, radius); ++i) {
    const Vec2 position = mesh.sample_random_point(context.random);
    if (compute_nearest_player_distance(position) > compute_nearest_player_distance(best_position))
      best_position = position;
  }
  return best_position;
}

Vec2 SpawnLocator::find_position_near(Vec2 center, float radius) const {
  constexpr int max_attempt_count = 8;
  for (int i = 0; i < max_attempt_count; ++i) {
    const Vec2 position = center + context.random.next_point_in_disc(radius);
    if (context.arena.get_bounds().contains(position) &&
        context.arena.has_line_of_sight(center, position) &&
        (is_clear_of_players(position) ||
         compute_nearest_player_distance(position) >= compute_nearest_player_distance(center))) {
      return position;
    }
  }
  return center;
}

}  // namespace fivefold::simulation
