#include "server/admin/match_manager.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include <spdlog/spdlog.h>

#include "server/admin/match_loader.hpp"
#include "shared/core/random.hpp"

namespace fivefold::server {
namespace {

/// Once the tick or the last entity id reaches its soft limit, the match is replaced between runs.
/// Both limits are far below the protocol's range of 2^30 ticks and 2^32 entity ids.
constexpr Tick soft_tick_limit = 24 * 60 * 60 * ticks_per_second;
constexpr EntityId soft_entity_id_limit = 1U << 28;
/// At a hard limit, which is half of the protocol's range, the match is replaced even during a run.
constexpr Tick hard_tick_limit = 1 << 29;
constexpr EntityId hard_entity_id_limit = 1U << 31;

/// Returns true if the match can be replaced without losing state: it is between two runs, is not
/// paused and has no slot reserved for a disconnected player.
bool is_safe_to_replace_match(const GameServer& server) {
  const MatchState& match = server.get_hosted_match().simulation->get_match();
  return (match.phase == MatchPhase::leaving_map || match.phase == MatchPhase::entering_map) &&
         !match.is_paused &&
         std::ranges::none_of(server.get_players(), &PlayerSlotStatus::is_disconnected);
}

RunRecord make_run_record(const MatchResults& results) {
  RunRecord run{.end_unix_time = std::time(nullptr), .duration_ticks = results.duration_ticks};
  for (const PlayerResult& player : results.players) {
    run.level = std::max(run.level, player.profile.level);
    run.kill_count += player.profile.kill_count;
    run.player_names.push_back(player.profile.name);
  }
  return run;
}

}  // namespace

MatchManager::MatchManager(GameServer& server, AsyncDatabase& database, ServerSettings settings)
    : server_(server), database_(database), settings_(std::move(settings)) {}

LeaderboardKey MatchManager::get_leaderboard_key() const {
  return {settings_.mode, std::filesystem::path(settings_.map).filename().string(),
          settings_.rules_file.filename().string()};
}

void MatchManager::handle_match_loaded(const std::vector<std::string>& warnings) {
  const HostedMatch& hosted_match = server_.get_hosted_match();
  spdlog::info("Playing {} on {} with seed {}", hosted_match.mode, hosted_match.map,
               hosted_match.config.seed);
  if (!settings_.rules_file.empty())
    spdlog::info("Applying rule overrides from {}", get_leaderboard_key().rules_file_name);
  for (const std::string& warning : warnings) spdlog::warn("{}", warning);
  if (settings_.practice != simulation::PracticeConfig{})
    spdlog::info("Practice settings are active, so runs are not recorded");
  server_.set_best_runs({});
  fetch_best_runs();
}

void MatchManager::change_match(const ServerSettings& settings, std::function<void()> on_changed,
                                const FailureCallback& on_failure) {
  if (is_loading()) return on_failure("another match is loading; retry when it has finished");
  if (std::error_code ignored_error; is_other(settings.rules_file, ignored_error))
    return on_failure(
        "--rules is a pipe, which cannot be read again; restart the server with a regular file");
  loader_.post_job([settings] { return load_match(settings); },
                   [this, settings, on_changed = std::move(on_changed)](LoadedMatch loaded_match) {
                     server_.replace_match(std::move(loaded_match.hosted_match));
                     replacement_match_.reset();
                     settings_ = settings;
                     handle_match_loaded(loaded_match.warnings);
                     on_changed();
                   },
                   on_failure);
}

void MatchManager::update_match_lifecycle() {
  loader_.dispatch_completions();
  const simulation::Simulation& simulation = server_.get_simulation();
  if (is_loading() || (simulation.get_tick() < soft_tick_limit &&
                       simulation.get_last_entity_id() < soft_entity_id_limit))
    return;
  if (!replacement_match_) return prepare_replacement_match();

  if (!is_safe_to_replace_match(server_)) {
    if (simulation.get_tick() < hard_tick_limit &&
        simulation.get_last_entity_id() < hard_entity_id_limit)
      return;
    server_.broadcast_chat("This run has reached the maximum length. Starting a new run.");
  }
  spdlog::info("Renewing the game with seed {}", replacement_match_->config.seed);
  server_.replace_match(*std::exchange(replacement_match_, std::nullopt));
}

void MatchManager::prepare_replacement_match() {
  // Reuse the loaded rules and arena, because their files may have been modified or deleted.
  const HostedMatch& hosted_match = server_.get_hosted_match();
  simulation::MatchConfig config = hosted_match.config;
  config.seed = Random(config.seed).next_uint64();
  loader_.post_job([mode = hosted_match.mode, map = hosted_match.map, layers = hosted_match.layers,
                    config] { return HostedMatch(mode, map, layers, config); },
                   [this](HostedMatch replacement) { replacement_match_ = std::move(replacement); },
                   [](const std::string& reason) {
                     spdlog::error("Cannot create the replacement match: {}", reason);
                   });
}

void MatchManager::record_results(const MatchResults& results) {
  if (results.is_practice || results.players.empty()) return;
  database_.add_run(get_leaderboard_key(), make_run_record(results), [this] { fetch_best_runs(); });
}

void MatchManager::fetch_best_runs() {
  database_.fetch_best_runs(
      get_leaderboard_key(),
      [this, requested_leaderboard = get_leaderboard_key()](const std::vector<RunRecord>& runs) {
        if (requested_leaderboard == get_leaderboard_key()) server_.set_best_runs(runs);
      },
      [](const std::string& reason) { spdlog::error("Cannot read the records: {}", reason); });
}

}  // namespace fivefold::server
