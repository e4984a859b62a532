#include "server/navigation/distance_field.hpp"

#include "shared/arena/edge_grid.hpp"

namespace fivefold::navigation {

DistanceField::DistanceField(const Arena& arena)
    : grid_(arena.get_definition().size, cell_size), samples_(grid_.size()) {
  const Vec2 arena_size = arena.get_definition().size;
  for (int cell_index = 0; cell_index < grid_.size(); ++cell_index) {
    const Vec2 center = grid_.get_cell_center(cell_index);
    float clearance = max_distance;
    Vec2 normal{};
    const auto update_nearest_wall = [&](float wall_distance, Vec2 direction) {
      if (wall_distance >= clearance) return;
      clearance = wall_distance;
      normal = direction;
    };
    update_nearest_wall(center.x, {1, 0});
    update_nearest_wall(center.y, {0, 1});
    update_nearest_wall(arena_size.x - center.x, {-1, 0});
    update_nearest_wall(arena_size.y - center.y, {0, -1});
    if (const std::optional<Vec2> wall_point =
            arena.get_edge_grid().find_nearest_point(center, max_distance)) {
      update_nearest_wall(distance(center, *wall_point), normalize_or(center - *wall_point, {}));
    }
    samples_[cell_index] = {static_cast<std::int8_t>(normal.x * 127),
                            static_cast<std::int8_t>(normal.y * 127),
                            static_cast<std::uint8_t>(std::max(0.0F, 2 * clearance))};
  }
}

}  // namespace fivefold::navigation
