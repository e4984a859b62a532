#include "server/admin/server_settings.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <charconv>
#include <format>
#include <limits>

#include "shared/arena/tmx_loader.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/platform.hpp"
#include "shared/protocol/messages.hpp"
#include "shared/protocol/password.hpp"

namespace fivefold::server {
namespace {

constexpr std::size_t max_password_file_bytes = 4096;
constexpr Seconds max_warmup_seconds = 600;
constexpr Seconds max_initial_clock_seconds = 7200;
constexpr int max_maintained_enemy_count = 60000;

[[noreturn]] void throw_invalid_value(const RawSetting& value, std::string_view expected) {
  constexpr std::size_t max_quoted_length = 60;
  throw UserError("{}: expected {}, got '{}'", value.source_location, expected,
                  sanitize_text(value.text, max_quoted_length));
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number parsed_value{};
  const auto [parse_end, error] =
      std::from_chars(text.data(), text.data() + text.size(), parsed_value);
  if (error != std::errc{} || parse_end != text.data() + text.size()) return std::nullopt;
  return parsed_value;
}

template <class Number>
Number parse_number_setting(const RawSetting& value, Number min_value = 0,
                            Number max_value = std::numeric_limits<Number>::max()) {
  const auto parsed_value = parse_number<Number>(trim_whitespace(value.text));
  if (parsed_value && *parsed_value >= min_value && *parsed_value <= max_value)
    return *parsed_value;
  if constexpr (std::is_integral_v<Number>) {
    throw_invalid_value(value, std::format("an integer from {} to {}", min_value, max_value));
  } else {
    throw_invalid_value(value, std::format("a number of seconds from {} to {}",
                                           format_number(min_value), format_number(max_value)));
  }
}

std::string normalize_setting_text(const RawSetting& value) {
  return to_lowercase(trim_whitespace(value.text));
}

bool parse_flag_setting(const RawSetting& value) {
  const std::string text = normalize_setting_text(value);
  if (text == "true" || text == "1" || text == "yes" || text == "on") return true;
  if (text == "false" || text == "0" || text == "no" || text == "off") return false;
  throw_invalid_value(value, "a boolean (true or false)");
}

std::filesystem::path parse_path_setting(const RawSetting& value) {
  if (value.text.find_first_of("\b\f\n\r\t") != std::string::npos) {
    throw_invalid_value(value,
                        R"(a path with forward slashes (\n and \t are escapes in double quotes))");
  }
  // Reject an unexpanded "~/": it would create a directory named ~, and a later `rm -r ~` would
  // delete the home directory instead.
  std::error_code filesystem_error;
  if (value.text.starts_with("~/") &&
      !std::filesystem::exists(value.base_directory / "~", filesystem_error)) {
    throw_invalid_value(value, "an absolute path (only a shell expands ~ to the home directory)");
  }
  return value.text.empty() ? "" : value.base_directory / value.text;
}

std::string parse_map_setting(const RawSetting& value) {
  return is_map_file_path(value.text) ? parse_path_setting(value).string()
                                      : normalize_setting_text(value);
}

net::IpAddress parse_ip_setting(const RawSetting& value) {
  const std::string text = normalize_setting_text(value);
  const auto ip =
      text == "localhost" ? net::loopback_ip : net::parse_ip(net::remove_brackets(text));
  if (!ip) {
    throw_invalid_value(
        value,
        "an IP address of this machine, :: for all addresses, or 0.0.0.0 for all IPv4 addresses");
  }
  return *ip;
}

std::string parse_public_address(const RawSetting& value) {
  try {
    if (!value.text.empty()) net::parse_host_and_port(value.text);
  } catch (const UserError& error) {
    throw error.with_location(value.source_location);
  }
  return value.text;
}

AccessMode parse_access_mode(const RawSetting& value) {
  if (normalize_setting_text(value) == "open") return AccessMode::open;
  if (normalize_setting_text(value) == "lan") return AccessMode::lan;
  if (normalize_setting_text(value) == "invite") return AccessMode::invite;
  throw_invalid_value(value, "open, lan or invite");
}

std::string parse_server_name(const RawSetting& value) {
  std::string name = sanitize_text(value.text, protocol::max_label_length);
  if (name.empty() || name != sanitize_text(value.text, value.text.size())) {
    throw_invalid_value(value,
                        std::format("a name of 1 to {} characters", protocol::max_label_length));
  }
  return name;
}

std::string parse_password_setting(std::string_view text, std::string_view source_location) {
  try {
    return protocol::parse_password(text);
  } catch (const UserError& error) {
    throw error.with_location(source_location);
  }
}

std::optional<net::HostAndPort> parse_http_address(const RawSetting& value) {
  const std::string text = normalize_setting_text(value);
  if (text.empty() || text == "off") return std::nullopt;
  const std::size_t colon_index = text.rfind(':');
  const auto port = parse_number<std::uint16_t>(text.substr(colon_index + 1));
  if (colon_index == 0 || colon_index == std::string::npos || !port ||
      (text.find(':') != colon_index && !text.starts_with('['))) {
    throw_invalid_value(value, "an address and a port, such as 127.0.0.1:9100 or [::1]:9100");
  }
  return net::HostAndPort{
      std::string(net::remove_brackets(std::string_view(text).substr(0, colon_index))), *port};
}

LogFormat parse_log_format(const RawSetting& value) {
  if (normalize_setting_text(value) == "text") return LogFormat::text;
  if (normalize_setting_text(value) == "json") return LogFormat::json;
  throw_invalid_value(value, "text or json");
}

constexpr auto setting_descriptors = std::to_array<SettingDescriptor>({
    {"bind", SettingType::text, "ADDR",
     "::", "The address to listen on; :: is every IPv4 and IPv6 address",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.bind_address = parse_ip_setting(value);
     }},
    {"port", SettingType::number, "PORT", "27555", "The UDP port; 0 selects any free port",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.port = parse_port_setting(value);
     }},
    {"port_mapping", SettingType::flag, "", "",
     "Asks the router to forward the port, with UPnP or NAT-PMP",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.should_map_port = parse_flag_setting(value);
     }},
    {"public_address", SettingType::text, "HOST[:PORT]", "",
     "An address to add to the invite, such as the server's domain name",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.public_address = parse_public_address(value);
     }},
    {"access", SettingType::text, "WHO", "open",
     "open; lan, to accept IPv6 only from this network; or invite, to require it or the password",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.access_mode = parse_access_mode(value);
     }},
    {"name", SettingType::text, "TEXT", "Fivefold", "The server name shown to players",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.name = parse_server_name(value);
     }},
    {"max_players", SettingType::number, "N", "16", "The number of player slots, from 1 to 16",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.max_player_count = parse_number_setting(value, 1, max_player_count);
     }},
    {"password", SettingType::secret, "TEXT", "", "The password required to join",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.password = parse_password_setting(value.text, value.source_location);
     }},
    {"password_file", SettingType::text, "FILE", "", "A file that contains the password",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.password_file = parse_path_setting(value);
     }},
    {"mode", SettingType::text, "MODE", "survival", "survival, classic or versus",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.mode = normalize_setting_text(value);
     }},
    {"map", SettingType::text, "MAP", default_arena_name,
     "The name of a bundled arena, or a .tmx file",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.map = parse_map_setting(value);
     }},
    {"rules", SettingType::text, "FILE", "", "A TOML file that overrides the mode's rules",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.rules_file = parse_path_setting(value);
     }},
    {"seed", SettingType::number, "N", "",
     "The seed of the first run (default: random, and logged)",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.seed = parse_number_setting<std::uint64_t>(value);
     }},
    {"warmup", SettingType::number, "SECONDS", "15",
     "The delay between the first join and the start of the run",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.warmup_seconds = parse_number_setting<Seconds>(value, 0, max_warmup_seconds);
     }},
    {"start_at", SettingType::number, "SECONDS", "0",
     "Practice: the initial value of the match clock",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.practice.start_seconds =
           parse_number_setting<Seconds>(value, 0, max_initial_clock_seconds);
     }},
    {"invulnerable", SettingType::flag, "", "", "Practice: players take no damage",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.practice.is_invulnerable = parse_flag_setting(value);
     }},
    {"hold_enemies", SettingType::number, "N", "", "Practice: maintains N living enemies",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.practice.maintained_enemy_count =
           parse_number_setting(value, 0, max_maintained_enemy_count);
     }},
    {"data_dir", SettingType::text, "DIR", "",
     "The directory for the key, database and admin socket (default: $XDG_DATA_HOME/fivefold)",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.data_directory = parse_path_setting(value);
     }},
    {"identity_file", SettingType::text, "FILE", "",
     "The server's key file, created if missing (default: server.key in the data directory)",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.identity_file = parse_path_setting(value);
     }},
    {"http", SettingType::text, "ADDR:PORT", "", "The address that serves /healthz and /metrics",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.http_address = parse_http_address(value);
     }},
    {"log_format", SettingType::text, "FORMAT", "text", "text, or json for one object per line",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.log_format = parse_log_format(value);
     }},
    {"solo", SettingType::flag, "", "",
     "A private match: loopback only, one player slot and no warm-up",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.is_solo = parse_flag_setting(value);
     }},
    {"ready_file", SettingType::text, "FILE", "",
     "A file that receives the port number once the server is listening",
     [](ServerSettings& settings, const RawSetting& value) {
       settings.ready_file = parse_path_setting(value);
     }},
});

/// Selects between `password` and `password_file` by the precedence of their sources. Throws a
/// UserError if one source sets both.
void resolve_password_source(ServerSettings& settings, const RawSettings& raw_settings) {
  if (!raw_settings.contains("password") || !raw_settings.contains("password_file")) return;
  const RawSetting& inline_setting = raw_settings.at("password");
  const RawSetting& file_setting = raw_settings.at("password_file");
  if (inline_setting.source > file_setting.source) settings.password_file.clear();
  if (inline_setting.source == file_setting.source && !inline_setting.text.empty() &&
      !file_setting.text.empty()) {
    throw UserError("{} and {} both set the password", inline_setting.source_location,
                    file_setting.source_location)
        .with_hint("remove one");
  }
}

}  // namespace

std::string SettingDescriptor::get_option_name() const {
  std::string name = std::format("--{}", key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string SettingDescriptor::get_environment_variable_name() const {
  std::string name = "FIVEFOLD_";
  for (const char character : key) name += static_cast<char>(std::toupper(character));
  return name;
}

std::span<const SettingDescriptor> get_setting_descriptors() { return setting_descriptors; }

ServerSettings parse_settings(const RawSettings& raw_settings) {
  ServerSettings settings;
  for (const SettingDescriptor& setting : setting_descriptors) {
    if (const auto it = raw_settings.find(setting.key); it != raw_settings.end()) {
      setting.parse_value(settings, it->second);
    } else if (!setting.default_value.empty()) {
      setting.parse_value(settings, {.text = std::string(setting.default_value)});
    }
  }
  resolve_password_source(settings, raw_settings);
  if (settings.data_directory.empty()) settings.data_directory = get_user_data_directory();
  if (settings.identity_file.empty())
    settings.identity_file = settings.data_directory / "server.key";
  if (settings.is_solo) {
    settings.bind_address = net::loopback_ip;
    settings.should_map_port = false;
    settings.http_address.reset();
    settings.max_player_count = 1;
    settings.warmup_seconds = 0;
  }
  return settings;
}

ServerSettings override_setting(ServerSettings settings, std::string_view key,
                                const std::string& text) {
  const auto* setting = std::ranges::find(setting_descriptors, key, &SettingDescriptor::key);
  assert(setting != setting_descriptors.end());
  setting->parse_value(settings, {.text = text, .source_location = std::string(key)});
  return settings;
}

std::uint16_t parse_port_setting(const RawSetting& value) {
  return parse_number_setting<std::uint16_t>(value);
}

std::string format_listen_address(net::SocketAddress address) {
  return address.ip == net::IpAddress{} ? std::format("UDP port {}", address.port)
                                        : "UDP " + net::to_string(address);
}

bool is_map_file_path(std::string_view map) { return map.find_first_of("./") != map.npos; }

std::string read_password(const ServerSettings& settings) {
  if (settings.password_file.empty()) return settings.password;
  const std::string source_location = settings.password_file.string();
  const std::string text = read_text_file(settings.password_file, max_password_file_bytes);
  std::string password = parse_password_setting(trim_whitespace(text), source_location);
  if (password.empty()) {
    throw UserError("{}: the password file is empty", source_location)
        .with_hint("write the password to it");
  }
  return password;
}

}  // namespace fivefold::server
