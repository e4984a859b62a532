// A uniform-grid spatial index of wall edges.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "shared/arena/arena_definition.hpp"
#include "shared/arena/grid.hpp"

namespace fivefold {

/// Directed clockwise around its wall, so the wall's interior is on its right.
struct WallEdge {
  Vec2 from{};
  Vec2 to{};
};

class EdgeGrid {
 public:
  explicit EdgeGrid(const ArenaDefinition& definition);

  /// Returns the point on a wall edge that is nearest to `point`, or std::nullopt if none is nearer
  /// than `max_distance`.
  std::optional<Vec2> find_nearest_point(Vec2 point, float max_distance) const;
  /// Returns the parameter t in [0, 1] of the segment's first intersection with an edge, or
  /// std::nullopt if there is none.
  std::optional<float> find_first_intersection(Vec2 from, Vec2 to) const;
  bool is_inside_wall(Vec2 point) const;

  /// Calls `visitor(const WallEdge&)` for every edge that intersects `area`. May also visit nearby
  /// edges, and may visit an edge more than once.
  template <class Visitor>
  void for_each_edge_near(const Rect& area, Visitor visitor) const {
    grid_.for_each_row_span(area, [&](int row, int first_column, int last_column) {
      for (const WallEdge& edge : get_edges_in_row_span(row, first_column, last_column))
        visitor(edge);
    });
  }

 private:
  /// Edge lists in compressed sparse row (CSR) layout.
  struct EdgeBuckets {
    std::vector<int> offsets;
    std::vector<WallEdge> edges;

    std::span<const WallEdge> get_edges(int first_bucket, int last_bucket) const {
      return std::span(edges).subspan(offsets[first_bucket],
                                      offsets[last_bucket + 1] - offsets[first_bucket]);
    }
  };

  template <class BucketEnumerator>
  static EdgeBuckets sort_into_buckets(std::span<const WallEdge> edges, int bucket_count,
                                       BucketEnumerator for_each_bucket);

  std::span<const WallEdge> get_edges_in_row_span(int row, int first_column,
                                                  int last_column) const {
    return edges_by_cell_.get_edges(grid_.get_cell_index(first_column, row),
                                    grid_.get_cell_index(last_column, row));
  }

  Grid grid_;
  EdgeBuckets edges_by_cell_;
  EdgeBuckets edges_by_row_;  ///< Lists each edge once per row, as the winding number requires.
};

}  // namespace fivefold
