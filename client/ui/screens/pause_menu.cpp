#include "client/ui/screens/pause_menu.hpp"

#include <utility>

#include "client/ui/cards/card_renderer.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

void draw_reaction(Canvas& canvas, const ReactionDefinition& reaction, const Rect& cell) {
  const Vec2 top_center{cell.get_center().x, cell.min.y};
  draw_row_background(canvas, cell);
  const Sprite& sprite = canvas.get_atlas().get_sprite_or_fallback("reaction", reaction.name);
  canvas.draw_sprite(sprite, {top_center + Vec2(0, 56), 108 / sprite.bounds.size().y});
  Vec2 position = top_center + Vec2(-13 * static_cast<float>(reaction.auras.size()) - 9, 124);
  for (const Element aura : reaction.auras) {
    draw_element_icon(canvas, aura, position, 1.05F);
    position.x += 26;
  }
  canvas.draw_text("+", position + Vec2(-4, 6), {17, palette::muted_gray, TextAlignment::center});
  draw_element_icon(canvas, reaction.hit_element, position + Vec2(18, 0), 1.05F);
  const float max_text_width = cell.size().x - 10;
  draw_fitted_text(canvas, reaction.title, top_center + Vec2(0, 160),
                   {20, palette::white, TextAlignment::center}, max_text_width);
  draw_fitted_text(canvas, capitalize_first(reaction.description), top_center + Vec2(0, 182),
                   make_body_style(17, lighten_color(palette::muted_gray), TextAlignment::center),
                   max_text_width);
}

void draw_reaction_list(Canvas& canvas, const Rules& rules, const Rect& area) {
  constexpr std::size_t max_cell_count = 6;
  const std::size_t reaction_count = std::min(rules.reactions.size(), max_cell_count);
  if (reaction_count == 0) return;
  draw_section_header(canvas, "REACTIONS: TWO ELEMENTS ON ONE ENEMY", area.min, area.size().x);
  CellLayout cells = CellLayout::make_row({area.min + Vec2(0, 26), area.max}, reaction_count, 8);
  for (std::size_t reaction_index = 0; reaction_index < reaction_count; ++reaction_index)
    draw_reaction(canvas, rules.reactions[reaction_index], cells.take_next_cell());
}

/// Draws the bindings of six actions; movement, firing and abilities are omitted.
void draw_controls_reference(UiContext& ui, const Rect& area) {
  using input::InputAction;
  draw_section_header(ui.canvas, "CONTROLS", area.min, area.size().x);
  Vec2 position = area.min + Vec2(0, 42);
  for (const InputAction action :
       {InputAction::dash, InputAction::reload, InputAction::lock_on, InputAction::interact,
        InputAction::reroll, InputAction::scoreboard}) {
    const std::string key_label = ui.get_binding_label(action);
    ui.canvas.draw_text(input::action_definitions[std::to_underlying(action)].title,
                        position + Vec2(0, 6), make_body_style(19, palette::bone));
    draw_key_cap(ui.canvas, {area.max.x - measure_key_cap_width(ui.canvas, key_label), position.y},
                 key_label);
    position.y += 33;
  }
}

}  // namespace

PauseChoice draw_pause_menu(UiContext& ui, const Frame& frame, bool is_solo, bool is_host) {
  const Rect content_area = draw_dialog_panel(ui, is_solo ? "Paused" : "Menu", {1240, 700});
  const Vec2 details_origin = content_area.min + Vec2(390, 14);
  const float width = content_area.max.x - details_origin.x;
  draw_section_header(ui.canvas, "YOUR BUILD", details_origin, width);
  draw_inventory_list(ui.canvas, frame.local_player.inventory, *frame.rules,
                      make_rect(details_origin + Vec2(0, 26), {width, 232}), 3);
  draw_reaction_list(ui.canvas, *frame.rules, {details_origin + Vec2(0, 302), content_area.max});
  draw_controls_reference(ui, make_rect(content_area.min + Vec2(0, 328), {340, 0}));

  PauseChoice choice = PauseChoice::none;
  if (draw_button(ui, "Resume", make_rect(content_area.min, {340, 64}), ButtonStyle::primary) ||
      ui.consume_back_action())
    choice = PauseChoice::resume;
  CellLayout rows =
      CellLayout::make_column(make_rect(content_area.min + Vec2(0, 80), {340, 54}), 14);
  if (draw_button(ui, "Settings", rows.take_next_cell())) choice = PauseChoice::settings;
  if (is_solo && draw_button(ui, "New run", rows.take_next_cell())) choice = PauseChoice::restart;
  if (is_host && draw_button(ui, "Invite friends", rows.take_next_cell()))
    choice = PauseChoice::invite;
  if (draw_button(ui, "Leave", rows.take_next_cell())) choice = PauseChoice::leave;
  if (!is_solo) {
    ui.canvas.draw_text("The match goes on meanwhile.", rows.take_next_cell().min + Vec2(170, 12),
                        make_body_style(19, theme::warning, TextAlignment::center));
  }
  return choice;
}

}  // namespace fivefold::ui
