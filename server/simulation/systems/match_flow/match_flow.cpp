#include "server/simulation/systems/match_flow/match_flow.hpp"

#include <algorithm>

#include "server/simulation/systems/match_flow/match_results.hpp"

namespace fivefold::simulation {
namespace {

Seconds get_phase_duration(MatchPhase phase, const MatchRules& rules) {
  if (phase == MatchPhase::post_match) return rules.corpse_seconds;
  return phase == MatchPhase::cooldown ? rules.results_seconds : rules.transition_seconds;
}

MatchPhase get_next_phase(MatchPhase phase) {
  if (phase == MatchPhase::leaving_map) return MatchPhase::entering_map;
  if (phase == MatchPhase::aborted) return MatchPhase::leaving_map;
  return static_cast<MatchPhase>(static_cast<int>(phase) + 1);
}

bool is_any_player_loaded_and_spawned(const PlayerRegistry& registry) {
  return std::ranges::any_of(registry.players, [](const Player& player) {
    return player.is_loaded && player.is_spawned();
  });
}

bool have_all_players_voted(const PlayerRegistry& registry) {
  return is_any_player_loaded_and_spawned(registry) &&
         std::ranges::all_of(registry.players, [](const Player& player) {
           return player.has_voted || !player.is_loaded;
         });
}

/// Returns true if any player is still playing. Dead players count in a free-for-all, because they
/// respawn.
bool has_participants(const PlayerRegistry& registry, const MatchRules& rules) {
  return rules.is_free_for_all ? is_any_player_loaded_and_spawned(registry)
                               : std::ranges::any_of(registry.players, &Player::is_active);
}

/// Returns true if `player` is absent and the run could continue if they reconnected.
bool can_resume_run(const Player& player, const MatchRules& rules) {
  return player.is_absent() &&
         (rules.is_free_for_all ? player.is_spawned() : player.state == CharacterState::alive);
}

/// Starts, advances or resets the warmup countdown. Returns true when the warmup has ended.
bool update_warmup_countdown(MatchState& match, const PlayerRegistry& registry,
                             Seconds warmup_seconds) {
  if (!is_any_player_loaded_and_spawned(registry)) {
    match.countdown_ticks = 0;
    return false;
  }
  match.countdown_ticks =
      match.countdown_ticks == 0 ? to_ticks(warmup_seconds) : match.countdown_ticks - 1;
  return match.countdown_ticks == 0 || have_all_players_voted(registry);
}

void end_run(SimulationContext& context, MatchFlowState& match_flow, PlayerRegistry& registry,
             const RunStatistics& run_statistics, const MatchConfig& config, MatchOutcome outcome) {
  match_flow.match.outcome = outcome;
  match_flow.results = compute_match_results(registry, match_flow.match, run_statistics, config);
  enter_match_phase(context, match_flow, registry, MatchPhase::post_match);
}

void end_run_if_finished(SimulationContext& context, MatchFlowState& match_flow,
                         PlayerRegistry& registry, const RunStatistics& run_statistics,
                         const MatchConfig& config, Tick server_tick) {
  const MatchRules& rules = context.rules.match;
  if (rules.time_limit_seconds > 0 &&
      match_flow.match.elapsed_ticks >= to_ticks(rules.time_limit_seconds)) {
    return end_run(context, match_flow, registry, run_statistics, config, MatchOutcome::victory);
  }
  if (has_participants(registry, rules)) return;

  bool has_timed_out_player = false;
  for (const Player& player : registry.players) {
    if (!can_resume_run(player, rules)) continue;
    if (!player.has_timed_out(server_tick, rules.reconnect_timeout_seconds)) return;
    has_timed_out_player = true;
  }
  if (has_timed_out_player)
    return enter_match_phase(context, match_flow, registry, MatchPhase::aborted);
  end_run(context, match_flow, registry, run_statistics, config,
          rules.is_free_for_all ? MatchOutcome::victory : MatchOutcome::defeat);
}

}  // namespace

void enter_match_phase(SimulationContext& context, MatchFlowState& match_flow,
                       PlayerRegistry& registry, MatchPhase phase) {
  const bool has_countdown = phase != MatchPhase::warmup && phase != MatchPhase::in_progress;
  match_flow.match.phase = phase;
  match_flow.match.countdown_ticks =
      has_countdown ? std::max(to_ticks(get_phase_duration(phase, context.rules.match)), 1) : 0;
  for (Player& player : registry.players) player.has_voted = false;
  context.emit_event(
      {.kind = EventKind::phase_changed, .definition_index = static_cast<DefinitionIndex>(phase)});
}

void advance_match_phase(SimulationContext& context, MatchFlowState& match_flow,
                         PlayerRegistry& registry, const RunStatistics& run_statistics,
                         const MatchConfig& config, Tick server_tick) {
  const MatchPhase phase = match_flow.match.phase;
  if (match_flow.is_paused_by_operator) return;
  if (phase == MatchPhase::in_progress)
    return end_run_if_finished(context, match_flow, registry, run_statistics, config, server_tick);

  const bool is_phase_finished =
      phase == MatchPhase::warmup
          ? update_warmup_countdown(match_flow.match, registry, config.warmup_seconds)
          : --match_flow.match.countdown_ticks == 0 ||
                (phase == MatchPhase::cooldown && have_all_players_voted(registry));
  if (is_phase_finished) enter_match_phase(context, match_flow, registry, get_next_phase(phase));
}

bool is_paused(const MatchFlowState& match_flow, const PlayerRegistry& registry,
               const MatchConfig& config) {
  if (match_flow.is_paused_by_operator) return true;
  if (match_flow.match.phase != MatchPhase::in_progress) return false;
  if (!has_participants(registry, config.rules->match)) return true;
  return config.is_private_solo && std::ranges::any_of(registry.players, [](const Player& player) {
           return player.has_requested_pause || !player.offer.cards.empty();
         });
}

}  // namespace fivefold::simulation
