// Main menu: the title page and the solo, host, join and settings pages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/connection/lan_discovery.hpp"
#include "client/ui/screens/settings_screen.hpp"
#include "client/ui/toolkit/arena_thumbnail.hpp"

namespace fivefold::ui {

enum class LaunchKind : std::uint8_t { solo, host, join };

/// Parameters of the game to start or join.
struct LaunchRequest {
  LaunchKind kind{};
  std::string address;  ///< Server address or invite; used by `LaunchKind::join`.
  /// UDP port to listen on; used by `LaunchKind::host`.
  std::string port = std::to_string(net::default_port);
  /// If set, `LaunchKind::host` maps the port and requires the invite or the password.
  bool is_internet_access_enabled = false;
  std::string password;
  std::string mode;  ///< Passed to the local server process.
  std::string map;   ///< Passed to the local server process.
};

/// Returns `settings.mode`, or "survival" if that mode is unknown, or is multiplayer-only and
/// `is_solo` is true.
std::string get_default_mode(const ClientSettings& settings, bool is_solo);

/// Names and thumbnails of the bundled arenas. The constructor loads them and may run on any
/// thread.
struct ArenaCatalog {
  struct ArenaCatalogEntry {
    std::string name;
    ArenaThumbnail thumbnail;
  };

  ArenaCatalog();

  std::vector<ArenaCatalogEntry> entries;
};

class MainMenu {
 public:
  /// `lan_address` is this machine's LAN address, or empty if it has none. `initial_request`
  /// supplies the initial form values.
  MainMenu(ArenaCatalog catalog, std::string lan_address, LaunchRequest initial_request);

  /// Draws the current page. Returns a request in the frame in which the player starts or joins a
  /// game, otherwise std::nullopt.
  std::optional<LaunchRequest> draw_menu(UiContext& ui, Time now);
  bool is_quit_requested() const { return is_quit_requested_; }

 private:
  enum class MainMenuPage : std::uint8_t { title, launch, settings };

  void draw_title_page(UiContext& ui);
  void draw_host_options(UiContext& ui, const Rect& area);

  // These three functions return true if the player requests a launch with `request_`.
  bool draw_new_game_page(UiContext& ui);
  bool draw_join_page(UiContext& ui, Time now);
  bool draw_discovered_servers(UiContext& ui, const Rect& area, Time now);

  /// Selects a listed server, and discards a password that was entered for another one.
  void select_server(const std::string& address);

  /// Draws "Back" and the primary button `label`. Returns true if the primary button is activated.
  bool draw_footer(UiContext& ui, const Rect& content_area, std::string_view label);

  ArenaCatalog catalog_;
  std::string lan_address_;
  std::string copied_address_;  ///< The address most recently written to the clipboard.
  LaunchRequest request_;
  MainMenuPage page_ = MainMenuPage::title;
  SettingsScreen settings_screen_;
  std::optional<LanDiscovery> lan_discovery_;
  bool has_search_failed_ = false;
  bool is_quit_requested_ = false;
};

}  // namespace fivefold::ui
