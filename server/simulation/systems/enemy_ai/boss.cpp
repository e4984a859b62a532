#include "server/simulation/systems/enemy_ai/boss.hpp"

#include <utility>

#include "server/simulation/systems/enemy_ai/boss_state_machine.hpp"

namespace fivefold::simulation {
namespace {

Vec2 compute_orb_position(const SimulationContext& context, Vec2 boss_position, int orb_role) {
  const BossRules& rules = context.rules.boss;
  const double revolutions =
      to_seconds(context.now) / rules.orb_period_seconds + double{1} * orb_role / orbs_per_boss;
  return boss_position + to_direction(two_pi * static_cast<float>(std::fmod(revolutions, 1))) *
                             rules.orb_orbit_radius;
}

void update_orbs(SimulationContext& context, const Boss& boss, ActorStore& actors) {
  Actor& boss_actor = actors[boss.actor_id];
  boss_actor.is_shielded = false;
  for (const EntityId id : boss.orb_ids) {
    Actor& orb = actors[id];
    orb.position = compute_orb_position(context, boss_actor.position, orb.variant);
    if (orb.is_dead() &&
        context.has_elapsed(context.rules.boss.orb_respawn_seconds, orb.pose_start_tick)) {
      orb.health = HealthComponent::make_full(orb.health.max_hit_points);
      orb.set_pose(ActorPose::idle, context.now);
      context.emit_event({.kind = EventKind::orb_respawned,
                          .definition_index = orb.variant,
                          .subject_id = boss.actor_id,
                          .position = orb.position});
    }
    boss_actor.is_shielded |= !orb.is_dead();
  }
}

/// Rescales the health of the boss and its orbs as players join and leave, so that the difficulty
/// matches the current player count. Preserves the fraction of health that remains.
void scale_health_to_player_count(const BossRules& rules, Boss& boss, ActorStore& actors,
                                  const PlayerRegistry& registry) {
  const float scale = registry.compute_player_count_scale(rules.health_per_teammate);
  const float scale_ratio = scale / std::exchange(boss.player_count_scale, scale);
  const auto scale_health = [&](EntityId actor_id) {
    actors[actor_id].health.hit_points *= scale_ratio;
    actors[actor_id].health.max_hit_points *= scale_ratio;
  };
  scale_health(boss.actor_id);
  std::ranges::for_each(boss.orb_ids, scale_health);
}

/// Removes the orbs of a dead boss. Returns true once its corpse has expired.
bool update_corpse(const SimulationContext& context, Boss& boss, ActorStore& actors) {
  for (EntityId& orb_id : boss.orb_ids) {
    if (orb_id != 0) actors[orb_id].is_pending_removal = true;
    orb_id = 0;
  }
  Actor& boss_actor = actors[boss.actor_id];
  boss_actor.is_pending_removal =
      context.has_elapsed(context.rules.match.corpse_seconds, boss_actor.pose_start_tick);
  return boss_actor.is_pending_removal;
}

}  // namespace

Boss spawn_boss(SimulationContext& context, ActorStore& actors, Vec2 position,
                const StatMultipliers& multipliers) {
  const BossRules& rules = context.rules.boss;
  Actor& boss_actor = actors.add_actor(context, ActorKind::boss, rules.body, position, multipliers);
  boss_actor.gold_reward = rules.gold_reward;
  boss_actor.is_shielded = true;
  Boss boss{.actor_id = boss_actor.id, .phase_start_tick = context.now};

  const BodyDefinition orb_body{.radius = rules.orb_radius, .health = rules.orb_health};
  for (std::uint8_t orb_role = 0; orb_role < orbs_per_boss; ++orb_role) {
    Actor& orb = actors.add_actor(context, ActorKind::orb, orb_body,
                                  compute_orb_position(context, position, orb_role), multipliers);
    orb.variant = orb_role;
    orb.boss_id = boss.actor_id;
    boss.orb_ids[orb_role] = orb.id;
  }
  context.emit_event(
      {.kind = EventKind::boss_spawned, .subject_id = boss.actor_id, .position = position});
  return boss;
}

void update_bosses(SimulationContext& context, std::vector<Boss>& bosses, ActorStore& actors,
                   const Navmesh& mesh, const PlayerRegistry& registry,
                   EnemyProjectiles& enemy_projectiles,
                   std::vector<PlayerDamageRequest>& player_damage_requests) {
  std::erase_if(bosses, [&](Boss& boss) {
    if (actors[boss.actor_id].is_dead()) return update_corpse(context, boss, actors);
    scale_health_to_player_count(context.rules.boss, boss, actors, registry);
    BossStateMachine{
        context, boss, actors, mesh, registry, enemy_projectiles, player_damage_requests}
        .update_state();
    update_orbs(context, boss, actors);
    return false;
  });
}

}  // namespace fivefold::simulation
