// The crowd's navigation inputs, which are immutable during a match.
#pragma once

#include "server/navigation/navigation_grid.hpp"

namespace fivefold::simulation {

struct NavigationData {
  /// `horde_mesh` must be built for `horde_agent_radius` and must outlive this object.
  NavigationData(const Arena& source_arena, const Navmesh& horde_mesh)
      : NavigationData(source_arena, horde_mesh, navigation::DistanceField(source_arena)) {}

  int get_region(Vec2 point) const { return grid.at(point).region; }

  /// Returns `point` if an agent fits there, otherwise the nearest point on the navmesh.
  Vec2 find_walkable_position(Vec2 point) const {
    const auto [wall_sample, region] = grid.at(point);
    const bool is_far_from_walls =
        wall_sample.get_clearance() > horde_agent_radius + navigation::DistanceField::cell_size &&
        arena.get_bounds().contains(point);
    if (region != navigation::RegionGraph::invalid_region &&
        (is_far_from_walls || !arena.is_blocked(point, horde_agent_radius))) {
      return point;
    }
    return mesh.find_nearest_point(point, 2 * max_arena_side_length)
        .value_or(arena.get_definition().player_starts.front());
  }

  Arena arena;
  const Navmesh& mesh;
  navigation::RegionGraph regions;
  navigation::NavigationGrid grid;

 private:
  NavigationData(Arena source_arena, const Navmesh& horde_mesh,
                 const navigation::DistanceField& distance_field)
      : arena(std::move(source_arena)),
        mesh(horde_mesh),
        regions(arena, mesh, distance_field),
        grid(distance_field, regions) {}
};

}  // namespace fivefold::simulation
