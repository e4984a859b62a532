#include "server/simulation/systems/enemy_ai/boss_state_machine.hpp"

namespace fivefold::simulation {

void BossStateMachine::update_state() {
  if (boss.phase == BossAiPhase::swing) {
    if (boss.melee_attack.update_attack(context, actor, rules.swing, registry,
                                        player_damage_requests)) {
      enter_phase(is_orb_alive(OrbRole::slam) ? BossAiPhase::slam_rush : BossAiPhase::hold);
    }
  } else if (boss.phase == BossAiPhase::slam) {
    if (boss.melee_attack.update_attack(context, actor, rules.slam, registry,
                                        player_damage_requests))
      enter_phase(BossAiPhase::hold);
  } else if (const Player* target = registry.find_active_player(boss.target);
             target != nullptr && boss.phase != BossAiPhase::pursue) {
    if (can_see_player(*target)) boss.last_seen_position = target->get_position();
    update_attack_cycle(*target);
  } else {
    boss.phase = BossAiPhase::pursue;
    update_pursuit();
  }
}

void BossStateMachine::enter_phase(BossAiPhase phase) {
  boss.phase = phase;
  boss.phase_start_tick = context.now;
  boss.strafe_destination.reset();
}

bool BossStateMachine::is_orb_alive(OrbRole role) const {
  return !actors[boss.orb_ids[static_cast<std::size_t>(role)]].is_dead();
}

bool BossStateMachine::can_see_player(const Player& player) const {
  return context.is_visible(actor.position, player.get_position(), context.rules.horde.sight_range);
}

const Player* BossStateMachine::find_nearest_visible_player() const {
  return registry.find_nearest_active_player(
      actor.position, [&](const Player& player) { return can_see_player(player); });
}

void BossStateMachine::update_pursuit() {
  const Player* visible_player = find_nearest_visible_player();
  if (visible_player != nullptr) {
    boss.target = visible_player->id;
    boss.last_seen_position = visible_player->get_position();
    if (is_within_distance(actor.position, visible_player->get_position(), rules.hold_range))
      return enter_phase(BossAiPhase::hold);
  }
  const Player* nearest_player = registry.find_nearest_active_player(actor.position);
  if (nearest_player == nullptr) return actor.set_pose(ActorPose::idle, context.now);

  const Vec2 goal = boss.last_seen_position.value_or(nearest_player->get_position());
  const bool has_arrived =
      boss.path_follower.move_toward(actor, mesh, goal, rules.body.speed, context.now);
  // If the boss cannot move closer to a visible player, such as behind an opening that is too
  // narrow for it, it attacks from its current position.
  if (has_arrived && visible_player != nullptr) return enter_phase(BossAiPhase::hold);
  if (has_arrived) boss.last_seen_position.reset();
  actor.set_pose(has_arrived ? ActorPose::idle : ActorPose::walk, context.now);
}

void BossStateMachine::update_attack_cycle(const Player& target) {
  if (boss.phase == BossAiPhase::hold) {
    update_hold(target);
  } else if (boss.phase == BossAiPhase::volley) {
    update_volley(target);
  } else if (boss.phase == BossAiPhase::swing_rush) {
    if (!update_rush(target, rules.swing)) return;
    if (is_orb_alive(OrbRole::rain) && can_see_player(target)) spawn_fire_rain(target);
    enter_phase(BossAiPhase::swing);
    boss.melee_attack.begin_attack(context, actor, ActorPose::swing, target.get_position());
  } else if (!is_orb_alive(OrbRole::slam)) {  // From here on, the phase is `slam_rush`.
    enter_phase(BossAiPhase::hold);
  } else if (update_rush(target, rules.slam)) {
    enter_phase(BossAiPhase::slam);
    boss.melee_attack.begin_attack(context, actor, ActorPose::slam, target.get_position());
  }
}

void BossStateMachine::update_hold(const Player& target) {
  actor.set_pose(ActorPose::hold, context.now);
  if (context.has_elapsed(rules.hold_seconds, boss.phase_start_tick)) {
    const Player* visible_player = find_nearest_visible_player();
    if (visible_player == nullptr) return enter_phase(BossAiPhase::pursue);
    boss.target = visible_player->id;
    return enter_phase(is_orb_alive(OrbRole::volley) ? BossAiPhase::volley
                                                     : BossAiPhase::swing_rush);
  }

  if (!boss.strafe_destination) {
    const float bearing = to_angle(actor.position - target.get_position());
    const float strafe_angle = context.random.next_float(to_radians(20), to_radians(50));
    const float strafe_sign = context.random.next_bool(0.5F) ? 1 : -1;
    boss.strafe_destination =
        target.get_position() +
        to_direction(bearing + strafe_sign * strafe_angle) * (0.8F * rules.hold_range);
  }
  if (boss.path_follower.move_toward(actor, mesh, *boss.strafe_destination, rules.body.speed,
                                     context.now)) {
    boss.strafe_destination.reset();
  }
  actor.facing_angle = to_angle(target.get_position() - actor.position);
}

void BossStateMachine::update_volley(const Player& target) {
  if (!is_orb_alive(OrbRole::volley)) return enter_phase(BossAiPhase::swing_rush);
  actor.set_pose(ActorPose::volley, context.now);
  actor.facing_angle = to_angle(target.get_position() - actor.position);
  if (!context.has_elapsed(rules.volley_windup_seconds, boss.phase_start_tick)) return;

  for (int i = 0; i < rules.volley_count; ++i) {
    enemy_projectiles.spawn_fireball(context, rules.volley, actor.position,
                                     context.random.next_direction(), actor.damage_multiplier);
  }
  context.emit_event({.kind = EventKind::actor_attacked,
                      .definition_index = static_cast<DefinitionIndex>(ActorPose::volley),
                      .subject_id = actor.id,
                      .position = actor.position});
  enter_phase(BossAiPhase::swing_rush);
}

bool BossStateMachine::update_rush(const Player& target, const MeleeDefinition& attack) {
  // Stop well inside the attack's range, so that a stationary player is always hit.
  constexpr float attack_range_fraction = 0.7F;
  actor.set_pose(ActorPose::rush, context.now);
  return boss.path_follower.move_toward(actor, mesh, target.get_position(), rules.rush_speed,
                                        context.now) ||
         (is_within_distance(actor.position, target.get_position(),
                             attack_range_fraction * attack.range) &&
          can_see_player(target)) ||
         context.has_elapsed(rules.rush_seconds, boss.phase_start_tick);
}

void BossStateMachine::spawn_fire_rain(const Player& target) {
  const Rect area = Rect::from_center(target.get_position(), Vec2(rules.rain_max_offset));
  for (int i = 0; i < rules.rain_count; ++i) {
    const Vec2 position =
        context.arena.get_bounds().clamp_point(context.random.next_point_in_rect(area));
    enemy_projectiles.spawn_fire_zone(context, rules.rain, position, position,
                                      actor.damage_multiplier);
  }
}

}  // namespace fivefold::simulation
