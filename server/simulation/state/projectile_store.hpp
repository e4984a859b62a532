// The state of player and enemy projectiles and zones, which systems/combat updates.
#pragma once

#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/game_state/entities.hpp"

namespace fivefold::simulation {

/// A zone that deals damage every `damage_interval_ticks` while it is active.
struct PeriodicDamageZone : ZoneState {
  Tick damage_interval_ticks = 1;

  static PeriodicDamageZone make_zone(SimulationContext& context, const ZoneDefinition& definition,
                                      Vec2 from, Vec2 to);
  bool is_damage_tick(Tick now) const {
    return now >= activation_tick && now < end_tick &&
           (now - activation_tick) % damage_interval_ticks == 0;
  }
};

struct PlayerProjectiles {
  struct PlayerShot : ProjectileState {
    float damage_multiplier = 1;
    float area_multiplier = 1;
    Tick lag_ticks = 0;  ///< Lag compensation: the owner's `lag_ticks` at `fire_tick`.
  };
  struct PlayerZone : PeriodicDamageZone {
    DamageRequest damage_request;
  };

  std::vector<PlayerShot> shots;  ///< Sorted by ID, as is `zones`.
  std::vector<PlayerZone> zones;
};

struct EnemyProjectiles {
  struct Fireball : ProjectileState {
    float damage = 0;
  };
  struct FireZone : PeriodicDamageZone {
    float damage = 0;
  };

  std::vector<Fireball> fireballs;  ///< Sorted by ID, as is `fire_zones`.
  std::vector<FireZone> fire_zones;

  /// In both functions, `damage_multiplier` multiplies `definition.damage`.
  void spawn_fireball(SimulationContext& context, const ProjectileDefinition& definition, Vec2 from,
                      Vec2 direction, float damage_multiplier);
  void spawn_fire_zone(SimulationContext& context, const ZoneDefinition& definition, Vec2 from,
                       Vec2 to, float damage_multiplier);

  /// Horde enemies and flyers do not fire while this returns true. The limit bounds bandwidth,
  /// because a client must receive every fireball and fire zone in its view.
  bool is_at_capacity() const { return fireballs.size() + fire_zones.size() >= 256; }
};

}  // namespace fivefold::simulation
