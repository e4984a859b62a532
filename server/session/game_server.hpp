// The authoritative game server: one match and the connections of its players.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/pending_connections.hpp"
#include "server/session/player_slot.hpp"
#include "server/session/tick_scheduler.hpp"
#include "server/simulation/simulation.hpp"
#include "shared/net/secure_endpoint.hpp"
#include "shared/protocol/messages.hpp"
#include "shared/rules/loader.hpp"

namespace fivefold {

/// A match, and the data that a client needs to join it. Construction takes up to a few seconds and
/// may run on any thread.
struct HostedMatch {
  /// `match_config.rules` must be the result of parsing `rules_layers`.
  HostedMatch(std::string mode_name, std::string map_name, std::vector<RulesLayer> rules_layers,
              simulation::MatchConfig match_config);

  std::string mode;
  std::string map;
  std::vector<RulesLayer> layers;
  simulation::MatchConfig config;
  std::shared_ptr<const Bytes> compressed_description;
  std::unique_ptr<simulation::Simulation> simulation;
};

struct GameServerOptions {
  std::string name = "Fivefold";
  AccessPolicy access;
  net::Identity identity;

  /// Returns the ban reason to show the player, or std::nullopt if neither the key nor the address
  /// is banned.
  std::function<std::optional<std::string>(const net::CryptoKey&, net::IpAddress)> find_ban_reason;
  /// Called when a run ends, before its results and the best runs are sent to the players. Also
  /// called for a run that a shutdown or replace_match() interrupts.
  std::function<void(const MatchResults&)> on_run_finished;
};

struct PlayerSlotStatus {
  PlayerId id = invalid_player_id;
  std::string name;
  net::CryptoKey key{};
  net::SocketAddress address;  ///< The last known address if `is_disconnected`.
  bool is_disconnected = false;
  Duration round_trip_time{};
  float packet_loss = 0;  ///< Recent snapshot loss fraction, 0 to 1.
};

/// Totals since the GameServer was constructed.
struct GameServerCounters {
  std::uint64_t tick_count = 0;
  std::uint64_t skipped_tick_count = 0;  ///< Ticks skipped after a stall.
  std::uint64_t join_count = 0;
  std::uint64_t rejection_count = 0;
  net::TrafficCounters traffic;
};

class GameServer {
 public:
  GameServer(net::Transport& transport, GameServerOptions options, HostedMatch hosted_match);
  GameServer(const GameServer&) = delete;
  GameServer& operator=(const GameServer&) = delete;
  ~GameServer();

  /// Processes network events and runs the ticks that are due at `now`. Returns the time of the
  /// next update; call it earlier if a datagram arrives.
  Time update_server(Time now);

  protocol::ServerStatusMessage get_status() const;
  /// Returns the occupied player slots in order of player id.
  std::vector<PlayerSlotStatus> get_players() const;
  GameServerCounters get_counters() const;
  const HostedMatch& get_hosted_match() const { return hosted_match_; }
  /// For calls such as abort_run() and set_paused(). Only GameServer may add players and run ticks.
  // NOLINTNEXTLINE(readability-make-member-function-const): it returns a mutable reference.
  simulation::Simulation& get_simulation() { return *hosted_match_.simulation; }

  /// Sends `text` to all players as a chat message from the server.
  void broadcast_chat(std::string_view text);
  /// Sends `reason` and `text` to the player, disconnects the client and releases the player slot.
  void remove_player(PlayerId player, protocol::DisconnectReason reason, std::string_view text);
  /// Replaces the match and sends the new rules and arena to connected players, whose connections
  /// stay open. Reserved player slots are released.
  void replace_match(HostedMatch hosted_match);
  void set_best_runs(std::vector<RunRecord> runs);
  /// Replaces the token that admits the holder of an invite. Connected players stay connected.
  void set_invite_token(const net::InviteToken& token) {
    access_control_.policy.invite_token = token;
  }
  /// Disconnects all players and rejects further joins. Keep calling update_server() until
  /// is_stopped().
  void begin_shutdown();
  /// Returns true once all clients have acknowledged the shutdown, or 500 ms after
  /// begin_shutdown().
  bool is_stopped() const;

 private:
  void handle_connection_event(const net::ConnectionEvent& event);
  void handle_join_message(PendingConnection connection, ByteSpan bytes);
  void handle_join_request(PendingConnection connection,
                           const protocol::JoinRequestMessage& request);
  void handle_credential_proof(const PendingConnection& connection,
                               const protocol::CredentialProofMessage& proof);
  void accept_player(const PendingConnection& connection);
  void reject_connection(const PendingConnection& connection,
                         const protocol::DisconnectMessage& rejection);
  void record_rejection(net::SocketAddress address, std::string_view reason);
  void send_join_accepted(PlayerSlot& slot);
  void send_description_chunks(ClientConnection& client);

  void handle_input_packet(PlayerSlot& slot, ByteSpan bytes);
  void handle_message(PlayerSlot& slot, ByteSpan bytes);
  void handle_chat(PlayerSlot& slot, std::string_view text);

  void run_tick();
  void send_snapshot_if_due(PlayerSlot& slot);
  void publish_results_if_run_ended();
  void report_interrupted_run();
  protocol::MatchResultsMessage make_results_message() const;

  void send_message(net::PeerId peer, protocol::ServerMessage message);
  void broadcast_message(protocol::ServerMessage message);
  /// Closes the slot's connection, if any. The caller must reserve, release or reassign the slot.
  void disconnect_client(PlayerSlot& slot, protocol::DisconnectReason reason,
                         std::string_view text);
  /// Keeps the slot of a disconnected player for reconnection. `reason` is logged.
  void reserve_slot(PlayerSlot& slot, std::string_view reason);
  void release_slot(PlayerSlot& slot, std::string_view reason);
  PlayerSlot* find_player_slot(net::PeerId peer);

  net::Transport& transport_;
  GameServerOptions options_;
  HostedMatch hosted_match_;
  net::SecureEndpoint endpoint_;
  AccessControl access_control_;
  PendingConnections pending_connections_;
  std::array<PlayerSlot, max_player_count> slots_;  ///< Indexed by PlayerId.
  TickScheduler scheduler_;
  Time now_{};
  std::optional<Time> shutdown_deadline_;
  std::vector<simulation::PlayerInput> inputs_;
  bool is_results_phase_ = false;
  std::vector<RunRecord> best_runs_;
  GameServerCounters counters_;
  /// Prevents unauthenticated peers from filling the disk with log lines.
  net::RateLimiter rejection_log_limiter_{20, std::chrono::seconds(1)};
};

}  // namespace fivefold
