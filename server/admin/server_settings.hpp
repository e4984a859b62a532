// The server's settings. Each is declared once, in server_settings.cpp, and can be set by a
// command-line option, an environment variable or a config file key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/monitoring/logging.hpp"
#include "server/simulation/state/match_config.hpp"
#include "shared/net/address.hpp"

namespace fivefold::server {

/// Who may join. A password, if set, is required in every mode, unless the player has the invite.
enum class AccessMode : std::uint8_t {
  open,
  lan,     ///< Like `open`, but IPv6 is accepted only from the local network.
  invite,  ///< The invite or the password is required.
};

/// Parsed settings. Defaults and descriptions are in get_setting_descriptors().
struct ServerSettings {
  net::IpAddress bind_address;
  std::uint16_t port = 0;
  bool should_map_port = false;
  std::string public_address;  ///< A valid HOST[:PORT], or empty.
  AccessMode access_mode{};
  std::string name;
  int max_player_count = 0;
  std::string password;
  std::filesystem::path password_file;
  std::string mode;
  std::string map;
  std::filesystem::path rules_file;
  std::optional<std::uint64_t> seed;
  Seconds warmup_seconds = 0;
  simulation::PracticeConfig practice;
  std::filesystem::path data_directory;
  std::filesystem::path identity_file;
  std::optional<net::HostAndPort> http_address;
  LogFormat log_format{};
  bool is_solo = false;
  std::filesystem::path ready_file;
  /// Set if the game client started this server and receives its reports. Not a user setting.
  bool has_parent_client = false;
};

/// The origin of a value, in order of increasing precedence.
enum class SettingSource : std::uint8_t { default_value, config_file, environment, command_line };

/// An unparsed setting value and its origin.
struct RawSetting {
  std::string text;
  SettingSource source{};
  std::string source_location;  ///< Such as "--port" or "server.toml:3: port".
  /// The base of a relative path in `text`. If empty, the working directory is used.
  std::filesystem::path base_directory;
};

/// Indexed by SettingDescriptor::key.
using RawSettings = std::map<std::string, RawSetting, std::less<>>;

enum class SettingType : std::uint8_t { text, secret, number, flag };

struct SettingDescriptor {
  std::string_view key;  ///< The config file key, such as "max_players".
  SettingType type{};
  std::string_view placeholder;    ///< The value's name in --help, such as "FILE".
  std::string_view default_value;  ///< Unparsed; empty if there is no default.
  std::string_view help;
  /// Stores the parsed value in the settings. Throws a UserError if it is invalid.
  void (*parse_value)(ServerSettings&, const RawSetting&);

  std::string get_option_name() const;                ///< "--max-players"
  std::string get_environment_variable_name() const;  ///< "FIVEFOLD_MAX_PLAYERS"
};

std::span<const SettingDescriptor> get_setting_descriptors();

/// Parses `raw_settings` and applies defaults. Throws a UserError that names the source location of
/// an invalid value.
ServerSettings parse_settings(const RawSettings& raw_settings);

/// Returns `settings` with the setting `key` parsed from `text`. Throws a UserError if `text` is
/// invalid.
ServerSettings override_setting(ServerSettings settings, std::string_view key,
                                const std::string& text);

/// Throws a UserError unless `value` is an integer from 0 to 65535.
std::uint16_t parse_port_setting(const RawSetting& value);

/// Describes `address`, to which the server is bound: "UDP 192.0.2.1:27555" or "UDP port 27555".
std::string format_listen_address(net::SocketAddress address);

/// Returns true if `map` is a file path rather than the name of a bundled arena.
bool is_map_file_path(std::string_view map);

/// Returns the contents of `password_file`, without a byte order mark or surrounding whitespace, if
/// it is set. Otherwise returns `password`, which is empty if no password is required. Throws a
/// UserError if the file is unreadable, empty or invalid.
std::string read_password(const ServerSettings& settings);

}  // namespace fivefold::server
