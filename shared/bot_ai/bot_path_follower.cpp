#include "shared/bot_ai/bot_path_follower.hpp"

#include <algorithm>

namespace fivefold::bot {
namespace {

/// Returns whether the straight path to `goal` is unobstructed across the player's width.
bool has_direct_path(const Perception& perception, Vec2 goal) {
  const Vec2 lateral_offset = get_perpendicular(normalize_or(goal - perception.position)) *
                              (0.9F * perception.rules.player.radius);
  return perception.has_line_of_sight(goal) &&
         perception.arena.has_line_of_sight(perception.position + lateral_offset,
                                            goal + lateral_offset) &&
         perception.arena.has_line_of_sight(perception.position - lateral_offset,
                                            goal - lateral_offset);
}

}  // namespace

const Navmesh& NavmeshCache::get_navmesh(const Frame& frame) {
  const float radius = frame.rules->player.radius;
  if (!navmesh_ || radius != agent_radius_ ||
      (arena_ != frame.arena && arena_->get_definition() != frame.arena->get_definition())) {
    navmesh_ = std::make_unique<Navmesh>(*frame.arena, radius);
    agent_radius_ = radius;
  }
  arena_ = frame.arena;
  return *navmesh_;
}

Vec2 BotPathFollower::compute_direction(const Perception& perception, Vec2 goal) {
  constexpr float replan_distance = 300;
  constexpr float waypoint_radius = 50;
  if (has_direct_path(perception, goal)) return normalize_or(goal - perception.position, {});

  // Dodging moves the player off the path, so replan at least once per second.
  const double current_tick = perception.frame.world_tick;
  if (waypoints_.empty() || !is_within_distance(goal, goal_, replan_distance) ||
      std::abs(current_tick - plan_tick_) > ticks_per_second) {
    waypoints_ = navmesh_cache_.get_navmesh(perception.frame).find_path(perception.position, goal);
    std::ranges::reverse(waypoints_);
    goal_ = goal;
    plan_tick_ = current_tick;
  }
  while (waypoints_.size() > 1 &&
         is_within_distance(waypoints_.back(), perception.position, waypoint_radius)) {
    waypoints_.pop_back();
  }
  return normalize_or((waypoints_.empty() ? goal : waypoints_.back()) - perception.position, {});
}

}  // namespace fivefold::bot
