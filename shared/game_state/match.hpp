// Match phase, timing and results. A run is one playthrough, from `entering_map` to `leaving_map`.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/time.hpp"
#include "shared/game_state/player.hpp"

namespace fivefold {

enum class MatchPhase : std::uint8_t {
  entering_map,
  warmup,
  in_progress,
  post_match,  ///< The victory or defeat screen.
  cooldown,    ///< The results screen.
  leaving_map,
  aborted,
};
inline constexpr std::array<std::string_view, 7> match_phase_names{
    "entering_map", "warmup", "in_progress", "post_match", "cooldown", "leaving_map", "aborted"};
constexpr std::string_view get_name(MatchPhase phase) {
  return match_phase_names[static_cast<std::size_t>(phase)];
}

/// A free-for-all always ends in `victory`; `PlayerResult::is_top_ranked` identifies the winners.
enum class MatchOutcome : std::uint8_t { undecided, defeat, victory };

/// There are three time bases. The *server tick* always advances. The *world tick* stops while the
/// match is paused and between runs; projectile, zone and pose timestamps use it. The *match clock*
/// (`elapsed_ticks`) is the time since the start of the run, which the HUD displays.
struct MatchState {
  MatchPhase phase{};
  MatchOutcome outcome{};
  bool is_paused = false;
  std::uint16_t run_number = 0;  ///< Increments on each transition to `entering_map`.
  Tick world_tick = 0;
  Tick elapsed_ticks = 0;
  Tick countdown_ticks = 0;  ///< Remaining until the next phase; 0 if no timer is running.
  Tick next_boss_tick = 0;   ///< On the match clock; 0 if no boss is scheduled.
  std::uint32_t enemy_count = 0;
  bool operator==(const MatchState&) const = default;
};

struct PlayerResult {
  PlayerProfile profile;
  std::uint64_t damage_dealt = 0;
  std::uint32_t reaction_count = 0;
  std::uint32_t revive_count = 0;
  /// True for the free-for-all winner, or in co-op for the player who dealt the most damage. Tied
  /// players are all top-ranked.
  bool is_top_ranked = false;
  bool operator==(const PlayerResult&) const = default;
};

struct MatchResults {
  MatchOutcome outcome{};
  Tick duration_ticks = 0;
  bool is_practice = false;  ///< A practice option was set, so the leaderboard excludes the run.
  std::uint32_t boss_kill_count = 0;
  std::vector<PlayerResult> players;  ///< Sorted by rank, highest first.
  bool operator==(const MatchResults&) const = default;
};

/// An entry in a server's leaderboard of longest runs.
struct RunRecord {
  std::int64_t end_unix_time = 0;
  Tick duration_ticks = 0;
  std::uint32_t level = 0;
  std::uint32_t kill_count = 0;
  std::vector<std::string> player_names;
  bool operator==(const RunRecord&) const = default;
};

}  // namespace fivefold
