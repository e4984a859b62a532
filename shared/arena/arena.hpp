// Collision queries against the arena's walls, shared by the server and client-side prediction.
#pragma once

#include <memory>

#include "shared/arena/arena_definition.hpp"

namespace fivefold {

class EdgeGrid;

/// Immutable. Copies share their data.
class Arena {
 public:
  /// move_and_slide() blocks a circle at a gap whose width is at most this fraction of its
  /// diameter. A wider gap may be passable even if it is narrower than the diameter.
  static constexpr float min_clearance_ratio = 0.965F;

  /// Throws a UserError if validate_arena_definition() rejects `definition`.
  explicit Arena(ArenaDefinition definition);

  /// Returns the definition, which includes at least one waypoint of every WaypointGroup.
  const ArenaDefinition& get_definition() const { return *definition_; }
  Rect get_bounds() const { return {{}, definition_->size}; }
  const EdgeGrid& get_edge_grid() const { return *edge_grid_; }

  /// Moves a circle by `displacement`, sliding along walls and staying within the bounds, and
  /// returns its new center. Resolves an initial overlap with a wall even if `displacement` is
  /// zero.
  Vec2 move_and_slide(Vec2 from, Vec2 displacement, float radius) const;
  /// Returns a point just before the segment's first intersection with a wall, or `to` if there is
  /// none. Ignores the bounds.
  Vec2 cast_ray(Vec2 from, Vec2 to) const;
  bool has_line_of_sight(Vec2 from, Vec2 to) const;
  /// Returns true if the circle (a point if `radius` is 0) overlaps a wall or extends outside the
  /// bounds.
  bool is_blocked(Vec2 center, float radius) const;

 private:
  std::shared_ptr<const ArenaDefinition> definition_;
  std::shared_ptr<const EdgeGrid> edge_grid_;
};

}  // namespace fivefold
