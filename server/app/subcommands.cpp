#include "server/app/subcommands.hpp"

#include <array>
#include <format>
#include <print>
#include <stdexcept>

#include "server/admin/admin_socket.hpp"
#include "server/admin/invite_manager.hpp"
#include "server/admin/match_loader.hpp"
#include "server/monitoring/json.hpp"
#include "server/monitoring/metrics.hpp"
#include "server/storage/database.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/identity.hpp"
#include "shared/net/status_query.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/server_platform.hpp"

namespace fivefold::server {
namespace {

constexpr std::chrono::seconds query_timeout{2};
/// Long enough for the `map` command to load the largest arena.
constexpr std::chrono::seconds command_timeout{60};

void print_line(const std::string& line) { std::println("{}", sanitize_text(line, line.size())); }

void print_settings(const RawSettings& raw_settings) {
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const auto it = raw_settings.find(setting.key);
    if (it != raw_settings.end()) {
      const bool is_secret = setting.type == SettingType::secret;
      print_line(std::format("{} = {}  ({})", setting.key, is_secret ? "(hidden)" : it->second.text,
                             it->second.source_location));
    } else if (!setting.default_value.empty()) {
      print_line(std::format("{} = {}  (default)", setting.key, setting.default_value));
    }
  }
}

void print_match_summary(const MatchFiles& files) {
  const Rules& rules = files.rules;
  const ArenaDefinition& arena = files.arena.definition;
  print_line(std::format("Rules: {} cards, {} abilities, {} weapons, {} enemy kinds, {} reactions",
                         rules.cards.size(), rules.abilities.size(), rules.weapons.size(),
                         rules.enemies.size(), rules.reactions.size()));
  print_line(std::format(
      "Arena: {}, {} by {} units, {} walls, {} player starts, {} spawners, {} boss "
      "gates, {} crates",
      arena.name, arena.size.x, arena.size.y, arena.walls.size(), arena.player_starts.size(),
      arena.spawners.size(), arena.boss_gates.size(), arena.crates.size()));
}

/// Returns the error that prevents the server from writing `ready_file`, once it has created the
/// data directory.
std::error_code get_ready_file_error(const ServerSettings& settings) {
  const std::filesystem::path directory = absolute(settings.ready_file).parent_path();
  const std::error_code error = get_write_access_error(directory / ".");
  if (error != std::errc::no_such_file_or_directory) return error;
  const auto relative_path = weakly_canonical(absolute(settings.data_directory))
                                 .lexically_relative(weakly_canonical(directory));
  const bool is_created_at_startup = *relative_path.begin() != "..";
  return is_created_at_startup ? std::error_code() : error;
}

void check_write_error(const std::filesystem::path& file, std::error_code error) {
  if (!error) return;
  throw UserError("{}: cannot write the file ({})", file.string(), error.message())
      .with_hint("check that its directory exists and is writable");
}

/// Validates the paths that the server writes to, without creating them.
void validate_data_paths(const ServerSettings& settings) {
  std::error_code filesystem_error;
  if (is_regular_file(settings.data_directory, filesystem_error)) {
    throw UserError("--data-dir: expected a directory, got the file {}",
                    settings.data_directory.string());
  }
  validate_data_directory(settings.data_directory);
  if (is_file_missing(settings.identity_file)) {
    check_write_error(settings.identity_file,
                      get_directory_creation_error(absolute(settings.identity_file).parent_path()));
  }
  if (!settings.ready_file.empty())
    check_write_error(settings.ready_file, get_ready_file_error(settings));
}

/// Throws a UserError if the database prevents startup. Returns a note if startup would repair it.
std::optional<std::string> validate_database(const ServerSettings& settings) {
  const std::filesystem::path file = settings.data_directory / database_file_name;
  try {
    if (Database::validate_file(file)) return std::nullopt;
    return std::format(
        "{}: not validated, because the server must first roll back an interrupted transaction",
        file.string());
  } catch (const DamagedDatabaseError& error) {
    if (!settings.is_solo) throw;
    return std::format("{}; a solo server renames the file and starts with an empty database",
                       error.get_cause());
  }
}

/// Returns the text of the server's response. Throws on failure, with the exception type that
/// run_program() maps to the response's exit code.
std::string send_admin_command(const RawSettings& raw_settings, const CommandArguments& command,
                               std::chrono::seconds timeout) {
  const ServerSettings settings = parse_settings(raw_settings);
  const std::uint16_t port = raw_settings.contains("port") ? settings.port : 0;
  const CommandResponse response = send_command(settings.data_directory, port, command, timeout);
  if (response.exit_code == ExitCode::invalid_input) throw UserError("{}", response.text);
  if (response.exit_code == ExitCode::failure) throw std::runtime_error(response.text);
  return response.text;
}

}  // namespace

int run_check_subcommand(const RawSettings& raw_settings, const Environment& environment) {
  const ServerSettings settings = parse_settings(raw_settings);
  const bool has_password = !read_password(settings).empty();
  validate_data_paths(settings);
  const std::array storage_notes{
      net::Identity::validate_file(settings.identity_file),
      net::Identity::validate_file(InviteManager::get_key_path(settings)),
      validate_database(settings)};
  const MatchFiles files = read_match_files(settings);
  const std::vector<std::string> warnings = validate_match_files(files);

  print_settings(raw_settings);
  print_line(std::format(
      "Server: '{}' on {}, {} player slots, {} a password, data in {}", settings.name,
      format_listen_address({settings.bind_address, settings.port}), settings.max_player_count,
      has_password ? "with" : "without", settings.data_directory.string()));
  print_match_summary(files);
  for (const std::string& warning : warnings) print_line("Note: " + warning);
  for (const std::string& warning : collect_environment_warnings(environment))
    print_line("Note: " + warning);
  for (const std::optional<std::string>& note : storage_notes) {
    if (note) print_line("Note: " + *note);
  }
  print_line("OK");
  return 0;
}

int run_query_subcommand(const std::string& address) {
  const net::ServerTarget target = net::parse_server_target(address);
  const auto response =
      net::query_server_status(net::AddressResolver(target.addresses), query_timeout);
  if (!response) {
    throw std::runtime_error(
        std::format("{}: no response within {} s; check that the server is running and that UDP "
                    "port {} is open",
                    net::to_string(target), query_timeout.count(), target.addresses.front().port));
  }
  const auto status = protocol::decode_status(*response);
  if (!status) {
    throw std::runtime_error(
        net::to_string(target) +
        ": cannot decode the status response; use the same Fivefold version as the server");
  }
  std::println("{}", to_json(*status));
  return 0;
}

int run_ctl_subcommand(const RawSettings& raw_settings, CommandArguments command) {
  // Make the path absolute, because the server may have a different working directory.
  if (command.size() == 2 && command[0] == "map" && is_map_file_path(command[1])) {
    command[1] = std::filesystem::absolute(command[1]).string();
  }
  std::println("{}", send_admin_command(raw_settings, command, command_timeout));
  return 0;
}

int run_health_subcommand(const RawSettings& raw_settings) {
  // Commands run on the server loop's thread, so any response proves that the loop is running.
  std::println("{}", send_admin_command(raw_settings, {"status"}, heartbeat_timeout));
  return 0;
}

}  // namespace fivefold::server
