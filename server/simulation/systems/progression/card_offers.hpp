// Card offer system: generates offers and applies picks and rerolls.
#pragma once

#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"

namespace fivefold::simulation {

/// Generates an offer if `player` has a pending pick and no open offer. If no card can be leveled
/// up, resolves the pick automatically.
void process_pending_pick(SimulationContext& context, Player& player);

/// Both functions ignore a stale `offer_id`. pick_card() also ignores an out-of-range
/// `choice_index`, and reroll_offer() does nothing if the player has too little gold.
void pick_card(SimulationContext& context, Player& player, const command::PickCard& request);
void reroll_offer(SimulationContext& context, Player& player, const command::RerollOffer& request);

/// Applies the effects of `offered_card` without using a pick.
void grant_card(SimulationContext& context, Player& player, const OfferedCard& offered_card);

}  // namespace fivefold::simulation
