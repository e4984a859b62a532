#include "client/render/canvas/common_shapes.hpp"

namespace fivefold {

const Sprite& get_element_icon(const TextureAtlas& atlas, Element element) {
  constexpr std::array<std::string_view, element_count> sprite_names{
      "glyph/physical", "glyph/fire", "glyph/ice", "glyph/lightning", "glyph/wind"};
  return atlas[sprite_names[get_index(element)]];
}

const Sprite& get_orb_icon(const TextureAtlas& atlas, OrbRole role) {
  constexpr std::array<std::string_view, orbs_per_boss> sprite_names{"icon/volley", "icon/rain",
                                                                     "icon/slam"};
  return atlas[sprite_names[static_cast<std::size_t>(role) % sprite_names.size()]];
}

void draw_player_icon(Canvas& canvas, const Transform2D& transform, Color player_color) {
  const auto transform_scope = canvas.push_transform(transform);
  const Transform2D head_transform{.position = {0, 15}};
  canvas.draw_sprite("hero/plume", head_transform, player_color);
  canvas.draw_sprite("hero/helm", head_transform);
  canvas.draw_sprite("hero/eyes", head_transform, lighten_color(player_color, 0.65F));
}

std::array<Vec2, 8> make_chamfered_rect(const Rect& area, float chamfer_size) {
  const Vec2 top_left = area.min;
  const Vec2 bottom_right = area.max;
  return {{{top_left.x + chamfer_size, top_left.y},
           {bottom_right.x - chamfer_size, top_left.y},
           {bottom_right.x, top_left.y + chamfer_size},
           {bottom_right.x, bottom_right.y - chamfer_size},
           {bottom_right.x - chamfer_size, bottom_right.y},
           {top_left.x + chamfer_size, bottom_right.y},
           {top_left.x, bottom_right.y - chamfer_size},
           {top_left.x, top_left.y + chamfer_size}}};
}

}  // namespace fivefold
