// Scores offered cards by the effects in their definitions, so that custom cards are supported.
#pragma once

#include "shared/game_state/frame.hpp"

namespace fivefold::bot {

/// Returns a PickCard command, or a RerollOffer command if every card scores low and the local
/// player can afford it. The player's offer must not be empty. `health_fraction` is in [0, 1].
PlayerCommand choose_offer_response(const Frame& frame, float health_fraction);

}  // namespace fivefold::bot
