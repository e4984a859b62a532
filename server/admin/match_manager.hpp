// Loads and replaces the game server's match, and keeps its leaderboard up to date.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/admin/server_settings.hpp"
#include "server/session/game_server.hpp"
#include "server/storage/async_database.hpp"
#include "shared/platform/worker_thread.hpp"

namespace fivefold::server {

class MatchManager {
 public:
  /// `server` must be hosting the match that `settings` specify.
  MatchManager(GameServer& server, AsyncDatabase& database, ServerSettings settings);

  /// Returns the settings of the current match.
  const ServerSettings& get_settings() const { return settings_; }
  LeaderboardKey get_leaderboard_key() const;

  /// Logs the current match and the `warnings` from load_match(), and fetches its best runs.
  void handle_match_loaded(const std::vector<std::string>& warnings);
  /// Loads a match on a worker thread. The current match continues until the new one replaces it.
  void change_match(const ServerSettings& settings, std::function<void()> on_changed,
                    const FailureCallback& on_failure);
  /// Saves a finished run and sends the updated best runs to the players. Ignores practice runs.
  void record_results(const MatchResults& results);

  /// Completes a pending change_match(). Also replaces a long-running match with a new one that has
  /// the same rules and arena, so that ticks and entity ids never overflow. Call it periodically.
  void update_match_lifecycle();
  bool is_loading() const { return loader_.is_busy(); }

 private:
  void prepare_replacement_match();
  void fetch_best_runs();

  GameServer& server_;
  AsyncDatabase& database_;
  ServerSettings settings_;
  std::optional<HostedMatch> replacement_match_;  ///< Installed when the current run ends.
  WorkerThread loader_;
};

}  // namespace fivefold::server
