#include "client/ui/screens/title_art.hpp"

#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {

Vec2 draw_title_art(UiContext& ui) {
  Canvas& canvas = ui.canvas;
  const Vec2 origin{std::max(60.0F, ui.get_size().x * 0.28F - 430), ui.get_center().y - 240};
  canvas.draw_glow(origin + Vec2(430, 230), {820, 820}, palette::near_black);
  {
    const auto transform_scope = canvas.push_transform({origin, 1.25F});
    canvas.draw_glow({350, 0}, {440, 140}, to_additive(make_color(0x3A58A8), 0.4F));
    canvas.draw_glow({66, 0}, 130,
                     to_additive(palette::brass, 0.28F + 0.12F * ui.compute_pulse(0.3F)));
    canvas.draw_sprite("ui/emblem", {{66, 2}});
    canvas.draw_sprite("ui/wordmark", {{412, -10}, 1.13F});
    canvas.draw_text("FIVE ABILITIES. FIVE ELEMENTS. ONE HORDE.", {412, 64},
                     {.size = 18,
                      .color = lighten_color(palette::muted_gray),
                      .alignment = TextAlignment::center,
                      .letter_spacing = 3.3F});
  }
  const Vec2 menu_origin = origin + Vec2(220, 170);
  for (int index = 0; index < element_count; ++index) {
    const auto element = static_cast<Element>(index);
    const Vec2 position = menu_origin + Vec2(34 + 88 * index, 380);
    canvas.draw_glow(position, 46, to_additive(get_element_color(element), 0.25F));
    canvas.draw_polygon(make_pentagon(position, 29), palette::panel);
    canvas.draw_outline(make_pentagon(position, 29), 1.6F, get_element_color(element));
    draw_element_icon(canvas, element, position, 1.4F);
    canvas.draw_text(to_upper_ascii(get_name(element)), position + Vec2(0, 48),
                     {.size = 14,
                      .color = get_element_color(element),
                      .alignment = TextAlignment::center,
                      .letter_spacing = 0.5F});
  }
  return menu_origin;
}

}  // namespace fivefold::ui
