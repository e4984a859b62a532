// Server startup, idle resource usage and shutdown.

#include <algorithm>
#include <csignal>
#include <ctime>
#include <format>
#include <fstream>
#include <list>
#include <sstream>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "shared/net/udp_socket.hpp"
#include "shared/protocol/hosting_status.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;
using namespace fivefold::test;
using namespace std::chrono_literals;

namespace {

void check_startup_error(const ProcessResult& result, const std::string& expected_message) {
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.standard_error, contains_text(expected_message));
  CHECK(std::ranges::count(result.standard_error, '\n') == 1);
}

ProcessResult run_server_process(StringList arguments, const StringList& environment = {}) {
  arguments.insert(arguments.begin(), {"--bind=127.0.0.1", "--port=0"});
  return run_process(get_program_path("fivefold-server"), arguments, environment);
}

std::chrono::nanoseconds get_cpu_time(ServerProcess& server) {
  clockid_t clock_id{};
  timespec cpu_time{};
  REQUIRE(clock_getcpuclockid(server.get_process().get_pid(), &clock_id) == 0);
  REQUIRE(clock_gettime(clock_id, &cpu_time) == 0);
  return std::chrono::seconds(cpu_time.tv_sec) + std::chrono::nanoseconds(cpu_time.tv_nsec);
}

long get_resident_bytes(ServerProcess& server) {
  long mapped_page_count = 0;
  long resident_page_count = 0;
  std::ifstream(std::format("/proc/{}/statm", server.get_process().get_pid())) >>
      mapped_page_count >> resident_page_count;
  return resident_page_count * sysconf(_SC_PAGESIZE);
}

}  // namespace

TEST_CASE("A running server applies options, environment variables and the config file") {
  const TemporaryDirectory directory;
  const ServerProcess server(
      {.arguments = {"--max-players", "3", "--config",
                     directory.write_file("a.toml", "mode = 'classic'\nname = 'Overridden'")},
       .environment = {"FIVEFOLD_NAME=Café \"5\"", "FIVEFOLD_MAX_PLAYERS=9"}});
  const QueryOutput status = server.query_status();
  CHECK(status.name == "Café \"5\"");
  CHECK(status.mode == "classic");
  CHECK(status.max_players == 3);
  CHECK(status.players == 0);
  CHECK_FALSE(status.password);
  CHECK(server.wait_for_log("fivefold --connect " + server.get_address()));
  CHECK(server.wait_for_log("with seed"));
}

TEST_CASE("A startup error exits with 2 and prints one line that names the cause") {
  const TemporaryDirectory directory;
  const net::UdpSocket bound_socket({net::loopback_ip, 0});
  const std::string port = std::to_string(bound_socket.get_address().port);
  check_startup_error(run_server_process({"--port", port}), port);
  check_startup_error(run_server_process({"--bind", "192.0.2.1"}), "192.0.2.1");
  check_startup_error(run_server_process({"--bind", "nonsense"}), "--bind");
  check_startup_error(run_server_process({"--max-player=3"}), "did you mean '--max-players'?");
  check_startup_error(run_server_process({"--mode", "versus", "--start-at", "900"}), "--start-at");
  check_startup_error(run_server_process({"chek"}), "chek");
  check_startup_error(run_server_process({"--mode", "clasic"}), "classic");
  check_startup_error(run_server_process({"--map", directory.get_path() / "absent.tmx"}),
                      "absent.tmx");
  check_startup_error(
      run_server_process({"--rules", directory.write_file("bad.toml", "[horde]\nx = 1")}),
      "bad.toml:2");
  check_startup_error(run_server_process({"--identity-file", directory.write_file("key", "?")}),
                      "key: ");
  check_startup_error(run_server_process({"--data-dir", directory.write_file("file", "")}),
                      "--data-dir");
  check_startup_error(run_server_process({}, {"AGONES_SDK_HTTP_PORT=x"}), "AGONES_SDK_HTTP_PORT");

  create_directory(directory.get_path() / "bin");
  copy(get_program_path("fivefold-server"), directory.get_path() / "bin");
  check_startup_error(run_process(directory.get_path() / "bin/fivefold-server", {"check"}),
                      "asset is missing");
}

TEST_CASE("A server whose port is in use reports the cause and the hint to its parent") {
  const TemporaryDirectory directory;
  const net::UdpSocket bound_socket({net::loopback_ip, 0});
  const std::string port = std::to_string(bound_socket.get_address().port);
  ChildProcess server(
      get_program_path("fivefold-server"),
      {.arguments = {"--port", port, "--data-dir", directory.get_path(), "--report-to-parent"},
       .stderr_path = "/dev/null",
       .has_report_channel = true});
  REQUIRE(server.wait_for_exit(default_timeout) == 2);
  const auto failure = std::get<protocol::StartupFailure>(
      protocol::decode_report(server.receive_report().value()).value());
  CHECK_THAT(failure.cause, contains_text(port));
  CHECK_THAT(failure.hint, contains_text("port") && !contains_text("--"));
}

TEST_CASE("The error for an unwritable data directory names the directory and suggests chown") {
  const TemporaryDirectory directory;
  const auto read_only_directory = directory.get_path() / "volume";
  create_directory(read_only_directory);
  permissions(read_only_directory,
              std::filesystem::perms::owner_read | std::filesystem::perms::owner_exec);
  // As root, drop CAP_DAC_OVERRIDE, which bypasses file permissions.
  const StringList launcher =
      geteuid() == 0 ? StringList{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"}
                     : StringList{};
  CHECK_THROWS_WITH(
      ServerProcess({.data_directory = read_only_directory, .launcher = launcher}),
      contains_text(read_only_directory.string() + ": user") && contains_text("chown"));
}

TEST_CASE("The check subcommand prints the settings without opening a port or writing a file") {
  const TemporaryDirectory directory;
  const net::UdpSocket bound_socket({net::loopback_ip, 0});
  const ProcessResult result =
      run_process(get_program_path("fivefold-server"),
                  {"check", "--port", std::to_string(bound_socket.get_address().port), "--password",
                   "hunter2", "--data-dir", directory.get_path() / "data"},
                  {"FIVEFOLD_MODE=versus"});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.standard_output, contains_text("mode = versus  (FIVEFOLD_MODE)"));
  CHECK_THAT(result.standard_output, contains_text("with a password") && !contains_text("hunter2"));
  CHECK_THAT(result.standard_output, contains_text("spawners"));
  CHECK(is_empty(directory.get_path()));
}

TEST_CASE("The check subcommand rejects an invalid identity file or data directory") {
  const TemporaryDirectory directory;
  const std::string file = directory.write_file("invalid", "?");
  check_startup_error(run_server_process({"check", "--identity-file", file}), "invalid: ");
  check_startup_error(run_server_process({"check", "--data-dir", file}), "--data-dir");
}

TEST_CASE("The error for a query or join without a response names the UDP port") {
  const net::UdpSocket unresponsive_socket({net::loopback_ip, 0});
  const std::string expected_hint =
      std::format("UDP port {}", unresponsive_socket.get_address().port);
  const IdleClient player(net::to_string(unresponsive_socket.get_address()), "Ada");
  const ProcessResult result =
      run_process(get_program_path("fivefold-server"),
                  {"query", net::to_string(unresponsive_socket.get_address())});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.standard_error, contains_text(expected_hint));
  CHECK_THAT(player.wait_for_error().hint, contains_text(expected_hint));
}

TEST_CASE("The server strips the password file's trailing newline and does not log the password") {
  const TemporaryDirectory directory;
  const ServerProcess server(
      {.arguments = {"--password-file", directory.write_file("secret", "hunter2\r\n")}});
  CHECK(IdleClient(server.get_address(), "Ada", "hunter2").wait_for_join());
  CHECK_FALSE(IdleClient(server.get_address(), "Bo", "hunter3").wait_for_join());
  CHECK(server.query_status().password);
  CHECK_THAT(server.read_log(), !contains_text("hunter"));
}

TEST_CASE(
    "An empty server uses under 0.5% CPU and 30 MB with a null, closed or piped standard input") {
  std::list<ServerProcess> servers;
  for (const char* script :
       {R"(exec "$@" </dev/null)", R"(exec "$@" <&-)", R"(exec "$@" < <(:))"}) {
    servers.emplace_back(ServerProcessOptions{.arguments = {"--http", "127.0.0.1:0"},
                                              .launcher = {"bash", "-c", script, "bash"}});
  }
  std::vector<std::chrono::nanoseconds> initial_cpu_times;
  for (ServerProcess& server : servers) REQUIRE(server.wait_for_state("warmup"));
  for (ServerProcess& server : servers) initial_cpu_times.push_back(get_cpu_time(server));
  const Time start_time = Clock::now();
  std::this_thread::sleep_for(4s);
  for (std::size_t i = 0; ServerProcess& server : servers) {
    const std::chrono::duration<double> cpu_time = get_cpu_time(server) - initial_cpu_times[i++];
    CHECK(cpu_time / (Clock::now() - start_time) < 0.005);
    CHECK(get_resident_bytes(server) < 30'000'000);
    CHECK(server.run_admin_command({"status"}).exit_code == 0);
  }
}

TEST_CASE("On SIGTERM or SIGHUP, the server notifies players, saves run records and exits with 0") {
  const TemporaryDirectory directory;
  {
    ServerProcess server(make_short_run_options(directory));
    const IdleClient player(server.get_address(), "Ada");
    REQUIRE(wait_until([&] { return !player.get_state().match_results.empty(); }));
    server.get_process().send_signal(GENERATE(SIGTERM, SIGHUP));
    CHECK(server.get_process().wait_for_exit().exit_code == 0);
    CHECK(player.wait_for_error().kind == ConnectionErrorKind::server_stopped);
  }
  CHECK_THAT(ServerProcess(make_short_run_options(directory))
                 .run_admin_command({"records"})
                 .standard_output,
             contains_text("Ada"));
}

TEST_CASE("A new run starts after a defeat, and after a player joins an empty server") {
  const TemporaryDirectory directory;
  const ServerProcess server(make_short_run_options(directory));
  {
    const IdleClient player(server.get_address(), "Ada");
    REQUIRE(wait_until([&] {
      const auto match_results = player.get_state().match_results;
      return !match_results.empty() && match_results.back().best_runs.size() >= 2;
    }));
    const protocol::MatchResultsMessage last_results = player.get_state().match_results.back();
    CHECK(last_results.results.outcome == MatchOutcome::defeat);
    CHECK(last_results.best_runs[0].duration_ticks >= last_results.best_runs[1].duration_ticks);
    CHECK(last_results.best_runs[0].player_names == StringList{"Ada"});
  }
  REQUIRE(server.wait_for_log("Ada left"));
  REQUIRE(server.wait_for_state("warmup"));
  const IdleClient second_player(server.get_address(), "Bo");
  CHECK(wait_until([&] { return !second_player.get_state().match_results.empty(); }));
}

TEST_CASE("The JSON log has one object per line when a player name contains special characters") {
  ServerProcess server({.arguments = {"--log-format", "json"}});
  REQUIRE(IdleClient(server.get_address(), R"(A"}\ %s {0})").wait_for_join());
  REQUIRE(server.get_process().terminate_process() == 0);
  std::istringstream log(server.read_log());
  std::string messages;
  for (std::string line; std::getline(log, line);) {
    const auto entry = nlohmann::json::parse(line);
    CHECK(entry.size() == 3);
    messages += entry.at("message").get<std::string>();
  }
  CHECK_THAT(messages, contains_text(R"(A"}\ %s {0} joined)"));
}
