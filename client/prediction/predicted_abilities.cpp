#include "client/prediction/predicted_abilities.hpp"

#include "shared/arena/arena.hpp"

namespace fivefold {
namespace {

/// Returns the first position along `trajectory` at which a projectile of `radius` hits a target in
/// `frame`, or std::nullopt if it hits none.
std::optional<Vec2> find_first_hit(const Trajectory& trajectory, float radius, const Frame& frame) {
  const Rules& rules = *frame.rules;
  const Rect swept_bounds = Rect::from_corners(trajectory.from, trajectory.to);
  std::optional<float> first_hit_fraction;
  const auto test_target = [&](Vec2 center, float body_radius) {
    if (!swept_bounds.expand_by(radius + body_radius).contains(center)) return;
    const auto hit_fraction = intersect_circle(trajectory, center, radius + body_radius);
    if (hit_fraction && (!first_hit_fraction || *hit_fraction < *first_hit_fraction) &&
        frame.arena->has_line_of_sight(trajectory.from, center))
      first_hit_fraction = hit_fraction;
  };
  for (const EnemyState& enemy : frame.horde) {
    test_target(enemy.position, rules.enemies[enemy.definition_index].body.radius);
  }
  for (const ActorState& actor : frame.actors) {
    if (actor.pose != ActorPose::dead)
      test_target(actor.position, get_actor_radius(actor.kind, rules));
  }
  for (const PlayerRenderState& player : frame.players) {
    if (rules.match.is_free_for_all && player.id != frame.local_player.id &&
        player.state == CharacterState::alive && !player.is_disconnected) {
      test_target(player.position, rules.player.radius);
    }
  }
  if (!first_hit_fraction) return std::nullopt;
  return lerp_point(trajectory.from, trajectory.to, *first_hit_fraction);
}

void add_blast_event(DefinitionIndex ability_index, DefinitionIndex weapon_index, Vec2 center,
                     Frame& frame) {
  const float radius =
      get_projectile_definition(ability_index, weapon_index, *frame.rules).blast_radius *
      compute_area_multiplier(frame.loadout, ability_index, *frame.rules);
  if (radius <= 0) return;
  frame.events.push_back({.kind = EventKind::explosion,
                          .player_id = frame.local_player.id,
                          .definition_index = ability_index,
                          .element = frame.local_player.inventory.ability_elements[ability_index],
                          .amount = radius,
                          .position = center});
}

}  // namespace

void PredictedAbilities::apply_step(const MovementPredictor::PredictedStep& step, Frame& frame) {
  const MotionState& motion = step.motion;
  const GameEvent base_event{.player_id = frame.local_player.id, .position = motion.position};
  if (step.actions.has_dashed) {
    GameEvent& dash_event = frame.events.emplace_back(base_event);
    dash_event.kind = EventKind::dash_started;
    dash_event.end_position =
        motion.position + motion.dash_direction * frame.rules->player.muzzle_offset;
  }
  if (step.actions.has_started_reload) {
    GameEvent& reload_event = frame.events.emplace_back(base_event);
    reload_event.kind = EventKind::reload_started;
    reload_event.definition_index = step.actions.weapon_index;
  }
  for (DefinitionIndex ability_index = 0; ability_index < max_ability_count; ++ability_index) {
    if (step.actions.used_abilities[ability_index]) activate_ability(ability_index, step, frame);
  }
}

void PredictedAbilities::activate_ability(DefinitionIndex ability_index,
                                          const MovementPredictor::PredictedStep& step,
                                          Frame& frame) {
  const Rules& rules = *frame.rules;
  const DefinitionIndex weapon_index = step.actions.weapon_index;
  const Vec2 position = step.motion.position;
  const Element element = frame.local_player.inventory.ability_elements[ability_index];
  const ProjectileDefinition& definition =
      get_projectile_definition(ability_index, weapon_index, rules);
  const auto trajectories =
      compute_trajectories(ability_index, weapon_index, position, step.input, rules, *frame.arena);
  frame.events.push_back({.kind = EventKind::ability_used,
                          .player_id = frame.local_player.id,
                          .definition_index = ability_index,
                          .element = element,
                          .subject_id = weapon_index,
                          .position = position,
                          .end_position = position + step.input.get_aim_offset()});
  if (trajectories.empty()) add_blast_event(ability_index, weapon_index, position, frame);

  for (const Trajectory& trajectory : trajectories) {
    if (definition.speed > 0) {
      ProjectileRenderState projectile{
          make_projectile_state(trajectory, definition, static_cast<Tick>(frame.world_tick)), 0,
          trajectory.from};
      projectile.id = next_projectile_id_++;
      projectile.owner_id = frame.local_player.id;
      projectile.ability_index = ability_index;
      projectile.weapon_index = weapon_index;
      projectile.element = element;
      projectiles_.push_back(projectile);
      continue;
    }
    // Rendered horde positions have an error of a few units, so halve the radius to avoid
    // predicting grazing hits that are misses on the server.
    const Vec2 end_position =
        find_first_hit(trajectory, definition.radius / 2, frame).value_or(trajectory.to);
    frame.events.push_back({.kind = EventKind::hitscan_fired,
                            .player_id = frame.local_player.id,
                            .definition_index = weapon_index,
                            .element = element,
                            .position = trajectory.from,
                            .end_position = end_position});
    add_blast_event(ability_index, weapon_index, end_position, frame);
  }
}

void PredictedAbilities::update_projectiles(double elapsed_ticks, Frame& frame) {
  std::erase_if(projectiles_, [&](ProjectileRenderState& projectile) {
    projectile.progress = std::min(
        projectile.progress +
            static_cast<float>(elapsed_ticks / (projectile.end_tick - projectile.fire_tick)),
        1.0F);
    const Trajectory segment{projectile.render_position,
                             lerp_point(projectile.from, projectile.to, projectile.progress)};
    const bool is_lobbed =
        frame.rules->abilities[projectile.ability_index].delivery == AbilityDelivery::bomb;
    const auto hit_position =
        is_lobbed ? std::nullopt : find_first_hit(segment, projectile.radius, frame);
    projectile.render_position = hit_position.value_or(segment.to);
    if (!hit_position && projectile.progress < 1) {
      frame.projectiles.push_back(projectile);
      return false;
    }
    frame.events.push_back({.kind = EventKind::projectile_ended,
                            .player_id = projectile.owner_id,
                            .element = projectile.element,
                            .subject_id = projectile.id,
                            .count = hit_position ? 1U : 0U,
                            .position = projectile.render_position});
    add_blast_event(projectile.ability_index, projectile.weapon_index, projectile.render_position,
                    frame);
    return true;
  });
}

}  // namespace fivefold
