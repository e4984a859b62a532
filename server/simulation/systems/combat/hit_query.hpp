// Lag-compensated spatial queries over everything that a player can damage: horde enemies, actors
// and, in a free-for-all, other players.
#pragma once

#include "server/simulation/state/actor_store.hpp"
#include "server/simulation/state/enemy_store.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::simulation {

struct HitQuery {
  struct HitResult {
    HitTarget target;
    Vec2 point{};  ///< The shot's position on its trajectory at the moment of contact.
  };

  const Rules& rules;
  const Arena& arena;
  EnemyStore& enemies;
  ActorStore& actors;
  PlayerRegistry& registry;

  /// Broad phase: calls `visit(HitTarget, Vec2 position, float radius)` for a superset of the
  /// targets that overlapped `area` `rewind_ticks` ago.
  template <class Visitor>
  void for_each_target_near(const Rect& area, PlayerId attacker, Tick rewind_ticks,
                            Visitor visit) const {
    enemies.crowd.for_each_agent_in(area.expand_by(enemies.max_body_radius), rewind_ticks,
                                    [&](EnemySlot slot, Vec2 position) {
                                      visit({HitTargetKind::enemy, slot}, position,
                                            rules.enemies[enemies.records[slot].kind].body.radius);
                                    });
    for (const Actor& actor : actors.entries) {
      if (actor.is_dead()) continue;
      visit({HitTargetKind::actor, actor.id},
            actor.position_history.get_past_position(rewind_ticks), actor.body.radius);
    }
    if (!rules.match.is_free_for_all) return;
    for (const Player& player : registry.players) {
      if (!player.is_active() || player.id == attacker) continue;
      visit({HitTargetKind::player, player.id},
            player.position_history.get_past_position(rewind_ticks), rules.player.radius);
    }
  }

  HealthComponent& get_health(HitTarget target) const {
    if (target.kind == HitTargetKind::enemy) return enemies.health[target.id];
    if (target.kind == HitTargetKind::actor) return actors[target.id].health;
    return registry.find(static_cast<PlayerId>(target.id))->health;
  }

  /// Sweeps a circle of `radius` along `trajectory`. Returns the first hit, or std::nullopt.
  std::optional<HitResult> find_first_hit(const Trajectory& trajectory, float radius,
                                          PlayerId attacker, Tick rewind_ticks) const;
};

}  // namespace fivefold::simulation
