#include "server/navigation/region_graph.hpp"

#include <algorithm>

namespace fivefold::navigation {
namespace {

/// A cell is walkable if it has `min_clearance` and its center is within `walkable_search_radius`
/// of the navmesh's walkable area. The center itself need not be in that area, because the strip
/// through a narrow doorway may miss every center. The opening between two adjacent cells with this
/// clearance is still wide enough for an agent.
constexpr float min_clearance = 20;
constexpr float walkable_search_radius = 20;
/// Minimum distance between a wall corner and any straight path within a region.
constexpr float corner_margin = 19;
/// No wall can lie between adjacent cells that both have this clearance.
constexpr float same_side_clearance = DistanceField::cell_size / 2;
constexpr int dilation_cell_count = 2;

/// The traversal cost is minimal at a mean clearance of `min_cost_clearance` or more, and rises
/// linearly to `max_cost_factor` times the minimum at zero clearance.
constexpr float min_cost_clearance = 110;
constexpr float max_cost_factor = 3;

struct TileSide {
  int axis;
  int sign;
};
constexpr std::array<TileSide, 4> tile_sides{{{0, -1}, {0, 1}, {1, -1}, {1, 1}}};

struct PortalCandidate {
  int destination;
  TileSide side;
  Vec2 portal;
  float score;
};

}  // namespace

class RegionGraph::RegionGraphBuilder {
 public:
  RegionGraphBuilder(RegionGraph& graph, const Arena& arena, const Navmesh& mesh,
                     const DistanceField& distance_field)
      : graph_(graph),
        arena_(arena),
        distance_field_(distance_field),
        grid_(distance_field.get_grid()),
        walkable_mask_(grid_.size()) {
    for (int cell = 0; cell < grid_.size(); ++cell) {
      walkable_mask_[cell] = get_clearance(cell) >= min_clearance &&
                             mesh.get_walkable_grid().has_reachable_cell_near(
                                 grid_.get_cell_center(cell), walkable_search_radius);
    }
  }

  void build_graph() {
    graph_.region_by_cell_.assign(grid_.size(), invalid_region);
    for_each_tile([&](std::span<const int> cells) {
      for (const int cell : cells) {
        if (graph_.at(cell) == invalid_region) grow_region(cell, cells);
      }
    });
    for_each_tile([&](std::span<const int> cells) {
      // The first pass numbered the regions in this same order.
      for (const int cell : cells) {
        if (graph_.at(cell) == std::ssize(graph_.edge_offsets_))
          add_region_edges(graph_.at(cell), cells);
      }
    });
    graph_.edge_offsets_.push_back(static_cast<int>(graph_.edges_.size()));
    mark_interior_regions();
    for (int pass = 0; pass < dilation_cell_count; ++pass) dilate_regions();
  }

 private:
  float get_clearance(int cell) const { return distance_field_.at(cell).get_clearance(); }

  /// Calls `visit(cells)` with the walkable cells of each tile, in ascending order.
  template <class Visitor>
  void for_each_tile(Visitor visit) const {
    std::vector<int> cells;
    for (int top = 0; top < grid_.get_row_count(); top += cells_per_tile_side) {
      for (int left = 0; left < grid_.get_column_count(); left += cells_per_tile_side) {
        cells.clear();
        for (int row = top; row < top + cells_per_tile_side; ++row) {
          for (int column = left; column < left + cells_per_tile_side; ++column) {
            const int cell = grid_.get_cell_index(column, row);
            if (grid_.contains(column, row) && walkable_mask_[cell]) cells.push_back(cell);
          }
        }
        visit(cells);
      }
    }
  }

  static bool is_full_tile(std::span<const int> cells) {
    return cells.size() == static_cast<std::size_t>(cells_per_tile_side) * cells_per_tile_side;
  }

  bool has_straight_path(int a, int b) const {
    const Vec2 from = grid_.get_cell_center(a);
    const Vec2 to = grid_.get_cell_center(b);
    if (is_within_distance(from, to, get_clearance(a) + get_clearance(b) - 2 * corner_margin))
      return true;
    const Vec2 lateral_offset = get_perpendicular(normalize_or(to - from)) * corner_margin;
    return arena_.has_line_of_sight(from, to) &&
           arena_.has_line_of_sight(from + lateral_offset, to + lateral_offset) &&
           arena_.has_line_of_sight(from - lateral_offset, to - lateral_offset);
  }

  /// Creates a region by flood fill from `seed_cell`, adding each of `tile_cells` that has a
  /// straight path to every cell already in the region.
  void grow_region(int seed_cell, std::span<const int> tile_cells) {
    std::vector<int> region_cells{seed_cell};
    if (is_full_tile(tile_cells)) region_cells.assign(tile_cells.begin(), tile_cells.end());
    for (const int cell : region_cells) graph_.region_by_cell_[cell] = graph_.size();
    for (std::size_t i = 0; i < region_cells.size() && region_cells.size() < tile_cells.size();
         ++i) {
      grid_.for_each_neighbor(region_cells[i], [&](int neighbor) {
        const auto can_reach_neighbor = [&](int region_cell) {
          return has_straight_path(region_cell, neighbor);
        };
        if (graph_.at(neighbor) != invalid_region ||
            !std::ranges::binary_search(tile_cells, neighbor) ||
            !std::ranges::all_of(region_cells, can_reach_neighbor)) {
          return;
        }
        graph_.region_by_cell_[neighbor] = graph_.size();
        region_cells.push_back(neighbor);
      });
    }
    float total_clearance = 0;
    for (const int cell : region_cells)
      total_clearance += std::min(get_clearance(cell), min_cost_clearance);
    const float narrowness =
        1 - total_clearance / (min_cost_clearance * static_cast<float>(region_cells.size()));
    graph_.regions_.push_back(
        {.traversal_cost = tile_size * (1 + (max_cost_factor - 1) * narrowness)});
  }

  /// Adds one edge to each adjacent region. Needs no bounds checks, because walkable cells are
  /// never on the grid's border.
  void add_region_edges(int region, std::span<const int> tile_cells) {
    std::vector<PortalCandidate> best_candidates;
    int crossing_count = 0;
    const Vec2 tile_center =
        (grid_.get_cell_center(tile_cells.front()) + grid_.get_cell_center(tile_cells.back())) *
        0.5F;
    for (const int cell : tile_cells) {
      if (graph_.at(cell) != region) continue;
      for (const TileSide side : tile_sides) {
        const int neighbor = cell + side.sign * (side.axis == 0 ? 1 : grid_.get_column_count());
        const int destination = graph_.at(neighbor);
        if (destination == invalid_region || destination == region) continue;
        ++crossing_count;
        const Vec2 portal = grid_.get_cell_center(neighbor);
        // Prefer clearance up to one agent diameter, and then the middle of the tile's side.
        const float score =
            std::min({get_clearance(cell), get_clearance(neighbor), 2 * horde_agent_radius}) -
            distance(portal, tile_center) / tile_size;
        const PortalCandidate candidate{destination, side, portal, score};
        const auto existing_candidate =
            std::ranges::find(best_candidates, destination, &PortalCandidate::destination);
        if (existing_candidate == best_candidates.end()) {
          best_candidates.push_back(candidate);
        } else if (score > existing_candidate->score) {
          *existing_candidate = candidate;
        }
      }
    }
    graph_.regions_[region].is_unobstructed = is_full_tile(tile_cells) &&
                                              crossing_count == 4 * cells_per_tile_side &&
                                              best_candidates.size() == tile_sides.size();
    graph_.edge_offsets_.push_back(static_cast<int>(graph_.edges_.size()));
    for (const PortalCandidate& candidate : best_candidates) {
      graph_.edges_.emplace_back(candidate.destination, candidate.side.axis, candidate.side.sign);
      graph_.portals_.push_back(candidate.portal);
    }
  }

  void mark_interior_regions() {
    for (int region = 0; region < graph_.size(); ++region) {
      const std::span<const RegionEdge> edges = graph_.get_edges(region);
      graph_.regions_[region].is_interior =
          graph_[region].is_unobstructed && std::ranges::all_of(edges, [&](const RegionEdge& edge) {
            return graph_[edge.get_destination()].is_unobstructed;
          });
    }
  }

  /// Extends the regions by one cell into the non-walkable strip along walls.
  void dilate_regions() {
    std::vector<std::pair<int, int>> assignments;
    for (int cell = 0; cell < grid_.size(); ++cell) {
      if (graph_.at(cell) != invalid_region || get_clearance(cell) < same_side_clearance) continue;
      grid_.for_each_neighbor(cell, [&](int neighbor) {
        if (graph_.at(neighbor) != invalid_region)
          assignments.emplace_back(cell, graph_.at(neighbor));
      });
    }
    for (const auto& [cell, region] : assignments) graph_.region_by_cell_[cell] = region;
  }

  RegionGraph& graph_;
  const Arena& arena_;
  const DistanceField& distance_field_;
  const Grid& grid_;
  std::vector<bool> walkable_mask_;
};

RegionGraph::RegionGraph(const Arena& arena, const Navmesh& mesh,
                         const DistanceField& distance_field) {
  RegionGraphBuilder(*this, arena, mesh, distance_field).build_graph();
}

}  // namespace fivefold::navigation
