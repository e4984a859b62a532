// Compressed grid that maps a position to its wall distance and navigation region.
#pragma once

#include <vector>

#include "server/navigation/region_graph.hpp"

namespace fivefold::navigation {

/// Combines DistanceField and RegionGraph to minimize the memory that steering reads. Most tiles
/// are uniform (one region, no wall within `DistanceField::max_distance`) and store only a region
/// index. The other tiles store their cells contiguously.
class NavigationGrid {
 public:
  struct NavigationCell {
    DistanceField::DistanceSample wall;
    int region = RegionGraph::invalid_region;
  };

  NavigationGrid(const DistanceField& distance_field, const RegionGraph& regions);

  const Grid& get_grid() const { return grid_; }
  NavigationCell at(Vec2 point) const {
    const int column = grid_.to_column(point.x);
    const int row = grid_.to_row(point.y);
    return get_cell(get_tile(column, row), column, row);
  }

  /// get_tile() and get_cell() are the two stages of at(). Running each in its own loop lets many
  /// cache misses overlap. get_tile() returns the element of `tiles_` that covers the cell.
  int get_tile(unsigned column, unsigned row) const {
    return tiles_[row / cells_per_tile_side * tile_column_count_ + column / cells_per_tile_side];
  }
  NavigationCell get_cell(int tile, unsigned column, unsigned row) const {
    // Branchless: every uniform tile reads `cells_[0]`, which has no wall in range and region 0.
    const int nonuniform_mask = tile >> 31;
    const auto cell_offset = static_cast<int>(row % cells_per_tile_side * cells_per_tile_side +
                                              column % cells_per_tile_side);
    const NavigationCell& cell = cells_[(cell_offset - tile) & nonuniform_mask];
    return {cell.wall, cell.region + (tile & ~nonuniform_mask)};
  }

 private:
  static constexpr unsigned cells_per_tile_side = RegionGraph::cells_per_tile_side;

  Grid grid_;
  unsigned tile_column_count_;
  /// The region index of a uniform tile; otherwise the negated index of its first cell in `cells_`.
  std::vector<int> tiles_;
  std::vector<NavigationCell> cells_{{.region = 0}};
};

}  // namespace fivefold::navigation
