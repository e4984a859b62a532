#include "client/render/world/render_context.hpp"

#include "client/render/canvas/common_shapes.hpp"

namespace fivefold::world {

const Sprite& get_aura_badge(const TextureAtlas& atlas, Element aura) {
  return atlas["aura/" + std::string(get_name(aura))];
}

void draw_health_bar(Canvas& canvas, Vec2 center, float width, float fraction, Color color) {
  const Rect bar = Rect::from_center(center, {width / 2, 2.5F});
  canvas.draw_rect(bar.expand_by(2), palette::near_black);
  canvas.draw_rect(bar, darken_color(color, 0.75F));
  canvas.draw_rect({bar.min, {bar.min.x + width * clamp_to_unit(fraction), bar.max.y}},
                   {lighten_color(color), color});
}

void draw_label_background(Canvas& canvas, const Rect& area, Color border_color) {
  canvas.draw_polygon(make_chamfered_rect(area.expand_by(2.5F), 8),
                      apply_opacity(palette::near_black, 0.9F));
  canvas.draw_polygon(make_chamfered_rect(area, 7),
                      {apply_opacity(border_color, 0.2F), palette::transparent});
  canvas.draw_outline(make_chamfered_rect(area, 7), 1.4F, border_color);
}

void draw_aura_badge(Canvas& canvas, Vec2 position, Element aura) {
  if (aura == Element::physical) return;
  canvas.draw_sprite(get_aura_badge(canvas.get_atlas(), aura),
                     {.position = position, .scale = 1.35F});
}

}  // namespace fivefold::world
