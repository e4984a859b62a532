// Computes the results and player ranking of a finished run.
#pragma once

#include "server/simulation/state/match_config.hpp"
#include "server/simulation/state/match_flow_state.hpp"
#include "server/simulation/state/player_registry.hpp"
#include "shared/game_state/match.hpp"

namespace fivefold::simulation {

/// Returns the results with the top `max_player_count` players, including those who have left.
MatchResults compute_match_results(const PlayerRegistry& registry, const MatchState& match,
                                   const RunStatistics& run_statistics, const MatchConfig& config);

}  // namespace fivefold::simulation
