#include "server/simulation/state/actor_path_follower.hpp"

#include <algorithm>

namespace fivefold::simulation {

bool ActorPathFollower::move_toward(Actor& actor, const Navmesh& mesh, Vec2 goal, float speed,
                                    Tick now) {
  // Pathfinding costs far more than path following, so replan for a moving goal only at intervals,
  // or when it has moved more than `replan_distance`.
  constexpr Tick replan_interval_ticks = 15;
  constexpr float replan_distance = 300;
  if (goal != goal_ && (now - last_plan_tick_ >= replan_interval_ticks ||
                        !is_within_distance(goal, goal_, replan_distance))) {
    waypoints_ = mesh.find_path(actor.position, goal);
    std::ranges::reverse(waypoints_);
    goal_ = goal;
    last_plan_tick_ = now;
  }

  float remaining_distance = speed * tick_seconds;
  while (!waypoints_.empty()) {
    const Vec2 offset = waypoints_.back() - actor.position;
    const float waypoint_distance = length(offset);
    if (waypoint_distance > remaining_distance) {
      actor.facing_angle = to_angle(offset);
      actor.position += offset * (remaining_distance / waypoint_distance);
      return false;
    }
    actor.position = waypoints_.back();
    remaining_distance -= waypoint_distance;
    waypoints_.pop_back();
  }
  return true;
}

}  // namespace fivefold::simulation
