#include "client/ui/hud/hud.hpp"

#include <format>

#include "client/ui/hud/match_status_bar.hpp"
#include "client/ui/hud/world_indicators.hpp"
#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {

Vec2 Hud::draw_hud(UiContext& ui, const Frame& frame, const Camera& camera, float offer_width) {
  draw_crate_prompt(ui, frame, camera);
  draw_match_progress(ui, frame);
  draw_boss_bar(ui, frame);
  draw_team_status(ui, frame);
  minimap_.draw_minimap(ui, frame, camera);
  const Rect status_bar_area = player_status_bar_.draw_status_bar(ui, frame);
  draw_offscreen_indicators(ui, frame, camera);
  const Vec2 bottom_right = ui.get_size() - Vec2(20, 18);
  return bottom_right.x - offer_width >= status_bar_area.max.x
             ? bottom_right
             : Vec2(bottom_right.x, status_bar_area.min.y - 8);
}

void Hud::draw_network_overlay(UiContext& ui, const Frame& frame,
                               const ConnectionStatistics& connection_statistics) {
  smoothed_frame_seconds_ =
      std::lerp(smoothed_frame_seconds_, std::max(ui.get_frame_seconds(), 1e-4F), 0.05F);
  const std::array<std::pair<std::string_view, std::string>, 6> rows{{
      {"Ping", std::format("{:.0f} ms", std::chrono::duration<double, std::milli>(
                                            connection_statistics.round_trip_time)
                                            .count())},
      {"Loss", std::format("{:.1f}%", connection_statistics.packet_loss * 100)},
      {"Down", std::format("{:.0f} kbit/s", connection_statistics.downstream_bps / 1000)},
      {"Up", std::format("{:.0f} kbit/s", connection_statistics.upstream_bps / 1000)},
      {"Frames", std::format("{:.0f} a second", 1 / smoothed_frame_seconds_)},
      {"Enemies", format_thousands(frame.match.enemy_count)},
  }};
  // In the lobby, the player list occupies the overlay's default position.
  const bool is_in_lobby = frame.match.phase == MatchPhase::warmup;
  const Rect area = make_rect(ui.get_size().x - (is_in_lobby ? 616.0F : 220.0F), 244, 200, 150);
  draw_panel(ui.canvas, area, theme::disabled);
  float y = area.min.y + 26;
  for (const auto& [name, value] : rows) {
    ui.canvas.draw_text(name, {area.min.x + 14, y}, make_body_style(16));
    ui.canvas.draw_text(value, {area.max.x - 14, y}, {16, palette::white, TextAlignment::right});
    y += 22;
  }
}

}  // namespace fivefold::ui
