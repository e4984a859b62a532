// A GameServer and its clients in one thread, driven by a simulated clock.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>

#include "client/prediction/client_session.hpp"
#include "server/session/game_server.hpp"
#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/network/test_network.hpp"

namespace fivefold::test {

struct TestMatchOptions {
  std::string mode = "survival";
  std::string rules;  ///< TOML text that overrides the mode's rules.
  ArenaDefinition arena = make_empty_arena(6000);
  std::uint64_t seed = 1;
  Seconds warmup_seconds = 0;
  int player_capacity = max_player_count;
  simulation::PracticeConfig practice{.is_invulnerable = true};
};

HostedMatch make_hosted_match(const TestMatchOptions& options);

struct TestClient {
  TestClient(JoinOptions options, std::unique_ptr<net::Transport> transport);

  /// Returns true if the client has joined and its character has spawned.
  bool is_spawned_and_connected() const;
  bool has_connection_ended() const { return session.get_state() == ConnectionState::ended; }
  /// This function and get_player_id() throw until the first frame exists.
  const Frame& get_frame() const;
  PlayerId get_player_id() const { return get_frame().local_player.id; }

  ClientSession session;
  InputState input_state;
  bool is_suspended = false;  ///< Stops updates, to simulate a suspended or crashed process.
};

class ClientServerFixture {
 public:
  static constexpr Duration frame_duration = TickScheduler::tick_period;

  explicit ClientServerFixture(const TestMatchOptions& match_options = {},
                               GameServerOptions server_options = {},
                               std::unique_ptr<TestNetwork> test_network = make_memory_network(1));

  /// Returns options whose identity is derived from `name`.
  JoinOptions make_join_options(const std::string& name) const;
  /// Adds a client that starts joining, and sends SetReady once it has joined.
  TestClient& add_client(JoinOptions options);
  /// Adds a client and steps until it is playing in a run that is in progress. Throws on timeout.
  TestClient& join_match(const std::string& name);

  /// Advances the clock by one tick period, updates the server, and runs one frame of each client.
  void step_frame();
  void run_for(Duration duration);
  /// Steps until `condition` holds. Returns false if `timeout` expires first.
  bool run_until(const std::function<bool()>& condition,
                 Duration timeout = std::chrono::seconds(30));
  /// Steps until the connection of `client` ends, and returns the reason. Throws on timeout.
  ConnectionError run_until_error(const TestClient& client,
                                  Duration timeout = std::chrono::seconds(30));
  /// Steps until `client` has spawned or its connection has ended. Returns true if it has spawned.
  bool run_until_playing(const TestClient& client, Duration timeout = std::chrono::seconds(30));
  Time get_time() const { return now_; }
  /// Returns the server's authoritative state, for assertions and test setup.
  simulation::SimulationState& get_simulation_state() {
    return server.get_simulation().get_state();
  }

  /// Called after each server update that runs a tick.
  std::function<void()> on_tick;
  const std::unique_ptr<TestNetwork> network;
  GameServer server;
  bool is_server_suspended = false;
  std::list<TestClient> clients;
  /// Called at the end of step_frame().
  std::function<void()> on_frame;

 private:
  Time now_{std::chrono::hours(1)};
};

}  // namespace fivefold::test
