// Moves an actor along a Detour navmesh path.
#pragma once

#include <vector>

#include "server/simulation/state/actor_store.hpp"
#include "shared/navmesh/navmesh.hpp"

namespace fivefold::simulation {

class ActorPathFollower {
 public:
  /// Moves `actor` along the path to `goal` for one tick, facing the direction of travel. Returns
  /// true once it is at the reachable point nearest to `goal`.
  bool move_toward(Actor& actor, const Navmesh& mesh, Vec2 goal, float speed, Tick now);

 private:
  std::vector<Vec2> waypoints_;  ///< The remaining path, in reverse order.
  Vec2 goal_{-1, -1};
  Tick last_plan_tick_ = 0;
};

}  // namespace fivefold::simulation
