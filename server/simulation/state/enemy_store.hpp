// The horde: a CrowdSimulation for movement, plus each enemy's kind, health and attack state.
#pragma once

#include <vector>

#include "server/simulation/components/health_component.hpp"
#include "server/simulation/crowd/crowd_simulation.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

struct SpawnRequest {
  DefinitionIndex kind = 0;  ///< Index into `Rules::enemies`.
  Vec2 position{};
  StatMultipliers multipliers;
};

struct EnemyStore {
  /// Stored separately from `health`, because every hit query reads the record of each candidate,
  /// but only a hit reads its health.
  struct EnemyRecord {
    DefinitionIndex kind = 0;
    std::uint8_t generation = 0;  ///< Incremented each time the slot is allocated.
    float damage_multiplier = 1;
  };

  /// An enemy with a ranged attack. The entry remains for a few ticks after the enemy dies.
  struct RangedAttacker {
    EnemySlot slot = 0;
    std::uint8_t generation = 0;
    Tick next_attack_tick = 0;
    Tick halt_end_tick = 0;  ///< After an attack, the enemy does not move until this tick.
  };

  EnemyStore(const Arena& arena, const Navmesh& mesh, const Rules& rules);

  EnemySlot spawn_enemy(SimulationContext& context, const SpawnRequest& request);
  /// Spawns each requested enemy at an uncrowded position, and clears `spawn_requests`.
  void process_spawn_requests(SimulationContext& context,
                              std::vector<SpawnRequest>& spawn_requests);
  void clear();

  CrowdSimulation crowd;
  std::vector<EnemyRecord> records;  ///< Indexed by slot, as is `health`.
  std::vector<HealthComponent> health;
  std::vector<RangedAttacker> ranged_attackers;
  float max_body_radius = 0;  ///< Over all enemy kinds; the margin that area queries must add.
};

}  // namespace fivefold::simulation
