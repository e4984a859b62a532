#include "shared/bot_ai/attack_planner.hpp"

#include <algorithm>
#include <optional>

#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::bot {
namespace {

struct AttackTarget {
  Vec2 position{};
  Vec2 velocity{};
  float priority = 0;
  bool is_high_value = false;  ///< Abilities are used on it even outside a cluster.
};

AttackTarget assign_priority(const Perception& perception, const AttackTarget& candidate,
                             float weight) {
  constexpr float distance_bias = 150;
  AttackTarget target = candidate;
  target.priority = weight / (distance_bias + perception.get_distance_to(candidate.position));
  return target;
}

/// Returns whether a projectile aimed at `orb` would hit the orb's boss first.
bool is_behind_boss(const Perception& perception, const PerceivedActor& orb) {
  const PerceivedActor* boss = find_by_id(perception.actors, orb.boss_id);
  return boss != nullptr && intersect_circle({perception.position, orb.position}, boss->position,
                                             perception.get_actor_radius(*boss));
}

/// Returns the priority weight of `actor`, relative to 1 for a melee horde enemy.
float compute_target_weight(const Perception& perception, const PerceivedActor& actor) {
  switch (actor.kind) {
    case ActorKind::boss:
      return actor.is_shielded ? 0 : 4;
    case ActorKind::orb:
      return is_behind_boss(perception, actor) ? 0 : 4 - actor.health_fraction;
    case ActorKind::sentry:
      return actor.is_alerted ? 2 : 0.3F;
    case ActorKind::flyer:
      break;
  }
  return 1.5F;
}

std::optional<AttackTarget> select_target(const Perception& perception, float range) {
  std::optional<AttackTarget> best_target;
  const auto evaluate_candidate = [&](const AttackTarget& candidate, float weight) {
    const AttackTarget target = assign_priority(perception, candidate, weight);
    if (target.priority > (best_target ? best_target->priority : 0) &&
        is_within_distance(target.position, perception.position, range) &&
        perception.has_line_of_sight(target.position)) {
      best_target = target;
    }
  };
  for (const EnemyState* enemy : perception.nearest_enemies)
    evaluate_candidate({enemy->position, enemy->velocity}, 1);
  for (const EnemyState* enemy : perception.ranged_enemies)
    evaluate_candidate({enemy->position, enemy->velocity}, 2);
  for (const PerceivedActor& actor : perception.actors) {
    evaluate_candidate({actor.position, actor.velocity, 0, true},
                       compute_target_weight(perception, actor));
  }
  for (const PlayerRenderState* opponent : perception.opponents) {
    if (!opponent->is_shielded)
      evaluate_candidate({opponent->position, opponent->velocity, 0, true}, 4);
  }
  return best_target;
}

/// Returns the offset from the player to the point where a projectile intercepts `target`. A
/// `projectile_speed` of 0 means hitscan.
Vec2 compute_intercept_offset(const Perception& perception, const AttackTarget& target,
                              float projectile_speed) {
  Vec2 intercept = target.position;
  for (int iteration = 0; projectile_speed > 0 && iteration < 3; ++iteration) {
    // Clamp the lead so that the aim point of an approaching target never passes the player.
    const float target_distance = perception.get_distance_to(target.position);
    const Vec2 lead_offset =
        target.velocity * (perception.get_distance_to(intercept) / projectile_speed);
    intercept = target.position + clamp_length(lead_offset, 0.7F * target_distance);
  }
  return intercept - perception.position;
}

/// Returns the ability bound to `trigger` if it is unlocked and off cooldown; otherwise null.
const AbilityDefinition* find_ready_ability(const Perception& perception, AbilityTrigger trigger) {
  for (std::size_t index = 0; index < perception.rules.abilities.size(); ++index) {
    const AbilityDefinition& ability = perception.rules.abilities[index];
    if (ability.trigger == trigger && perception.frame.loadout.is_ability_unlocked[index] &&
        perception.frame.local_player.motion.ability_cooldown_ticks[index] == 0) {
      return &ability;
    }
  }
  return nullptr;
}

/// Returns the aim offset for `ability`, or std::nullopt if there is neither a high-value target
/// nor an enemy cluster to aim at.
std::optional<Vec2> compute_ability_aim(const Perception& perception,
                                        const AbilityDefinition& ability) {
  constexpr int min_cluster_size = 3;
  const ProjectileDefinition& projectile = ability.projectile;
  const bool is_lobbed = ability.delivery == AbilityDelivery::bomb;
  const std::optional<AttackTarget> target = select_target(perception, projectile.range);
  const EnemyDensityGrid::EnemyCluster cluster =
      perception.density_grid.find_densest_cluster(perception.position, projectile.range);
  const bool has_cluster = cluster.enemy_count >= min_cluster_size &&
                           (is_lobbed || perception.has_line_of_sight(cluster.center));
  // A bomb is most effective against a cluster, and a bullet against a high-value target.
  if (target && target->is_high_value && !(is_lobbed && has_cluster))
    return compute_intercept_offset(perception, *target, projectile.speed);
  if (has_cluster)
    return compute_intercept_offset(perception, {cluster.center, cluster.velocity},
                                    projectile.speed);
  return std::nullopt;
}

}  // namespace

InputState plan_attack(const Perception& perception) {
  const MotionState& motion = perception.frame.local_player.motion;
  const WeaponDefinition& weapon = perception.rules.weapons[motion.weapon_index];
  const std::optional<AttackTarget> target = select_target(perception, weapon.projectile.range);
  InputState input_state;
  if (target)
    input_state.aim_offset = compute_intercept_offset(perception, *target, weapon.projectile.speed);
  input_state.buttons.fire = target.has_value();
  input_state.buttons.reload = !target && 2 * motion.magazine_ammo < weapon.magazine_size;

  for (const auto& [trigger, button] : {std::pair(AbilityTrigger::q, &InputButtons::ability_q),
                                        {AbilityTrigger::e, &InputButtons::ability_e}}) {
    const AbilityDefinition* ability = find_ready_ability(perception, trigger);
    if (const auto aim_offset =
            ability ? compute_ability_aim(perception, *ability) : std::nullopt) {
      input_state.aim_offset = *aim_offset;
      input_state.buttons.*button = true;
      break;
    }
  }
  return input_state;
}

}  // namespace fivefold::bot
