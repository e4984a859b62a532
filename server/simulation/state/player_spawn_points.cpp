#include "server/simulation/state/player_spawn_points.hpp"

#include <algorithm>
#include <tuple>

namespace fivefold::simulation {

PlayerSpawnPoints::PlayerSpawnPoints(const SimulationContext& context, const Navmesh& mesh)
    : candidate_positions_(context.arena.get_definition().player_starts) {
  // Use the interior vertices of a grid, to avoid the enemy spawners along the border.
  constexpr int division_count = 8;
  const Vec2 cell_size = context.arena.get_definition().size / float{division_count};
  for (int row = 1; row < division_count; ++row) {
    for (int column = 1; column < division_count; ++column) {
      const auto position = mesh.find_nearest_point(cell_size * Vec2(column, row),
                                                    std::min(cell_size.x, cell_size.y) / 2);
      if (position && !context.arena.is_blocked(*position, context.rules.player.radius)) {
        candidate_positions_.push_back(*position);
      }
    }
  }
  const Vec2 first_position = candidate_positions_.front();
  std::ranges::sort(candidate_positions_, {}, [&](Vec2 position) {
    return std::tuple(distance(position, first_position), position.x, position.y);
  });
}

Vec2 PlayerSpawnPoints::select_position(const SimulationContext& context,
                                        const PlayerRegistry& registry, PlayerId id) const {
  if (context.rules.match.is_free_for_all) return find_most_isolated_position(registry);
  const std::vector<Vec2>& start_positions = context.arena.get_definition().player_starts;
  const Vec2 start_position = start_positions[id % start_positions.size()];
  const Player* teammate = registry.find_nearest_active_player(start_position);
  const float radius = context.rules.player.radius;
  const auto compute_adjacent_position = [&](Vec2 position) {
    constexpr float golden_angle = 2.4F;  // Radians. Distributes any number of players evenly.
    return context.arena.move_and_slide(position, to_direction(golden_angle * id) * (4 * radius),
                                        radius);
  };
  constexpr float max_teammate_distance = 1000;
  if (teammate != nullptr &&
      !is_within_distance(teammate->get_position(), start_position, max_teammate_distance)) {
    return compute_adjacent_position(teammate->get_position());
  }
  return id < start_positions.size() ? start_position : compute_adjacent_position(start_position);
}

Vec2 PlayerSpawnPoints::find_most_isolated_position(const PlayerRegistry& registry) const {
  // Beyond an opponent's view, more distance only delays the player's return to combat.
  constexpr float sufficient_distance = 2500;
  return *std::ranges::max_element(candidate_positions_, {}, [&](Vec2 position) {
    const Player* opponent = registry.find_nearest_active_player(position);
    return opponent != nullptr
               ? std::min(distance(position, opponent->get_position()), sufficient_distance)
               : sufficient_distance;
  });
}

}  // namespace fivefold::simulation
