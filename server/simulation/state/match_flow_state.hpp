// The match's phase and results, which systems/match_flow updates, and the run's statistics.
#pragma once

#include <array>
#include <cstdint>

#include "shared/game_state/match.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold::simulation {

struct MatchFlowState {
  MatchState match;
  MatchResults results;
  bool is_paused_by_operator = false;
};

/// Totals for one run, including the contributions of players who have left.
struct RunStatistics {
  std::uint64_t kill_count = 0;
  std::uint32_t boss_kill_count = 0;
  /// Indexed like `Rules::reactions`.
  std::array<std::uint64_t, max_reaction_count> reaction_counts{};
};

}  // namespace fivefold::simulation
