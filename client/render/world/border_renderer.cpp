#include "client/render/world/border_renderer.hpp"

#include "shared/arena/arena.hpp"

namespace fivefold::world {

void draw_border_scenery(const RenderContext& context) {
  constexpr Vec2 cell_size{290, 230};
  constexpr float tree_sprite_radius = 100;  // In sprite units.
  Canvas& canvas = context.canvas;
  const Rect arena_bounds = context.frame.arena->get_bounds();
  const Rect culling_bounds = context.visible_area.expand_by(300);
  if (arena_bounds.contains(culling_bounds.min) && arena_bounds.contains(culling_bounds.max))
    return;

  const auto tree_sprites = canvas.get_atlas().get_sprite_sequence("prop/tree");
  for_each_cell(culling_bounds, cell_size, [&](int column, int row) {
    const std::uint32_t hash = hash_integers(column, row);
    const Vec2 position =
        (Vec2(column, row) + Vec2(hash_to_unit_float(hash, 1), hash_to_unit_float(hash, 2))) *
        cell_size;
    // Limit the radius near the boundary wall, so that no tree overlaps the arena.
    const float clearance = distance(position, arena_bounds.clamp_point(position)) - 70;
    if (clearance < 70) return;
    const float radius = std::min(clearance, 170 + 90 * hash_to_unit_float(hash, 3));
    canvas.draw_sprite(select_sprite_variant(tree_sprites, hash_to_unit_float(hash, 4)),
                       {position, radius / tree_sprite_radius,
                        0.03F * context.get_sine_wave(0.25F, hash_to_unit_float(hash, 5))},
                       darken_color(palette::white, 0.25F * hash_to_unit_float(hash, 6) +
                                                        std::min(clearance / 3000, 0.45F)));
    if (hash % 4 != 0) return;
    const Vec2 firefly_offset(context.get_sine_wave(0.11F, hash_to_unit_float(hash, 7)),
                              context.get_sine_wave(0.17F, hash_to_unit_float(hash, 8)));
    const Color firefly_color =
        to_additive(make_color(0xC4F0A0),
                    0.5F + 0.5F * context.get_sine_wave(0.4F, hash_to_unit_float(hash, 9)));
    for (const float glow_radius : {36.0F, 12.0F})
      canvas.draw_glow(position + firefly_offset * (radius / 2), glow_radius, firefly_color);
  });
}

}  // namespace fivefold::world
