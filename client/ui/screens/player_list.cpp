#include "client/ui/screens/player_list.hpp"

#include <format>

#include "client/ui/cards/card_renderer.hpp"
#include "client/ui/hud/announcement_queue.hpp"
#include "client/ui/hud/match_status_bar.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

constexpr float table_header_height = 30;
constexpr float max_row_height = 56;
constexpr float min_column_width = 100;

std::string format_match_title(const protocol::MatchDescription& description) {
  return capitalize_first(description.mode) + "  ·  " + capitalize_first(description.arena.name);
}

std::string format_countdown(Tick ticks) {
  const int seconds = ceil_to_seconds(ticks);
  return seconds < 100 ? std::to_string(seconds) : format_duration(seconds * ticks_per_second);
}

void draw_lobby_row(Canvas& canvas, const Frame& frame, const PlayerState& player,
                    const Rect& row) {
  const PlayerProfile* profile = find_by_id(frame.profiles, player.id);
  if (profile == nullptr) return;
  const float center_y = row.get_center().y;
  draw_row_background(canvas, row);
  draw_portrait(canvas, {row.min.x + 26, center_y + 1}, row.size().y * 0.48F,
                get_player_color(player.id, frame.local_player.id));
  draw_fitted_text(canvas, profile->name, {row.min.x + 58, center_y + 7}, {20}, 170);
  std::string_view status = player.state == CharacterState::alive ? "WAITING" : "LOADING";
  if (player.has_voted) status = "READY";
  if (player.is_disconnected) status = "AWAY";
  canvas.draw_text(
      status, {row.max.x - 14, center_y + 6},
      {16, player.has_voted ? palette::health : palette::muted_gray, TextAlignment::right});
}

}  // namespace

std::string format_vote_count(const Frame& frame) {
  const auto is_eligible_voter = [](const PlayerState& player) {
    return player.state >= CharacterState::alive && !player.is_disconnected;
  };
  return std::format("{} of {} ready",
                     std::ranges::count(frame.players, true, &PlayerState::has_voted),
                     std::ranges::count_if(frame.players, is_eligible_voter));
}

bool has_local_player_voted(const Frame& frame) {
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  return local_player != nullptr && local_player->has_voted;
}

Rect draw_lobby(UiContext& ui, const Frame& frame, std::string_view server_name,
                const protocol::MatchDescription& description, float footer_height) {
  Canvas& canvas = ui.canvas;
  const std::string title = frame.match.countdown_ticks > 0
                                ? "STARTS IN " + format_countdown(frame.match.countdown_ticks)
                                : "WARM-UP";
  draw_banner(ui, {title, format_vote_count(frame), theme::highlight}, 110, 56);
  if (!has_local_player_voted(frame))
    draw_prompt(canvas, {ui.get_center().x, 206}, ui.get_binding_label(input::InputAction::vote),
                "Vote to start now", palette::brass);
  draw_prompt(canvas, {ui.get_center().x, ui.get_size().y - 50},
              ui.get_binding_label(input::InputAction::chat), "Chat");

  const float row_height = frame.players.size() > 8 ? 28 : 44;
  const float rows_height = static_cast<float>(frame.players.size()) * (row_height + 4);
  const Rect area = make_rect(ui.get_size().x - 400, 32, 376, rows_height + 104 + footer_height);
  draw_panel(canvas, area, theme::border, 14);
  draw_fitted_text(canvas, server_name, area.min + Vec2(20, 40), {25, theme::highlight}, 336);
  draw_fitted_text(canvas, format_match_title(description), area.min + Vec2(20, 68),
                   make_body_style(18), 336);
  CellLayout rows =
      CellLayout::make_column(make_rect(area.min + Vec2(16, 88), {344, row_height}), 4);
  for (const PlayerRenderState& player : frame.players)
    draw_lobby_row(canvas, frame, player, rows.take_next_cell());
  return {{area.min.x + 20, area.max.y - footer_height}, area.max - Vec2(20, 0)};
}

void draw_scoreboard(UiContext& ui, const Frame& frame,
                     const protocol::MatchDescription& description) {
  std::vector<std::string_view> column_titles{"LEVEL", "KILLS", "DEATHS"};
  if (frame.rules->match.is_free_for_all) column_titles.emplace_back("ELIMINATIONS");
  std::vector<PlayerTableRow> rows;
  for (const PlayerProfile* player : rank_players(frame)) {
    rows.push_back(
        {player,
         {format_thousands(player->level), format_thousands(player->kill_count),
          format_thousands(player->death_count), format_thousands(player->elimination_count)}});
  }
  const float height = std::min(
      820.0F, 160 + table_header_height + static_cast<float>(rows.size()) * max_row_height);
  draw_player_table(ui.canvas, frame,
                    draw_dialog_panel(ui, format_match_title(description), {1340, height}),
                    column_titles, rows);
}

void draw_player_table(Canvas& canvas, const Frame& frame, const Rect& area,
                       std::span<const std::string_view> column_titles,
                       std::span<const PlayerTableRow> rows) {
  TextStyle label_style{.size = 15, .color = palette::brass, .letter_spacing = 1.5F};
  std::vector<float> column_right_edges(column_titles.size());
  float values_left_edge = area.max.x - 16;
  for (std::size_t column = column_titles.size(); column-- > 0;) {
    column_right_edges[column] = values_left_edge;
    values_left_edge -= std::max(
        min_column_width, canvas.measure_text_width(column_titles[column], label_style) + 18);
  }
  canvas.draw_text("PLAYER", area.min + Vec2(60, 16), label_style);
  canvas.draw_text("BUILD", area.min + Vec2(250, 16), label_style);
  label_style.alignment = TextAlignment::right;
  for (std::size_t column = 0; column < column_titles.size(); ++column)
    canvas.draw_text(column_titles[column], {column_right_edges[column], area.min.y + 16},
                     label_style);

  const float row_stride =
      std::min(max_row_height, (area.size().y - table_header_height) /
                                   static_cast<float>(std::max<std::size_t>(rows.size(), 1)));
  CellLayout cells = CellLayout::make_column(
      make_rect(area.min + Vec2(0, table_header_height), {area.size().x, row_stride - 4}), 4);
  for (const PlayerTableRow& row : rows) {
    const Rect cell = cells.take_next_cell();
    const float baseline_y = cell.get_center().y + 7;
    const Color player_color = get_player_color(row.profile->id, frame.local_player.id);
    draw_row_background(canvas, cell);
    if (row.profile->id == frame.local_player.id)
      canvas.draw_polygon(make_chamfered_rect(cell, 4), apply_opacity(player_color, 0.16F));
    draw_portrait(canvas, {cell.min.x + 28, baseline_y - 6}, row_stride * 0.4F, player_color);
    draw_fitted_text(canvas, row.profile->name, {cell.min.x + 60, baseline_y},
                     {20, row.is_highlighted ? palette::gold : palette::white}, 176);
    const float tile_size = std::min(30.0F, row_stride - 9);
    draw_inventory_tiles(canvas, row.profile->inventory, *frame.rules,
                         {{cell.min.x + 250, cell.get_center().y - tile_size / 2},
                          {values_left_edge + 8, cell.max.y}},
                         tile_size);
    for (std::size_t column = 0; column < column_titles.size(); ++column) {
      draw_fitted_text(canvas, row.values[column], {column_right_edges[column], baseline_y},
                       {20, palette::bone, TextAlignment::right}, min_column_width - 4);
    }
  }
}

}  // namespace fivefold::ui
