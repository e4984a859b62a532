// Identifier types for the entities in a match.
#pragma once

#include <cstdint>

namespace fivefold {

/// A player slot index, less than `max_player_count`. Reused after the player leaves.
using PlayerId = std::uint8_t;
inline constexpr int max_player_count = 16;
inline constexpr PlayerId invalid_player_id = max_player_count;

/// A horde enemy's slot index, less than `max_enemy_slot_count`. Reused after the enemy dies.
using EnemySlot = std::uint16_t;
inline constexpr int max_enemy_slot_count = 65536;

/// Identifies a boss, orb, sentry, flyer, projectile, zone, drop or crate. Ids start at 1; 0 is
/// invalid.
using EntityId = std::uint32_t;

/// An index into one of the definition lists of `Rules`, such as `cards` or `weapons`.
using DefinitionIndex = std::uint8_t;

}  // namespace fivefold
