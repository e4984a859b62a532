#include "server/navigation/navigation_grid.hpp"

#include <algorithm>
#include <array>

namespace fivefold::navigation {

NavigationGrid::NavigationGrid(const DistanceField& distance_field, const RegionGraph& regions)
    : grid_(distance_field.get_grid()),
      tile_column_count_((grid_.get_column_count() + cells_per_tile_side - 1) /
                         cells_per_tile_side) {
  constexpr int tile_side = RegionGraph::cells_per_tile_side;
  for (int top = 0; top < grid_.get_row_count(); top += tile_side) {
    for (int left = 0; left < grid_.get_column_count(); left += tile_side) {
      std::array<NavigationCell, std::size_t{tile_side} * tile_side> tile_cells;
      for (int cell_offset = 0; cell_offset < tile_side * tile_side; ++cell_offset) {
        const int column = left + cell_offset % tile_side;
        const int row = top + cell_offset / tile_side;
        const int cell = grid_.get_cell_index(column, row);
        // A cell without a region gets zero clearance, because its center may be inside a wall.
        const bool is_walkable =
            grid_.contains(column, row) && regions.at(cell) != RegionGraph::invalid_region;
        tile_cells[cell_offset] = is_walkable
                                      ? NavigationCell{distance_field.at(cell), regions.at(cell)}
                                      : NavigationCell{{.clearance_half_units = 0}};
      }
      const bool is_uniform_tile = std::ranges::all_of(tile_cells, [&](const NavigationCell& cell) {
        return cell.region == tile_cells[0].region &&
               cell.wall.get_clearance() >= DistanceField::max_distance;
      });
      tiles_.push_back(is_uniform_tile ? tile_cells[0].region : -static_cast<int>(cells_.size()));
      if (!is_uniform_tile) cells_.insert(cells_.end(), tile_cells.begin(), tile_cells.end());
    }
  }
}

}  // namespace fivefold::navigation
