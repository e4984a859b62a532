// Applies one input to a player's `MotionState`. Shared by the server and client-side prediction.
#pragma once

#include <bitset>

#include "shared/game_state/input.hpp"
#include "shared/game_state/player.hpp"

namespace fivefold {

class Arena;

/// The actions that one input triggered.
struct PlayerActions {
  std::bitset<max_ability_count> used_abilities;  ///< Indexed like `Rules::abilities`.
  DefinitionIndex weapon_index = 0;  ///< The weapon that fired, even if it was then unequipped.
  bool has_dashed = false;
  bool has_started_reload = false;
};

/// Advances movement, dashing, reloading and cooldowns by one tick.
PlayerActions simulate_player_input(MotionState& motion, const InputFrame& input,
                                    const Loadout& loadout, const Rules& rules, const Arena& arena);

/// Equips the weapon at `weapon_index` with a full magazine and full reserve ammunition.
void equip_weapon(MotionState& motion, DefinitionIndex weapon_index, const Rules& rules);

/// Returns the octant of `dash_direction` relative to `facing_angle`.
RollDirection compute_roll_direction(float facing_angle, Vec2 dash_direction);

}  // namespace fivefold
