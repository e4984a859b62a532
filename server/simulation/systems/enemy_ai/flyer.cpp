#include "server/simulation/systems/enemy_ai/flyer.hpp"

#include <algorithm>

namespace fivefold::simulation {
namespace {

bool is_inner_waypoint(const Waypoint& waypoint) { return waypoint.group == WaypointGroup::inner; }

/// Returns the waypoint that minimizes `compute_cost` among those that satisfy `is_allowed`, or
/// among all waypoints if none does.
template <class Predicate, class CostFunction>
const Waypoint& find_best_waypoint(const SimulationContext& context, Predicate is_allowed,
                                   CostFunction compute_cost) {
  return *std::ranges::min_element(
      context.arena.get_definition().waypoints, {}, [&](const Waypoint& waypoint) {
        return std::pair(!is_allowed(waypoint), compute_cost(waypoint.position));
      });
}

template <class Predicate>
const Waypoint& pick_random_waypoint(SimulationContext& context, Predicate is_allowed) {
  std::vector<const Waypoint*> candidates;
  for (const Waypoint& waypoint : context.arena.get_definition().waypoints) {
    if (is_allowed(waypoint)) candidates.push_back(&waypoint);
  }
  return *context.random.choose_item(candidates);
}

struct FlyerController {
  SimulationContext& context;
  Flyer& flyer;
  Actor& actor;
  const PlayerRegistry& registry;
  EnemyProjectiles& enemy_projectiles;
  const FlyerRules& rules = context.rules.flyer;
  const FormationDefinition& formation = context.rules.formations[flyer.formation_index];

  void update_state() {
    switch (formation.pattern) {
      case FlightPattern::fixed:
        fly_to_goal();
        break;
      case FlightPattern::patrol:
        if (fly_to_goal()) std::swap(flyer.goal, flyer.return_position);
        break;
      case FlightPattern::suicide:
        return update_suicide_pattern();
      case FlightPattern::pass_by:
        actor.is_pending_removal = fly_to_goal();
        break;
      case FlightPattern::random:
        if (fly_to_goal()) flyer.goal = pick_random_waypoint(context, is_inner_waypoint).position;
        break;
      case FlightPattern::in_out:
        return update_in_out_pattern();
    }
    try_fire_projectile(rules.fire_interval_seconds);
  }

  /// Moves the flyer toward `point` for one tick. Returns true on arrival.
  bool fly_to_point(Vec2 point) {
    const Vec2 displacement = point - actor.position;
    const float step_distance = rules.body.speed * tick_seconds;
    const bool has_arrived = length(displacement) <= step_distance;
    if (displacement != Vec2{}) actor.facing_angle = to_angle(displacement);
    actor.position =
        has_arrived ? point : actor.position + clamp_length(displacement, step_distance);
    actor.set_pose(displacement == Vec2{} ? ActorPose::idle : ActorPose::walk, context.now);
    return has_arrived;
  }

  bool fly_to_goal() { return fly_to_point(flyer.goal + flyer.offset); }

  void update_suicide_pattern() {
    if (actor.contact_player != invalid_player_id) {
      kill_actor(context, actor);
    } else if (const Player* target = registry.find_nearest_active_player(actor.position)) {
      fly_to_point(target->get_position());
    }
  }

  void update_in_out_pattern() {
    if (!flyer.arrival_tick) {
      if (fly_to_goal()) flyer.arrival_tick = context.now;
    } else if (context.has_elapsed(formation.delay_seconds + rules.retreat_delay_seconds,
                                   *flyer.arrival_tick)) {
      fly_to_point(flyer.return_position + flyer.offset);
      // The flyer retreats backward, still facing its goal.
      actor.facing_angle = to_angle(flyer.goal - flyer.return_position);
      actor.is_pending_removal = context.has_elapsed(
          formation.delay_seconds + rules.despawn_delay_seconds, *flyer.arrival_tick);
    } else if (context.has_elapsed(formation.delay_seconds, *flyer.arrival_tick)) {
      try_fire_projectile(rules.rapid_fire_interval_seconds);
    }
  }

  void try_fire_projectile(Seconds interval_seconds) {
    if (context.now < flyer.next_shot_tick || enemy_projectiles.is_at_capacity()) return;
    const Player* target =
        registry.find_nearest_active_player(actor.position, [&](const Player& player) {
          return context.is_visible(actor.position, player.get_position(), rules.projectile.range);
        });
    if (target == nullptr) return;
    flyer.next_shot_tick = context.compute_deadline(interval_seconds);
    enemy_projectiles.spawn_fireball(context, rules.projectile, actor.position,
                                     normalize_or(target->get_position() - actor.position),
                                     actor.damage_multiplier);
  }
};

}  // namespace

FormationPath plan_formation_path(SimulationContext& context, FlightPattern pattern,
                                  Vec2 focus_position) {
  const auto compute_focus_distance = [&](Vec2 position) {
    return distance(position, focus_position);
  };
  const auto is_outer_waypoint = [](const Waypoint& waypoint) {
    return !is_inner_waypoint(waypoint);
  };
  if (pattern == FlightPattern::pass_by) {
    const Waypoint& from = pick_random_waypoint(context, is_outer_waypoint);
    const Waypoint& to = find_best_waypoint(
        context,
        [&](const Waypoint& other) {
          return is_outer_waypoint(other) && other.group != from.group;
        },
        [&](Vec2 end) {
          return compute_focus_distance(
              compute_closest_point_on_segment(focus_position, from.position, end));
        });
    return {from.position, to.position};
  }
  const Vec2 nearest_position =
      find_best_waypoint(context, is_inner_waypoint, compute_focus_distance).position;
  const auto is_other_inner_waypoint = [&](const Waypoint& waypoint) {
    return is_inner_waypoint(waypoint) && waypoint.position != nearest_position;
  };
  return {find_best_waypoint(context, is_outer_waypoint, compute_focus_distance).position,
          nearest_position,
          find_best_waypoint(context, is_other_inner_waypoint, compute_focus_distance).position};
}

void spawn_formation(SimulationContext& context, ActorStore& actors,
                     DefinitionIndex formation_index, int flyer_count, const FormationPath& path,
                     const StatMultipliers& multipliers, std::vector<Flyer>& flyers) {
  const FormationDefinition& definition = context.rules.formations[formation_index];
  const Vec2 direction = normalize_or(path.to - path.from);
  for (int i = 0; i < flyer_count; ++i) {
    const int row_index = (i + 1) / 2;
    const Vec2 wing_direction =
        (i % 2 == 0 ? get_perpendicular(direction) : -get_perpendicular(direction)) -
        direction * 0.6F;
    const Vec2 offset = wing_direction * (definition.spacing * static_cast<float>(row_index));
    Actor& actor = actors.add_actor(context, ActorKind::flyer, context.rules.flyer.body,
                                    path.from + offset, multipliers);
    actor.variant = formation_index;
    actor.facing_angle = to_angle(direction);
    flyers.push_back({.actor_id = actor.id,
                      .formation_index = formation_index,
                      .offset = offset,
                      .goal = path.to,
                      .return_position = definition.pattern == FlightPattern::patrol
                                             ? path.patrol_waypoint
                                             : path.from});
  }
  context.emit_event({.kind = EventKind::formation_spawned,
                      .definition_index = formation_index,
                      .count = static_cast<std::uint32_t>(flyer_count),
                      .position = path.from});
}

void update_flyers(SimulationContext& context, std::vector<Flyer>& flyers, ActorStore& actors,
                   const PlayerRegistry& registry, EnemyProjectiles& enemy_projectiles) {
  std::erase_if(flyers, [&](Flyer& flyer) {
    Actor& actor = actors[flyer.actor_id];
    if (!actor.is_dead())
      FlyerController{context, flyer, actor, registry, enemy_projectiles}.update_state();
    actor.is_pending_removal |= actor.is_dead();
    return actor.is_pending_removal;
  });
}

}  // namespace fivefold::simulation
