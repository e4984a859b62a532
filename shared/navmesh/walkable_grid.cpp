#include "shared/navmesh/walkable_grid.hpp"

#include <utility>

namespace fivefold {
namespace {

/// With the minimum cell size of 12 units, the horde's grid is connected through every gap that a
/// player of radius 40 can pass, at any orientation.
float compute_cell_size(float radius) {
  return std::clamp(std::floor(radius * 0.4F), 12.0F, 40.0F);
}

}  // namespace

WalkableGrid::WalkableGrid(const Arena& arena, float radius, std::span<const Vec2> seeds)
    : arena_(arena),
      radius_(radius),
      grid_(arena.get_definition().size, compute_cell_size(radius)),
      cells_(grid_.size(), WalkableCellState::unvisited) {
  // With a radius of more than half a cell, the blocked cells along each edge have no gap that the
  // flood fill can cross, so wall interiors need no rasterization.
  radius_ = std::max(radius, grid_.get_cell_size() * 0.55F);
  const auto block_polygon_boundary = [&](const Polygon& polygon) {
    Vec2 previous_vertex = polygon.back();
    for (const Vec2 vertex : polygon)
      block_cells_near_segment(std::exchange(previous_vertex, vertex), vertex);
  };
  const Vec2 size = arena.get_definition().size;
  block_polygon_boundary({{0, 0}, {size.x, 0}, size, {0, size.y}});
  for (const Polygon& wall : arena.get_definition().walls) block_polygon_boundary(wall);

  for (const Vec2 seed : seeds) {
    if (const std::optional<int> cell = find_nearest_unblocked_cell(seed)) flood_fill(*cell);
  }
}

bool WalkableGrid::has_reachable_cell_near(Vec2 point, float max_distance) const {
  if (is_reachable(grid_.to_cell_index(point)) && max_distance >= grid_.get_cell_size())
    return true;
  bool has_reachable_cell = false;
  grid_.for_each_row_span(
      Rect::from_center(point, Vec2(max_distance)),
      [&](int row, int first_column, int last_column) {
        for (int column = first_column; column <= last_column && !has_reachable_cell; ++column) {
          has_reachable_cell =
              is_reachable(grid_.get_cell_index(column, row)) &&
              is_within_distance(grid_.get_cell_center(column, row), point, max_distance);
        }
      });
  return has_reachable_cell;
}

bool WalkableGrid::is_marker_reachable(Vec2 marker) const {
  const std::optional<int> cell = find_nearest_unblocked_cell(marker);
  return cell && is_reachable(*cell);
}

void WalkableGrid::block_cells_near_segment(Vec2 from, Vec2 to) {
  grid_.for_each_row_span(from, to, radius_, [&](int row, int first_column, int last_column) {
    for (int column = first_column; column <= last_column; ++column) {
      WalkableCellState& cell = cells_[grid_.get_cell_index(column, row)];
      if (cell == WalkableCellState::blocked) continue;
      const Vec2 center = grid_.get_cell_center(column, row);
      const Vec2 offset = center - compute_closest_point_on_segment(center, from, to);
      if (compute_length_squared(offset) < compute_square(radius_))
        cell = WalkableCellState::blocked;
    }
  });
}

/// Returns the nearest unblocked cell that has line of sight to `marker`, or std::nullopt if there
/// is none nearby.
std::optional<int> WalkableGrid::find_nearest_unblocked_cell(Vec2 marker) const {
  if (arena_.is_blocked(marker, 0)) return std::nullopt;
  std::optional<int> nearest_cell;
  float min_distance = 2 * (radius_ + grid_.get_cell_size());
  grid_.for_each_row_span(Rect::from_center(marker, Vec2(min_distance)),
                          [&](int row, int first_column, int last_column) {
                            for (int column = first_column; column <= last_column; ++column) {
                              const int cell = grid_.get_cell_index(column, row);
                              const Vec2 center = grid_.get_cell_center(column, row);
                              const float cell_distance = distance(center, marker);
                              if (cells_[cell] == WalkableCellState::blocked ||
                                  cell_distance >= min_distance ||
                                  !arena_.has_line_of_sight(marker, center))
                                continue;
                              min_distance = cell_distance;
                              nearest_cell = cell;
                            }
                          });
  return nearest_cell;
}

void WalkableGrid::flood_fill(int seed_cell) {
  // Scanline flood fill. The border cells are blocked, so indices stay within the grid.
  std::vector<int> seed_stack{seed_cell};
  while (!seed_stack.empty()) {
    int first_cell = seed_stack.back();
    seed_stack.pop_back();
    if (cells_[first_cell] != WalkableCellState::unvisited) continue;
    int last_cell = first_cell;
    while (cells_[first_cell - 1] == WalkableCellState::unvisited) --first_cell;
    while (cells_[last_cell + 1] == WalkableCellState::unvisited) ++last_cell;
    std::fill(&cells_[first_cell], &cells_[last_cell + 1], WalkableCellState::reachable);
    for (const int row_offset : {-grid_.get_column_count(), grid_.get_column_count()}) {
      for (int cell = first_cell + row_offset; cell <= last_cell + row_offset; ++cell) {
        const bool is_span_start =
            cell == first_cell + row_offset || cells_[cell - 1] != WalkableCellState::unvisited;
        if (is_span_start && cells_[cell] == WalkableCellState::unvisited)
          seed_stack.push_back(cell);
      }
    }
  }
}

}  // namespace fivefold
