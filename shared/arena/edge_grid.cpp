#include "shared/arena/edge_grid.hpp"

#include <numeric>

namespace fivefold {
namespace {

constexpr float edge_cell_size = 256;
/// Absorbs rounding error for a segment that lies along a cell boundary.
constexpr float rounding_margin = 0.5F;

std::vector<WallEdge> make_clockwise_edges(const std::vector<Polygon>& walls) {
  std::vector<WallEdge> edges;
  for (const Polygon& wall : walls) {
    const bool is_clockwise = compute_signed_area(wall) > 0;
    Vec2 previous_vertex = wall.back();
    for (const Vec2 vertex : wall) {
      edges.push_back(is_clockwise ? WallEdge{previous_vertex, vertex}
                                   : WallEdge{vertex, previous_vertex});
      previous_vertex = vertex;
    }
  }
  return edges;
}

}  // namespace

/// Performs a counting sort. `for_each_bucket(edge, add_to_bucket)` must call
/// `add_to_bucket(bucket)` for each bucket that contains `edge`.
template <class BucketEnumerator>
EdgeGrid::EdgeBuckets EdgeGrid::sort_into_buckets(std::span<const WallEdge> edges, int bucket_count,
                                                  BucketEnumerator for_each_bucket) {
  EdgeBuckets buckets{std::vector<int>(bucket_count + 1), {}};
  for (const WallEdge& edge : edges)
    for_each_bucket(edge, [&](int bucket) { ++buckets.offsets[bucket]; });
  std::partial_sum(buckets.offsets.begin(), buckets.offsets.end(), buckets.offsets.begin());
  buckets.edges.resize(buckets.offsets.back());
  for (const WallEdge& edge : edges) {
    for_each_bucket(edge, [&](int bucket) { buckets.edges[--buckets.offsets[bucket]] = edge; });
  }
  return buckets;
}

EdgeGrid::EdgeGrid(const ArenaDefinition& definition) : grid_(definition.size, edge_cell_size) {
  const std::vector<WallEdge> edges = make_clockwise_edges(definition.walls);
  edges_by_cell_ =
      sort_into_buckets(edges, grid_.size(), [&](const WallEdge& edge, auto add_to_bucket) {
        grid_.for_each_row_span(edge.from, edge.to, rounding_margin,
                                [&](int row, int first_column, int last_column) {
                                  for (int column = first_column; column <= last_column; ++column)
                                    add_to_bucket(grid_.get_cell_index(column, row));
                                });
      });
  edges_by_row_ = sort_into_buckets(
      edges, grid_.get_row_count(), [&](const WallEdge& edge, auto add_to_bucket) {
        if (edge.from.y == edge.to.y) return;
        grid_.for_each_row_span(Rect::from_corners(edge.from, edge.to),
                                [&](int row, int, int) { add_to_bucket(row); });
      });
}

std::optional<Vec2> EdgeGrid::find_nearest_point(Vec2 point, float max_distance) const {
  std::optional<Vec2> nearest_point;
  float min_distance_squared = compute_square(max_distance);
  for_each_edge_near(Rect::from_center(point, Vec2(max_distance)), [&](const WallEdge& edge) {
    const Vec2 candidate = compute_closest_point_on_segment(point, edge.from, edge.to);
    const float distance_squared = compute_length_squared(candidate - point);
    if (distance_squared >= min_distance_squared) return;
    min_distance_squared = distance_squared;
    nearest_point = candidate;
  });
  return nearest_point;
}

std::optional<float> EdgeGrid::find_first_intersection(Vec2 from, Vec2 to) const {
  std::optional<float> hit_fraction;
  const Vec2 segment = to - from;
  grid_.for_each_row_span(from, to, 0, [&](int row, int first_column, int last_column) {
    for (const WallEdge& edge : get_edges_in_row_span(row, first_column, last_column)) {
      // Adjacent edges compute the same side for their shared vertex, so a segment cannot pass
      // between them undetected.
      const float side_from = compute_cross_product(segment, edge.from - from);
      const float side_to = compute_cross_product(segment, edge.to - from);
      if ((side_from > 0) == (side_to > 0)) continue;
      const float t =
          compute_cross_product(edge.from - from, edge.to - edge.from) / (side_to - side_from);
      if (t >= 0 && t <= hit_fraction.value_or(1)) hit_fraction = t;
    }
  });
  return hit_fraction;
}

bool EdgeGrid::is_inside_wall(Vec2 point) const {
  // All edges are clockwise, so the winding number is nonzero exactly if a wall contains `point`.
  int winding_number = 0;
  const int row = grid_.to_row(point.y);
  for (const WallEdge& edge : edges_by_row_.get_edges(row, row)) {
    const bool is_downward = edge.to.y > point.y;
    if ((edge.from.y > point.y) == is_downward) continue;
    const bool is_right_of_edge = compute_cross_product(edge.to - edge.from, point - edge.from) > 0;
    if (is_right_of_edge == is_downward) winding_number += is_downward ? 1 : -1;
  }
  return winding_number != 0;
}

}  // namespace fivefold
