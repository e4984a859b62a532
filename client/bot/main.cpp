// fivefold-bot: headless clients for filling a lobby or load-testing a server.
#include <deque>
#include <format>
#include <print>
#include <thread>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "client/bot/bot_client.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/command_line.hpp"
#include "shared/platform/platform.hpp"
#include "shared/protocol/password.hpp"

namespace fivefold::bot {
namespace {

struct BotOptions {
  std::string address = "127.0.0.1";
  int bot_count = 1;
  double duration_seconds = 0;
  std::string name = "Bot";
  std::string password;
  std::uint64_t seed = 1;
  std::string skill = "good";
  std::filesystem::path data_directory;
};

void add_bot_options(CLI::App& app, BotOptions& options) {
  // Exceeds the server's player limit, so that rejection by a full server can be tested.
  constexpr int max_bot_count = 64;
  constexpr double max_duration_seconds = 365 * 24 * 3600;
  app.option_defaults()->always_capture_default();
  app.add_option("--connect", options.address, "Server address or invite")
      ->type_name("HOST[:PORT]|INVITE");
  app.add_option("--count", options.bot_count, "Number of bots")
      ->check(CLI::Range(1, max_bot_count));
  app.add_option("--seconds", options.duration_seconds, "Duration in seconds; 0 runs until Ctrl+C")
      ->check(CLI::Range(0.0, max_duration_seconds));
  app.add_option("--name", options.name, "Player name; additional bots append a number");
  app.add_option("--password", options.password, "Server password")->envname("FIVEFOLD_PASSWORD");
  app.add_option(
      "--seed", options.seed,
      "Identity seed; on this machine, the same seed and name rejoin as the same players");
  app.add_option("--data-dir", options.data_directory,
                 "Directory for bot.key and known-servers (default: $XDG_DATA_HOME/fivefold)")
      ->type_name("DIRECTORY");
  app.add_option("--skill", options.skill, "Skill level: " + join_strings(skill_names, ", "));
}

/// Throws a UserError for an option that is invalid regardless of the server.
void validate_options(const BotOptions& options) {
  try {
    net::parse_server_target(options.address);
  } catch (const UserError& error) {
    throw error.with_location("--connect");
  }
  if (std::isnan(options.duration_seconds))
    throw UserError("--seconds: expected a number, got NaN");
  if (sanitize_text(options.name, max_player_name_length).empty())
    throw UserError("--name: expected at least one visible character, got a blank name");
  try {
    protocol::parse_password(options.password);
  } catch (const UserError& error) {
    throw error.with_location("--password");
  }
}

/// The files that identify this machine's bots and the servers that they have joined.
struct BotStorage {
  net::Identity master_key;
  std::filesystem::path known_servers_file;
};

/// A load test often runs as a user who has no writable home directory. Its bots then play with a
/// temporary key.
BotStorage open_bot_storage(const BotOptions& options) {
  const bool is_explicit = !options.data_directory.empty();
  try {
    const std::filesystem::path directory =
        is_explicit ? options.data_directory : get_user_data_directory();
    return {net::Identity::load_or_create(directory / "bot.key"), directory / "known-servers"};
  } catch (const UserError& error) {
    if (is_explicit) throw;
    spdlog::warn("These bots cannot rejoin after a restart: {}", sanitize_text(error.what(), 1000));
    return {net::Identity::generate_random()};
  }
}

/// A server on this machine is not pinned: it has no network path on which to be impersonated, and
/// test servers get a new key each time.
bool is_loopback_server(const std::string& address) {
  const std::string host = net::parse_server_target(address).addresses.front().host;
  const auto ip = net::parse_ip(host);
  return ip ? ip->is_loopback() : host == "localhost";
}

JoinOptions make_join_options(const BotOptions& options, const BotStorage& storage,
                              int bot_number) {
  // Bot 1 has no suffix, so that its name does not depend on `options.bot_count`.
  const std::string suffix = bot_number > 1 ? std::format(" {}", bot_number) : "";
  return {
      .address = options.address,
      .name = sanitize_text(options.name, max_player_name_length - suffix.size()) + suffix,
      .password = options.password,
      .identity = net::Identity::from_secret_key(storage.master_key.derive_secret(
          std::format("bot {} {} {}", options.seed, bot_number, options.name))),
      .known_servers_file = is_loopback_server(options.address) ? "" : storage.known_servers_file};
}

bool has_connection_ended(const BotClient& bot) {
  return bot.get_session().get_state() == ConnectionState::ended;
}

void run_bots(std::deque<BotClient>& bots, double duration_seconds) {
  // An input packet is sent every 2 ticks, so updating more often would only cost CPU time.
  constexpr auto update_interval = Duration(std::chrono::seconds(2)) / ticks_per_second;
  const Time start_time = Clock::now();
  for (Time next_update_time = start_time;
       !is_stop_requested() && !std::ranges::all_of(bots, has_connection_ended);) {
    const std::chrono::duration<double> elapsed_time = Clock::now() - start_time;
    if (duration_seconds > 0 && elapsed_time.count() >= duration_seconds) break;
    for (BotClient& bot : bots) bot.update_bot(Clock::now());
    next_update_time = std::max(next_update_time + update_interval, Clock::now());
    std::this_thread::sleep_until(next_update_time);
  }
}

void print_reports(const std::deque<BotClient>& bots) {
  auto reports = nlohmann::ordered_json::array();
  for (const BotClient& bot : bots) {
    const BotReport report = bot.make_report();
    const auto max_interval =
        std::chrono::round<std::chrono::milliseconds>(report.max_snapshot_interval);
    reports.push_back(
        {{"name", report.name},
         {"joined", report.has_joined},
         {"disconnects", report.disconnect_count},
         {"snapshots", report.snapshot_count},
         {"max_snapshot_gap_ms", max_interval.count()},
         {"mean_visible_enemies", std::round(report.mean_visible_enemy_count * 10) / 10},
         {"level", report.level},
         {"kills", report.kill_count}});
  }
  std::println("{}", nlohmann::ordered_json{{"bots", reports}}.dump());
}

/// Throws std::runtime_error with the reason if `bot` did not join or was ever disconnected.
void require_stable_connection(const BotClient& bot, const std::string& address) {
  const BotReport report = bot.make_report();
  const auto throw_error = [&](std::string_view reason) {
    throw std::runtime_error(std::format("{}: {}", report.name, reason));
  };
  const auto throw_connection_error = [&](const ConnectionError& error) {
    throw_error(error.message + " " + error.hint);
  };
  if (has_connection_ended(bot)) throw_connection_error(bot.get_session().get_error());
  if (!report.has_joined)
    throw_connection_error(ConnectionError::make_no_response(net::parse_server_target(address)));
  if (report.disconnect_count > 0)
    throw_error("The connection to the server was lost during the match.");
}

int run_bot_program(int argc, const char* const* argv) {
  CLI::App app(
      "Headless Fivefold clients. Prints a JSON report, and exits with 0 if every bot joined and "
      "stayed connected.",
      "fivefold-bot");
  BotOptions options;
  add_bot_options(app, options);
  if (!parse_command_line(app, argc, argv)) return 0;
  validate_options(options);
  const BotSkill skill = parse_skill(options.skill);

  install_stop_signal_handlers();
  const BotStorage storage = open_bot_storage(options);
  NavmeshCache navmesh_cache;
  std::deque<BotClient> bots;
  for (int bot_number = 1; bot_number <= options.bot_count; ++bot_number) {
    bots.emplace_back(make_join_options(options, storage, bot_number), skill, navmesh_cache);
  }
  run_bots(bots, options.duration_seconds);
  print_reports(bots);
  for (const BotClient& bot : bots) require_stable_connection(bot, options.address);
  return 0;
}

}  // namespace
}  // namespace fivefold::bot

int main(int argc, char** argv) {
  return fivefold::run_program("fivefold-bot",
                               [&] { return fivefold::bot::run_bot_program(argc, argv); });
}
