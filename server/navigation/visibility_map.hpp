// Constant-time line-of-sight and straight-path queries to a single origin.
#pragma once

#include <array>

#include "shared/arena/arena.hpp"

namespace fivefold::navigation {

/// `visible`: no wall intersects the line. `walkable`: visible, and also clear of wall vertices.
enum class LineOfSight { hidden, visible, walkable };

/// Radial depth map (a 1D shadow map): stores the distance from the origin to the nearest wall
/// along each of `ray_count` rays, so a query costs one division regardless of the wall count. At
/// the edge of a wall's shadow, the error is up to half the angle between rays.
class VisibilityMap {
 public:
  /// A line is walkable if it passes no wall vertex closer than `body_radius`. Points beyond
  /// `range` are hidden.
  VisibilityMap(const Arena& arena, Vec2 origin, float range, float body_radius);

  LineOfSight get_line_of_sight(Vec2 point) const {
    const Vec2 offset = point - origin_;
    const RayDepth& depth = depths_[static_cast<int>(compute_ray_coordinate(offset)) % ray_count];
    const float distance_squared = compute_length_squared(offset);
    if (distance_squared > depth.visible_distance_squared) return LineOfSight::hidden;
    return distance_squared > depth.walkable_distance_squared ? LineOfSight::visible
                                                              : LineOfSight::walkable;
  }

 private:
  static constexpr int ray_count = 512;

  struct RayDepth {
    float visible_distance_squared;
    float walkable_distance_squared;
  };

  /// Returns the pseudoangle (diamond angle) of `offset`, from 0 to `ray_count`, clockwise from +x.
  /// Avoids an arctangent.
  static float compute_ray_coordinate(Vec2 offset) {
    const float normalized_x = offset.x / (std::abs(offset.x) + std::abs(offset.y) + 1e-6F);
    return (2 - std::copysign(1 + normalized_x, offset.y)) * (ray_count / 4.0F);
  }
  /// Returns the unnormalized direction through the middle of the sector of `ray`.
  static Vec2 compute_ray_direction(int ray);

  /// Calls `visit(ray)` for each ray clockwise from `start_offset` to `end_offset`, which must be
  /// less than 180 degrees apart.
  template <class Visitor>
  static void for_each_ray(Vec2 start_offset, Vec2 end_offset, Visitor visit);

  Vec2 origin_;
  std::array<RayDepth, ray_count> depths_{};
};

}  // namespace fivefold::navigation
