#include "server/admin/match_manager.hpp"

#include "server/admin/match_loader.hpp"
#include "server/simulation/state/simulation_state.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/subprocess/process.hpp"

namespace fivefold::test {
namespace {

using namespace std::chrono_literals;

constexpr Tick ticks_per_day = 24 * 60 * 60 * ticks_per_second;

/// A server whose tick and last entity id start at the specified values. Each run lasts 10 s.
struct LongRunningServerFixture {
  LongRunningServerFixture(Tick tick, EntityId last_entity_id) {
    client_server.get_simulation_state().tick = tick;
    client_server.get_simulation_state().context.last_entity_id = last_entity_id;
  }

  /// Updates `match_manager` until no match is loading, and then on every frame. Waits in real
  /// time, because the loader thread does not use the fixture's simulated clock.
  void wait_for_match_loader() {
    REQUIRE(wait_until([&] {
      match_manager.update_match_lifecycle();
      return !match_manager.is_loading();
    }));
    client_server.on_frame = [this] { match_manager.update_match_lifecycle(); };
  }

  bool run_until_phase(MatchPhase phase) {
    return client_server.run_until([&] { return client_server.server.get_status().phase == phase; },
                                   60s);
  }

  TemporaryDirectory directory;
  ClientServerFixture client_server{{.rules = "match.time_limit = 10"}};
  server::AsyncDatabase database{directory.get_path() / "server.db"};
  server::MatchManager match_manager{client_server.server, database, {}};
};

std::vector<std::string> collect_rule_warnings(const std::string& rules,
                                               const std::string& mode = "survival") {
  const TemporaryDirectory directory;
  return server::validate_match_files(server::read_match_files(
      {.mode = mode, .map = "cloister", .rules_file = directory.write_file("mod.toml", rules)}));
}

}  // namespace

TEST_CASE(
    "MatchManager replaces a match at a soft limit only between runs, without disconnecting "
    "players") {
  const auto [tick, last_entity_id] =
      GENERATE(table<Tick, EntityId>({{ticks_per_day, 0}, {0, 1 << 28}}));
  LongRunningServerFixture fixture(tick, last_entity_id);
  TestClient& ana = fixture.client_server.join_match("Ana");
  const std::uint64_t seed = fixture.client_server.server.get_hosted_match().config.seed;
  fixture.wait_for_match_loader();

  REQUIRE(fixture.run_until_phase(MatchPhase::cooldown));
  CHECK(ana.session.get_join_count() == 1);
  CHECK(ana.session.get_match_results().value().results.outcome == MatchOutcome::victory);

  REQUIRE(fixture.run_until_phase(MatchPhase::in_progress));
  fixture.client_server.run_for(2s);
  CHECK(ana.session.get_join_count() == 2);  // A client joins again when the match is replaced.
  CHECK(ana.is_spawned_and_connected());
  CHECK(ana.session.get_statistics().outage_count == 0);
  CHECK(ana.get_frame().rules->match.time_limit_seconds == 10);
  CHECK(fixture.client_server.get_simulation_state().tick < 60 * ticks_per_second);
  CHECK(fixture.client_server.get_simulation_state().context.last_entity_id < 10'000);
  CHECK(fixture.client_server.server.get_hosted_match().config.seed != seed);
}

TEST_CASE(
    "MatchManager keeps a match that is below the soft limits, has a reserved slot or is paused") {
  enum class MatchRetentionCase : std::uint8_t { below_soft_limit, slot_reserved, paused };
  const MatchRetentionCase retention_case =
      GENERATE(MatchRetentionCase::below_soft_limit, MatchRetentionCase::slot_reserved,
               MatchRetentionCase::paused);
  LongRunningServerFixture fixture(
      retention_case == MatchRetentionCase::below_soft_limit ? ticks_per_day / 2 : ticks_per_day,
      0);
  TestClient& ana = fixture.client_server.join_match("Ana");
  fixture.client_server.join_match("Ben").is_suspended =
      retention_case == MatchRetentionCase::slot_reserved;
  fixture.wait_for_match_loader();

  if (retention_case == MatchRetentionCase::paused) {
    fixture.client_server.server.get_simulation().abort_run();
    fixture.client_server.on_frame = nullptr;
    REQUIRE(fixture.run_until_phase(MatchPhase::leaving_map));
    fixture.client_server.server.get_simulation().set_paused(true);
    fixture.match_manager.update_match_lifecycle();
    fixture.client_server.run_for(1s);
  } else {
    REQUIRE(fixture.run_until_phase(MatchPhase::leaving_map));
    REQUIRE(fixture.run_until_phase(MatchPhase::in_progress));
  }
  CHECK(ana.session.get_join_count() == 1);
  CHECK(fixture.client_server.server.get_players().size() == 2);
}

TEST_CASE("MatchManager replaces a match at a hard limit during a run and notifies the players") {
  const auto [tick, last_entity_id] =
      GENERATE(table<Tick, EntityId>({{1 << 29, 0}, {0, 1U << 31}}));
  LongRunningServerFixture fixture(tick, last_entity_id);
  TestClient& ana = fixture.client_server.join_match("Ana");
  fixture.wait_for_match_loader();
  REQUIRE(fixture.client_server.run_until(
      [&] { return ana.session.get_join_count() == 2 && ana.is_spawned_and_connected(); }, 5s));
  CHECK_THAT(ana.session.take_chat_messages().at(0).text, contains_text("Starting a new run"));
}

TEST_CASE("change_match discards a pending replacement match") {
  LongRunningServerFixture fixture(ticks_per_day, 0);
  fixture.client_server.join_match("Ana");
  fixture.wait_for_match_loader();
  fixture.match_manager.change_match(
      {.max_player_count = max_player_count, .mode = "versus", .map = "cloister"}, [] {},
      [](const std::string& reason) { FAIL(reason); });
  fixture.wait_for_match_loader();

  fixture.client_server.get_simulation_state().tick = 1 << 29;
  fixture.wait_for_match_loader();
  CHECK(fixture.client_server.get_simulation_state().tick == 0);
  CHECK(fixture.client_server.server.get_hosted_match().mode == "versus");
}

TEST_CASE("validate_match_files warns about unused definitions") {
  const auto [rules, expected_warning] = GENERATE(table<std::string, std::string>({
      {"cards.maxhpp.max_level = 9", "mod.toml: cards.maxhpp has no effect"},
      {"enemies.mite.body = { radius = 10, health = 1 }", "mod.toml: enemies.mite never spawns"},
      {"abilities.r = { trigger = 'q', delivery = 'weapon' }", "abilities.r is never used"},
  }));
  CHECK_THAT(collect_rule_warnings(rules).at(0), contains_text(expected_warning));
}

TEST_CASE("The bundled modes add no unused definitions") {
  // Each unused-definition warning starts with "mod.toml", even if the mode adds the definition.
  for (const std::string& mode : list_bundled_modes()) {
    for (const std::string& warning : collect_rule_warnings("", mode))
      CHECK_THAT(warning, !contains_text("mod.toml"));
  }
}

}  // namespace fivefold::test
