#include "server/simulation/state/simulation_state.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {

using namespace std::chrono_literals;

TEST_CASE("An empty GameServer runs no ticks, and does not catch up on them when a player joins") {
  ClientServerFixture fixture;
  fixture.run_for(5s);
  const auto initial_tick_count = fixture.server.get_counters().tick_count;
  fixture.run_for(60s);
  CHECK(fixture.server.get_counters().tick_count == initial_tick_count);
  CHECK(fixture.server.update_server(fixture.get_time()) >= fixture.get_time() + 100ms);
  const Time join_time = fixture.get_time();
  fixture.join_match("Ana");
  CHECK(std::int64_t(fixture.server.get_counters().tick_count - initial_tick_count) <=
        (fixture.get_time() - join_time) / TickScheduler::tick_period + 1);
  CHECK(fixture.server.get_counters().skipped_tick_count == 0);
}

TEST_CASE("get_status and get_players report connected and disconnected players") {
  ClientServerFixture fixture({.player_capacity = 3}, {.name = "Friday"});
  fixture.network->impairments.round_trip_time = 80ms;
  fixture.join_match("Ana");
  fixture.join_match("Ben").is_suspended = true;
  fixture.run_for(10s);

  const protocol::ServerStatusMessage status = fixture.server.get_status();
  CHECK(status.name == "Friday");
  CHECK(status.phase == MatchPhase::in_progress);
  CHECK(status.player_count == 2);
  CHECK(status.max_player_count == 3);
  const auto players = fixture.server.get_players();
  REQUIRE(players.size() == 2);
  CHECK(players[0].name == "Ana");
  CHECK(players[0].key == fixture.make_join_options("Ana").identity.public_key);
  CHECK(players[0].round_trip_time == 80ms);
  CHECK_FALSE(players[0].is_disconnected);
  CHECK(players[1].is_disconnected);
}

TEST_CASE("A player slot is released on quit, but reserved for match.seat_time after a timeout") {
  ClientServerFixture fixture({.rules = "[match]\nseat_time = 20"});
  fixture.join_match("Ana");
  fixture.join_match("Ben").session.leave_server();
  fixture.join_match("Cy").is_suspended = true;
  CHECK(fixture.server.get_players().size() == 2);
  fixture.run_for(net::server_idle_timeout + 19s);
  CHECK(fixture.server.get_players().size() == 2);
  fixture.run_for(2s);
  CHECK(fixture.server.get_players().size() == 1);
}

TEST_CASE("Quitting before JoinAcceptedMessage arrives releases the player slot") {
  ClientServerFixture fixture;
  fixture.network->impairments = {.round_trip_time = 200ms};
  TestClient& ana = fixture.add_client(fixture.make_join_options("Ana"));
  REQUIRE(fixture.run_until([&] { return fixture.server.get_players().size() == 1; }));
  REQUIRE(ana.session.get_state() == ConnectionState::joining);
  ana.session.leave_server();
  fixture.run_for(1s);
  CHECK(fixture.server.get_players().empty());
}

TEST_CASE("Chat messages are sanitized, rate-limited and broadcast with the sender's name") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  TestClient& ben = fixture.join_match("Ben");
  ana.session.send_chat_message("  \x1b[2Jпривет\n\xff" + std::string(500, '!'));
  for (int line = 0; line < 20; ++line) ana.session.send_chat_message("again");
  fixture.run_for(1s);
  fixture.server.broadcast_chat("Restart in five");
  fixture.run_for(1s);

  const auto chat_lines = ben.session.take_chat_messages();
  REQUIRE(chat_lines.size() == 6);
  CHECK(chat_lines[0] ==
        protocol::ChatMessage{ana.get_player_id(), "Ana",
                              "[2Jпривет" + std::string(max_chat_length - 9, '!')});
  CHECK(chat_lines[5].player_id == invalid_player_id);
  CHECK(chat_lines[5].text == "Restart in five");
  CHECK_THAT(ana.session.take_chat_messages().at(5).text, contains_text("too fast"));
}

TEST_CASE("Player names are sanitized, and an empty name becomes Player") {
  ClientServerFixture fixture;
  fixture.join_match("\t\u202E이름\x07 is much too long to show");
  fixture.join_match("\n");
  CHECK(fixture.server.get_players().at(0).name == "이름 is much too l");
  CHECK(fixture.server.get_players().at(1).name == "Player");
}

TEST_CASE("on_run_finished is called once, and late joiners receive the results and best runs") {
  int finished_run_count = 0;
  ClientServerFixture fixture(
      {.rules = "[match]\ntime_limit = 3"},
      {.on_run_finished = [&](const MatchResults& /*results*/) { ++finished_run_count; }});
  TestClient& ana = fixture.join_match("Ana");
  REQUIRE(fixture.run_until([&] { return ana.session.get_match_results().has_value(); }));
  CHECK(ana.session.get_match_results()->results.players.at(0).profile.name == "Ana");

  const std::vector<RunRecord> best_runs{
      {.end_unix_time = 5, .duration_ticks = 600, .level = 2, .player_names = {"Ana"}}};
  fixture.server.set_best_runs(best_runs);
  TestClient& ben = fixture.add_client(fixture.make_join_options("Ben"));
  fixture.run_for(7s);
  CHECK(finished_run_count == 1);
  CHECK(ana.session.get_match_results().value().best_runs == best_runs);
  CHECK(ben.session.get_match_results() == ana.session.get_match_results());
}

TEST_CASE("A run that a shutdown or a match change interrupts is reported once") {
  std::vector<MatchResults> reported_runs;
  ClientServerFixture fixture({}, {.on_run_finished = [&](const MatchResults& results) {
                                reported_runs.push_back(results);
                              }});
  TestClient& ana = fixture.join_match("Ana");
  fixture.run_for(3s);
  SECTION("during play") {}
  SECTION("after a match change") { fixture.server.replace_match(make_hosted_match({})); }
  SECTION("in the same tick as the last player's quit") {
    fixture.server.get_simulation().set_paused(true);
    ana.session.leave_server();
    fixture.run_for(100ms);
  }
  SECTION("after the last player's quit has ended it") {
    ana.session.leave_server();
    fixture.run_for(100ms);
  }
  fixture.server.begin_shutdown();
  fixture.run_for(1s);
  REQUIRE(reported_runs.size() == 1);
  CHECK(reported_runs[0].duration_ticks >= to_ticks(3));
  CHECK(reported_runs[0].players.at(0).profile.name == "Ana");
}

TEST_CASE("replace_match moves players to the new mode and map without disconnecting them") {
  ClientServerFixture fixture;
  fixture.network->impairments = make_severe_impairments();
  TestClient& kicked_client = fixture.join_match("Ana");
  TestClient& ben = fixture.join_match("Ben");
  fixture.server.remove_player(kicked_client.get_player_id(), protocol::DisconnectReason::kicked,
                               {});
  fixture.server.replace_match(
      make_hosted_match({.mode = "versus", .arena = make_empty_arena(5000)}));
  REQUIRE(fixture.run_until(
      [&] { return ben.session.get_join_count() == 2 && ben.is_spawned_and_connected(); }));
  CHECK(ben.get_frame().rules->match.is_free_for_all);
  CHECK(ben.get_frame().arena->get_definition().size.x == 5000);
  CHECK(ben.session.get_statistics().outage_count == 0);

  fixture.run_for(2s);
  const Vec2 start_position =
      fixture.get_simulation_state().player_registry.find(ben.get_player_id())->get_position();
  ben.input_state.movement = {0, 1};
  fixture.run_for(1s);
  CHECK(fixture.get_simulation_state().player_registry.find(ben.get_player_id())->get_position().y >
        start_position.y + 100);
}

TEST_CASE(
    "Shutdown notifies the players and finishes within 600 ms despite an unresponsive client") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  TestClient& ana = fixture.join_match("Ana");
  fixture.join_match("Ben").is_suspended = true;
  fixture.server.begin_shutdown();
  CHECK_FALSE(fixture.server.is_stopped());
  CHECK(fixture.run_until([&] { return fixture.server.is_stopped(); }, 600ms));
  REQUIRE(ana.has_connection_ended());
  CHECK(ana.session.get_error().kind == ConnectionErrorKind::server_stopped);
}

}  // namespace fivefold::test
