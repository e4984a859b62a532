// A melee attack with windup, impact and recovery: a sentry's strike, or a boss's swing or slam.
#pragma once

#include <bitset>
#include <vector>

#include "server/simulation/state/actor_store.hpp"

namespace fivefold::simulation {

class MeleeAttack {
 public:
  /// Sets `actor` to `pose`, facing `target`. The actor must not move until the attack finishes.
  void begin_attack(const SimulationContext& context, Actor& actor, ActorPose pose, Vec2 target);

  /// Advances the attack by one tick, and returns true when the recovery has ended. The hit test is
  /// delayed by each player's `lag_ticks` (lag compensation), so that every player has the full
  /// windup to dodge.
  bool update_attack(SimulationContext& context, const Actor& actor,
                     const MeleeDefinition& definition, const PlayerRegistry& registry,
                     std::vector<PlayerDamageRequest>& player_damage_requests);

 private:
  /// Players who were active at the impact tick and whose delayed hit test has not run yet.
  std::bitset<max_player_count> pending_players_;
};

}  // namespace fivefold::simulation
