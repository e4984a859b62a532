#include "shared/bot_ai/goal_selection.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace fivefold::bot {
namespace {

/// The preferred distance to an enemy: short enough to hit a moving target, and long enough to
/// dodge its projectiles.
constexpr float engagement_range = 700;

MovementGoal select_higher_utility(const MovementGoal& a, const MovementGoal& b) {
  return b.utility > a.utility ? b : a;
}

/// Returns 1 if the player is at `position`, falling to 0.5 at `falloff_distance`.
float compute_proximity(const Perception& perception, Vec2 position, float falloff_distance) {
  return falloff_distance / (falloff_distance + perception.get_distance_to(position));
}

MovementGoal make_revive_goal(const Perception& perception) {
  MovementGoal best_goal;
  if (perception.rules.match.is_free_for_all) return best_goal;
  for (const PlayerRenderState& player : perception.frame.players) {
    if (player.state != CharacterState::dead || player.is_disconnected) continue;
    // Leaving the revive radius resets progress, so the utility increases with `revive_progress`.
    const float base_utility = 0.8F + 3 * player.revive_progress * perception.get_health_fraction();
    best_goal = select_higher_utility(
        best_goal, {player.position, 0.6F * perception.rules.match.revive_radius,
                    base_utility * compute_proximity(perception, player.position, 4000)});
  }
  return best_goal;
}

/// Returns a goal at the allies' centroid, weighted by proximity so that a scattered team forms
/// local groups.
MovementGoal make_regroup_goal(const Perception& perception) {
  constexpr float cohesion_radius = 650;
  Vec2 weighted_sum{};
  float total_weight = 0;
  for (const PlayerRenderState* ally : perception.allies) {
    const float weight = compute_proximity(perception, ally->position, cohesion_radius);
    weighted_sum += ally->position * weight;
    total_weight += weight;
  }
  if (total_weight == 0) return {};
  const Vec2 centroid = weighted_sum / total_weight;
  return {centroid, cohesion_radius,
          std::min(0.4F * (perception.get_distance_to(centroid) / cohesion_radius - 1), 0.45F)};
}

/// Returns a goal at the first player start. A bot that only retreats ends up at the arena border,
/// where half of the escape directions are blocked.
MovementGoal make_return_to_spawn_goal(const Perception& perception) {
  if (perception.rules.match.is_free_for_all || perception.nearest_enemies.empty()) return {};
  constexpr float arrival_radius = 1500;
  const Vec2 spawn_position = perception.arena.get_definition().player_starts.front();
  return {
      spawn_position, arrival_radius,
      std::min(0.3F * (perception.get_distance_to(spawn_position) / arrival_radius - 1), 0.42F)};
}

MovementGoal make_boss_goal(const Perception& perception) {
  MovementGoal best_goal;
  for (const PerceivedActor& actor : perception.actors) {
    if (actor.kind != ActorKind::boss) continue;
    if (perception.get_distance_to(actor.position) < engagement_range &&
        perception.has_line_of_sight(actor.position))
      continue;
    const float base_utility = actor.is_shielded ? 0.25F : 0.35F;
    best_goal = select_higher_utility(
        best_goal,
        {actor.position, 0, base_utility * compute_proximity(perception, actor.position, 800)});
  }
  return best_goal;
}

bool should_buy_weapon(const Frame& frame, const CrateState& crate) {
  return crate.is_stocked &&
         std::cmp_greater_equal(frame.local_player.gold, frame.rules->crates.cost) &&
         frame.local_player.motion.weapon_index == frame.rules->player.default_weapon_index;
}

MovementGoal make_crate_goal(const Perception& perception) {
  MovementGoal best_goal;
  for (const CrateState& crate : perception.frame.crates) {
    if (!should_buy_weapon(perception.frame, crate)) continue;
    best_goal = select_higher_utility(
        best_goal, {crate.position, 0, 0.3F * compute_proximity(perception, crate.position, 2000)});
  }
  return best_goal;
}

float score_drop(const Frame& frame, const DropState& drop) {
  if (drop.kind != DropKind::ammunition) return 1 + 0.5F * static_cast<float>(drop.size_tier);
  const MotionState& motion = frame.local_player.motion;
  return 2 * motion.reserve_ammo < frame.rules->weapons[motion.weapon_index].reserve_ammo ? 2 : 0;
}

MovementGoal make_pickup_goal(const Perception& perception) {
  MovementGoal best_goal;
  for (const DropState& drop : perception.frame.drops) {
    const float base_utility = 0.2F * score_drop(perception.frame, drop) *
                               compute_proximity(perception, drop.position, 900);
    if (base_utility <= best_goal.utility) continue;
    const auto nearby_enemy_count =
        static_cast<float>(perception.density_grid.get_enemy_count(drop.position));
    const float detour_factor = perception.has_line_of_sight(drop.position) ? 1 : 2;
    best_goal = select_higher_utility(
        best_goal, {drop.position, 0, base_utility / (detour_factor + nearby_enemy_count)});
  }
  return best_goal;
}

MovementGoal make_opponent_goal(const Perception& perception) {
  MovementGoal best_goal;
  for (const PlayerRenderState* opponent : perception.opponents) {
    // At longer range, an opponent has time to dodge a projectile.
    constexpr float point_blank_range = 300;
    const float arrival_radius =
        perception.has_line_of_sight(opponent->position) ? point_blank_range : 0;
    const float base_utility = 0.3F + 1.2F * perception.get_health_fraction();
    best_goal = select_higher_utility(
        best_goal, {opponent->position, arrival_radius,
                    base_utility * compute_proximity(perception, opponent->position, 3000)});
  }
  return best_goal;
}

MovementGoal make_enemy_search_goal(const Perception& perception) {
  constexpr float base_utility = 0.04F;
  if (!perception.nearest_enemies.empty())
    return {perception.nearest_enemies.front()->position, engagement_range, base_utility};

  // With no enemy in view, move toward an occupied minimap cell, but stay away from the border.
  const Rect inner_bounds = Rect::from_center(perception.arena.get_bounds().get_center(),
                                              perception.arena.get_definition().size / 4.0F);
  const MinimapGrid& minimap = perception.frame.minimap_grid;
  const Vec2 cell_size =
      perception.arena.get_definition().size / static_cast<float>(minimap.size());
  MovementGoal best_goal;
  for (std::size_t row = 0; row < minimap.size(); ++row) {
    for (std::size_t column = 0; minimap[row] != 0 && column < minimap.size(); ++column) {
      if ((minimap[row] >> column & 1) == 0) continue;
      const Vec2 position = (Vec2(column, row) + 0.5F) * cell_size;
      best_goal = select_higher_utility(
          best_goal, {inner_bounds.clamp_point(position), engagement_range,
                      base_utility * compute_proximity(perception, position, 20000)});
    }
  }
  return best_goal;
}

}  // namespace

MovementGoal select_goal(const Perception& perception) {
  const std::array goals{make_revive_goal(perception),
                         make_regroup_goal(perception),
                         make_boss_goal(perception),
                         make_crate_goal(perception),
                         make_pickup_goal(perception),
                         make_opponent_goal(perception),
                         make_return_to_spawn_goal(perception),
                         make_enemy_search_goal(perception)};
  const MovementGoal best_goal = std::ranges::max(goals, {}, &MovementGoal::utility);
  return best_goal.utility > 0 ? best_goal : MovementGoal{perception.position};
}

bool should_open_crate(const Perception& perception) {
  return std::ranges::any_of(perception.frame.crates, [&](const CrateState& crate) {
    return should_buy_weapon(perception.frame, crate) &&
           is_within_distance(crate.position, perception.position,
                              perception.rules.crates.interaction_range);
  });
}

int get_crate_gold_reserve(const Frame& frame) {
  return frame.crates.empty() ? 0 : frame.rules->crates.cost;
}

}  // namespace fivefold::bot
