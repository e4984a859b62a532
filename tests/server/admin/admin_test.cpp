#include <future>

#include "server/admin/admin_console.hpp"
#include "server/admin/admin_output.hpp"
#include "server/admin/admin_socket.hpp"
#include "server/monitoring/metrics.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/subprocess/process.hpp"

using namespace fivefold;
using namespace fivefold::server;
using namespace std::chrono_literals;

TEST_CASE("split_command_line splits at whitespace outside double quotes") {
  CHECK(split_command_line(" kick  \"Ada L\" don't\r") ==
        CommandArguments{"kick", "Ada L", "don't"});
  CHECK(split_command_line("say \"unclosed quote") == CommandArguments{"say", "unclosed quote"});
  CHECK(split_command_line(" \t\r").empty());
}

TEST_CASE(
    "AdminSocket supports a long path, has owner-only permissions, preserves arguments and closes "
    "idle connections") {
  const test::TemporaryDirectory directory;
  const auto data_directory = directory.get_path() / std::string(200, 'a') / "내 폴더";
  create_directories(data_directory);
  AdminSocket socket(data_directory, 7);
  using std::filesystem::perms;
  CHECK(status(data_directory / "admin-7.sock").permissions() ==
        (perms::owner_read | perms::owner_write));
  CHECK_THROWS_WITH(AdminSocket(data_directory, 7), contains_text("change --port or --data-dir"));

  const auto idle_connection = LocalSocket::open_connection(data_directory / "admin-7.sock");
  const CommandArguments command{"say", "two words", "", "a\nb"};
  auto response_future =
      std::async([&] { return send_command(data_directory, 0, command, test::default_timeout); });
  CommandArguments received_command;
  REQUIRE(test::wait_until([&] {
    socket.poll_commands(Clock::now(), [&](const CommandArguments& command_line,
                                           const ResponseCallback& send_response) {
      received_command = command_line;
      send_response({"no", ExitCode::invalid_input});
    });
    return !received_command.empty();
  }));
  CHECK(received_command == command);
  const CommandResponse response = response_future.get();
  CHECK(response.text == "no");
  CHECK(response.exit_code == ExitCode::invalid_input);

  // An empty message means that the server has closed the connection.
  socket.poll_commands(Clock::now() + 1min, {});
  CHECK(idle_connection->receive_message(test::default_timeout) == "");
}

TEST_CASE("format_ban_list omits the oldest bans of an oversized list and applies the filter") {
  std::vector<Ban> bans;
  for (int id = 1; id <= 20000; ++id) {
    bans.push_back({.id = id,
                    .address = net::format_ip(net::IpAddress::from_ipv4(id)),
                    .reason = "a\x1b[2Jb"});
  }
  const std::string ban_list = format_ban_list(bans, "");
  CHECK(ban_list.size() < LocalSocket::max_message_bytes);
  CHECK(ban_list.starts_with("Older bans are omitted"));
  CHECK(ban_list.ends_with("#20000 1970-01-01  0.0.78.32  a[2Jb"));
  CHECK(format_ban_list(bans, "0.0.0.1 ") == "#1     1970-01-01  0.0.0.1  a[2Jb");
  CHECK(format_ban_list(bans, "absent") == "No bans match the filter");
}

TEST_CASE("Prometheus metrics have cumulative histogram buckets and escaped label values") {
  ServerMetrics metrics{
      .status = {.name = "a\"} 1\\", .phase = MatchPhase::warmup},
      .players = {{.packet_loss = 0.25F}, {.is_disconnected = true, .packet_loss = 1}}};
  metrics.tick_durations.record_duration(1500us);
  metrics.tick_durations.record_duration(1s);
  const std::string text = format_prometheus_metrics(metrics);
  for (const char* line : {
           R"(fivefold_info{name="a\"} 1\\",)",
           "fivefold_match_state{state=\"warmup\"} 1\n",
           "fivefold_tick_seconds_bucket{le=\"0.001\"} 0\n",
           "fivefold_tick_seconds_bucket{le=\"0.25\"} 1\n",
           "fivefold_tick_seconds_bucket{le=\"+Inf\"} 2\n",
           "fivefold_tick_seconds_sum 1.0015\n",
           "fivefold_packet_loss_ratio 0.25\n",
           "# TYPE fivefold_sent_bytes_total counter\n",
       }) {
    CHECK_THAT(text, contains_text(line));
  }
}

TEST_CASE("Prometheus metrics format large floating-point values without an exponent") {
  ServerMetrics metrics{.status = {.elapsed_ticks = 100'000 * ticks_per_second}};
  metrics.tick_durations.record_duration(200'000s);
  CHECK_THAT(format_prometheus_metrics(metrics),
             contains_text("fivefold_match_clock_seconds 100000\n") &&
                 contains_text("fivefold_tick_seconds_sum 200000\n"));
}
