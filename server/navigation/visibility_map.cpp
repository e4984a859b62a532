#include "server/navigation/visibility_map.hpp"

#include "shared/arena/edge_grid.hpp"

namespace fivefold::navigation {

Vec2 VisibilityMap::compute_ray_direction(int ray) {
  const float quarter_turns = (static_cast<float>(ray) + 0.5F) * (4.0F / ray_count) - 2;
  const float normalized_x = std::abs(quarter_turns) - 1;
  return {normalized_x, std::copysign(1 - std::abs(normalized_x), -quarter_turns)};
}

template <class Visitor>
void VisibilityMap::for_each_ray(Vec2 start_offset, Vec2 end_offset, Visitor visit) {
  const int first_ray = static_cast<int>(std::ceil(compute_ray_coordinate(start_offset) - 0.5F));
  const int count = (static_cast<int>(std::ceil(compute_ray_coordinate(end_offset) - 0.5F)) -
                     first_ray + ray_count) %
                    ray_count;
  // A span over 180 degrees is a rounding error on an edge that is collinear with the origin.
  if (count > ray_count / 2 + 1) return;
  for (int ray = first_ray; ray < first_ray + count; ++ray) visit(ray % ray_count);
}

VisibilityMap::VisibilityMap(const Arena& arena, Vec2 origin, float range, float body_radius)
    : origin_(origin) {
  depths_.fill({compute_square(range), compute_square(range)});
  arena.get_edge_grid().for_each_edge_near(
      Rect::from_center(origin, Vec2(range)), [&](const WallEdge& edge) {
        const Vec2 from = edge.from - origin;
        const Vec2 to = edge.to - origin;

        const float vertex_distance_squared = compute_length_squared(from);
        const Vec2 lateral_offset = get_perpendicular(normalize_or(from)) * body_radius;
        for_each_ray(from - lateral_offset, from + lateral_offset, [&](int ray) {
          depths_[ray].walkable_distance_squared =
              std::min(depths_[ray].walkable_distance_squared, vertex_distance_squared);
        });

        const float signed_area = compute_cross_product(to, from);
        if (signed_area <= 0) return;  // Back-face culling.
        for_each_ray(to, from, [&](int ray) {
          const Vec2 direction = compute_ray_direction(ray);
          const float edge_distance_squared =
              compute_length_squared(direction) *
              compute_square(signed_area / compute_cross_product(direction, from - to));
          depths_[ray].visible_distance_squared =
              std::min(depths_[ray].visible_distance_squared, edge_distance_squared);
        });
      });
}

}  // namespace fivefold::navigation
