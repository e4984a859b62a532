#include "server/simulation/state/projectile_store.hpp"

#include <algorithm>

#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::simulation {

PeriodicDamageZone PeriodicDamageZone::make_zone(SimulationContext& context,
                                                 const ZoneDefinition& definition, Vec2 from,
                                                 Vec2 to) {
  const Tick activation_tick = context.compute_deadline(definition.warning_seconds);
  return {{.id = context.allocate_entity_id(),
           .from = from,
           .to = to,
           .radius = definition.radius,
           .warning_tick = context.now,
           .activation_tick = activation_tick,
           .end_tick = activation_tick + std::max(to_ticks(definition.duration_seconds), 1)},
          std::max(to_ticks(definition.damage_interval_seconds), 1)};
}

void EnemyProjectiles::spawn_fireball(SimulationContext& context,
                                      const ProjectileDefinition& definition, Vec2 from,
                                      Vec2 direction, float damage_multiplier) {
  const Trajectory trajectory{from,
                              context.arena.cast_ray(from, from + direction * definition.range)};
  fireballs.push_back({make_projectile_state(trajectory, definition, context.now),
                       definition.damage * damage_multiplier});
  fireballs.back().id = context.allocate_entity_id();
}

void EnemyProjectiles::spawn_fire_zone(SimulationContext& context, const ZoneDefinition& definition,
                                       Vec2 from, Vec2 to, float damage_multiplier) {
  fire_zones.push_back({PeriodicDamageZone::make_zone(context, definition, from, to),
                        definition.damage * damage_multiplier});
}

}  // namespace fivefold::simulation
