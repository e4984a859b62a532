#include "client/ui/cards/card_offer_panel.hpp"

#include <format>
#include <utility>

#include "client/ui/cards/card_renderer.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

using input::InputAction;

constexpr std::array<InputAction, cards_per_offer> pick_actions{
    InputAction::pick_card_1, InputAction::pick_card_2, InputAction::pick_card_3};
constexpr float large_card_scale = 1.2F;

/// Duration for which an offer that directly replaces another ignores input. It is shorter than
/// `offer_input_lock_seconds`, because it only has to filter the second click of a double click.
constexpr float next_offer_input_lock_seconds = 0.2F;

constexpr float pick_animation_seconds = 0.45F;

bool can_reroll(const Frame& frame) {
  return std::cmp_greater_equal(frame.local_player.gold, frame.rules->progression.reroll_cost);
}

std::optional<PlayerCommand> request_reroll(UiContext& ui, const Frame& frame) {
  if (can_reroll(frame)) return command::RerollOffer{frame.local_player.offer.id};
  ui.play_sound(UiSound::error);
  return std::nullopt;
}

/// Draws the key cap, "Reroll", a coin icon and the cost, right-aligned at `right_center`.
void draw_reroll_label(Canvas& canvas, const Frame& frame, Vec2 right_center,
                       std::string_view key_label) {
  const auto opacity_scope = canvas.push_transform({right_center}, can_reroll(frame) ? 1 : 0.45F);
  float x = -canvas.draw_text(std::to_string(frame.rules->progression.reroll_cost), {0, 6},
                              {18, palette::gold, TextAlignment::right});
  canvas.draw_sprite("drop/coin", {{x - 13, 0}, 1.2F});
  x -= 30 + canvas.draw_text("Reroll", {x - 30, 6}, {18, palette::bone, TextAlignment::right});
  if (!key_label.empty())
    draw_key_cap(canvas, {x - 9 - measure_key_cap_width(canvas, key_label), 0}, key_label);
}

void draw_offer_heading(UiContext& ui, const Frame& frame) {
  const Vec2 position = ui.get_center() - Vec2(0, 356);
  ui.canvas.draw_glow(position - Vec2(0, 24), {520, 110}, to_additive(palette::experience, 0.5F));
  for (const float sign : {-1.0F, 1.0F}) {
    const auto mirror_scope =
        ui.canvas.push_transform({.position = position - Vec2(0, 24), .axis_scale = {sign, 1}});
    ui.canvas.draw_quad(
        {{{222, -1}, {558, -1}, {558, 1}, {222, 1}}},
        {palette::brass, palette::transparent, palette::transparent, palette::brass});
    ui.canvas.draw_sprite("drop/gem", {{204, 0}, 1.5F});
  }
  ui.canvas.draw_text("LEVEL UP", position, make_title_style(68));
  const std::uint32_t pending_pick_count = frame.local_player.pending_pick_count;
  ui.canvas.draw_text(
      pending_pick_count > 1 ? std::format("CHOOSE A CARD  ·  {} PICKS BANKED", pending_pick_count)
                             : "CHOOSE A CARD",
      position + Vec2(0, 34),
      {19, lighten_color(palette::experience, 0.45F), TextAlignment::center, FontFace::bold, 2, 3});
}

}  // namespace

void CardOfferPanel::update_offer(const Frame& frame, float elapsed_seconds) {
  offer_age_seconds_ += elapsed_seconds;
  if (pick_animation_) pick_animation_->age_seconds += elapsed_seconds;
  const CardOffer& offer = frame.local_player.offer;
  if (offer.cards.empty()) {
    offer_id_.reset();
  } else if (offer_id_ != offer.id) {
    input_lock_seconds_ = offer_id_ ? next_offer_input_lock_seconds : offer_input_lock_seconds;
    offer_id_ = offer.id;
    offer_age_seconds_ = 0;
  }
}

PlayerCommand CardOfferPanel::pick_card(const Frame& frame, std::size_t choice_index,
                                        const Transform2D& medallion_transform) {
  pick_animation_ = {frame.rules,
                     make_card_description(frame.local_player.offer.cards[choice_index], frame),
                     medallion_transform};
  return command::PickCard{frame.local_player.offer.id, static_cast<std::uint8_t>(choice_index)};
}

void CardOfferPanel::draw_pick_animation(UiContext& ui) const {
  if (!pick_animation_ || pick_animation_->age_seconds > pick_animation_seconds) return;
  const float progress = compute_square(pick_animation_->age_seconds / pick_animation_seconds);
  const Vec2 status_bar_position{ui.get_center().x, ui.get_size().y - 76};
  const auto transform_scope = ui.canvas.push_transform(
      {lerp_point(pick_animation_->start_transform.position, status_bar_position, progress),
       std::lerp(pick_animation_->start_transform.scale, 0.35F,
                 ease_out(pick_animation_->age_seconds, pick_animation_seconds / 2))},
      ease_out(1 - progress, 0.3F));
  draw_medallion(ui.canvas, pick_animation_->card, {}, pick_animation_->age_seconds * 12);
}

float CardOfferPanel::get_slide_in_progress(std::size_t choice_index) const {
  return ease_out(offer_age_seconds_ - static_cast<float>(choice_index) * input_lock_seconds_ / 6,
                  input_lock_seconds_ * 2 / 3);
}

std::optional<PlayerCommand> CardOfferPanel::draw_large_offer(UiContext& ui, const Frame& frame) {
  Canvas& canvas = ui.canvas;
  if (is_input_locked()) ui.consume_input();
  // If the window is less than 960 points high, the cards overlap the HUD, so dim the HUD more.
  draw_dim_overlay(
      canvas, ui.get_size(),
      (ui.get_size().y < 960 ? 0.94F : 0.78F) * ease_out(ui.get_page_age_seconds(), 0.2F));
  draw_offer_heading(ui, frame);

  // The default gamepad bindings for pick and reroll are on the directional pad, which moves the
  // focus on this page, so ignore these actions while a gamepad is active.
  const bool is_keyboard_active = !ui.devices.is_gamepad_active();
  const std::vector<OfferedCard>& cards = frame.local_player.offer.cards;
  const Vec2 size = large_card_size * large_card_scale;
  const float width = static_cast<float>(cards.size()) * (size.x + 36) - 36;
  CellLayout cells = CellLayout::make_row(
      Rect::from_center(ui.get_center(), Vec2(width, size.y) / 2.0F), cards.size(), 36);
  std::optional<PlayerCommand> chosen_command;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const Rect cell = cells.take_next_cell();
    const std::string widget_id = std::format("Card {}", i + 1);
    const WidgetInteraction interaction = ui.register_widget(widget_id, cell, UiSound::card);
    if (interaction.is_activated ||
        (is_keyboard_active && !is_input_locked() && ui.was_action_pressed(pick_actions.at(i))))
      chosen_command =
          pick_card(frame, i, {{cell.get_center().x, cell.min.y + 100}, large_card_scale});
    // Focus follows the pointer, so that Enter picks the hovered card.
    if (interaction.is_highlighted) ui.focus_widget(widget_id);
    hover_offsets_.at(i) =
        std::lerp(hover_offsets_.at(i), interaction.is_highlighted ? 14.0F : 0.0F,
                  std::min(1.0F, ui.get_frame_seconds() * 16));
    const auto card_scope = canvas.push_transform(
        {cell.min + Vec2(0, 70 * (1 - get_slide_in_progress(i)) - hover_offsets_.at(i)),
         large_card_scale},
        get_slide_in_progress(i));
    draw_large_card(canvas, make_card_description(cards[i], frame), *frame.rules,
                    is_keyboard_active ? ui.get_binding_label(pick_actions.at(i)) : "",
                    interaction.is_highlighted, ui.get_page_age_seconds());
  }

  const Vec2 footer_center = ui.get_center() + Vec2(0, size.y / 2 + 52);
  const Rect reroll_area = Rect::from_center(footer_center, {104, 24});
  const bool is_reroll_clicked = draw_button_background(ui, "Reroll", reroll_area).is_activated;
  draw_reroll_label(canvas, frame, footer_center + Vec2(is_keyboard_active ? 70 : 54, 0),
                    is_keyboard_active ? ui.get_binding_label(InputAction::reroll) : "");
  canvas.draw_text(std::format("You have {} gold", format_thousands(frame.local_player.gold)),
                   footer_center + Vec2(126, 6), make_body_style(18));
  if (is_reroll_clicked ||
      (is_keyboard_active && !is_input_locked() && ui.was_action_pressed(InputAction::reroll)))
    chosen_command = request_reroll(ui, frame);
  canvas.draw_text("You hold", footer_center + Vec2(-width / 2, 6), make_body_style(18));
  draw_inventory_tiles(canvas, frame.local_player.inventory, *frame.rules,
                       make_rect(footer_center + Vec2(84 - width / 2, -22), {358, 100}), 44);
  return chosen_command;
}

std::optional<PlayerCommand> CardOfferPanel::draw_compact_offer(UiContext& ui, const Frame& frame,
                                                                Vec2 bottom_right,
                                                                bool is_input_enabled) {
  Canvas& canvas = ui.canvas;
  const Vec2 origin = bottom_right - compact_size;
  const Rect header = make_rect(origin, {compact_size.x, 36});
  const bool is_accepting_input = is_input_enabled && !is_input_locked();
  const auto is_hovered = [&](const Rect& area) {
    return is_accepting_input && !ui.devices.is_gamepad_active() &&
           area.contains(ui.get_pointer_position());
  };
  const auto is_clicked = [&](const Rect& area) {
    return is_hovered(area) && ui.devices.was_pressed(sf::Mouse::Left);
  };

  canvas.draw_glow(origin + compact_size / 2.0F, {330, 150},
                   to_additive(palette::brass, 0.12F + 0.12F * ui.compute_pulse(0.7F)));
  draw_panel(canvas, header, palette::brass, 8);
  canvas.draw_text(
      format_count(frame.local_player.pending_pick_count, "PICK BANKED", "PICKS BANKED"),
      origin + Vec2(16, 26), make_heading_style(21, theme::highlight));
  draw_reroll_label(canvas, frame, {header.max.x - 18, header.get_center().y},
                    ui.get_binding_label(InputAction::reroll));
  std::optional<PlayerCommand> chosen_command;
  if (is_clicked({header.max - Vec2(170, 36), header.max}) ||
      (is_accepting_input && ui.was_action_pressed(InputAction::reroll)))
    chosen_command = request_reroll(ui, frame);

  const std::vector<OfferedCard>& cards = frame.local_player.offer.cards;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const Rect cell = make_rect(origin + Vec2(static_cast<float>(i) * 154, 46), compact_card_size);
    if (is_clicked(cell) || (is_accepting_input && ui.was_action_pressed(pick_actions.at(i))))
      chosen_command = pick_card(frame, i, {cell.get_center(), 0.7F});
    const CardDescription description = make_card_description(cards[i], frame);
    if (is_hovered(cell) && !ui.devices.is_down(ui.settings.bindings[InputAction::fire])) {
      const auto tooltip_scope =
          canvas.push_transform({Vec2(bottom_right.x, origin.y - 12) - large_card_size});
      draw_large_card(canvas, description, *frame.rules, "", false, ui.get_page_age_seconds());
    }
    const auto card_scope = canvas.push_transform(
        {cell.min + Vec2(0, 40 * (1 - get_slide_in_progress(i)))}, get_slide_in_progress(i));
    draw_compact_card(canvas, description, ui.get_binding_label(pick_actions.at(i)),
                      is_hovered(cell));
  }
  return chosen_command;
}

}  // namespace fivefold::ui
