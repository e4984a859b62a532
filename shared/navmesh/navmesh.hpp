// A navigation mesh for one agent radius, built with Recast and queried with Detour.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shared/core/random.hpp"
#include "shared/navmesh/walkable_grid.hpp"

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's name

namespace fivefold {

/// Covers only the area that is connected to the first player start or to a boss gate. If
/// validate_arena() accepts the arena and the agent is no wider than a player, that area is a
/// single connected component. Not thread-safe: queries share scratch memory.
class Navmesh {
 public:
  Navmesh(const Arena& arena, float radius);
  Navmesh(Navmesh&&) noexcept;
  Navmesh& operator=(Navmesh&&) noexcept;
  ~Navmesh();

  /// Returns the nearest position that the agent can occupy, or std::nullopt if there is none
  /// within approximately `max_distance`.
  std::optional<Vec2> find_nearest_point(Vec2 point, float max_distance) const;
  /// Returns the path's corners (turning points), excluding `from` and ending at the reachable
  /// point nearest to `to`. A segment may slightly overlap a wall, so follow it with
  /// Arena::move_and_slide().
  std::vector<Vec2> find_path(Vec2 from, Vec2 to) const;
  /// Returns a reachable point, uniformly distributed by area.
  Vec2 sample_random_point(Random& random) const;

  const WalkableGrid& get_walkable_grid() const;
  /// Exposes the mesh to the DetourCrowd benchmark.
  dtNavMesh& get_detour_mesh() const;

 private:
  struct NavmeshImpl;
  std::unique_ptr<NavmeshImpl> impl_;
};

}  // namespace fivefold
