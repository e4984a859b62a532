// GameServer's tick loop and admin operations. Message handlers are in game_server_joins.cpp and
// game_server_messages.cpp.
#include "server/session/game_server.hpp"

#include <algorithm>
#include <cassert>
#include <format>
#include <utility>

#include "shared/arena/arena.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/program_entry.hpp"

namespace fivefold {

static_assert(protocol::max_datagram_bytes <= net::max_unreliable_plaintext_bytes);
static_assert(protocol::max_client_message_bytes + net::auth_tag_bytes <=
              net::max_upstream_packet_bytes);
static_assert(protocol::max_server_message_bytes + net::auth_tag_bytes <=
              net::max_downstream_packet_bytes);

HostedMatch::HostedMatch(std::string mode_name, std::string map_name,
                         std::vector<RulesLayer> rules_layers, simulation::MatchConfig match_config)
    : mode(std::move(mode_name)),
      map(std::move(map_name)),
      layers(std::move(rules_layers)),
      config(std::move(match_config)),
      compressed_description(std::make_shared<const Bytes>(protocol::compress_match_description(
          {mode, map, config.is_private_solo, layers, config.arena->get_definition()}))),
      simulation(std::make_unique<simulation::Simulation>(config)) {}

GameServer::GameServer(net::Transport& transport, GameServerOptions options,
                       HostedMatch hosted_match)
    : transport_(transport),
      options_(std::move(options)),
      hosted_match_(std::move(hosted_match)),
      endpoint_(transport, net::EndpointRole::server, options_.identity,
                {protocol::protocol_version, std::string(get_version())}),
      access_control_(options_.access) {
  transport_.status_provider = [this] { return protocol::encode_message(get_status()); };
}

GameServer::~GameServer() { transport_.status_provider = nullptr; }

Time GameServer::update_server(Time now) {
  constexpr Duration idle_interval = std::chrono::milliseconds(100);
  now_ = now;
  for (const net::ConnectionEvent& event : endpoint_.poll_events(now))
    handle_connection_event(event);
  while (const auto connection = pending_connections_.take_connection_to_evict(now))
    endpoint_.close_connection(connection->peer);
  for (PlayerSlot& slot : slots_) {
    if (slot.client) send_description_chunks(*slot.client);
  }

  if (shutdown_deadline_ || get_simulation().is_idle()) {
    scheduler_.stop_schedule();
  } else {
    for (int due_tick_count = scheduler_.consume_due_ticks(now); due_tick_count > 0;
         --due_tick_count)
      run_tick();
  }
  transport_.flush_packets();
  return scheduler_.get_next_tick_time().value_or(now + idle_interval);
}

void GameServer::run_tick() {
  inputs_.clear();
  for (PlayerSlot& slot : slots_) {
    if (slot.client)
      slot.client->inputs.dequeue_inputs(slot.id, get_simulation().get_tick(), inputs_);
  }
  get_simulation().run_tick(inputs_);
  ++counters_.tick_count;
  for (PlayerSlot& slot : slots_) {
    if (slot.client) {
      send_snapshot_if_due(slot);
    } else if (slot.id != invalid_player_id && !get_simulation().has_player(slot.id)) {
      release_slot(slot, "reconnect timeout expired");
    }
  }
  publish_results_if_run_ended();
}

void GameServer::send_snapshot_if_due(PlayerSlot& slot) {
  ClientConnection& client = *slot.client;
  if (client.description_transfer) return;
  for (const auto& datagram :
       client.replicator->replicate_tick(get_simulation(), client.inputs.get_queued_count())) {
    endpoint_.send_packet(client.peer, net::TransportChannel::unreliable, datagram);
  }
  if (client.replicator->has_event_backlog_overflow()) {
    disconnect_client(slot, protocol::DisconnectReason::backlog_overflow,
                      "Too many reliable events are unacknowledged.");
    reserve_slot(slot, "reliable event backlog overflowed");
  }
}

void GameServer::publish_results_if_run_ended() {
  const MatchPhase phase = get_simulation().get_match().phase;
  const bool is_results_phase = phase == MatchPhase::post_match || phase == MatchPhase::cooldown;
  if (is_results_phase && !is_results_phase_) {
    if (options_.on_run_finished) options_.on_run_finished(get_simulation().get_results());
    broadcast_message(make_results_message());
  }
  is_results_phase_ = is_results_phase;
}

void GameServer::report_interrupted_run() {
  const MatchState& match = get_simulation().get_match();
  if (match.phase == MatchPhase::in_progress && match.elapsed_ticks > 0 && options_.on_run_finished)
    options_.on_run_finished(get_simulation().compute_current_results());
}

protocol::MatchResultsMessage GameServer::make_results_message() const {
  return {hosted_match_.simulation->get_results(), best_runs_};
}

void GameServer::set_best_runs(std::vector<RunRecord> runs) {
  best_runs_ = std::move(runs);
  if (is_results_phase_) broadcast_message(make_results_message());
}

protocol::ServerStatusMessage GameServer::get_status() const {
  const MatchState& match = hosted_match_.simulation->get_match();
  return {.release = std::string(get_version()),
          .name = options_.name,
          .mode = hosted_match_.mode,
          .map = hosted_match_.map,
          .phase = match.phase,
          .player_count = hosted_match_.simulation->get_player_count(),
          .max_player_count = hosted_match_.config.player_capacity,
          .has_password = !access_control_.policy.password.empty(),
          .elapsed_ticks = match.elapsed_ticks,
          .enemy_count = match.enemy_count};
}

std::vector<PlayerSlotStatus> GameServer::get_players() const {
  std::vector<PlayerSlotStatus> players;
  for (const PlayerSlot& slot : slots_) {
    if (slot.id == invalid_player_id) continue;
    players.push_back({slot.id, slot.name, slot.key, slot.address, !slot.client});
    if (!slot.client) continue;
    players.back().round_trip_time = endpoint_.get_quality(slot.client->peer).round_trip_time;
    players.back().packet_loss = slot.client->replicator->get_loss_fraction();
  }
  return players;
}

GameServerCounters GameServer::get_counters() const {
  GameServerCounters counters = counters_;
  counters.skipped_tick_count = scheduler_.get_skipped_tick_count();
  counters.traffic = transport_.get_traffic();
  return counters;
}

void GameServer::broadcast_chat(std::string_view text) {
  broadcast_message(protocol::ChatMessage{invalid_player_id, options_.name,
                                          sanitize_text(text, max_chat_length)});
}

void GameServer::remove_player(PlayerId player, protocol::DisconnectReason reason,
                               std::string_view text) {
  PlayerSlot& slot = slots_.at(player);
  if (slot.id == invalid_player_id) return;
  disconnect_client(slot, reason, text);
  const char* action = reason == protocol::DisconnectReason::banned   ? "banned"
                       : reason == protocol::DisconnectReason::kicked ? "kicked"
                                                                      : "removed";
  release_slot(slot, text.empty() ? action : std::format("{}: {}", action, text));
}

void GameServer::replace_match(HostedMatch hosted_match) {
  assert(hosted_match.config.player_capacity >= hosted_match_.config.player_capacity);
  if (!shutdown_deadline_) report_interrupted_run();
  hosted_match_ = std::move(hosted_match);
  is_results_phase_ = false;
  for (PlayerSlot& previous_slot : std::exchange(slots_, {})) {
    if (!previous_slot.client) continue;
    previous_slot.id =
        get_simulation().add_player(net::to_hex(previous_slot.key), previous_slot.name).value();
    PlayerSlot& slot = slots_[previous_slot.id];
    slot = std::move(previous_slot);
    send_join_accepted(slot);
  }
}

void GameServer::begin_shutdown() {
  if (shutdown_deadline_) return;
  shutdown_deadline_ = now_ + std::chrono::milliseconds(500);
  report_interrupted_run();
  for (PlayerSlot& slot : slots_) {
    if (slot.id == invalid_player_id) continue;
    disconnect_client(slot, protocol::DisconnectReason::server_shutdown, {});
    release_slot(slot, "server shutdown");
  }
  transport_.flush_packets();
}

bool GameServer::is_stopped() const {
  return shutdown_deadline_ &&
         (!transport_.has_closing_connections() || now_ >= *shutdown_deadline_);
}

}  // namespace fivefold
