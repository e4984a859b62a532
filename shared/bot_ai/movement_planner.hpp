// Local steering: evaluates candidate directions and selects the one with the lowest cost.
#pragma once

#include "shared/bot_ai/goal_selection.hpp"
#include "shared/bot_ai/perception.hpp"

namespace fivefold::bot {

struct MovementDecision {
  Vec2 direction{};  ///< A unit vector, or zero to stand still.
  bool should_dash = false;
};

/// Returns the lowest-cost movement. `path_direction` is the direction of the path to `goal`, and
/// `previous_direction` is that of the previous decision.
MovementDecision plan_movement(const Perception& perception, const MovementGoal& goal,
                               Vec2 path_direction, Vec2 previous_direction);

}  // namespace fivefold::bot
