// Player state: a Player lasts until its player slot is released, and its Character lasts for one
// run.
#pragma once

#include <optional>
#include <string>

#include "server/simulation/components/health_component.hpp"
#include "server/simulation/components/position_history.hpp"
#include "shared/game_state/player.hpp"

namespace fivefold::simulation {

struct LevelProgress {
  std::uint32_t level = 1;
  double experience = 0;  ///< Accumulated toward the next level.
};

struct PlayerStatistics {
  double damage = 0;             ///< Dealt by the player.
  std::uint32_t kill_count = 0;  ///< Enemies killed.
  std::uint32_t reaction_count = 0;
  std::uint32_t revive_count = 0;       ///< Teammates revived.
  std::uint32_t elimination_count = 0;  ///< Other players killed.
  std::uint32_t death_count = 0;
};

/// All ticks in this struct are world ticks.
struct Character {
  CharacterState state{};
  MotionState motion;
  PositionHistory position_history;
  HealthComponent health;
  Tick invulnerability_end_tick = 0;  ///< Blocks damage from enemies after a hit.
  Tick shield_end_tick = 0;           ///< Blocks all damage.
  Tick death_tick = 0;
  Tick revive_progress_ticks = 0;  ///< Consecutive ticks with a teammate in revive range.
  PlayerId spectated_player_id = invalid_player_id;

  CardInventory inventory;
  Loadout loadout;  ///< Derived from `inventory`; recompute it whenever that changes.
  /// The earliest tick at which each timer-triggered ability can next activate.
  std::array<Tick, max_ability_count> next_activation_ticks{};
  LevelProgress progress;
  std::uint32_t used_pick_count = 0;  ///< Each level-up grants one card pick.
  CardOffer offer;
  std::uint32_t gold = 0;
  PlayerStatistics statistics;

  Vec2 get_position() const { return motion.position; }
  std::uint32_t get_pending_pick_count() const { return progress.level - 1 - used_pick_count; }
};

struct Player : Character {
  PlayerId id = invalid_player_id;
  std::string identity_key;
  std::string name;
  bool is_connected = true;
  bool is_loaded = false;              ///< Whether the current connection has sent SetReady.
  Tick absence_start_tick = 0;         ///< Server tick; meaningful only while `is_loaded` is false.
  std::optional<Tick> reconnect_tick;  ///< Server tick of the first connection during the absence.
  bool has_voted = false;
  bool has_requested_pause = false;
  InputFrame input;  ///< The most recent input.
  /// Lag compensation: the server tick minus `input.render_tick` (network latency plus
  /// interpolation delay), at most `max_rewind_ticks`.
  Tick lag_ticks = 0;

  bool is_dead() const { return state == CharacterState::dead; }
  bool is_spawned() const { return state == CharacterState::alive || is_dead(); }
  /// Returns true if the player is disconnected, or has a spawned character and is loading after a
  /// reconnection.
  bool is_absent() const { return !is_loaded && (is_spawned() || !is_connected); }
  /// Returns true if the absence has lasted `reconnect_timeout`. The first reconnection restarts
  /// the timeout to allow for loading. Later ones do not, so that an unstable connection cannot
  /// block the match indefinitely.
  bool has_timed_out(Tick server_tick, Seconds reconnect_timeout) const {
    return server_tick - reconnect_tick.value_or(absence_start_tick) >= to_ticks(reconnect_timeout);
  }
  /// Returns true if the player is loaded and alive. Only active players act and are targeted by
  /// enemies.
  bool is_active() const { return is_loaded && state == CharacterState::alive; }
  PlayerProfile make_profile() const {
    return {id,
            name,
            inventory,
            progress.level,
            statistics.kill_count,
            statistics.elimination_count,
            statistics.death_count};
  }
};

}  // namespace fivefold::simulation
