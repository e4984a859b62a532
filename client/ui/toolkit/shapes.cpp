#include "client/ui/toolkit/shapes.hpp"

namespace fivefold::ui {
namespace {

constexpr TextStyle key_cap_style{15, palette::near_black, TextAlignment::center};

}  // namespace

std::array<Vec2, 5> make_pentagon(Vec2 center, float radius) {
  std::array<Vec2, 5> vertices{};
  float angle = -pi / 2;
  for (Vec2& vertex : vertices) {
    vertex = center + to_direction(angle) * radius;
    angle += two_pi / 5;
  }
  return vertices;
}

FillStyle make_vertical_gradient(Color color) {
  return {lighten_color(color, 0.2F), darken_color(color, 0.35F)};
}

void draw_panel(Canvas& canvas, const Rect& area, Color border_color, float chamfer_size) {
  const auto vertices = make_chamfered_rect(area, chamfer_size);
  const Color tint = border_color == theme::border ? make_color(0x5870A8) : border_color;
  canvas.draw_outline(vertices, 6, palette::near_black);
  canvas.draw_polygon(vertices, {apply_opacity(lerp_color(palette::panel, tint, 0.2F), 0.97F),
                                 apply_opacity(palette::panel, 0.97F)});
  canvas.draw_outline(vertices, 1.6F, border_color);
}

void draw_row_background(Canvas& canvas, const Rect& area) {
  canvas.draw_polygon(make_chamfered_rect(area, 4), apply_opacity(palette::near_black, 0.6F));
}

void draw_dim_overlay(Canvas& canvas, Vec2 size, float opacity) {
  canvas.draw_rect({{}, size}, apply_opacity(palette::near_black, opacity));
}

void draw_progress_bar(Canvas& canvas, const Rect& area, const ProgressBar& bar) {
  const Vec2 size = area.size();
  const auto get_fill_area = [&](float width_fraction, float top_fraction, float bottom_fraction) {
    return Rect{area.min + Vec2(0, size.y * top_fraction),
                area.min + size * Vec2(std::clamp(width_fraction, 0.0F, 1.0F), bottom_fraction)};
  };
  canvas.draw_rect(area.expand_by(2), palette::near_black);
  canvas.draw_rect(area, theme::track);
  canvas.draw_rect(get_fill_area(bar.trailing_fraction, 0, 1), lighten_color(bar.color, 0.75F));
  canvas.draw_rect(get_fill_area(bar.fraction, 0, 1), bar.color);
  canvas.draw_rect(get_fill_area(bar.fraction, 0, 0.35F), lighten_color(bar.color, 0.28F));
  canvas.draw_rect(get_fill_area(bar.fraction, 0.72F, 1), darken_color(bar.color, 0.25F));
  for (int segment = 1; segment < bar.segment_count; ++segment) {
    const float x =
        area.min.x + size.x * static_cast<float>(segment) / static_cast<float>(bar.segment_count);
    canvas.draw_rect(make_rect(x, area.min.y, 1.5F, size.y),
                     apply_opacity(palette::near_black, size.y > 20 ? 0.25F : 0.5F));
  }
}

void draw_level_pips(Canvas& canvas, Vec2 center, const LevelPips& pips) {
  // Custom rules can define more levels than fit as pips; fall back to "filled / total" text.
  constexpr int max_pip_count = 6;
  if (pips.total_count > max_pip_count) {
    canvas.draw_text(std::to_string(pips.filled_count) + " / " + std::to_string(pips.total_count),
                     center + Vec2(0, 5), {15, pips.color, TextAlignment::center});
    return;
  }
  const float radius = pips.radius;
  Vec2 position = center - Vec2(static_cast<float>(pips.total_count - 1) * radius * 1.3F, 0);
  for (int pip_index = 0; pip_index < pips.total_count; ++pip_index, position.x += radius * 2.6F) {
    const bool is_highlighted = pips.should_highlight_next && pip_index == pips.filled_count;
    if (is_highlighted) canvas.draw_glow(position, radius * 3, to_additive(pips.color, 0.8F));
    const std::array diamond{position + Vec2(0, -radius), position + Vec2(radius, 0),
                             position + Vec2(0, radius), position + Vec2(-radius, 0)};
    canvas.draw_outline(diamond, 2, palette::near_black);
    canvas.draw_polygon(diamond, is_highlighted                  ? palette::white
                                 : pip_index < pips.filled_count ? pips.color
                                                                 : theme::disabled);
  }
}

float measure_key_cap_width(Canvas& canvas, std::string_view label) {
  return std::max(23.0F, canvas.measure_text_width(label, key_cap_style) + 12);
}

float draw_key_cap(Canvas& canvas, Vec2 left_center, std::string_view label) {
  const float width = measure_key_cap_width(canvas, label);
  const Rect cap_area = make_rect(left_center - Vec2(0, 11), {width, 22});
  canvas.draw_polygon(make_chamfered_rect(cap_area.expand_by(2), 4), palette::near_black);
  canvas.draw_polygon(make_chamfered_rect(cap_area, 3),
                      {make_color(0xF4F6FA), make_color(0xC4CAD9)});
  canvas.draw_text(label, cap_area.get_center() + Vec2(0, 5), key_cap_style);
  return width;
}

void draw_badge(Canvas& canvas, Vec2 center, std::string_view text, Color color) {
  const auto vertices = make_chamfered_rect(Rect::from_center(center, {53, 12.5F}), 7);
  canvas.draw_outline(vertices, 5, palette::near_black);
  canvas.draw_polygon(vertices, color);
  canvas.draw_text(text, center + Vec2(0, 5.5F),
                   {.size = 15,
                    .color = palette::near_black,
                    .alignment = TextAlignment::center,
                    .letter_spacing = 1});
}

void draw_portrait(Canvas& canvas, Vec2 center, float radius, Color player_color) {
  const auto vertices = make_pentagon(center, radius);
  canvas.draw_outline(vertices, 7, palette::near_black);
  canvas.draw_polygon(vertices, make_vertical_gradient(darken_color(player_color, 0.35F)));
  canvas.draw_outline(vertices, 2, palette::brass);
  draw_player_icon(canvas, {center + Vec2(0, radius * 0.08F), radius / 29}, player_color);
}

void draw_element_icon(Canvas& canvas, Element element, Vec2 center, float scale) {
  canvas.draw_sprite(get_element_icon(canvas.get_atlas(), element), {center, scale});
}

}  // namespace fivefold::ui
