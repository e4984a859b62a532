// The players of a match, and the allocation, reservation and release of player slots.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "server/simulation/state/player.hpp"

namespace fivefold::simulation {

struct PlayerRegistry {
  std::vector<Player> players;  ///< Sorted by ID.
  /// Players who left during this run, oldest first. Kept to restore their characters if they
  /// rejoin.
  std::vector<Player> former_players;
  LevelProgress team_progress;  ///< Used if experience is shared.

  /// Returns the player with `id`, or nullptr if that slot is free.
  auto* find(this auto& self, PlayerId id) {
    const auto it = std::ranges::find(self.players, id, &Player::id);
    return it != self.players.end() ? &*it : nullptr;
  }
  /// Returns the player with `id`, or nullptr if that slot is free or the player is not active.
  const Player* find_active_player(PlayerId id) const;
  /// Returns the active player nearest to `point` that satisfies `is_eligible`, or nullptr.
  template <class Predicate>
  const Player* find_nearest_active_player(Vec2 point, Predicate is_eligible) const {
    const auto compute_distance_squared = [&](const Player& player) {
      return compute_length_squared(player.get_position() - point);
    };
    const Player* nearest_player = nullptr;
    for (const Player& player : players) {
      if (player.is_active() &&
          (nearest_player == nullptr ||
           compute_distance_squared(player) < compute_distance_squared(*nearest_player)) &&
          is_eligible(player)) {
        nearest_player = &player;
      }
    }
    return nearest_player;
  }
  const Player* find_nearest_active_player(Vec2 point) const {
    return find_nearest_active_player(point, [](const Player& /*player*/) { return true; });
  }

  /// Returns the number of loaded, spawned players beyond the first, for difficulty scaling.
  int count_teammates() const;
  /// Returns 1 + `scale_per_teammate` * count_teammates().
  float compute_player_count_scale(float scale_per_teammate) const {
    return 1 + scale_per_teammate * static_cast<float>(count_teammates());
  }
};

/// Implements Simulation::add_player(). Returns std::nullopt if the match is full.
std::optional<PlayerId> acquire_player_slot(PlayerRegistry& registry,
                                            const std::string& identity_key,
                                            const std::string& name, int player_capacity,
                                            Tick server_tick);
/// Marks `player` as disconnected, and keeps the slot for a reconnection.
void reserve_player_slot(Player& player, Tick server_tick);
/// Frees the slot, and moves a spawned character to `former_players`.
void release_player_slot(PlayerRegistry& registry, PlayerId id);

/// Returns the ID of a disconnected player whose `reconnect_timeout` has expired, or std::nullopt.
std::optional<PlayerId> find_expired_player_slot(const PlayerRegistry& registry, Tick server_tick,
                                                 Seconds reconnect_timeout);

/// Resets every character for a new run. Players keep their slots.
void reset_for_new_run(PlayerRegistry& registry);

/// Resets the characters of players who are not loaded, and clears `former_players`. Call when the
/// warmup ends: these players have not taken part in the run, so they later join it as new players.
void reset_unloaded_characters(PlayerRegistry& registry);

}  // namespace fivefold::simulation
