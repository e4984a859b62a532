#include "tests/support/arenas/crowd_metrics.hpp"

#include <algorithm>

namespace fivefold::test {

double compute_mean_overlap(std::vector<Vec2> positions) {
  constexpr float diameter = 2 * horde_agent_radius;
  // Sweep along x: only agents within one diameter on that axis can overlap.
  std::ranges::sort(positions, {}, [](Vec2 position) { return position.x; });
  std::vector<float> nearest_distances(positions.size(), diameter);
  double total_overlap = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = i + 1; j < positions.size() && positions[j].x - positions[i].x < diameter;
         ++j) {
      const float pair_distance = distance(positions[i], positions[j]);
      nearest_distances[i] = std::min(nearest_distances[i], pair_distance);
      nearest_distances[j] = std::min(nearest_distances[j], pair_distance);
    }
    total_overlap += 1 - nearest_distances[i] / diameter;
  }
  return total_overlap / static_cast<double>(std::max(1UZ, positions.size()));
}

double compute_mean_overlap(const simulation::CrowdSimulation& crowd) {
  std::vector<Vec2> positions;
  crowd.for_each_agent([&](EnemySlot, Vec2 position) { positions.push_back(position); });
  return compute_mean_overlap(std::move(positions));
}

int count_agents_inside_walls(const simulation::CrowdSimulation& crowd, const Arena& arena) {
  int inside_count = 0;
  crowd.for_each_agent(
      [&](EnemySlot, Vec2 position) { inside_count += arena.is_blocked(position, 0) ? 1 : 0; });
  return inside_count;
}

double compute_arrival_fraction(const simulation::CrowdSimulation& crowd, const Arena& arena,
                                Vec2 player_position) {
  constexpr float max_connection_distance = 100;
  std::vector<bool> is_connected(max_enemy_slot_count);
  std::vector<Vec2> connected_positions{player_position};
  for (std::size_t i = 0; i < connected_positions.size(); ++i) {
    const Vec2 connected_position = connected_positions[i];
    crowd.for_each_agent_in(
        Rect::from_center(connected_position, Vec2(max_connection_distance)),
        [&](EnemySlot slot, Vec2 position) {
          if (is_connected[slot] ||
              distance(connected_position, position) >= max_connection_distance ||
              !arena.has_line_of_sight(connected_position, position))
            return;
          is_connected[slot] = true;
          connected_positions.push_back(position);
        });
  }
  return static_cast<double>(connected_positions.size() - 1) / std::max(1, crowd.size());
}

}  // namespace fivefold::test
