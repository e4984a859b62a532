// Client and server behavior under crashes, stalls, version mismatches and link impairments.
#include <algorithm>
#include <format>

#include "server/simulation/systems/progression/card_offers.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "shared/platform/program_entry.hpp"
#include "tests/network/network_scenarios.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {

TEST_CASE("A crashed client rejoins with the same character within 1 s, even on a full server") {
  ClientServerFixture fixture({.player_capacity = 2}, {}, make_socket_network(1));
  TestClient& crashed_client = fixture.join_match("Ana");
  fixture.join_match("Ben");
  simulation::grant_card(fixture.get_simulation_state().context,
                         get_server_player(fixture, crashed_client), {.card_index = 0});
  crashed_client.input_state.movement = {1, 0};
  fixture.run_for(1s);
  crashed_client.is_suspended = true;
  fixture.run_for(500ms);
  const simulation::Player previous_player = get_server_player(fixture, crashed_client);

  const Time restart_time = fixture.get_time();
  TestClient& restarted_client = fixture.join_match("Ana");
  CHECK(fixture.get_time() - restart_time < 1s);
  CHECK(restarted_client.get_player_id() == previous_player.id);
  CHECK(restarted_client.get_frame().local_player.inventory == previous_player.inventory);
  CHECK(restarted_client.get_frame().local_player.inventory.card_levels[0] == 1);
  CHECK(restarted_client.get_frame().local_player.motion.position ==
        previous_player.get_position());
}

TEST_CASE("A replaced session ends with session_replaced and does not reconnect") {
  ClientServerFixture fixture;
  TestClient& first_client = fixture.join_match("Ana");
  TestClient& second_client = fixture.join_match("Ana");
  fixture.run_for(20s);
  REQUIRE(first_client.has_connection_ended());
  CHECK(first_client.session.get_error().kind == ConnectionErrorKind::session_replaced);
  CHECK(second_client.is_spawned_and_connected());
  CHECK(second_client.session.get_join_count() == 1);
}

TEST_CASE("A version mismatch error names the server's and the client's version") {
  const auto network = make_socket_network(1);
  net::SecureEndpoint newer_endpoint(network->get_server_transport(), net::EndpointRole::server,
                                     make_test_identity("future"),
                                     {protocol::protocol_version + 1, "9.9.9"});
  ServerConnection connection({.address = net::to_string(network->get_server_address())},
                              network->create_client_transport());
  for (Time now(1h); connection.get_state() != ConnectionState::ended; now += 10ms) {
    network->advance_time(now);
    newer_endpoint.poll_events(now);
    network->get_server_transport().flush_packets();
    connection.update_connection(now);
  }
  CHECK(connection.get_error().kind == ConnectionErrorKind::version_mismatch);
  CHECK_THAT(connection.get_error().message,
             contains_text("9.9.9") && contains_text(std::string(get_version())));
}

TEST_CASE("A join and a complete run succeed on a link that drops datagrams above 1200 bytes") {
  ClientServerFixture fixture({.arena = load_arena(default_arena_name).definition,
                               .practice = {.maintained_enemy_count = 3000}},
                              {}, make_socket_network(1));
  fixture.network->impairments = {.round_trip_time = 40ms, .max_datagram_bytes = 1200};
  TestClient& ana = fixture.join_match("Ana");
  std::size_t max_enemy_count = 0;
  float max_packet_loss = 0;
  fixture.on_frame = [&] {
    max_enemy_count = std::max(max_enemy_count, ana.get_frame().horde.size());
    max_packet_loss = std::max(max_packet_loss, ana.session.get_statistics().packet_loss);
  };
  REQUIRE(fixture.run_until([&] { return ana.session.get_match_results().has_value(); }, 120s));
  CHECK(ana.session.get_match_results()->results.outcome == MatchOutcome::defeat);
  CHECK(max_packet_loss == 0);
  CHECK(fixture.run_until([&] { return ana.get_frame().match.phase == MatchPhase::in_progress; }));
  CHECK(max_enemy_count > 200);
  CHECK(ana.session.get_statistics().outage_count == 0);
}

TEST_CASE("No snapshot is lost when the round-trip time increases from 50 to 150 ms") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  fixture.network->impairments.round_trip_time = 50ms;
  TestClient& ana = fixture.join_match("Ana");
  fixture.run_for(10s);
  fixture.network->impairments.round_trip_time = 150ms;
  CHECK_FALSE(fixture.run_until([&] { return ana.session.get_statistics().packet_loss > 0; }, 10s));
  // The 50 ms snapshot interval, plus the 50 ms increase in one-way latency, plus one frame.
  CHECK(ana.session.get_frame_statistics().max_snapshot_interval <= 120ms);
  CHECK(ana.session.get_statistics().round_trip_time > 100ms);
}

TEST_CASE(
    "A client joins by localhost, by 127.0.0.1 and by an address with surrounding whitespace") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  for (const char* host : {"localhost", "127.0.0.1", " \t127.0.0.1"}) {
    JoinOptions options = fixture.make_join_options(host);
    options.address = std::format("{}:{} \r\n", host, fixture.network->get_server_address().port);
    TestClient& client = fixture.add_client(options);
    // Name resolution runs in real time, so the timeout on the simulated clock must be long.
    fixture.run_until(
        [&] { return client.is_spawned_and_connected() || client.has_connection_ended(); }, 1h);
    CHECK(client.is_spawned_and_connected());
    client.session.leave_server();
  }
}

TEST_CASE("Duplicate and late snapshots never move the client's world tick backward") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  fixture.network->impairments = {
      .round_trip_time = 60ms, .duplicate_probability = 1, .extra_delay_probability = 0.2F};
  fixture.run_for(1s);
  Tick latest_tick = 0;
  int backward_step_count = 0;
  Tick max_snapshot_age_ticks = 0;
  fixture.on_frame = [&] {
    if (ana.get_frame().match.world_tick < latest_tick) ++backward_step_count;
    latest_tick = ana.get_frame().match.world_tick;
    max_snapshot_age_ticks = std::max(max_snapshot_age_ticks, get_snapshot_age_ticks(fixture, ana));
  };
  fixture.run_for(20s);
  CHECK(backward_step_count == 0);
  CHECK(max_snapshot_age_ticks < to_ticks(0.4));
  CHECK(ana.session.get_join_count() == 1);
}

TEST_CASE("A suspended client resynchronizes within 1 s of resuming") {
  const Duration suspend_duration = GENERATE(2s, 6s, 8s, 30s);
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  fixture.network->impairments.round_trip_time = 50ms;
  fixture.join_match("Ben");
  TestClient& ana = fixture.join_match("Ana");
  ana.is_suspended = true;
  fixture.run_for(suspend_duration);
  ana.is_suspended = false;
  fixture.run_for(1s);
  REQUIRE(ana.is_spawned_and_connected());
  CHECK(get_snapshot_age_ticks(fixture, ana) < to_ticks(0.4));

  const Vec2 start_position = get_server_player(fixture, ana).get_position();
  ana.input_state.movement = {1, 0};
  fixture.run_for(500ms);
  CHECK(get_server_player(fixture, ana).get_position().x - start_position.x > 200);
}

TEST_CASE("A stalled server skips the missed ticks, and its clients stay synchronized") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  TestClient& ana = fixture.join_match("Ana");
  const Tick initial_tick = fixture.server.get_simulation().get_tick();
  fixture.is_server_suspended = true;
  fixture.run_for(3s);
  fixture.is_server_suspended = false;
  fixture.run_for(1s);
  CHECK(fixture.server.get_simulation().get_tick() - initial_tick == Approx(60).margin(3));
  CHECK(std::abs(get_snapshot_age_ticks(fixture, ana)) < to_ticks(0.3));
  CHECK(ana.session.get_statistics().outage_count == 0);
}

TEST_CASE(
    "500 level-ups each grant a pick and never pause the match, even if players idle or leave") {
  ClientServerFixture fixture({.rules = many_picks_rules + "horde.max_alive = 20"});
  TestClient& active_client = fixture.join_match("Active");
  TestClient& idle_client = fixture.join_match("Idle");
  TestClient* transient_client = &fixture.join_match("Transient");
  fixture.network->impairments = {
      .round_trip_time = 150ms, .jitter = 20ms, .loss_probability = 0.05F};
  SingleAttemptCardPicker picker;
  fixture.on_frame = [&] { picker.pick_offered_card(active_client); };

  const Tick initial_match_ticks = fixture.server.get_simulation().get_match().elapsed_ticks;
  const Tick initial_tick = fixture.server.get_simulation().get_tick();
  for (int level = 0; level < 500; ++level) {
    level_up_team(fixture);
    fixture.run_for(100ms);
    if (level % 100 != 50) continue;
    // With an offer pending, the transient clients alternately quit and time out.
    if (level % 200 == 50) transient_client->session.leave_server();
    transient_client->is_suspended = true;
    transient_client =
        &fixture.add_client(fixture.make_join_options(std::format("Transient {}", level)));
  }
  CHECK(fixture.run_until(
      [&] { return get_server_player(fixture, active_client).get_pending_pick_count() == 0; },
      300s));
  CHECK(picker.pick_count >= 500);
  CHECK(get_server_player(fixture, active_client).used_pick_count == picker.pick_count);
  CHECK(idle_client.get_frame().local_player.pending_pick_count >= 500);
  CHECK(fixture.server.get_simulation().get_match().elapsed_ticks - initial_match_ticks ==
        fixture.server.get_simulation().get_tick() - initial_tick);
}

}  // namespace fivefold::test
