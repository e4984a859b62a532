// Navmesh pathfinding and path following for bots.
#pragma once

#include <memory>
#include <vector>

#include "shared/bot_ai/perception.hpp"
#include "shared/navmesh/navmesh.hpp"

namespace fivefold::bot {

/// Caches the navmesh, which is expensive to build, for all bots on one thread.
class NavmeshCache {
 public:
  /// Returns the navmesh for `frame`, rebuilding it only if the arena definition or the player
  /// radius has changed.
  const Navmesh& get_navmesh(const Frame& frame);

 private:
  std::shared_ptr<const Arena> arena_;
  float agent_radius_ = 0;
  std::unique_ptr<Navmesh> navmesh_;
};

class BotPathFollower {
 public:
  explicit BotPathFollower(NavmeshCache& navmesh_cache) : navmesh_cache_(navmesh_cache) {}

  /// Returns the unit direction of the next path segment toward `goal`, or the zero vector at
  /// `goal`.
  Vec2 compute_direction(const Perception& perception, Vec2 goal);

 private:
  NavmeshCache& navmesh_cache_;
  Vec2 goal_{};
  double plan_tick_ = 0;         ///< World tick at which `waypoints_` was computed.
  std::vector<Vec2> waypoints_;  ///< In reverse order: the next waypoint is last.
};

}  // namespace fivefold::bot
