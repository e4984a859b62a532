// Utility-based selection of a bot's destination, ignoring threats along the path.
#pragma once

#include "shared/bot_ai/perception.hpp"

namespace fivefold::bot {

struct MovementGoal {
  Vec2 position{};
  float arrival_radius = 0;  ///< The goal is reached within this distance of `position`.
  /// The expected damage that the bot accepts to move toward the goal, in units of one horde enemy
  /// hit. Usually far below 1.
  float utility = 0;
};

/// Returns the goal with the highest utility among: reviving, regrouping, the boss, a crate, a
/// drop, an opponent, the spawn point and the nearest enemy.
MovementGoal select_goal(const Perception& perception);

/// Returns whether a crate is in interaction range and the bot should buy its weapon.
bool should_open_crate(const Perception& perception);

/// Returns the amount of gold to reserve for opening a crate.
int get_crate_gold_reserve(const Frame& frame);

}  // namespace fivefold::bot
