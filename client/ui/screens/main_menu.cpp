#include "client/ui/screens/main_menu.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "client/ui/screens/title_art.hpp"
#include "client/ui/toolkit/text_field.hpp"
#include "client/ui/toolkit/widgets.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/invite.hpp"
#include "shared/platform/program_entry.hpp"

namespace fivefold::ui {
namespace {

struct ModeDescription {
  std::string_view name;
  std::string_view icon_name;
  Color color;
  std::string_view text;
  bool is_multiplayer_only = false;
};

constexpr std::array<ModeDescription, 3> mode_descriptions{{
    {"survival", "icon/skull", get_element_color(Element::fire),
     "Hold out against the flood, with weapons and bosses."},
    {"classic", "icon/passive", get_element_color(Element::ice),
     "A thin horde, one rifle, the cards and the boss."},
    {"versus", "icon/attack", get_element_color(Element::lightning),
     "Every player for themselves, against the clock.", true},
}};

/// Draws a text field below its label, both within `area`. Returns true if the field is submitted.
bool draw_labeled_field(UiContext& ui, const TextFieldOptions& field, const Rect& area,
                        std::string& text) {
  ui.canvas.draw_text(field.id, area.min + Vec2(0, 16), {18, palette::muted_gray});
  return draw_text_field(ui, field, {area.min + Vec2(0, 26), area.max}, text);
}

bool is_valid_port(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc() && end == text.data() + text.size();
}

/// Returns a sentence about an invalid port or password, or an empty string if both are valid.
std::string get_host_option_error(const LaunchRequest& request) {
  if (!is_valid_port(request.port))
    return std::format("The port must be an integer from 0 to 65535. The default is {}.",
                       net::default_port);
  try {
    protocol::parse_password(request.password);
  } catch (const UserError& error) {
    return capitalize_first(error.what()) + ".";
  }
  return {};
}

/// Draws the first address of a pasted invite, or its parse error, right-aligned at `position`.
void draw_invite_feedback(Canvas& canvas, const std::string& address, Vec2 position) {
  if (!net::contains_invite(address)) return;
  TextStyle style = make_body_style(18, palette::health, TextAlignment::right);
  std::string text;
  try {
    text = "Invite to " + net::to_string(net::parse_invite(address).addresses.front());
  } catch (const UserError& error) {
    text = capitalize_first(error.what()) + ".";
    style.color = theme::warning;
  }
  draw_fitted_text(canvas, text, position, style, 1000);
}

/// Returns `is_valid`. If it is false, plays the error sound and focuses `field_id`.
bool require_valid_field(UiContext& ui, bool is_valid, std::string_view field_id) {
  if (is_valid) return true;
  ui.play_sound(UiSound::error);
  ui.focus_widget(field_id);
  return false;
}

void draw_mode_selector(UiContext& ui, const Rect& area, bool is_solo, std::string& selected_mode) {
  draw_section_header(ui.canvas, "MODE", area.min + Vec2(0, 12), area.size().x);
  CellLayout cells = CellLayout::make_row({area.min + Vec2(0, 40), area.max},
                                          mode_descriptions.size() - (is_solo ? 1 : 0), 16);
  for (const ModeDescription& mode : mode_descriptions) {
    if (is_solo && mode.is_multiplayer_only) continue;
    const Rect cell = cells.take_next_cell();
    const bool is_selected = selected_mode == mode.name;
    if (draw_button_background(ui, mode.name, cell,
                               is_selected ? ButtonStyle::selected : ButtonStyle::normal)
            .is_activated)
      selected_mode = mode.name;
    ui.canvas.draw_glow(cell.min + Vec2(40, 38), 44,
                        to_additive(mode.color, is_selected ? 0.5F : 0.15F));
    ui.canvas.draw_sprite(mode.icon_name, {cell.min + Vec2(40, 38), 1.8F},
                          is_selected ? lighten_color(mode.color) : darken_color(mode.color, 0.3F));
    ui.canvas.draw_text(to_upper_ascii(mode.name), cell.min + Vec2(74, 48),
                        make_heading_style(27, is_selected ? theme::highlight : palette::bone));
    draw_paragraph(ui.canvas, mode.text, cell.min + Vec2(20, 86), make_body_style(18),
                   cell.size().x - 36);
  }
}

void draw_map_selector(UiContext& ui, const Rect& area, const ArenaCatalog& catalog,
                       std::string& selected_map) {
  draw_section_header(ui.canvas, "ARENA", area.min + Vec2(0, 12), area.size().x);
  CellLayout cells =
      CellLayout::make_row({area.min + Vec2(0, 40), area.max}, catalog.entries.size(), 16);
  for (const ArenaCatalog::ArenaCatalogEntry& entry : catalog.entries) {
    const Rect cell = cells.take_next_cell();
    const bool is_selected = selected_map == entry.name;
    if (draw_button_background(ui, entry.name, cell,
                               is_selected ? ButtonStyle::selected : ButtonStyle::normal)
            .is_activated)
      selected_map = entry.name;
    const Vec2 size = entry.thumbnail.compute_fitted_size(cell.size() - Vec2(36, 72));
    entry.thumbnail.draw_thumbnail(ui.canvas,
                                   Rect::from_center(cell.get_center() - Vec2(0, 18), size / 2.0F));
    ui.canvas.draw_text(to_upper_ascii(entry.name), {cell.get_center().x, cell.max.y - 18},
                        make_heading_style(24, is_selected ? theme::highlight : palette::bone,
                                           TextAlignment::center));
  }
}

bool draw_server_row(UiContext& ui, std::string_view widget_id, const Rect& row,
                     std::string_view title, std::string_view detail) {
  const bool is_activated = draw_button_background(ui, widget_id, row).is_activated;
  const Vec2 text_origin{row.min.x + 16, row.get_center().y + 7};
  const float detail_width =
      draw_fitted_text(ui.canvas, detail, {row.max.x - 16, text_origin.y},
                       make_body_style(17, palette::muted_gray, TextAlignment::right), 300);
  draw_fitted_text(ui.canvas, title, text_origin, {20}, row.size().x - detail_width - 44);
  return is_activated;
}

/// Pads a server list to `max_recent_server_count` rows, with `placeholder` in the first empty row.
void draw_empty_rows(Canvas& canvas, CellLayout& rows, std::size_t used_row_count,
                     std::string_view placeholder) {
  for (std::size_t index = used_row_count; index < max_recent_server_count; ++index) {
    const Rect row = rows.take_next_cell();
    draw_row_background(canvas, row);
    if (index == used_row_count)
      canvas.draw_text(placeholder, row.min + Vec2(16, 29), make_body_style(19));
  }
}

}  // namespace

std::string get_default_mode(const ClientSettings& settings, bool is_solo) {
  const auto* saved_mode =
      std::ranges::find(mode_descriptions, settings.mode, &ModeDescription::name);
  const bool is_playable =
      saved_mode != mode_descriptions.end() && !(saved_mode->is_multiplayer_only && is_solo);
  return std::string((is_playable ? *saved_mode : mode_descriptions[0]).name);
}

ArenaCatalog::ArenaCatalog() {
  for (const std::string_view name : bundled_arena_names)
    entries.push_back({std::string(name), ArenaThumbnail(Arena(load_arena(name).definition))});
}

MainMenu::MainMenu(ArenaCatalog catalog, std::string lan_address, LaunchRequest initial_request)
    : catalog_(std::move(catalog)),
      lan_address_(std::move(lan_address)),
      request_(std::move(initial_request)) {}

std::optional<LaunchRequest> MainMenu::draw_menu(UiContext& ui, Time now) {
  if (page_ != MainMenuPage::title) draw_dim_overlay(ui.canvas, ui.get_size(), 0.45F);
  if (page_ == MainMenuPage::title) {
    draw_title_page(ui);
  } else if (page_ == MainMenuPage::settings) {
    if (settings_screen_.draw_screen(ui)) page_ = MainMenuPage::title;
  } else if (request_.kind == LaunchKind::join ? draw_join_page(ui, now) : draw_new_game_page(ui)) {
    // Persist only bundled modes and arenas. A custom mode or map file from the command line
    // applies only until the program exits.
    if (std::ranges::contains(mode_descriptions, request_.mode, &ModeDescription::name))
      ui.settings.mode = request_.mode;
    if (std::ranges::contains(bundled_arena_names, request_.map)) ui.settings.map = request_.map;
    // Clear the password after use, so that it is never sent to a different server.
    LaunchRequest request = request_;
    request_.password.clear();
    return request;
  }
  return std::nullopt;
}

void MainMenu::draw_title_page(UiContext& ui) {
  ui.open_page("title");
  const Vec2 top_left = draw_title_art(ui);
  const auto open_launch_page = [&](LaunchKind kind) {
    request_.kind = kind;
    page_ = MainMenuPage::launch;
    lan_discovery_.reset();
  };
  if (draw_button(ui, "Play solo", make_rect(top_left, {420, 72}), ButtonStyle::primary))
    open_launch_page(LaunchKind::solo);
  CellLayout rows = CellLayout::make_column(make_rect(top_left + Vec2(0, 92), {420, 56}), 16);
  if (draw_button(ui, "Host a game", rows.take_next_cell())) open_launch_page(LaunchKind::host);
  if (draw_button(ui, "Join a game", rows.take_next_cell())) open_launch_page(LaunchKind::join);
  CellLayout last_row = CellLayout::make_row(rows.take_next_cell(), 2, 16);
  if (draw_button(ui, "Settings", last_row.take_next_cell())) page_ = MainMenuPage::settings;
  is_quit_requested_ = draw_button(ui, "Quit", last_row.take_next_cell());
  ui.canvas.draw_text(get_version(), ui.get_size() - Vec2(24, 20),
                      make_outlined_style(17, palette::muted_gray, TextAlignment::right));
}

bool MainMenu::draw_new_game_page(UiContext& ui) {
  const bool is_solo = request_.kind == LaunchKind::solo;
  ui.open_page(is_solo ? "solo" : "host");
  if (ui.get_page_age_seconds() == 0) {
    ui.focus_widget("Start");
    const auto* mode = std::ranges::find(mode_descriptions, request_.mode, &ModeDescription::name);
    if (is_solo && mode != mode_descriptions.end() && mode->is_multiplayer_only)
      request_.mode = mode_descriptions[0].name;
  }
  const Rect content_area = draw_dialog_panel(ui, is_solo ? "Play solo" : "Host a game",
                                              {is_solo ? 1008.0F : 1440.0F, 800});
  draw_mode_selector(ui, make_rect(content_area.min, {920, 178}), is_solo, request_.mode);
  draw_map_selector(ui, make_rect(content_area.min + Vec2(0, 206), {920, 346}), catalog_,
                    request_.map);
  if (!is_solo) draw_host_options(ui, {content_area.min + Vec2(964, 0), content_area.max});
  const bool should_launch = draw_footer(ui, content_area, "Start");
  return should_launch &&
         (is_solo ||
          require_valid_field(ui, get_host_option_error(request_).empty(),
                              is_valid_port(request_.port) ? password_field.id : "Port"));
}

void MainMenu::draw_host_options(UiContext& ui, const Rect& area) {
  Canvas& canvas = ui.canvas;
  const float width = area.size().x;
  CellLayout rows = CellLayout::make_column(make_rect(area.min, {width, 76}), 14);
  draw_labeled_field(ui, name_field, rows.take_next_cell(), ui.settings.player_name);
  draw_labeled_field(ui, password_field, rows.take_next_cell(), request_.password);
  draw_labeled_field(ui, {"Port", 5}, rows.take_next_cell(), request_.port);

  draw_section_header(canvas, "WHO CAN JOIN", area.min + Vec2(0, 292), width);
  for (const bool is_internet_access_enabled : {false, true}) {
    const Rect cell = is_internet_access_enabled
                          ? make_rect(area.min + Vec2(width - 186, 316), {186, 46})
                          : make_rect(area.min + Vec2(0, 316), {width - 200, 46});
    if (draw_button(ui, is_internet_access_enabled ? "Internet" : "This network", cell,
                    request_.is_internet_access_enabled == is_internet_access_enabled
                        ? ButtonStyle::selected
                        : ButtonStyle::normal))
      request_.is_internet_access_enabled = is_internet_access_enabled;
  }
  const auto draw_explanation = [&](std::string_view text, Color color) {
    draw_paragraph(canvas, text, area.min + Vec2(0, 398), make_body_style(19, color), width);
  };
  if (const std::string error_text = get_host_option_error(request_); !error_text.empty())
    return draw_explanation(error_text, theme::warning);
  if (request_.is_internet_access_enabled) {
    return draw_explanation(
        "Friends anywhere, with the invite that you copy after you start, or with the password. "
        "Your router is asked to forward the port until you leave.",
        palette::bone);
  }
  draw_explanation("Players on your own network. Your router's settings stay as they are.",
                   palette::bone);
  draw_section_header(canvas, "YOUR ADDRESS", area.min + Vec2(0, 484), width);
  const std::string address = net::to_string(
      net::HostAndPort{lan_address_, static_cast<std::uint16_t>(std::stoi(request_.port))});
  draw_fitted_text(canvas, lan_address_.empty() ? "No network was found" : address,
                   area.min + Vec2(0, 540), {24}, width - 100);
  if (!lan_address_.empty() &&
      draw_button(ui, "Copy", make_rect(area.min + Vec2(width - 92, 512), {92, 40}),
                  copied_address_ == address ? ButtonStyle::selected : ButtonStyle::normal)) {
    ui.clipboard.write_text(address);
    copied_address_ = address;
  }
}

void MainMenu::select_server(const std::string& address) {
  const std::string_view typed_address = trim_whitespace(request_.address);
  if (!typed_address.empty() && typed_address != address) request_.password.clear();
  request_.address = address;
}

bool MainMenu::draw_join_page(UiContext& ui, Time now) {
  ui.open_page("join");
  const Rect content_area = draw_dialog_panel(ui, "Join a game", {1240, 760});
  bool should_launch = draw_labeled_field(
      ui, {"Address", max_address_length, "Paste an invite with Ctrl+V, or type HOST or HOST:PORT"},
      make_rect(content_area.min, {content_area.size().x, 78}), request_.address);
  draw_invite_feedback(ui.canvas, request_.address, {content_area.max.x, content_area.min.y + 16});
  CellLayout fields = CellLayout::make_row(
      make_rect(content_area.min + Vec2(0, 92), {content_area.size().x, 78}), 2, 40);
  draw_labeled_field(ui, name_field, fields.take_next_cell(), ui.settings.player_name);
  should_launch |=
      draw_labeled_field(ui, password_field, fields.take_next_cell(), request_.password);

  CellLayout list_columns =
      CellLayout::make_row({content_area.min + Vec2(0, 212), content_area.max}, 2, 40);
  const Rect recent_area = list_columns.take_next_cell();
  draw_section_header(ui.canvas, "RECENT SERVERS", recent_area.min, recent_area.size().x);
  CellLayout rows = CellLayout::make_column(
      make_rect(recent_area.min + Vec2(0, 28), {recent_area.size().x, 46}), 11);

  for (const std::string& address : ui.settings.recent_servers) {
    const std::string label = format_server_label(address);
    if (!draw_server_row(ui, "Recent " + label, rows.take_next_cell(), label, "")) continue;
    select_server(address);
    should_launch = true;
  }
  draw_empty_rows(
      ui.canvas, rows, ui.settings.recent_servers.size(),
      ui.settings.recent_servers.empty() ? "Servers that you join are listed here." : "");
  should_launch |= draw_discovered_servers(ui, list_columns.take_next_cell(), now);
  should_launch |= draw_footer(ui, content_area, "Join");
  return should_launch &&
         require_valid_field(ui, !trim_whitespace(request_.address).empty(), "Address");
}

bool MainMenu::draw_discovered_servers(UiContext& ui, const Rect& area, Time now) {
  // The list has as many rows as the recent server list, and the search button occupies the first.
  constexpr std::size_t max_server_count = max_recent_server_count - 1;
  draw_section_header(ui.canvas, "ON YOUR NETWORK", area.min, area.size().x);
  CellLayout rows =
      CellLayout::make_column(make_rect(area.min + Vec2(0, 28), {area.size().x, 46}), 11);
  try {
    if (draw_button(ui, "Search the network", rows.take_next_cell())) lan_discovery_.emplace();
    if (lan_discovery_) lan_discovery_->update_discovery(now);
  } catch (const UserError&) {
    lan_discovery_.reset();
    has_search_failed_ = true;
    ui.play_sound(UiSound::error);
  }
  const std::span<const DiscoveredServer> servers =
      lan_discovery_ ? lan_discovery_->get_servers() : std::span<const DiscoveredServer>();
  for (std::size_t i = 0; i < std::min(servers.size(), max_server_count); ++i) {
    const protocol::ServerStatusMessage& status = servers[i].status;
    const std::string address = net::to_string(servers[i].address);
    const std::string detail =
        std::format("{}  ·  {} / {}{}", status.mode, status.player_count, status.max_player_count,
                    status.has_password ? "  ·  password" : "");
    if (!draw_server_row(ui, "Found " + address, rows.take_next_cell(), status.name, detail))
      continue;
    select_server(address);
    return true;
  }
  std::string_view status_text = has_search_failed_ ? "The search failed: cannot open a socket."
                                                    : "Nothing is sent until you search.";
  if (lan_discovery_)
    status_text = lan_discovery_->is_finished() ? "No server responded. Ask the host for an invite."
                                                : "Searching…";
  draw_empty_rows(ui.canvas, rows, servers.size() + 1, servers.empty() ? status_text : "");
  return false;
}

bool MainMenu::draw_footer(UiContext& ui, const Rect& content_area, std::string_view label) {
  if (draw_back_button(ui, "Back",
                       make_rect(content_area.min.x, content_area.max.y - 54, 220, 56))) {
    page_ = MainMenuPage::title;
    request_.password.clear();
  }
  return draw_button(ui, label,
                     make_rect(content_area.max.x - 340, content_area.max.y - 58, 340, 64),
                     ButtonStyle::primary);
}

}  // namespace fivefold::ui
