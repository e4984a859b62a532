#include "shared/arena/arena.hpp"

#include <cassert>

#include "shared/arena/edge_grid.hpp"

namespace fivefold {
namespace {

/// Separation kept from a wall: several float ULPs at the largest arena coordinate.
constexpr float skin_width = 1.0F / 32;
/// Limits a substep to a quarter of the radius. `Arena::min_clearance_ratio` depends on this value.
constexpr float substeps_per_radius = 4;
constexpr int max_depenetration_iterations = 8;

/// Returns a position near `center` where the circle overlaps no wall, or std::nullopt if
/// depenetration does not converge.
std::optional<Vec2> resolve_penetration(const Arena& arena, Vec2 center, float radius) {
  const Rect center_bounds = arena.get_bounds().expand_by(-radius);
  for (int iteration = 0; iteration < max_depenetration_iterations; ++iteration) {
    center = center_bounds.clamp_point(center);
    // Resolve the nearest contact first, so that the vertex that two adjacent walls share does not
    // deflect a circle that slides along them.
    const std::optional<Vec2> contact_point =
        arena.get_edge_grid().find_nearest_point(center, radius);
    if (!contact_point) return center;
    center = *contact_point + normalize_or(center - *contact_point) * (radius + skin_width);
  }
  return std::nullopt;
}

}  // namespace

Arena::Arena(ArenaDefinition definition) {
  validate_arena_definition(definition);
  add_default_waypoints(definition);
  edge_grid_ = std::make_shared<EdgeGrid>(definition);
  definition_ = std::make_shared<ArenaDefinition>(std::move(definition));
}

Vec2 Arena::move_and_slide(Vec2 from, Vec2 displacement, float radius) const {
  assert(radius > 0);
  radius = std::min(radius, std::min(definition_->size.x, definition_->size.y) / 2);
  const int substep_count =
      std::max(1, static_cast<int>(std::ceil(length(displacement) * substeps_per_radius / radius)));
  const Vec2 substep = displacement / static_cast<float>(substep_count);
  for (int i = 0; i < substep_count; ++i) {
    std::optional<Vec2> next_position = resolve_penetration(*this, from + substep, radius);
    // In an acute corner, a shorter substep may still be resolvable.
    if (!next_position) next_position = resolve_penetration(*this, from + substep / 4.0F, radius);
    // Depenetration must not push a deeply overlapping circle through another wall.
    if (!next_position || (!is_within_distance(from, *next_position, radius / 2) &&
                           !has_line_of_sight(from, *next_position)))
      break;
    from = *next_position;
  }
  return from;
}

Vec2 Arena::cast_ray(Vec2 from, Vec2 to) const {
  const std::optional<float> hit_fraction = edge_grid_->find_first_intersection(from, to);
  if (!hit_fraction) return to;
  return lerp_point(from, to, std::max(0.0F, *hit_fraction - 2 * skin_width / distance(from, to)));
}

bool Arena::has_line_of_sight(Vec2 from, Vec2 to) const {
  return !edge_grid_->find_first_intersection(from, to);
}

bool Arena::is_blocked(Vec2 center, float radius) const {
  return !get_bounds().expand_by(-radius).contains(center) ||
         edge_grid_->find_nearest_point(center, radius) || edge_grid_->is_inside_wall(center);
}

}  // namespace fivefold
