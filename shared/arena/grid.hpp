// A uniform grid of square cells over the arena, indexed in row-major order.
#pragma once

#include "shared/core/geometry.hpp"

namespace fivefold {

/// Points outside the grid are clamped to the nearest cell. A row span is a range of consecutive
/// cells in one row.
class Grid {
 public:
  Grid(Vec2 extent, float cell_size)
      : cell_size_(cell_size),
        inverse_cell_size_(1 / cell_size),
        column_count_(static_cast<int>(std::ceil(extent.x / cell_size))),
        row_count_(static_cast<int>(std::ceil(extent.y / cell_size))) {}

  float get_cell_size() const { return cell_size_; }
  int get_column_count() const { return column_count_; }
  int get_row_count() const { return row_count_; }
  int size() const { return column_count_ * row_count_; }

  int to_column(float x) const { return to_axis_index(x, column_count_); }
  int to_row(float y) const { return to_axis_index(y, row_count_); }
  bool contains(int column, int row) const {
    return column >= 0 && column < column_count_ && row >= 0 && row < row_count_;
  }
  int get_cell_index(int column, int row) const { return row * column_count_ + column; }
  int to_cell_index(Vec2 point) const {
    return get_cell_index(to_column(point.x), to_row(point.y));
  }
  Vec2 get_cell_center(int column, int row) const {
    return (Vec2(column, row) + 0.5F) * cell_size_;
  }
  Vec2 get_cell_center(int cell_index) const {
    return get_cell_center(cell_index % column_count_, cell_index / column_count_);
  }

  /// Calls `visitor(neighbor_index)` for each 4-connected neighbor of `cell_index`.
  template <class Visitor>
  void for_each_neighbor(int cell_index, Visitor visitor) const {
    const int column = cell_index % column_count_;
    if (column > 0) visitor(cell_index - 1);
    if (column + 1 < column_count_) visitor(cell_index + 1);
    if (cell_index >= column_count_) visitor(cell_index - column_count_);
    if (cell_index + column_count_ < size()) visitor(cell_index + column_count_);
  }

  /// Calls `visitor(row, first_column, last_column)` for each row of the cells that overlap `area`.
  template <class Visitor>
  void for_each_row_span(const Rect& area, Visitor visitor) const {
    const int first_column = to_column(area.min.x);
    const int last_column = to_column(area.max.x);
    const int last_row = to_row(area.max.y);
    for (int row = to_row(area.min.y); row <= last_row; ++row)
      visitor(row, first_column, last_column);
  }

  /// Calls `visitor(row, first_column, last_column)` for a conservative superset of the cells
  /// within `margin` of the segment.
  template <class Visitor>
  void for_each_row_span(Vec2 from, Vec2 to, float margin, Visitor visitor) const {
    if (from.y > to.y) std::swap(from, to);
    const int first_row = to_row(from.y - margin);
    const int last_row = to_row(to.y + margin);
    const auto interpolate_x = [&](float y, float fallback_x) {
      if (to.y == from.y) return fallback_x;
      return from.x + (to.x - from.x) * std::clamp((y - from.y) / (to.y - from.y), 0.0F, 1.0F);
    };
    for (int row = first_row; row <= last_row; ++row) {
      const float top = static_cast<float>(row) * cell_size_;
      const float entry_x = row == first_row ? from.x : interpolate_x(top - margin, from.x);
      const float exit_x = row == last_row ? to.x : interpolate_x(top + cell_size_ + margin, to.x);
      visitor(row, to_column(std::min(entry_x, exit_x) - margin),
              to_column(std::max(entry_x, exit_x) + margin));
    }
  }

 private:
  int to_axis_index(float coordinate, int cell_count) const {
    return static_cast<int>(std::min(std::max(0.0F, coordinate * inverse_cell_size_),
                                     static_cast<float>(cell_count - 1)));
  }

  float cell_size_;
  float inverse_cell_size_;
  int column_count_;
  int row_count_;
};

}  // namespace fivefold
