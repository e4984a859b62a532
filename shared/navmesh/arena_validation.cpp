#include "shared/navmesh/arena_validation.hpp"

#include <format>

#include "shared/core/error.hpp"

namespace fivefold {
namespace {

constexpr std::size_t max_boss_warning_count = 10;

/// Returns one entrance cell for each region that is reachable in `player_grid` and is more than
/// `step_count` breadth-first steps from the cells that are reachable in `boss_grid`.
std::vector<int> find_player_only_regions(const WalkableGrid& player_grid,
                                          const WalkableGrid& boss_grid, int step_count) {
  const Grid& grid = player_grid.get_grid();
  std::vector<bool> is_unvisited(grid.size());
  std::vector<int> player_only_cells;
  for (int row = 0; row < grid.get_row_count(); ++row) {
    for (int column = 0; column < grid.get_column_count(); ++column) {
      const int cell = grid.get_cell_index(column, row);
      if (!player_grid.is_reachable(cell) ||
          boss_grid.is_reachable(
              boss_grid.get_grid().to_cell_index(grid.get_cell_center(column, row))))
        continue;
      is_unvisited[cell] = true;
      player_only_cells.push_back(cell);
    }
  }
  std::vector<int> frontier;
  for (const int cell : player_only_cells) {
    grid.for_each_neighbor(cell, [&](int neighbor) {
      if (player_grid.is_reachable(neighbor) && !is_unvisited[neighbor])
        frontier.push_back(neighbor);
    });
  }
  const auto expand_frontier = [&](const std::vector<int>& cells) {
    std::vector<int> next_frontier;
    for (const int cell : cells) {
      grid.for_each_neighbor(cell, [&](int neighbor) {
        if (is_unvisited[neighbor]) next_frontier.push_back(neighbor);
        is_unvisited[neighbor] = false;
      });
    }
    return next_frontier;
  };
  for (int step = 0; step < step_count; ++step) frontier = expand_frontier(frontier);

  std::vector<int> entrance_cells;
  for (const int cell : frontier) {
    std::vector<int> region_frontier = expand_frontier({cell});
    if (!region_frontier.empty()) entrance_cells.push_back(cell);
    while (!region_frontier.empty()) region_frontier = expand_frontier(region_frontier);
  }
  return entrance_cells;
}

class ReachabilityValidator {
 public:
  ReachabilityValidator(const LoadedArena& loaded_arena, float player_radius)
      : arena_(loaded_arena.definition),
        definition_(loaded_arena.definition),
        labels_(loaded_arena.labels),
        player_radius_(player_radius),
        flood_fill_seeds_(definition_.player_starts.data(), 1),
        player_grid_(arena_, player_radius, flood_fill_seeds_) {}

  void validate_reachability() const {
    for (std::size_t i = 0; i < definition_.player_starts.size(); ++i) {
      if (!arena_.is_blocked(definition_.player_starts[i], player_radius_)) continue;
      throw UserError("{}: {} is inside or within {} units of a wall or the border", labels_.source,
                      format_label("player_start", labels_.player_starts, i), player_radius_)
          .with_hint("move it to a walkable position, away from walls");
    }
    require_reachable(player_grid_, "player_start", definition_.player_starts,
                      labels_.player_starts);
    require_reachable(player_grid_, "crate", definition_.crates, labels_.crates);
    const WalkableGrid horde_grid(arena_, horde_agent_radius, flood_fill_seeds_);
    require_reachable(horde_grid, "spawner", definition_.spawners, labels_.spawners);
    require_reachable(horde_grid, "boss_gate", definition_.boss_gates, labels_.boss_gates);
    reject_unattackable_positions(horde_grid);
  }

  std::vector<std::string> collect_boss_warnings(float boss_radius) const {
    std::vector<std::string> warnings;
    const WalkableGrid boss_grid(arena_, boss_radius, flood_fill_seeds_);
    for (std::size_t i = 0; i < definition_.boss_gates.size(); ++i) {
      if (boss_grid.is_marker_reachable(definition_.boss_gates[i])) continue;
      warnings.push_back(std::format(
          "the boss ({} units wide) is too wide to move from {} to the first player_start",
          2 * boss_radius, format_label("boss_gate", labels_.boss_gates, i)));
    }
    // The boss cannot reach the corners of any room. To avoid warnings about them, ignore the cells
    // within three boss radii of its reachable area.
    const int step_count =
        static_cast<int>(std::ceil(3 * boss_radius / player_grid_.get_grid().get_cell_size()));
    const std::vector<int> entrance_cells = find_player_only_regions(
        player_grid_, WalkableGrid(arena_, boss_radius, definition_.boss_gates), step_count);
    for (std::size_t i = 0; i < std::min(entrance_cells.size(), max_boss_warning_count); ++i) {
      warnings.push_back(std::format(
          "the boss ({} units wide) is too wide to enter the region {}", 2 * boss_radius,
          describe_position(player_grid_.get_grid().get_cell_center(entrance_cells[i]))));
    }
    if (entrance_cells.size() > max_boss_warning_count) {
      warnings.push_back(std::format("the boss is too wide to enter {} more regions",
                                     entrance_cells.size() - max_boss_warning_count));
    }
    return warnings;
  }

 private:
  void require_reachable(const WalkableGrid& walkable_grid, std::string_view class_name,
                         const std::vector<Vec2>& markers,
                         const std::vector<std::string>& labels) const {
    for (std::size_t i = 0; i < markers.size(); ++i) {
      if (walkable_grid.is_marker_reachable(markers[i])) continue;
      const std::string marker = format_label(class_name, labels, i);
      if (arena_.is_blocked(markers[i], 0)) {
        throw UserError("{}: {} is inside a wall", labels_.source, marker)
            .with_hint("move it to a walkable position, away from walls");
      }
      throw UserError("{}: {} has no path to {}", labels_.source, marker,
                      format_label("player_start", labels_.player_starts, 0))
          .with_hint("add a passage at least {} units wide", get_recommended_passage_width());
    }
  }

  void reject_unattackable_positions(const WalkableGrid& horde_grid) const {
    // Overestimate the player's reachable area: scale the radius to the narrowest passable gap, and
    // subtract half a cell diagonal for the grid's discretization error.
    const float min_player_radius =
        player_radius_ * Arena::min_clearance_ratio -
        horde_grid.get_grid().get_cell_size() / std::numbers::sqrt2_v<float>;
    const WalkableGrid max_player_area_grid(arena_, min_player_radius, flood_fill_seeds_);
    const float contact_distance = player_radius_ + horde_agent_radius;
    for (int cell = 0; cell < max_player_area_grid.get_grid().size(); ++cell) {
      if (!max_player_area_grid.is_reachable(cell)) continue;
      const Vec2 position = max_player_area_grid.get_grid().get_cell_center(cell);
      if (horde_grid.has_reachable_cell_near(position, contact_distance) ||
          arena_.is_blocked(position, player_radius_))
        continue;
      throw UserError("{}: no enemy can reach a player {}", labels_.source,
                      describe_position(position))
          .with_hint("close the gap or widen it to {} units", get_recommended_passage_width());
    }
  }

  float get_recommended_passage_width() const {
    return 3 * std::max(player_radius_, horde_agent_radius);
  }

  std::string describe_position(Vec2 position) const {
    std::string description = std::format("at ({:.0f}, {:.0f})", position.x, position.y);
    std::optional<std::size_t> nearest_wall_index;
    float min_distance = max_arena_side_length;
    for (std::size_t i = 0; i < definition_.walls.size(); ++i) {
      Vec2 previous_vertex = definition_.walls[i].back();
      for (const Vec2 vertex : definition_.walls[i]) {
        const float edge_distance =
            distance(position, compute_closest_point_on_segment(position, previous_vertex, vertex));
        if (edge_distance < min_distance) nearest_wall_index = i;
        min_distance = std::min(min_distance, edge_distance);
        previous_vertex = vertex;
      }
    }
    return nearest_wall_index
               ? description + ", near " + format_label("wall", labels_.walls, *nearest_wall_index)
               : description;
  }

  Arena arena_;
  const ArenaDefinition& definition_;
  const ArenaLabels& labels_;
  float player_radius_;
  std::span<const Vec2> flood_fill_seeds_;
  WalkableGrid player_grid_;
};

}  // namespace

std::vector<std::string> validate_arena(const LoadedArena& loaded_arena, float player_radius,
                                        float boss_radius) {
  const ReachabilityValidator validator(loaded_arena, player_radius);
  validator.validate_reachability();
  return validator.collect_boss_warnings(boss_radius);
}

}  // namespace fivefold
