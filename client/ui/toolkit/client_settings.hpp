// Persistent client settings, and the descriptors that drive the settings screen and file.
#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/input/bindings.hpp"
#include "shared/arena/tmx_loader.hpp"

namespace fivefold::ui {

inline constexpr std::size_t max_recent_server_count = 5;
/// Maximum length of an address or an invite, in characters.
inline constexpr std::size_t max_address_length = 1024;

struct ClientSettings {
  std::string player_name = "Player";
  std::string mode = "survival";             ///< Most recently played mode.
  std::string map{default_arena_name};       ///< Most recently played arena.
  std::vector<std::string> recent_servers;   ///< Addresses and invites, most recent first.
  std::set<std::string> completed_hint_ids;  ///< Saved under the key `lessons_learnt`.
  input::InputBindings bindings;

  bool is_fullscreen = false;
  bool should_confine_mouse = true;
  bool should_show_damage_numbers = true;
  bool is_auto_aim_enabled = false;
  bool is_auto_fire_enabled = false;
  bool should_show_hints = true;
  bool should_show_network_overlay = false;

  int ui_scale_percent = 100;
  int max_fps = 240;
  int effect_detail_level = 3;  ///< 1 (lowest) to 3.
  int screen_shake_percent = 100;
  int teammate_effect_opacity_percent = 80;  ///< Opacity of teammates' visual effects.
  int master_volume = 80;
  int effects_volume = 100;
  int music_volume = 70;

  /// Moves or inserts `address` at the front of `recent_servers`, and evicts the oldest entry if
  /// the size exceeds `max_recent_server_count`. An invite replaces earlier ones to its server.
  void add_recent_server(const std::string& address);
  bool operator==(const ClientSettings&) const = default;
};

/// Returns the text that represents an entry of `recent_servers`. It contains no secret.
std::string format_server_label(const std::string& address);

enum class SettingsPage : std::uint8_t { game, display, sound, controls };

/// Describes a boolean setting.
struct ToggleSetting {
  std::string_view key;  ///< TOML key in the settings file.
  std::string_view title;
  std::string_view help_text;
  SettingsPage page;
  bool ClientSettings::* member;
};

/// Describes an integer setting and its inclusive range.
struct SliderSetting {
  std::string_view key;  ///< TOML key in the settings file.
  std::string_view title;
  std::string_view help_text;
  SettingsPage page;
  int ClientSettings::* member;
  int min_value = 0;
  int max_value = 100;
  int step = 5;
  std::string_view unit = "%";
};

inline constexpr auto toggle_settings = std::to_array<ToggleSetting>({
    {"auto_aim", "Auto-aim", "Aims at the nearest enemy for you", SettingsPage::game,
     &ClientSettings::is_auto_aim_enabled},
    {"auto_fire", "Auto-fire", "Fires whenever an enemy is in sight", SettingsPage::game,
     &ClientSettings::is_auto_fire_enabled},
    {"damage_numbers", "Damage numbers", "Shows what each hit deals", SettingsPage::game,
     &ClientSettings::should_show_damage_numbers},
    {"hints", "Hints", "Teaches each control and reaction once", SettingsPage::game,
     &ClientSettings::should_show_hints},
    {"network_overlay", "Network figures", "Shows ping, loss and the frame rate",
     SettingsPage::game, &ClientSettings::should_show_network_overlay},
    {"fullscreen", "Fullscreen", "", SettingsPage::display, &ClientSettings::is_fullscreen},
    {"confine_mouse", "Keep the mouse in", "While you fight, no shot lands on another window",
     SettingsPage::display, &ClientSettings::should_confine_mouse},
});

inline constexpr auto slider_settings = std::to_array<SliderSetting>({
    {"interface_scale", "Interface scale", "The size of menus and the HUD", SettingsPage::display,
     &ClientSettings::ui_scale_percent, 70, 125},
    {"frame_limit", "Frame limit", "Besides the screen's own rate", SettingsPage::display,
     &ClientSettings::max_fps, 10, 240, 10, " a second"},
    {"detail", "Effect detail", "Lower it if the game stutters", SettingsPage::display,
     &ClientSettings::effect_detail_level, 1, 3, 1, " of 3"},
    {"shake", "Screen shake", "", SettingsPage::display, &ClientSettings::screen_shake_percent},
    {"teammate_effects", "Teammates' effects", "How strongly their attacks show",
     SettingsPage::display, &ClientSettings::teammate_effect_opacity_percent},
    {"master_volume", "Master volume", "", SettingsPage::sound, &ClientSettings::master_volume},
    {"effects_volume", "Effects", "", SettingsPage::sound, &ClientSettings::effects_volume},
    {"music_volume", "Music", "", SettingsPage::sound, &ClientSettings::music_volume},
});

}  // namespace fivefold::ui
