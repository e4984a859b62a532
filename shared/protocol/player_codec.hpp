// Wire format of match and player state. Most fields are delta-compressed against a baseline.
#pragma once

#include "shared/game_state/match.hpp"
#include "shared/protocol/quantization.hpp"

namespace fivefold::protocol {

void serialize_match_state(BitStream& stream, MatchState& match, const MatchState& baseline);
/// Serializes `local_player.motion` without quantization, as reconciliation requires.
void serialize_local_player(BitStream& stream, LocalPlayerState& local_player,
                            const LocalPlayerState& baseline, const Rules& rules);

/// serialize_player and serialize_profile omit the player id, which the caller serializes.
void serialize_player(BitStream& stream, PlayerState& player, const PlayerState& baseline,
                      const Rules& rules);
void serialize_profile(BitStream& stream, PlayerProfile& profile, std::size_t card_count);

}  // namespace fivefold::protocol
