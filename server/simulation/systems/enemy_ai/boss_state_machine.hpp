// One tick of a living boss's AI: pursuit, hold, and the volley, fire rain, swing and slam attacks.
#pragma once

#include "server/simulation/systems/enemy_ai/boss.hpp"

namespace fivefold::simulation {

struct BossStateMachine {
  SimulationContext& context;
  Boss& boss;
  ActorStore& actors;
  const Navmesh& mesh;
  const PlayerRegistry& registry;
  EnemyProjectiles& enemy_projectiles;
  std::vector<PlayerDamageRequest>& player_damage_requests;
  const BossRules& rules = context.rules.boss;
  Actor& actor = actors[boss.actor_id];

  void update_state();

 private:
  void enter_phase(BossAiPhase phase);
  bool is_orb_alive(OrbRole role) const;
  bool can_see_player(const Player& player) const;
  const Player* find_nearest_visible_player() const;

  void update_pursuit();
  /// Strafes around `target` for `hold_seconds`, then starts the next attack or resumes pursuit.
  void update_hold(const Player& target);
  void update_volley(const Player& target);
  /// Moves the boss toward `target`. Returns true when `attack` should begin.
  bool update_rush(const Player& target, const MeleeDefinition& attack);
  void spawn_fire_rain(const Player& target);
  void update_attack_cycle(const Player& target);
};

}  // namespace fivefold::simulation
