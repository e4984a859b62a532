// The grid cells that an agent of a given radius can reach. This is the input to Recast.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shared/arena/arena.hpp"
#include "shared/arena/grid.hpp"

namespace fivefold {

/// The collision radius of every horde enemy against walls and other horde enemies, regardless of
/// `BodyDefinition::radius`.
inline constexpr float horde_agent_radius = 30;

class WalkableGrid {
 public:
  /// Marks as reachable the cells whose center is at least `radius` from every wall and that are
  /// connected to one of `seeds`.
  WalkableGrid(const Arena& arena, float radius, std::span<const Vec2> seeds);

  const Grid& get_grid() const { return grid_; }
  bool is_reachable(int cell_index) const {
    return cells_[cell_index] == WalkableCellState::reachable;
  }
  /// Returns true if the center of a reachable cell is within `max_distance` of `point`, ignoring
  /// walls in between.
  bool has_reachable_cell_near(Vec2 point, float max_distance) const;
  /// Returns true if the unblocked cell nearest to `marker` is reachable. `marker` may be adjacent
  /// to a wall.
  bool is_marker_reachable(Vec2 marker) const;

 private:
  enum class WalkableCellState : std::uint8_t { unvisited, blocked, reachable };

  void block_cells_near_segment(Vec2 from, Vec2 to);
  std::optional<int> find_nearest_unblocked_cell(Vec2 marker) const;
  void flood_fill(int seed_cell);

  Arena arena_;
  float radius_;
  Grid grid_;
  std::vector<WalkableCellState> cells_;
};

}  // namespace fivefold
