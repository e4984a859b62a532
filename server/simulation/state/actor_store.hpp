// Actors: the position, pose and health of bosses, orbs, sentries and flyers. Their AI state is in
// actor_ai_state.hpp.
#pragma once

#include <vector>

#include "server/simulation/components/combat_requests.hpp"
#include "server/simulation/components/position_history.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/game_state/entities.hpp"

namespace fivefold::simulation {

/// Fields that ActorState also has are documented there.
struct Actor {
  EntityId id = 0;
  ActorKind kind{};
  std::uint8_t variant = 0;
  EntityId boss_id = 0;
  Vec2 position{};
  float facing_angle = 0;
  ActorPose pose{};
  Tick pose_start_tick = 0;
  bool is_shielded = false;
  bool is_alerted = false;

  BodyDefinition body;  ///< Base values, before StatMultipliers.
  int gold_reward = 0;
  float damage_multiplier = 1;
  HealthComponent health;
  PositionHistory position_history;
  PlayerId last_attacker = invalid_player_id;
  /// A player that the actor was in contact with during the last tick.
  PlayerId contact_player = invalid_player_id;
  bool is_pending_removal = false;  ///< Set by the actor's AI system; see finalize_actors().

  bool is_dead() const { return pose == ActorPose::dead; }
  void set_pose(ActorPose next_pose, Tick now) {
    if (pose != next_pose) pose_start_tick = now;
    pose = next_pose;
  }
};

struct ActorStore {
  std::vector<Actor> entries;  ///< Sorted by ID.

  /// Appends an actor. The next call, or finalize_actors(), invalidates the returned reference.
  Actor& add_actor(SimulationContext& context, ActorKind kind, const BodyDefinition& body,
                   Vec2 position, const StatMultipliers& multipliers);
  /// Returns the actor with `id`, which must exist. An actor exists until its AI system sets
  /// `is_pending_removal` and finalize_actors() runs.
  Actor& operator[](EntityId id);
};

/// Marks `actor` as dead and emits its death events. Its AI system removes the corpse.
void kill_actor(SimulationContext& context, Actor& actor);

/// Removes the actors that are pending removal and records the positions of the others. Call after
/// the AI systems have run.
void finalize_actors(ActorStore& actors);

/// Appends a damage request for each actor in contact with an active player. Actor positions are
/// rewound by that player's `lag_ticks` (lag compensation).
void request_contact_damage(const SimulationContext& context, ActorStore& actors,
                            const PlayerRegistry& registry,
                            std::vector<PlayerDamageRequest>& player_damage_requests);

}  // namespace fivefold::simulation
