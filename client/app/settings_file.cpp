#include "client/app/settings_file.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include <toml++/toml.h>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/game_state/player.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"
#include "shared/rules/toml_parser.hpp"

namespace fivefold::app {
namespace {

constexpr int settings_format_version = 1;
constexpr std::size_t max_settings_file_bytes = 64 * 1024;

using SettingsNodeView = toml::node_view<const toml::node>;

[[noreturn]] void throw_invalid_value(SettingsNodeView entry, std::string_view key,
                                      std::string_view expected) {
  constexpr std::size_t max_value_length = 60;
  std::ostringstream actual_value;
  actual_value << entry;
  throw UserError("line {}: {} must be {}, got {}", entry.node()->source().begin.line, key,
                  expected, sanitize_text(actual_value.view(), max_value_length));
}

template <class Value>
void read_value(const toml::table& table, std::string_view key, std::string_view expected,
                Value& value) {
  const SettingsNodeView entry = table[key];
  if (!entry) return;
  const std::optional<Value> parsed_value = entry.value<Value>();
  if (!parsed_value) throw_invalid_value(entry, key, expected);
  value = *parsed_value;
}

std::vector<std::string> read_string_array(SettingsNodeView entry, std::string_view key) {
  std::vector<std::string> strings;
  if (!entry) return strings;
  if (!entry.is_array()) throw_invalid_value(entry, key, "an array");
  for (const toml::node& item : *entry.as_array()) {
    if (!item.is_string()) throw_invalid_value(entry, key, "an array of quoted strings");
    strings.push_back(sanitize_text(item.as_string()->get(), ui::max_address_length));
  }
  return strings;
}

void read_bindings(SettingsNodeView table, input::InputBindings& bindings) {
  if (table && !table.is_table())
    throw_invalid_value(table, "controls", "a table, written as [controls]");
  for (const input::InputActionDefinition& definition : input::action_definitions) {
    const SettingsNodeView entry = table[definition.settings_key];
    const std::vector<std::string> control_names =
        read_string_array(entry, definition.settings_key);
    for (std::size_t slot_index = 0; slot_index < control_names.size(); ++slot_index) {
      const auto control = input::parse_control_name(control_names[slot_index]);
      if (slot_index > input::gamepad_slot_index || !control ||
          !input::InputBindings::is_valid_for_slot(slot_index, *control)) {
        throw_invalid_value(entry, definition.settings_key,
                            R"(two keys and a gamepad button, such as ["E", "", "Pad RB"])");
      }
      bindings.bind_control(definition.action, slot_index, *control);
    }
  }
}

ui::ClientSettings parse_settings(const toml::table& table) {
  int format_version = 0;
  read_value(table, "format", "an integer, without quotes", format_version);
  if (format_version != settings_format_version) {
    throw UserError("expected 'format = {}', got {}", settings_format_version,
                    table.contains("format") ? std::format("'format = {}'", format_version)
                                             : "no 'format' key");
  }
  ui::ClientSettings settings;
  read_value(table, "name", "a quoted string", settings.player_name);
  read_value(table, "mode", "a quoted string", settings.mode);
  read_value(table, "map", "a quoted string", settings.map);
  settings.mode = to_lowercase(settings.mode);
  settings.map = to_lowercase(settings.map);
  // `map` only records the last selection, and an update may have removed that arena, so an unknown
  // name is not an error.
  if (!std::ranges::contains(bundled_arena_names, settings.map)) settings.map = default_arena_name;
  settings.player_name = sanitize_text(settings.player_name, max_player_name_length);
  for (const ui::ToggleSetting& setting : ui::toggle_settings) {
    read_value(table, setting.key, "a boolean (true or false)", settings.*setting.member);
  }
  for (const ui::SliderSetting& setting : ui::slider_settings) {
    const std::string expected =
        std::format("an integer from {} to {}", setting.min_value, setting.max_value);
    int& value = settings.*setting.member;
    read_value(table, setting.key, expected, value);
    if (value < setting.min_value || value > setting.max_value)
      throw_invalid_value(table[setting.key], setting.key, expected);
  }
  settings.recent_servers = read_string_array(table["recent_servers"], "recent_servers");
  settings.recent_servers.resize(
      std::min(settings.recent_servers.size(), ui::max_recent_server_count));
  for (const std::string& hint_id : read_string_array(table["lessons_learnt"], "lessons_learnt")) {
    settings.completed_hint_ids.insert(hint_id);
  }
  read_bindings(table["controls"], settings.bindings);
  return settings;
}

template <class Strings>
toml::array to_toml_array(const Strings& strings) {
  toml::array array;
  for (const std::string& text : strings) array.push_back(text);
  return array;
}

toml::table to_toml_table(const ui::ClientSettings& settings) {
  toml::table table{{"format", settings_format_version},
                    {"name", settings.player_name},
                    {"mode", settings.mode},
                    {"map", settings.map},
                    {"recent_servers", to_toml_array(settings.recent_servers)},
                    {"lessons_learnt", to_toml_array(settings.completed_hint_ids)}};
  for (const ui::ToggleSetting& setting : ui::toggle_settings)
    table.insert(setting.key, settings.*setting.member);
  for (const ui::SliderSetting& setting : ui::slider_settings)
    table.insert(setting.key, settings.*setting.member);
  toml::table controls;
  for (const input::InputActionDefinition& definition : input::action_definitions) {
    toml::array control_names;
    for (const input::InputControl control : settings.bindings[definition.action])
      control_names.push_back(input::get_control_name(control));
    controls.insert(definition.settings_key, std::move(control_names));
  }
  table.insert("controls", std::move(controls));
  return table;
}

/// Returns a warning for the first key of `actual_table` that is not in `reference_table`,
/// searching nested tables, or an empty string if there is none.
std::string format_unknown_key_warning(const toml::table& actual_table,
                                       const toml::table& reference_table) {
  std::vector<std::string> known_keys;
  for (const auto& [key, value] : reference_table) known_keys.emplace_back(key.str());
  for (const auto& [key, value] : actual_table) {
    const toml::node* reference_node = reference_table.get(key.str());
    if (reference_node == nullptr) {
      return std::format("line {}: unknown key '{}' is ignored; {}", key.source().begin.line,
                         sanitize_text(key.str(), 40), format_suggestion(key.str(), known_keys));
    }
    if (!reference_node->is_table() || !value.is_table()) continue;
    std::string nested_warning =
        format_unknown_key_warning(*value.as_table(), *reference_node->as_table());
    if (!nested_warning.empty()) return nested_warning;
  }
  return "";
}

}  // namespace

LoadedSettings load_settings(const std::filesystem::path& path) {
  std::error_code error_code;
  if (!std::filesystem::exists(path, error_code)) return {};
  try {
    const std::string file_name = path.filename().string();
    const toml::table table = parse_toml(read_text_file(path, max_settings_file_bytes), file_name);
    const std::string warning = format_unknown_key_warning(table, to_toml_table({}));
    return {parse_settings(table),
            warning.empty() ? "" : std::format("{}, {}", file_name, warning)};
  } catch (const UserError& error) {
    std::filesystem::path backup_path = path.string() + ".damaged";
    for (int backup_number = 2; std::filesystem::exists(backup_path, error_code); ++backup_number) {
      backup_path = std::format("{}.damaged-{}", path.string(), backup_number);
    }
    std::filesystem::rename(path, backup_path, error_code);
    return {{},
            std::format("The settings could not be read ({}), so the defaults are in use. The file "
                        "is kept as {}",
                        error.what(), (error_code ? path : backup_path).string())};
  }
}

void save_settings(const std::filesystem::path& path, const ui::ClientSettings& settings) {
  std::ostringstream text;
  text << to_toml_table(settings) << '\n';
  write_file_atomically(path, text.str());
}

}  // namespace fivefold::app
