#include "server/simulation/systems/match_flow/match_results.hpp"

#include <algorithm>

namespace fivefold::simulation {

MatchResults compute_match_results(const PlayerRegistry& registry, const MatchState& match,
                                   const RunStatistics& run_statistics, const MatchConfig& config) {
  MatchResults results{.outcome = match.outcome,
                       .duration_ticks = match.elapsed_ticks,
                       .is_practice = config.practice != PracticeConfig{},
                       .boss_kill_count = run_statistics.boss_kill_count};
  for (const auto* players : {&registry.players, &registry.former_players}) {
    for (const Player& player : *players) {
      if (!player.is_spawned()) continue;
      constexpr double max_damage = 1e18;  // Fits in std::uint64_t under any rules.
      results.players.push_back({.profile = player.make_profile(),
                                 .damage_dealt = static_cast<std::uint64_t>(
                                     std::min(player.statistics.damage, max_damage)),
                                 .reaction_count = player.statistics.reaction_count,
                                 .revive_count = player.statistics.revive_count});
    }
  }

  const auto get_ranking_score = [&](const PlayerResult& result) -> std::uint64_t {
    return config.rules->match.is_free_for_all ? result.profile.elimination_count
                                               : result.damage_dealt;
  };
  std::ranges::sort(results.players, [&](const PlayerResult& a, const PlayerResult& b) {
    return get_ranking_score(a) != get_ranking_score(b)
               ? get_ranking_score(a) > get_ranking_score(b)
               : a.profile.id < b.profile.id;
  });
  if (results.players.size() > max_player_count) results.players.resize(max_player_count);
  for (PlayerResult& result : results.players) {
    result.is_top_ranked = get_ranking_score(result) == get_ranking_score(results.players.front());
  }
  return results;
}

}  // namespace fivefold::simulation
