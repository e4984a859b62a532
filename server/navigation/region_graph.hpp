// The walkable area partitioned into regions up to 100 units wide, and their adjacency graph.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/navigation/distance_field.hpp"
#include "shared/navmesh/navmesh.hpp"

namespace fivefold::navigation {

/// A tile is a square block of DistanceField cells, and a region is all or part of one tile. A
/// graph of whole tiles would have edges through thin walls and none through narrow doorways. Each
/// tile that a wall intersects is therefore split until every region can be crossed in a straight
/// line, and regions are connected only where the navmesh's walkable area is continuous.
class RegionGraph {
 public:
  static constexpr int cells_per_tile_side = 4;
  static constexpr float tile_size = cells_per_tile_side * DistanceField::cell_size;
  static constexpr int invalid_region = -1;

  struct NavigationRegion {
    /// Higher near walls, so that paths maintain clearance from wall corners.
    float traversal_cost = tile_size;
    bool is_unobstructed = false;  ///< Covers a full tile, with no wall along any side.
    bool is_interior = false;      ///< This region and all its neighbors are unobstructed.
  };

  /// Directed edge to a neighboring region. Packed into four bytes, as a search reads every edge.
  class RegionEdge {
   public:
    RegionEdge(int destination, int axis, int sign)
        : bits_(destination * 4 + axis * 2 + (sign > 0 ? 1 : 0)) {}

    int get_destination() const { return bits_ >> 2; }
    /// Returns 0 if the edge runs along x, or 1 if it runs along y.
    int get_axis() const { return (bits_ >> 1) & 1; }
    /// Returns the direction along that axis: -1 or 1.
    float get_sign() const { return static_cast<float>((bits_ & 1) * 2 - 1); }

   private:
    int bits_;
  };

  RegionGraph(const Arena& arena, const Navmesh& mesh, const DistanceField& distance_field);

  int size() const { return static_cast<int>(regions_.size()); }
  const NavigationRegion& operator[](int region) const { return regions_[region]; }
  std::span<const RegionEdge> get_edges(int region) const {
    return {edges_.data() + edge_offsets_[region], edges_.data() + edge_offsets_[region + 1]};
  }
  /// Returns the entry point with the most clearance, just inside the destination region. `edge`
  /// must refer to an element of get_edges().
  Vec2 get_portal(const RegionEdge& edge) const { return portals_[&edge - edges_.data()]; }
  /// Returns the region of a DistanceField cell, or `invalid_region`. Non-walkable cells along a
  /// wall belong to the adjacent region.
  int at(int cell) const { return region_by_cell_[cell]; }

 private:
  class RegionGraphBuilder;

  std::vector<int> region_by_cell_;
  std::vector<NavigationRegion> regions_;
  std::vector<int> edge_offsets_;
  std::vector<RegionEdge> edges_;
  std::vector<Vec2> portals_;
};

}  // namespace fivefold::navigation
