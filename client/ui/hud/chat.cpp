#include "client/ui/hud/chat.hpp"

#include <utility>

#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_field.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

constexpr std::size_t max_message_count = 12;
constexpr float message_display_seconds = 10;

}  // namespace

void ChatPanel::add_chat_message(protocol::ChatMessage message) {
  entries_.push_front({std::move(message)});
  if (entries_.size() > max_message_count) entries_.pop_back();
}

void ChatPanel::report_joins_and_leaves(const std::vector<PlayerProfile>& players) {
  decltype(previous_players_) current_players;
  for (const PlayerProfile& player : players) current_players.emplace(player.id, player.name);
  if (current_players.empty()) return;
  for (const auto& player : previous_players_) {
    if (!current_players.contains(player)) add_chat_message({.text = player.second + " has left"});
  }
  for (const auto& player : current_players) {
    if (!previous_players_.empty() && !previous_players_.contains(player))
      add_chat_message({.text = player.second + " has joined"});
  }
  previous_players_ = std::move(current_players);
}

void ChatPanel::draw_log(UiContext& ui, PlayerId local_player_id, bool is_input_open,
                         const Rect& input_area) {
  Canvas& canvas = ui.canvas;
  float bottom = is_input_open ? input_area.min.y - 8 : input_area.max.y;
  const float min_y = bottom - (is_input_open ? 380.0F : 190.0F);
  for (auto& [message, age_seconds] : entries_) {
    if (age_seconds == 0) ui.play_sound(UiSound::chat);
    age_seconds += ui.get_frame_seconds();
    const float opacity = is_input_open ? 1 : ease_out(message_display_seconds - age_seconds, 1);
    if (opacity == 0 || bottom < min_y) continue;
    const auto opacity_scope = canvas.push_transform({}, opacity);
    const bool is_from_server = message.player_id == invalid_player_id;
    const TextStyle name_style{
        18, lighten_color(get_player_color(message.player_id, local_player_id), 0.4F)};
    const TextStyle style = make_body_style(18, is_from_server ? palette::brass : palette::white);
    const float indent =
        is_from_server ? 0
                       : std::min(canvas.measure_text_width(message.name, name_style), 200.0F) + 10;
    const float max_text_width = input_area.size().x - 20 - indent;
    const float height = measure_paragraph_height(canvas, message.text, style, max_text_width);
    bottom -= height + 5;
    draw_row_background(
        canvas, make_rect(20, bottom,
                          std::min(canvas.measure_text_width(message.text, style), max_text_width) +
                              indent + 20,
                          height + 3));
    if (!is_from_server) draw_fitted_text(canvas, message.name, {30, bottom + 20}, name_style, 200);
    draw_paragraph(canvas, message.text, {30 + indent, bottom + 20}, style, max_text_width);
  }
}

std::optional<std::string> ChatPanel::draw_input_field(UiContext& ui, const Rect& area) {
  constexpr TextFieldOptions field{"Chat", max_chat_length, "Enter sends, Esc closes"};
  const bool is_gamepad_active = ui.devices.is_gamepad_active();
  if (is_gamepad_active && ui.get_page_age_seconds() == 0)
    open_virtual_keyboard(ui, field, input_text_);
  if (draw_text_field(ui, field, area, input_text_)) return std::exchange(input_text_, {});
  if (ui.consume_back_action() || (is_gamepad_active && !ui.virtual_keyboard)) return "";
  return std::nullopt;
}

}  // namespace fivefold::ui
