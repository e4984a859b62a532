#include "shared/bot_ai/movement_planner.hpp"

#include <algorithm>
#include <limits>

#include "shared/bot_ai/threat_model.hpp"

namespace fivefold::bot {
namespace {

// The unit of cost is one hit from a horde enemy.
constexpr int direction_count = 16;
constexpr float look_ahead_distance = 1400;
constexpr float dash_cost = 0.7F;  ///< Opportunity cost of starting the dash cooldown.
constexpr float turning_cost = 0.03F;

CandidateTrajectory make_walk_trajectory(const Perception& perception, Vec2 direction) {
  const float radius = perception.rules.player.radius;
  const Vec2 start = perception.position;
  float unobstructed_distance =
      distance(start, perception.arena.cast_ray(start, start + direction * look_ahead_distance));
  const Rect bounds = perception.arena.get_bounds();
  for (int axis = 0; axis < 2; ++axis) {
    if (direction[axis] == 0) continue;
    const float border = direction[axis] > 0 ? bounds.max[axis] : bounds.min[axis];
    unobstructed_distance =
        std::min(unobstructed_distance, (border - start[axis]) / direction[axis]);
  }
  return {.start = start,
          .direction = direction,
          .unobstructed_distance = std::max(unobstructed_distance - 1.2F * radius, 0.0F),
          .speed = perception.frame.loadout.stats.walk_speed};
}

CandidateTrajectory make_dash_trajectory(const Perception& perception,
                                         CandidateTrajectory trajectory) {
  trajectory.dash_speed = perception.rules.player.dash_speed;
  trajectory.dash_seconds = static_cast<float>(perception.rules.player.dash_seconds);
  trajectory.shield_seconds = perception.frame.loadout.stats.shield_seconds;
  return trajectory;
}

struct TrajectoryEvaluator {
  const Perception& perception;
  const MovementGoal& goal;
  Vec2 path_direction;
  Vec2 previous_direction;
  ThreatModel threat_model{perception};
  /// Rises from 1 at full health to 2 at zero health.
  float risk_weight = 2 - perception.get_health_fraction();
  /// 0 with no enemy within 450 units, and 1 with 40 enemies.
  float confinement_weight =
      static_cast<float>(std::ranges::count_if(perception.nearest_enemies,
                                               [&](const EnemyState* enemy) {
                                                 return is_within_distance(
                                                     enemy->position, perception.position, 450);
                                               })) /
      40;

  float compute_cost(const CandidateTrajectory& trajectory) const {
    return risk_weight *
               (threat_model.estimate_damage(trajectory) + compute_density_cost(trajectory)) +
           confinement_weight * compute_confinement_cost(trajectory) +
           compute_separation_cost(trajectory) +
           turning_cost * (1 - dot(trajectory.direction, previous_direction)) -
           goal.utility * compute_goal_progress(trajectory);
  }

  /// Returns the cost of the enemy density along `trajectory`, which accounts for the enemies
  /// beyond the range of `threat_model`.
  float compute_density_cost(const CandidateTrajectory& trajectory) const {
    float weighted_enemy_count = 0;
    for (const float sample_distance : {300.0F, 550.0F, 800.0F, 1050.0F, 1300.0F}) {
      if (sample_distance > trajectory.unobstructed_distance) break;
      weighted_enemy_count += static_cast<float>(perception.density_grid.get_enemy_count(
                                  trajectory.start + trajectory.direction * sample_distance)) *
                              (300 / sample_distance);
    }
    return 0.03F * weighted_enemy_count;
  }

  /// Returns the cost of moving toward a wall or the arena border, which limits escape directions.
  float compute_confinement_cost(const CandidateTrajectory& trajectory) const {
    constexpr float border_margin = 2000;
    const Rect inner_bounds = perception.arena.get_bounds().expand_by(
        -std::min({border_margin, perception.arena.get_definition().size.x / 2,
                   perception.arena.get_definition().size.y / 2}));
    const Vec2 inward_offset =
        (inner_bounds.clamp_point(trajectory.start) - trajectory.start) / border_margin;
    return 0.6F * compute_square(1 - trajectory.unobstructed_distance / look_ahead_distance) -
           0.5F * dot(trajectory.direction, inward_offset);
  }

  /// Returns the cost of moving near allies. Separated players cover more area, and one enemy
  /// damage zone cannot hit them all.
  float compute_separation_cost(const CandidateTrajectory& trajectory) const {
    constexpr float separation_distance = 520;
    float total_cost = 0;
    for (const PlayerRenderState* ally : perception.allies) {
      total_cost += compute_square(std::max(
          1 - distance(trajectory.get_position_at(0.3F), ally->position) / separation_distance,
          0.0F));
    }
    return 0.6F * total_cost;
  }

  /// Returns the progress of `trajectory` toward `goal`, in [-1, 1].
  float compute_goal_progress(const CandidateTrajectory& trajectory) const {
    if (perception.get_distance_to(goal.position) > goal.arrival_radius) {
      return dot(trajectory.direction, path_direction) *
             std::min(trajectory.unobstructed_distance / perception.rules.player.radius, 1.0F);
    }
    return is_within_distance(trajectory.get_position_at(0.2F), goal.position, goal.arrival_radius)
               ? 1
               : 0;
  }
};

}  // namespace

MovementDecision plan_movement(const Perception& perception, const MovementGoal& goal,
                               Vec2 path_direction, Vec2 previous_direction) {
  std::vector<CandidateTrajectory> candidates{make_walk_trajectory(perception, {}),
                                              make_walk_trajectory(perception, path_direction)};
  // The path may touch a wall. Keep it usable, because collision response slides the player along
  // the wall.
  candidates.back().unobstructed_distance =
      std::max(candidates.back().unobstructed_distance, perception.rules.player.radius);
  for (int index = 0; index < direction_count; ++index) {
    const float angle = two_pi * static_cast<float>(index) / direction_count;
    candidates.push_back(make_walk_trajectory(perception, to_direction(angle)));
  }

  const TrajectoryEvaluator evaluator{perception, goal, path_direction, previous_direction};
  MovementDecision best_decision;
  float min_cost = std::numeric_limits<float>::max();
  const auto evaluate_candidate = [&](const CandidateTrajectory& trajectory, bool should_dash) {
    const float cost = evaluator.compute_cost(trajectory) + (should_dash ? dash_cost : 0);
    if (cost >= min_cost) return;
    min_cost = cost;
    best_decision = {trajectory.direction, should_dash};
  };
  for (const CandidateTrajectory& candidate : candidates) evaluate_candidate(candidate, false);
  if (min_cost > dash_cost / 2 && perception.frame.local_player.motion.dash_cooldown_ticks == 0) {
    for (const CandidateTrajectory& candidate : candidates) {
      if (candidate.direction != Vec2{})
        evaluate_candidate(make_dash_trajectory(perception, candidate), true);
    }
  }
  return best_decision;
}

}  // namespace fivefold::bot
