#include "server/simulation/simulation.hpp"

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/match_flow/match_flow.hpp"
#include "server/simulation/systems/match_flow/match_results.hpp"
#include "server/simulation/systems/players/player_lifecycle.hpp"
#include "server/simulation/systems/progression/card_offers.hpp"
#include "server/simulation/systems/simulation_step.hpp"

namespace fivefold::simulation {
namespace {

/// Visitor that executes one PlayerCommand for `player`.
struct CommandHandler {
  SimulationState& state;
  Player& player;
  MatchPhase phase = state.match_flow.match.phase;

  void operator()(const command::SetReady& /*request*/) const {
    if (player.is_loaded) return;
    player.is_loaded = true;
    // Grant spawn invulnerability, because the horde may have surrounded the character while its
    // player was absent. An absence shorter than `duration_seconds` grants none; otherwise a
    // player could reconnect repeatedly to stay invulnerable.
    const Seconds duration_seconds = state.context.rules.match.spawn_invulnerability_seconds;
    if (state.tick - player.absence_start_tick >= to_ticks(duration_seconds)) {
      player.shield_end_tick = state.context.compute_deadline(duration_seconds);
    }
  }
  void operator()(const command::VoteToStart& /*request*/) const {
    player.has_voted =
        player.is_loaded && (phase == MatchPhase::warmup || phase == MatchPhase::cooldown);
  }
  void operator()(const command::PickCard& request) const {
    if (phase == MatchPhase::in_progress) pick_card(state.context, player, request);
  }
  void operator()(const command::RerollOffer& request) const {
    if (phase == MatchPhase::in_progress) reroll_offer(state.context, player, request);
  }
  void operator()(const command::SetPaused& request) const {
    player.has_requested_pause = request.is_paused;
  }
  void operator()(const command::SpectateNext& /*request*/) const {
    if (player.is_dead() && !state.context.rules.match.is_free_for_all)
      spectate_next_player(state.player_registry, player);
  }
};

/// Kills a living character during a free-for-all run, so that disconnecting cannot avoid a death.
void apply_forfeit(SimulationState& state, Player& player) {
  if (state.context.rules.match.is_free_for_all &&
      state.match_flow.match.phase == MatchPhase::in_progress &&
      player.state == CharacterState::alive) {
    kill_player(state.context, state.player_registry, player, invalid_player_id);
  }
}

}  // namespace

Simulation::Simulation(MatchConfig config)
    : state_(std::make_unique<SimulationState>(std::move(config))) {
  enter_match_phase(state_->context, state_->match_flow, state_->player_registry,
                    MatchPhase::entering_map);
  begin_run(*state_);
}

Simulation::~Simulation() = default;

std::optional<PlayerId> Simulation::add_player(const std::string& identity_key,
                                               const std::string& name) {
  const auto id = acquire_player_slot(state_->player_registry, identity_key, name,
                                      state_->config.player_capacity, state_->tick);
  if (id) apply_forfeit(*state_, *state_->player_registry.find(*id));
  return id;
}

void Simulation::disconnect_player(PlayerId player_id) {
  if (Player* player = state_->player_registry.find(player_id)) {
    apply_forfeit(*state_, *player);
    reserve_player_slot(*player, state_->tick);
  }
}

void Simulation::remove_player(PlayerId player_id) {
  disconnect_player(player_id);
  purge_player(*state_, player_id);
}

void Simulation::execute_command(PlayerId player_id, const PlayerCommand& command) {
  if (Player* player = state_->player_registry.find(player_id))
    std::visit(CommandHandler{*state_, *player}, command);
}

void Simulation::run_tick(std::span<const PlayerInput> inputs) {
  simulation::step_simulation(*state_, inputs);
}

void Simulation::abort_run() {
  state_->match_flow.is_paused_by_operator = false;
  enter_match_phase(state_->context, state_->match_flow, state_->player_registry,
                    MatchPhase::aborted);
}

void Simulation::set_paused(bool should_pause) {
  state_->match_flow.is_paused_by_operator = should_pause;
  // Update `match.is_paused` immediately, because the server runs no ticks while is_idle() is true.
  state_->match_flow.match.is_paused =
      is_paused(state_->match_flow, state_->player_registry, state_->config);
}

Tick Simulation::get_tick() const { return state_->tick; }
EntityId Simulation::get_last_entity_id() const { return state_->context.last_entity_id; }
const MatchState& Simulation::get_match() const { return state_->match_flow.match; }
std::span<const GameEvent> Simulation::get_events() const { return state_->published_events; }
const MatchResults& Simulation::get_results() const { return state_->match_flow.results; }
MatchResults Simulation::compute_current_results() const {
  return compute_match_results(state_->player_registry, get_match(), state_->run.statistics,
                               state_->config);
}
int Simulation::get_player_count() const {
  return static_cast<int>(state_->player_registry.players.size());
}
bool Simulation::has_player(PlayerId player_id) const {
  return state_->player_registry.find(player_id) != nullptr;
}
std::uint64_t Simulation::compute_state_hash() const { return hash_simulation_state(*state_); }

bool Simulation::is_idle() const {
  return get_player_count() == 0 &&
         (get_match().phase == MatchPhase::warmup || state_->match_flow.is_paused_by_operator);
}

}  // namespace fivefold::simulation
