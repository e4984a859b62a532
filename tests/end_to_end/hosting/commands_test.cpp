// Admin commands and the persistence of their effects.

#include <csignal>
#include <future>
#include <list>

#include <sys/resource.h>

#include "server/admin/admin_socket.hpp"
#include "shared/core/random.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/end_to_end/hosting/idle_client.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;
using namespace fivefold::test;

namespace {

ServerProcessOptions make_endless_run_options() {
  return {.arguments = {"--warmup", "0", "--invulnerable"}};
}

void limit_file_size(ServerProcess& server, rlim_t max_bytes) {
  const rlimit limit{max_bytes, RLIM_INFINITY};
  REQUIRE(prlimit(server.get_process().get_pid(), RLIMIT_FSIZE, &limit, nullptr) == 0);
}

bool wait_for_match_clock_advance(const ServerProcess& server) {
  const double initial_seconds = server.query_status().clock_s;
  return wait_until([&] { return server.query_status().clock_s > initial_seconds; });
}

/// Bans consecutive addresses from `first_ip` until a command fails. Returns the addresses for
/// which the command succeeded.
StringList ban_until_failure(const std::filesystem::path& data_directory, std::uint32_t first_ip) {
  StringList banned_addresses;
  for (std::uint32_t ip = first_ip;; ++ip) {
    const auto response = server::send_command(
        data_directory, 0, {"ban", net::format_ip(net::IpAddress::from_ipv4(ip))}, default_timeout);
    if (response.exit_code != server::ExitCode::success) return banned_addresses;
    banned_addresses.push_back(net::format_ip(net::IpAddress::from_ipv4(ip)));
  }
}

}  // namespace

TEST_CASE("status, players, say, pause, resume, restart and kick apply to a running match") {
  const ServerProcess server(make_endless_run_options());
  const IdleClient player(server.get_address(), "Ada L");
  REQUIRE(server.wait_for_state("in_progress"));
  CHECK_THAT(server.run_admin_command({"status"}).standard_output,
             contains_text("players  1 of 16"));
  CHECK_THAT(server.run_admin_command({"players"}).standard_output,
             contains_text("Ada L") && contains_text("127.0.0.1"));

  server.run_admin_command({"say", "check", "the\x1b", "door"});
  CHECK(wait_until([&] {
    const auto chat_messages = player.get_state().chat_messages;
    return std::ranges::count(chat_messages, "check the door", &protocol::ChatMessage::text) == 1;
  }));

  REQUIRE(wait_until([&] { return server.query_status().clock_s > 1; }));
  server.run_admin_command({"pause"});
  const double paused_clock_seconds = server.query_status().clock_s;
  CHECK_THAT(server.run_admin_command({"status"}).standard_output, contains_text("paused"));
  CHECK(server.query_status().clock_s == paused_clock_seconds);
  server.run_admin_command({"resume"});
  CHECK(wait_for_match_clock_advance(server));

  server.run_admin_command({"restart"});
  CHECK(wait_until([&] { return server.query_status().clock_s < paused_clock_seconds; }));
  CHECK(server.wait_for_state("in_progress"));

  CHECK(server.run_admin_command({"kick", "Ada L", "too", "loud"}).exit_code == 0);
  CHECK(player.wait_for_error().kind == ConnectionErrorKind::kicked);
  CHECK_THAT(player.wait_for_error().message, contains_text("too loud"));
  CHECK(IdleClient(server.get_address(), "Ada L").wait_for_join());
}

TEST_CASE("An invalid admin command exits with 2 and prints a hint") {
  const ServerProcess server;
  for (const auto& [command, expected_message] : std::vector<std::pair<StringList, std::string>>{
           {{"staus"}, "did you mean 'status'?"},
           {{"kick"}, "usage: kick PLAYER"},
           {{"stop", "now"}, "usage: stop"},
           {{"kick", "Nobody"}, "see 'players'"},
           {{"unban", "9"}, "see 'bans'"},
           {{"mode", "clasic"}, "classic"},
           {{"map", "absent.tmx"}, "absent.tmx"},
           {{"say", std::string(5000, 'a')}, "shorten it"},
       }) {
    const ProcessResult result = server.run_admin_command(command);
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.standard_error, contains_text(expected_message));
  }
  CHECK(server.query_status().mode == "survival");
}

TEST_CASE("kick rejects a name that equals another player's id as ambiguous") {
  const ServerProcess server;
  const IdleClient player_with_id_0(server.get_address(), "Ada");
  REQUIRE(player_with_id_0.wait_for_join());
  const IdleClient player_named_0(server.get_address(), "0");
  REQUIRE(player_named_0.wait_for_join());
  CHECK_THAT(server.run_admin_command({"kick", "0"}).standard_error, contains_text("'#0' or '#1'"));
  CHECK(server.run_admin_command({"kick", "#1"}).standard_output == "Kicked 0\n");
  CHECK(server.query_status().players == 1);
}

TEST_CASE("After the mode and map commands, a client receives the new map and a run starts") {
  const ServerProcess server(make_endless_run_options());
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(player.wait_for_join());
  CHECK(server.run_admin_command({"mode", "classic"}).exit_code == 0);
  CHECK(server.run_admin_command({"map", "Caldera"}).standard_output ==
        "Playing classic on caldera\n");
  CHECK(wait_until([&] { return player.get_state().map == "caldera"; }));
  CHECK(server.wait_for_state("in_progress"));
}

TEST_CASE("status reports a pause on an empty server") {
  const ServerProcess server;
  REQUIRE(server.wait_for_state("warmup"));
  server.run_admin_command({"pause"});
  CHECK_THAT(server.run_admin_command({"status"}).standard_output, contains_text("warmup, paused"));
  server.run_admin_command({"resume"});
  CHECK_THAT(server.run_admin_command({"status"}).standard_output, !contains_text("paused"));
}

TEST_CASE("Commands from standard input run in order") {
  ServerProcess server({.launcher = {"bash", "-c", R"(exec "$@" < <(printf "$0"))",
                                     R"(ban 192.0.2.7 "a b"\r\n\nbans\nnonsense\nstop)"}});
  const ProcessResult result = server.get_process().wait_for_exit();
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.standard_output, contains_text("Banned 192.0.2.7\n#1"));
  CHECK_THAT(result.standard_output, contains_text("192.0.2.7  a b\nunknown command"));
}

TEST_CASE("ban rejects a local player's key but not loopback, also after a restart, until unban") {
  const TemporaryDirectory directory;
  {
    const ServerProcess server({.data_directory = directory.get_path()});
    const IdleClient player(server.get_address(), "Ada");
    REQUIRE(player.wait_for_join());
    CHECK(server.run_admin_command({"ban", "Ada", "cheating"}).standard_output ==
          "Banned Ada (key only)\n");
    CHECK(player.wait_for_error().kind == ConnectionErrorKind::banned);
  }
  const ServerProcess server({.data_directory = directory.get_path()});
  CHECK_THAT(IdleClient(server.get_address(), "Ada").wait_for_error().message,
             contains_text("cheating"));
  CHECK(IdleClient(server.get_address(), "Same address").wait_for_join());
  CHECK(server.run_admin_command({"unban", "Ada"}).exit_code == 0);
  CHECK(IdleClient(server.get_address(), "Ada").wait_for_join());
}

TEST_CASE("A practice run (FIVEFOLD_START_AT) is not saved in the records") {
  const TemporaryDirectory directory;
  ServerProcessOptions options = make_short_run_options(directory);
  options.environment = {"FIVEFOLD_START_AT=60"};
  const ServerProcess server(options);
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(wait_until([&] { return !player.get_state().match_results.empty(); }));
  CHECK(player.get_state().match_results[0].best_runs.empty());
  CHECK_THAT(server.run_admin_command({"records"}).standard_output, contains_text("No records"));
}

TEST_CASE("A database write failure is logged, preserves saved bans and does not stop the match") {
  ServerProcess server(make_endless_run_options());
  const IdleClient player(server.get_address(), "Ada");
  REQUIRE(server.wait_for_state("in_progress"));
  REQUIRE(server.run_admin_command({"ban", "192.0.2.1"}).exit_code == 0);

  limit_file_size(server, 4096);  // Enough for the log, but not for a database page write.
  CHECK(server.run_admin_command({"ban", "192.0.2.2"}).exit_code == 1);
  CHECK(server.run_admin_command({"unban", "192.0.2.1"}).exit_code == 1);
  CHECK(server.wait_for_log("check the free disk space"));
  CHECK_THAT(server.run_admin_command({"bans"}).standard_output,
             contains_text("not saved   192.0.2.2"));
  CHECK(wait_for_match_clock_advance(server));

  limit_file_size(server, RLIM_INFINITY);
  CHECK(server.run_admin_command({"ban", "192.0.2.3"}).exit_code == 0);
  server.get_process().terminate_process();
  CHECK_THAT(
      ServerProcess({.data_directory = server.get_data_directory()})
          .run_admin_command({"bans"})
          .standard_output,
      !contains_text("192.0.2.1") && contains_text("192.0.2.2") && contains_text("192.0.2.3"));
}

TEST_CASE("Every ban whose command succeeded persists after SIGKILL at a random time") {
  const TemporaryDirectory directory;
  Random random(5);
  StringList banned_addresses;
  for (std::uint32_t iteration = 0; iteration < 6; ++iteration) {
    std::vector<std::future<StringList>> ban_tasks(8);
    ServerProcess server({.data_directory = directory.get_path()});
    for (std::uint32_t i = 0; i < ban_tasks.size(); ++i) {
      // Each task bans a distinct range of 10.0.0.0/8.
      ban_tasks[i] = std::async(ban_until_failure, directory.get_path(),
                                10U << 24 | iteration << 16 | i << 12);
    }
    REQUIRE(server.wait_for_log("Banned"));
    std::this_thread::sleep_for(std::chrono::milliseconds(random.next_int(0, 300)));
    server.get_process().send_signal(SIGKILL);
    for (auto& task : ban_tasks) banned_addresses.append_range(task.get());
  }
  REQUIRE_FALSE(banned_addresses.empty());
  const std::string bans = ServerProcess({.data_directory = directory.get_path()})
                               .run_admin_command({"bans"})
                               .standard_output;
  for (const std::string& address : banned_addresses)
    REQUIRE_THAT(bans, contains_text(address + "\n"));
}

TEST_CASE("Servers that start concurrently in a new data directory share one identity key") {
  const TemporaryDirectory directory;
  const StringList arguments{"--bind=127.0.0.1", "--port=0", "--data-dir",
                             directory.get_path() / "data"};
  std::list<TestProcess> servers;
  for (int i = 0; i < 3; ++i) servers.emplace_back(get_program_path("fivefold-server"), arguments);
  for (TestProcess& server : servers) {
    wait_until(
        [&] { return !server.is_running() || server.read_standard_error().contains("Playing"); });
    const auto key =
        net::Identity::load_or_create(directory.get_path() / "data/server.key").public_key;
    CHECK_THAT(server.read_standard_error(), contains_text(net::format_fingerprint(key)));
  }
}

TEST_CASE("Servers in one data directory share bans, and ctl requires --port to select one") {
  const ServerProcess first_server({.arguments = {"--name", "One"}});
  ServerProcess second_server({.data_directory = first_server.get_data_directory()});
  CHECK(first_server.run_admin_command({"ban", "127.0.0.1"}).exit_code == 0);
  CHECK(wait_until(
      [&] { return second_server.run_admin_command({"bans"}).standard_output.starts_with("#1"); }));
  // A solo server ignores bans.
  const ServerProcess solo_server(
      {.arguments = {"--solo"}, .data_directory = first_server.get_data_directory()});
  CHECK(IdleClient(solo_server.get_address(), "Ada").wait_for_join());

  const StringList status_command{"ctl", "status", "--data-dir", first_server.get_data_directory()};
  CHECK_THAT(run_process(get_program_path("fivefold-server"), status_command).standard_error,
             contains_text("select one with --port"));
  CHECK(second_server.run_admin_command({"stop"}).exit_code == 0);
  CHECK(second_server.get_process().wait_for_exit().exit_code == 0);
  CHECK_THAT(run_process(get_program_path("fivefold-server"), status_command).standard_output,
             contains_text("One"));
}
