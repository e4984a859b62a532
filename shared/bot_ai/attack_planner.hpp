// Target selection, aiming and ability use.
#pragma once

#include "shared/bot_ai/perception.hpp"

namespace fivefold::bot {

/// Returns an input state with the aim offset and the fire, E, Q and reload buttons set.
InputState plan_attack(const Perception& perception);

}  // namespace fivefold::bot
