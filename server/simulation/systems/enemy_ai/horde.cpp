#include "server/simulation/systems/enemy_ai/horde.hpp"

#include <array>

namespace fivefold::simulation {
namespace {

/// Each attacker is updated once per interval, which spreads line-of-sight checks across ticks.
constexpr Tick decision_interval_ticks = 6;

/// While it cannot attack, an attacker approaches to this fraction of its attack range and halts.
constexpr float halt_range_fraction = 0.7F;

void launch_attack(SimulationContext& context, const EnemyDefinition& definition, Vec2 from,
                   Vec2 target_position, float damage_multiplier,
                   EnemyProjectiles& enemy_projectiles) {
  const Vec2 direction = normalize_or(target_position - from);
  if (definition.attack == EnemyAttackKind::fireball) {
    enemy_projectiles.spawn_fireball(context, definition.projectile, from, direction,
                                     damage_multiplier);
  } else if (definition.attack == EnemyAttackKind::circle) {
    enemy_projectiles.spawn_fire_zone(context, definition.zone, target_position, target_position,
                                      damage_multiplier);
  } else {
    const Vec2 end = context.arena.cast_ray(from, from + direction * definition.zone.length);
    enemy_projectiles.spawn_fire_zone(context, definition.zone, from, end, damage_multiplier);
  }
}

void update_attacker(SimulationContext& context, EnemyStore& enemies,
                     EnemyStore::RangedAttacker& attacker, const PlayerRegistry& registry,
                     EnemyProjectiles& enemy_projectiles) {
  const Player* target =
      registry.find_active_player(enemies.crowd.get_visible_player(attacker.slot));
  if (target == nullptr) return;
  const EnemyStore::EnemyRecord& record = enemies.records[attacker.slot];
  const EnemyDefinition& definition = context.rules.enemies[record.kind];
  const Vec2 from = enemies.crowd.get_position(attacker.slot);
  const bool can_attack =
      context.now >= attacker.next_attack_tick && !enemy_projectiles.is_at_capacity();
  const float range = definition.attack_range * (can_attack ? 1 : halt_range_fraction);
  if (!is_within_distance(from, target->get_position(), range) ||
      !context.arena.has_line_of_sight(from, target->get_position())) {
    return;
  }

  if (can_attack) {
    attacker.next_attack_tick = context.compute_deadline(definition.attack_cooldown_seconds);
    attacker.halt_end_tick = context.compute_deadline(definition.attack_pause_seconds);
    launch_attack(context, definition, from, target->get_position(), record.damage_multiplier,
                  enemy_projectiles);
    context.emit_event({.kind = EventKind::enemy_attacked,
                        .definition_index = record.kind,
                        .subject_id = attacker.slot,
                        .position = from,
                        .end_position = target->get_position()});
  }
  enemies.crowd.halt_agent(
      attacker.slot, std::max(attacker.halt_end_tick - context.now, decision_interval_ticks + 1));
}

}  // namespace

void update_horde_movement(EnemyStore& enemies, const PlayerRegistry& registry) {
  std::array<PursuitTarget, max_player_count> pursuit_targets;
  std::size_t target_count = 0;
  for (const Player& player : registry.players) {
    if (player.is_active()) pursuit_targets[target_count++] = {player.id, player.get_position()};
  }
  enemies.crowd.run_tick(std::span(pursuit_targets).first(target_count));
}

void update_ranged_attacks(SimulationContext& context, EnemyStore& enemies,
                           const PlayerRegistry& registry, EnemyProjectiles& enemy_projectiles) {
  std::vector<EnemyStore::RangedAttacker>& ranged_attackers = enemies.ranged_attackers;
  for (std::size_t i = context.now % decision_interval_ticks; i < ranged_attackers.size();
       i += decision_interval_ticks) {
    const EnemySlot slot = ranged_attackers[i].slot;
    if (enemies.crowd.is_alive(slot) &&
        enemies.records[slot].generation == ranged_attackers[i].generation) {
      update_attacker(context, enemies, ranged_attackers[i], registry, enemy_projectiles);
    } else {
      ranged_attackers[i] = ranged_attackers.back();
      ranged_attackers.pop_back();
    }
  }
}

void request_contact_damage(const SimulationContext& context, const EnemyStore& enemies,
                            const PlayerRegistry& registry,
                            std::vector<PlayerDamageRequest>& player_damage_requests) {
  const float radius = context.rules.player.radius;
  for (const Player& player : registry.players) {
    if (!player.is_active() || context.now < player.invulnerability_end_tick) continue;
    const Vec2 player_position = player.get_position();
    PlayerDamageRequest max_damage_request{.victim = player.id};
    enemies.crowd.for_each_agent_in(
        Rect::from_center(player_position, Vec2(radius + enemies.max_body_radius)),
        player.lag_ticks, [&](EnemySlot slot, Vec2 position) {
          const EnemyStore::EnemyRecord& record = enemies.records[slot];
          const BodyDefinition& body = context.rules.enemies[record.kind].body;
          const float damage = body.contact_damage * record.damage_multiplier;
          if (damage > max_damage_request.amount &&
              is_within_distance(player_position, position, radius + body.radius) &&
              context.arena.has_line_of_sight(position, player_position)) {
            max_damage_request = {player.id, damage, position};
          }
        });
    if (max_damage_request.amount > 0) player_damage_requests.push_back(max_damage_request);
  }
}

}  // namespace fivefold::simulation
