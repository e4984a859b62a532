// Replicated player state.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "shared/core/geometry.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/time.hpp"
#include "shared/game_state/card_inventory.hpp"

namespace fivefold {

/// Maximum lengths in code points.
inline constexpr int max_player_name_length = 16;
inline constexpr int max_chat_length = 200;

enum class CharacterState : std::uint8_t {
  unspawned,  ///< Has no spawn position yet.
  loading,    ///< Has a spawn position, but the client is still loading.
  alive,
  dead,
};

/// The direction of the roll animation during a dash: clockwise from the facing direction, in steps
/// of 45 degrees.
enum class RollDirection : std::uint8_t {
  forward,
  forward_right,
  right,
  back_right,
  back,
  back_left,
  left,
  forward_left,
};

/// The state that a player's inputs modify directly. It is replicated to its owner without
/// quantization, for client-side prediction. Each input (one per tick) decrements the timers toward
/// 0.
struct MotionState {
  Vec2 position{};
  float facing_angle = 0;
  Vec2 dash_direction{};
  RollDirection roll_direction{};
  Tick dash_remaining_ticks = 0;
  Tick dash_cooldown_ticks = 0;
  /// Indexed like `Rules::abilities`.
  std::array<Tick, max_ability_count> ability_cooldown_ticks{};
  DefinitionIndex weapon_index = 0;
  int magazine_ammo = 0;
  int reserve_ammo = 0;
  Tick reload_remaining_ticks = 0;
  bool operator==(const MotionState&) const = default;
};

/// Per-tick player state, replicated to all clients regardless of distance.
struct PlayerState {
  PlayerId id = invalid_player_id;
  CharacterState state{};
  Vec2 position{};
  float facing_angle = 0;
  float aim_angle = 0;
  float health = 0;
  float revive_progress = 0;  ///< 0 to 1, while dead.
  Element aura{};
  DefinitionIndex weapon_index = 0;
  RollDirection roll_direction{};  ///< Valid only if `is_dashing`.
  bool is_dashing = false;
  bool is_firing = false;
  bool is_reloading = false;
  bool is_locked_on = false;
  bool is_shielded = false;  ///< Invulnerable because of a dash or spawn protection.
  bool is_disconnected = false;
  bool has_voted = false;  ///< Voted to end the `warmup` or `cooldown` phase.
  bool operator==(const PlayerState&) const = default;
};

/// Infrequently changing player state, replicated to all clients.
struct PlayerProfile {
  PlayerId id = invalid_player_id;
  std::string name;
  CardInventory inventory;
  std::uint32_t level = 1;
  std::uint32_t kill_count = 0;         ///< Enemies killed.
  std::uint32_t elimination_count = 0;  ///< Other players killed.
  std::uint32_t death_count = 0;
  bool operator==(const PlayerProfile&) const = default;
};

/// Player state that is replicated only to its owner.
struct LocalPlayerState {
  PlayerId id = invalid_player_id;
  /// The player that the camera follows. Equals `id` unless this player is dead.
  PlayerId spectated_player_id = invalid_player_id;
  /// The sequence number of the newest input applied to `motion`, used for reconciliation.
  std::uint32_t last_applied_input_sequence = 0;
  MotionState motion;
  CardInventory inventory;
  float level_progress = 0;  ///< 0 to 1.
  std::uint32_t gold = 0;
  /// Card picks earned but not yet made, including the one for `offer`.
  std::uint32_t pending_pick_count = 0;
  CardOffer offer;
  Tick respawn_tick = 0;  ///< A world tick; 0 if no respawn is scheduled.
  bool operator==(const LocalPlayerState&) const = default;
};

}  // namespace fivefold
