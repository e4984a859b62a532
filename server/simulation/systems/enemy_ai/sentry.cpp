#include "server/simulation/systems/enemy_ai/sentry.hpp"

namespace fivefold::simulation {
namespace {

struct SentryController {
  SimulationContext& context;
  Sentry& sentry;
  Actor& actor;
  const Navmesh& mesh;
  const PlayerRegistry& registry;
  std::vector<PlayerDamageRequest>& player_damage_requests;
  const SentryRules& rules = context.rules.sentry;

  void update_state() {
    if (registry.find_active_player(sentry.target) == nullptr) acquire_target();
    const Player* target = registry.find_active_player(sentry.target);
    if (sentry.phase == SentryAiPhase::strike) {
      update_strike();
    } else if (target == nullptr) {
      update_patrol();
    } else if (sentry.phase == SentryAiPhase::turn) {
      update_turn(*target);
    } else if (sentry.phase != SentryAiPhase::wait || context.now >= sentry.wait_end_tick) {
      update_chase(*target);
    }
    actor.is_alerted = sentry.target != invalid_player_id;
    actor.last_attacker = invalid_player_id;
  }

  /// Targets the last attacker, or else the nearest visible player in front of the sentry. Also
  /// runs during a strike, because `last_attacker` is cleared every tick and the target may become
  /// inactive mid-strike.
  void acquire_target() {
    if (sentry.phase != SentryAiPhase::strike) sentry.phase = SentryAiPhase::patrol;
    const Player* candidate = registry.find_active_player(actor.last_attacker);
    if (candidate == nullptr && context.now >= sentry.next_sight_check_tick) {
      sentry.next_sight_check_tick = context.compute_deadline(rules.sight_check_interval_seconds);
      candidate = registry.find_nearest_active_player(actor.position, [&](const Player& player) {
        return dot(player.get_position() - actor.position, to_direction(actor.facing_angle)) > 0 &&
               context.is_visible(actor.position, player.get_position(), rules.sight_range);
      });
    }
    sentry.target = candidate != nullptr ? candidate->id : invalid_player_id;
  }

  void update_patrol() {
    actor.set_pose(ActorPose::walk, context.now);
    if (sentry.path_follower.move_toward(actor, mesh, sentry.patrol_goal, rules.body.speed,
                                         context.now)) {
      sentry.patrol_goal =
          sentry.patrol_center + context.random.next_point_in_disc(rules.patrol_radius);
    }
  }

  void update_chase(const Player& target) {
    // Stop well inside the strike's range, so that a stationary player is always hit.
    constexpr float attack_range_fraction = 0.75F;
    if (context.is_visible(actor.position, target.get_position(),
                           attack_range_fraction * rules.strike.range)) {
      sentry.phase = SentryAiPhase::turn;
      actor.set_pose(ActorPose::idle, context.now);
    } else {
      sentry.phase = SentryAiPhase::chase;
      actor.set_pose(ActorPose::rush, context.now);
      sentry.path_follower.move_toward(actor, mesh, target.get_position(), rules.chase_speed,
                                       context.now);
    }
  }

  void update_turn(const Player& target) {
    const float max_turn_angle = to_radians(rules.turn_speed) * tick_seconds;
    const float remaining_angle =
        wrap_angle(to_angle(target.get_position() - actor.position) - actor.facing_angle);
    actor.facing_angle = wrap_angle(actor.facing_angle +
                                    std::clamp(remaining_angle, -max_turn_angle, max_turn_angle));
    if (std::abs(remaining_angle) > max_turn_angle) return;
    sentry.phase = SentryAiPhase::strike;
    sentry.melee_attack.begin_attack(context, actor, ActorPose::swing, target.get_position());
  }

  void update_strike() {
    if (!sentry.melee_attack.update_attack(context, actor, rules.strike, registry,
                                           player_damage_requests))
      return;
    sentry.phase = SentryAiPhase::wait;
    sentry.wait_end_tick = context.compute_deadline(
        std::lerp(rules.min_wait_seconds, rules.max_wait_seconds, context.random.next_float()));
    actor.set_pose(ActorPose::idle, context.now);
  }
};

}  // namespace

Sentry spawn_sentry(SimulationContext& context, ActorStore& actors, Vec2 patrol_center,
                    Vec2 position, const StatMultipliers& multipliers) {
  const SentryRules& rules = context.rules.sentry;
  Actor& actor = actors.add_actor(context, ActorKind::sentry, rules.body, position, multipliers);
  actor.variant = static_cast<std::uint8_t>(context.random.next_int(0, rules.variant_count - 1));
  actor.gold_reward = rules.gold_reward;
  context.emit_event(
      {.kind = EventKind::sentry_spawned, .subject_id = actor.id, .position = position});
  return {.actor_id = actor.id,
          .patrol_center = patrol_center,
          .patrol_goal = position,
          .next_sight_check_tick = context.compute_deadline(rules.sight_check_interval_seconds)};
}

void update_sentries(SimulationContext& context, std::vector<Sentry>& sentries, ActorStore& actors,
                     const Navmesh& mesh, const PlayerRegistry& registry,
                     std::vector<PlayerDamageRequest>& player_damage_requests) {
  std::erase_if(sentries, [&](Sentry& sentry) {
    Actor& actor = actors[sentry.actor_id];
    if (actor.is_dead()) {
      actor.is_pending_removal =
          context.has_elapsed(context.rules.match.corpse_seconds, actor.pose_start_tick);
    } else {
      SentryController{context, sentry, actor, mesh, registry, player_damage_requests}
          .update_state();
    }
    return actor.is_pending_removal;
  });
}

}  // namespace fivefold::simulation
