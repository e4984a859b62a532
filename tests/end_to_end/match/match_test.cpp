// End-to-end tests of the server, bot and benchmark executables.
#include <algorithm>
#include <csignal>
#include <map>
#include <sstream>

#include <nlohmann/json.hpp>

#include "client/prediction/client_session.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"
#include "tests/support/subprocess/server_process.hpp"

namespace fivefold::test {
namespace {

using nlohmann::json;

/// A client that never sends SetReady, so it receives snapshots and events but never spawns.
class ObserverClient {
 public:
  explicit ObserverClient(const ServerProcess& server)
      : session_({.address = server.get_address(),
                  .name = "Observer",
                  .identity = make_test_identity("observer")}) {
    REQUIRE(update_until([&] { return get_frame().match.phase == MatchPhase::warmup; }));
    phases = {MatchPhase::warmup};
  }

  bool update_until(const std::function<bool()>& condition) {
    return wait_until([&] {
      session_.update_session(Clock::now(), {});
      if (session_.get_frame() == nullptr) return false;
      for (const GameEvent& event : get_frame().events) {
        if (event.kind == EventKind::phase_changed)
          phases.push_back(MatchPhase{event.definition_index});
      }
      return condition();
    });
  }

  const Frame& get_frame() const { return *session_.get_frame(); }
  const MatchResults& get_results() const { return session_.get_match_results().value().results; }
  std::uint32_t get_total_kill_count() const {
    std::uint32_t total_kill_count = 0;
    for (const PlayerProfile& profile : get_frame().profiles)
      total_kill_count += profile.kill_count;
    return total_kill_count;
  }

  std::vector<MatchPhase> phases;

 private:
  ClientSession session_;
};

StringList add_connect_arguments(const ServerProcess& server, StringList arguments) {
  arguments.insert(arguments.end(), {"--connect", server.get_address()});
  return arguments;
}

json stop_and_read_reports(TestProcess& bots) {
  bots.send_signal(SIGTERM);
  const ProcessResult result = bots.wait_for_exit();
  INFO(result.standard_error);
  REQUIRE(result.exit_code == 0);
  return json::parse(result.standard_output).at("bots");
}

void check_failure(const ProcessResult& result, int expected_exit_code,
                   const std::string& expected_message) {
  CHECK(result.exit_code == expected_exit_code);
  CHECK_THAT(result.standard_error, contains_text(expected_message));
  CHECK(std::ranges::count(result.standard_error, '\n') == 1);
}

TEST_CASE("Bots play through warm-up, combat, defeat, results and a second run") {
  // After 3 s a boss spawns whose rain attack is unavoidable and lethal.
  const TemporaryDirectory directory;
  const auto rules_file = directory.write_file("lethal_boss.toml", R"(
[match]
corpse_time = 1
results_time = 1
[waves]
opening_distance = 1300
[boss]
schedule = { first = 3 }
body = { speed = 3000 }
orb_health = 100000
hold_time = 0.1
volley_time = 0.1
rain = { damage = 10000, radius = 3000 }
)");
  const ServerProcess server(
      {.arguments = {"--warmup", "2", "--rules", rules_file.string(), "--seed", "1"}});
  ObserverClient observer(server);
  TestProcess bots(get_program_path("fivefold-bot"),
                   add_connect_arguments(server, {"--count", "2"}));

  REQUIRE(observer.update_until([&] { return observer.phases.size() >= 8; }));
  observer.phases.resize(8);
  using enum MatchPhase;
  CHECK(observer.phases == std::vector{warmup, in_progress, post_match, cooldown, leaving_map,
                                       entering_map, warmup, in_progress});
  CHECK(observer.get_results().outcome == MatchOutcome::defeat);
  std::uint32_t kill_count = 0;
  for (const PlayerResult& player : observer.get_results().players) {
    kill_count += player.profile.kill_count;
    if (player.profile.name != "Observer") CHECK(player.profile.death_count > 0);
  }
  CHECK(kill_count > 0);
  REQUIRE(observer.update_until([&] { return observer.get_total_kill_count() > 0; }));

  const json reports = stop_and_read_reports(bots);
  REQUIRE(reports.size() == 2);
  CHECK(reports[0].at("name") != reports[1].at("name"));
  for (const json& report : reports) {
    CHECK(report.at("joined") == true);
    CHECK(report.at("disconnects") == 0);
    CHECK(report.at("snapshots") > 0);
    CHECK(report.at("max_snapshot_gap_ms") > 0);
    CHECK(report.at("mean_visible_enemies") > 0);
    CHECK(report.at("level") >= 1);
  }
}

TEST_CASE("A bot that rejoins with the same name keeps its kill count only with the same --seed") {
  const ServerProcess server({.arguments = {"--warmup", "0", "--invulnerable"}});
  ObserverClient observer(server);
  // The idle bot kills no enemies, and keeps the run in progress while other bots join and leave.
  const TestProcess idle_bot(get_program_path("fivefold-bot"),
                             add_connect_arguments(server, {"--name", "Idle", "--skill", "idle"}));
  const auto find_ada_kill_count = [&]() -> std::optional<std::uint32_t> {
    const auto ada = std::ranges::find(observer.get_frame().profiles, "Ada", &PlayerProfile::name);
    return ada == observer.get_frame().profiles.end() ? std::nullopt
                                                      : std::optional(ada->kill_count);
  };
  const auto wait_for_ada_to_leave = [&] {
    return observer.update_until(
        [&] { return !find_ada_kill_count() && observer.get_frame().players.size() == 2; });
  };
  REQUIRE(observer.update_until([&] { return observer.phases.back() == MatchPhase::in_progress; }));

  const TemporaryDirectory bot_directory;
  const StringList environment{"XDG_DATA_HOME=" + bot_directory.get_path().string()};
  TestProcess first_bot(get_program_path("fivefold-bot"),
                        add_connect_arguments(server, {"--name", "Ada", "--seed", "7"}),
                        environment);
  REQUIRE(observer.update_until([&] { return find_ada_kill_count() >= 10U; }));
  const auto initial_kill_count =
      stop_and_read_reports(first_bot).at(0).at("kills").get<std::uint32_t>();
  REQUIRE(initial_kill_count > 0);
  REQUIRE(wait_for_ada_to_leave());

  const auto join_and_read_kill_count = [&](const std::string& seed) {
    TestProcess bot(
        get_program_path("fivefold-bot"),
        add_connect_arguments(server, {"--name", "Ada", "--seed", seed, "--skill", "idle"}),
        environment);
    const auto is_playing = [](const PlayerRenderState& player) {
      return player.state == CharacterState::alive && !player.is_disconnected;
    };
    REQUIRE(observer.update_until([&] {
      return find_ada_kill_count() &&
             std::ranges::count_if(observer.get_frame().players, is_playing) == 2;
    }));
    const std::uint32_t kill_count = find_ada_kill_count().value();
    bot.terminate_process();
    REQUIRE(wait_for_ada_to_leave());
    return kill_count;
  };
  CHECK(join_and_read_kill_count("7") >= initial_kill_count);
  CHECK(join_and_read_kill_count("8") == 0);
}

TEST_CASE("fivefold-bot exits with 1 and prints the reason when it is rejected or disconnected") {
  ServerProcess server({.arguments = {"--password", "correct"}});
  const ProcessResult rejected_result = run_process(
      get_program_path("fivefold-bot"), add_connect_arguments(server, {"--password", "incorrect"}));
  check_failure(rejected_result, 1, "password");
  CHECK(json::parse(rejected_result.standard_output).at("bots").at(0).at("joined") == false);

  TestProcess bot(get_program_path("fivefold-bot"),
                  add_connect_arguments(server, {"--password", "correct"}));
  REQUIRE(server.wait_for_log("Bot joined"));
  server.get_process().terminate_process();
  const ProcessResult disconnected_result = bot.wait_for_exit();
  check_failure(disconnected_result, 1, "Bot: ");
  CHECK(json::parse(disconnected_result.standard_output).at("bots").at(0).at("disconnects") == 1);

  // The server has exited, so this bot receives no response.
  check_failure(run_process(get_program_path("fivefold-bot"),
                            add_connect_arguments(server, {"--seconds", "0.2"})),
                1, "UDP");
}

TEST_CASE("fivefold-bot exits with 2 and prints one line that names an invalid option") {
  const StringList invalid_arguments =
      GENERATE(StringList{"--count", "0"}, StringList{"--seconds", "-1"},
               StringList{"--seconds", "nan"}, StringList{"--skill", "god"},
               StringList{"--name", " "}, StringList{"--seed", "x"}, StringList{"--colour"});
  check_failure(run_process(get_program_path("fivefold-bot"), invalid_arguments), 2,
                invalid_arguments.front());
}

TEST_CASE("The match benchmark prints a deterministic event log as JSON lines") {
  const auto run_match_benchmark = [] {
    const ProcessResult result = run_process(get_program_path("fivefold-bench"),
                                             {"match", "--bots", "2", "--minutes", "0.5"});
    REQUIRE(result.exit_code == 0);
    std::vector<json> lines;
    std::istringstream output(result.standard_output);
    for (std::string line; std::getline(output, line);) lines.push_back(json::parse(line));
    for (const char* measurement_key : {"tick_ms", "tick_max_ms", "peak_memory_mb"}) {
      REQUIRE(lines.back().erase(measurement_key) == 1);
    }
    return lines;
  };
  const std::vector<json> lines = run_match_benchmark();
  CHECK(lines == run_match_benchmark());

  std::map<std::string, std::vector<json>> lines_by_event;
  for (const json& line : lines) lines_by_event[line.at("event")].push_back(line);
  REQUIRE(lines_by_event["wave"].size() == 3);
  CHECK(lines_by_event["wave"][1].at("t").get<double>() == Approx(19.97).margin(0.02));
  CHECK(lines_by_event["spawn"].at(0).at("kind") == "chaser");
  CHECK(lines_by_event["offer"].at(0).at("cards").size() == 3);
  CHECK(lines_by_event["pick"].at(0).contains("element"));
  CHECK(lines.back().at("event") == "end");
  CHECK(lines.back().at("t") == 30);
  CHECK(lines.back().at("kills") > 0);
  CHECK(lines.back().at("reactions").size() == 4);
}

}  // namespace
}  // namespace fivefold::test
