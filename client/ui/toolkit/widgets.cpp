#include "client/ui/toolkit/widgets.hpp"

#include <format>

namespace fivefold::ui {
namespace {

void draw_focus_outline(UiContext& ui, const Rect& area, float chamfer_size) {
  ui.canvas.draw_outline(make_chamfered_rect(area.expand_by(5), chamfer_size + 3), 2.5F,
                         apply_opacity(palette::white, 0.55F + 0.35F * ui.compute_pulse(0.8F)));
}

/// Registers a toggle or slider row and draws its background, label and help text.
WidgetInteraction draw_setting_row(UiContext& ui, std::string_view label,
                                   std::string_view help_text, const Rect& area) {
  const WidgetInteraction interaction = ui.register_widget(label, area);
  if (interaction.is_highlighted) {
    draw_panel(ui.canvas, area, theme::highlight, 8);
  } else {
    draw_row_background(ui.canvas, area);
  }
  const Vec2 left_center{area.min.x + 20, area.get_center().y};
  ui.canvas.draw_text(label, left_center + Vec2(0, help_text.empty() ? 7 : -3),
                      {21, interaction.is_highlighted ? palette::white : palette::bone});
  ui.canvas.draw_text(help_text, left_center + Vec2(0, 19), make_body_style(16));
  return interaction;
}

}  // namespace

WidgetInteraction draw_button_background(UiContext& ui, std::string_view id, const Rect& area,
                                         ButtonStyle style) {
  Canvas& canvas = ui.canvas;
  const WidgetInteraction interaction = ui.register_widget(id, area);
  const float chamfer_size = std::min(12.0F, area.size().y / 5);
  if (style == ButtonStyle::primary) {
    canvas.draw_glow(area.get_center(), area.size() * Vec2(0.65F, 1.3F),
                     to_additive(palette::brass, interaction.is_highlighted ? 0.4F : 0.22F));
    canvas.draw_outline(make_chamfered_rect(area, chamfer_size), 5, palette::near_black);
    canvas.draw_polygon(
        make_chamfered_rect(area, chamfer_size),
        {lighten_color(make_color(0xFFDF94), interaction.is_highlighted ? 0.35F : 0),
         lighten_color(make_color(0xC8923A), interaction.is_highlighted ? 0.12F : 0)});
    canvas.draw_outline(make_chamfered_rect(area.expand_by(-4), chamfer_size - 2), 1,
                        apply_opacity(palette::white, 0.5F));
  } else if (style == ButtonStyle::selected) {
    draw_panel(canvas, area, palette::gold, chamfer_size);
    canvas.draw_outline(make_chamfered_rect(area, chamfer_size), 3, palette::gold);
  } else {
    draw_panel(canvas, area, interaction.is_highlighted ? theme::highlight : theme::border,
               chamfer_size);
  }
  if (interaction.is_highlighted) draw_focus_outline(ui, area, chamfer_size);
  return interaction;
}

bool draw_button(UiContext& ui, std::string_view label, const Rect& area, ButtonStyle style) {
  return draw_labeled_button(ui, label, label, area, style);
}

bool draw_labeled_button(UiContext& ui, std::string_view id, std::string_view label,
                         const Rect& area, ButtonStyle style) {
  const WidgetInteraction interaction = draw_button_background(ui, id, area, style);
  const float font_size =
      std::round(area.size().y * (style == ButtonStyle::primary ? 0.44F : 0.38F));
  Color color = interaction.is_highlighted ? palette::white : palette::bone;
  if (style != ButtonStyle::normal)
    color = style == ButtonStyle::primary ? palette::near_black : theme::highlight;
  draw_fitted_text(ui.canvas, to_upper_ascii(label), area.get_center() + Vec2(0, font_size * 0.35F),
                   {font_size, color, TextAlignment::center, FontFace::title, 0, font_size / 8},
                   area.size().x - 24);
  return interaction.is_activated;
}

bool draw_back_button(UiContext& ui, std::string_view label, const Rect& area) {
  return draw_button(ui, label, area) || ui.consume_back_action();
}

void draw_toggle(UiContext& ui, const ToggleSetting& setting, const Rect& area, bool& value) {
  const WidgetInteraction interaction =
      draw_setting_row(ui, setting.title, setting.help_text, area);
  if (interaction.is_activated || (interaction.is_focused && ui.consume_horizontal_step() != 0))
    value = !value;
  const Rect track = Rect::from_center({area.max.x - 54, area.get_center().y}, {32, 12});
  ui.canvas.draw_polygon(make_chamfered_rect(track, 7), value
                                                            ? make_vertical_gradient(palette::brass)
                                                            : FillStyle(theme::inactive_track));
  const auto knob = make_pentagon(track.get_center() + Vec2(value ? 20 : -20, 1), 16);
  ui.canvas.draw_outline(knob, 4, palette::near_black);
  ui.canvas.draw_polygon(
      knob, make_vertical_gradient(value ? make_color(0xFFF0C8) : palette::muted_gray));
  ui.canvas.draw_text(value ? "On" : "Off", {track.min.x - 20, track.get_center().y + 7},
                      {19, value ? palette::white : palette::muted_gray, TextAlignment::right});
}

void draw_slider(UiContext& ui, const SliderSetting& setting, const Rect& area, int& value) {
  const WidgetInteraction interaction =
      draw_setting_row(ui, setting.title, setting.help_text, area);
  const Rect track = make_rect(area.max.x - 360, area.get_center().y - 4, 330, 8);
  const auto value_range = static_cast<float>(setting.max_value - setting.min_value);
  int new_value =
      interaction.is_focused ? value + ui.consume_horizontal_step() * setting.step : value;
  if (interaction.is_dragged && ui.get_pointer_position().x > track.min.x - 30) {
    const float step_count = (ui.get_pointer_position().x - track.min.x) / track.size().x *
                             value_range / static_cast<float>(setting.step);
    new_value = setting.min_value + static_cast<int>(std::lround(step_count)) * setting.step;
  }
  new_value = std::clamp(new_value, setting.min_value, setting.max_value);
  if (new_value != value) ui.play_sound(UiSound::hover);
  value = new_value;

  const float fraction = static_cast<float>(value - setting.min_value) / value_range;
  const Vec2 knob_center{std::lerp(track.min.x, track.max.x, fraction), track.get_center().y + 1};
  draw_progress_bar(ui.canvas, track, {fraction, palette::brass});
  ui.canvas.draw_glow(knob_center, 28,
                      to_additive(palette::brass, interaction.is_highlighted ? 0.7F : 0.3F));
  ui.canvas.draw_outline(make_pentagon(knob_center, 14), 4, palette::near_black);
  ui.canvas.draw_polygon(make_pentagon(knob_center, 14),
                         make_vertical_gradient(make_color(0xFFF0C8)));
  ui.canvas.draw_text(std::format("{}{}", value, setting.unit),
                      {track.min.x - 26, track.get_center().y + 7},
                      {19, palette::white, TextAlignment::right});
}

CellLayout CellLayout::make_row(const Rect& area, std::size_t cell_count, float spacing) {
  const float stride = (area.size().x + spacing) / static_cast<float>(cell_count);
  return {make_rect(area.min, {stride - spacing, area.size().y}), {stride, 0}};
}

Rect CellLayout::take_next_cell() {
  const Rect cell = current_cell_;
  current_cell_ = {cell.min + stride_, cell.max + stride_};
  return cell;
}

Rect draw_dialog_panel(UiContext& ui, std::string_view title, Vec2 size, Color border_color) {
  Canvas& canvas = ui.canvas;
  const Rect area = Rect::from_center(ui.get_center(), size / 2.0F);
  draw_panel(canvas, area, border_color, 22);
  canvas.draw_outline(make_chamfered_rect(area.expand_by(-8), 18), 1,
                      apply_opacity(border_color, 0.35F));
  draw_fitted_text(canvas, to_upper_ascii(title), {area.get_center().x, area.min.y + 68},
                   make_title_style(40), size.x - 80);
  const Vec2 divider_center{area.get_center().x, area.min.y + 92};
  for (const float sign : {-1.0F, 1.0F}) {
    canvas.draw_line(divider_center + Vec2(sign * 16, 0),
                     divider_center + Vec2(sign * (size.x / 2 - 44), 0), 1,
                     apply_opacity(palette::brass, 0.35F));
  }
  canvas.draw_polygon(make_pentagon(divider_center, 7), palette::brass);
  return {area.min + Vec2(44, 120), area.max - Vec2(44, 40)};
}

void draw_prompt(Canvas& canvas, Vec2 center, std::string_view key_label, std::string_view text,
                 Color border_color) {
  constexpr TextStyle style{19, palette::white};
  const float key_cap_width = key_label.empty() ? 0 : measure_key_cap_width(canvas, key_label) + 10;
  const float width = key_cap_width + canvas.measure_text_width(text, style);
  draw_panel(canvas, Rect::from_center(center, {width / 2 + 18, 20}), border_color, 8);
  if (!key_label.empty()) draw_key_cap(canvas, center - Vec2(width / 2, 0), key_label);
  canvas.draw_text(text, center + Vec2(key_cap_width - width / 2, 6.5F), style);
}

}  // namespace fivefold::ui
