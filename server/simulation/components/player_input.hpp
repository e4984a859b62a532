// One input frame and the player who sent it.
#pragma once

#include "shared/core/ids.hpp"
#include "shared/game_state/input.hpp"

namespace fivefold::simulation {

struct PlayerInput {
  PlayerId player_id = invalid_player_id;
  InputFrame input;
};

}  // namespace fivefold::simulation
