#include "server/app/settings_sources.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <sstream>
#include <utility>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/rules/toml_parser.hpp"

namespace fivefold::server {
namespace {

constexpr std::string_view config_variable = "FIVEFOLD_CONFIG";

std::string get_variable_value(const Environment& environment, std::string_view name) {
  const auto it = environment.find(name);
  // An env file with CRLF line endings leaves a carriage return at the end of each value.
  return it == environment.end() ? "" : std::string(trim_whitespace(it->second));
}

/// Returns true for a variable that Kubernetes sets for a Service whose name begins with
/// "fivefold", such as FIVEFOLD_PORT=udp://10.0.0.5:27555 or FIVEFOLD_PORT_27555_UDP_ADDR=10.0.0.5.
bool is_service_link(std::string_view name, std::string_view value) {
  const auto has_protocol = [&](std::string_view protocol) {
    return (name.ends_with("_PORT") && value.starts_with(to_lowercase(protocol) + "://")) ||
           (name.contains("_PORT_") && name.contains(std::format("_{}", protocol)));
  };
  return name.contains("_SERVICE_HOST") || name.contains("_SERVICE_PORT") ||
         std::ranges::any_of(std::array{"UDP", "TCP", "SCTP"}, has_protocol);
}

const SettingDescriptor& get_setting_descriptor(std::string_view key, const toml::node& value,
                                                const std::string& line_location) {
  std::vector<std::string> keys;
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    if (setting.key == key) return setting;
    if (setting.get_environment_variable_name() == key) {
      throw UserError("{}: {} is an environment variable, not a config file key", line_location,
                      key)
          .with_hint("use the key '{}'", setting.key);
    }
    keys.emplace_back(setting.key);
  }
  if (value.is_table()) {
    throw UserError("{}: expected top-level keys only, got the table '{}'", line_location, key)
        .with_hint("remove the table header, or pass a rules file with --rules");
  }
  throw UserError("{}: unknown key '{}'", line_location, key)
      .with_hint("{}", format_suggestion(key, keys));
}

/// Returns a name such as "integer" or "array". Error messages print it instead of the value, which
/// may be a password.
std::string get_type_name(const toml::node& value) {
  return (std::ostringstream() << value.type()).str();
}

std::string convert_to_text(const toml::node& value, SettingType type,
                            const std::string& source_location) {
  if (const auto* text = value.as_string()) return text->get();
  if (type == SettingType::flag) {
    if (const auto* flag = value.as_boolean()) return std::format("{}", flag->get());
    throw UserError("{}: expected a boolean (true or false), got {}", source_location,
                    get_type_name(value));
  }
  if (type == SettingType::number) {
    if (const auto* integer_value = value.as_integer())
      return std::format("{}", integer_value->get());
    if (const auto* float_value = value.as_floating_point())
      return format_number(float_value->get());
    throw UserError("{}: expected a number, got {}", source_location, get_type_name(value));
  }
  throw UserError("{}: expected a string in double quotes, got {}", source_location,
                  get_type_name(value));
}

RawSettings read_config_file(const std::string& file) {
  RawSettings raw_settings;
  const toml::table table = parse_toml(read_file(file, max_config_file_bytes), file);
  for (const auto& [key, value] : table) {
    const std::string line_location = std::format("{}:{}", file, key.source().begin.line);
    const SettingDescriptor& setting = get_setting_descriptor(key.str(), value, line_location);
    const std::string source_location = std::format("{}: {}", line_location, setting.key);
    raw_settings.emplace(setting.key,
                         RawSetting{convert_to_text(value, setting.type, source_location),
                                    SettingSource::config_file, source_location,
                                    std::filesystem::path(file).parent_path()});
  }
  return raw_settings;
}

}  // namespace

RawSettings merge_setting_sources(RawSettings command_line_settings, const Environment& environment,
                                  std::string config_file) {
  RawSettings merged_settings = std::move(command_line_settings);
  // Neither emplace() nor merge() overwrites an entry, so insert in order of decreasing precedence.
  for (const SettingDescriptor& setting : get_setting_descriptors()) {
    const auto variable = environment.find(setting.get_environment_variable_name());
    if (variable == environment.end() || is_service_link(variable->first, variable->second))
      continue;
    // A password of only spaces must reach its parser and be refused, not open the server.
    const std::string text = setting.type == SettingType::secret && variable->second != "\r"
                                 ? variable->second
                                 : get_variable_value(environment, variable->first);
    if (text.empty()) continue;
    merged_settings.emplace(setting.key,
                            RawSetting{text, SettingSource::environment, variable->first});
  }
  if (config_file.empty()) config_file = get_variable_value(environment, config_variable);
  if (!config_file.empty()) merged_settings.merge(read_config_file(config_file));
  return merged_settings;
}

std::vector<std::string> collect_environment_warnings(const Environment& environment) {
  std::vector<std::string> known_variables{std::string(config_variable)};
  for (const SettingDescriptor& setting : get_setting_descriptors())
    known_variables.push_back(setting.get_environment_variable_name());

  std::vector<std::string> warnings;
  std::vector<std::string> service_links;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("FIVEFOLD_")) continue;
    if (is_service_link(name, value)) {
      service_links.push_back(name);
    } else if (!std::ranges::contains(known_variables, name)) {
      warnings.push_back(std::format("ignoring unknown environment variable {}; {}", name,
                                     format_suggestion(name, known_variables)));
    } else if (is_quoted(trim_whitespace(value))) {
      // Shells and systemd strip the quotes around a value, but `docker --env-file` does not.
      warnings.push_back(
          std::format("the quotes around the value of {} are part of the value", name));
    }
  }
  if (!service_links.empty())
    warnings.push_back("ignoring the Kubernetes service links " +
                       join_strings(service_links, ", "));
  return warnings;
}

}  // namespace fivefold::server
