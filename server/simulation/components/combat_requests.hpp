// Requests between systems. One system appends to a buffer; a later one drains it in the same tick.
#pragma once

#include <optional>

#include "server/simulation/components/health_component.hpp"
#include "shared/core/geometry.hpp"
#include "shared/game_state/input.hpp"

namespace fivefold::simulation {

enum class HitTargetKind : std::uint8_t { enemy, actor, player };

/// Handle to an entity that a player can damage.
struct HitTarget {
  HitTargetKind kind{};
  std::uint32_t id = 0;  ///< An EnemySlot, EntityId or PlayerId, depending on `kind`.
  bool operator==(const HitTarget&) const = default;
};

/// One use of an ability, triggered by a player's input or by a timer.
struct AbilityActivation {
  PlayerId player_id = invalid_player_id;
  DefinitionIndex ability_index = 0;
  DefinitionIndex weapon_index = 0;
  Vec2 origin{};
  InputFrame input;
};

/// Damage dealt by a player: to `target` if set, otherwise to every target within `radius` of
/// `position`.
struct DamageRequest {
  Hit hit;
  Vec2 position{};
  float radius = 0;
  std::optional<HitTarget> target;
  /// Lag compensation: target positions are rewound by this many ticks, to match the attacker's
  /// view.
  Tick lag_ticks = 0;
  float knockback_speed = 0;  ///< Applied to horde enemies, directed away from `position`.
};

/// Damage dealt by an enemy to a player.
struct PlayerDamageRequest {
  PlayerId victim = invalid_player_id;
  float amount = 0;
  Vec2 source_position{};
};

/// A killed target and the hit that killed it.
struct DeathRecord {
  HitTarget target;
  Hit hit;
};

/// The loot to drop for a killed enemy.
struct LootRequest {
  Vec2 position{};
  PlayerId killer = invalid_player_id;
  float experience = 0;
  int gold_reward = 0;  ///< Guaranteed amount, in addition to the `gold_chance` roll.
};

}  // namespace fivefold::simulation
