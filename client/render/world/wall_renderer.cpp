#include "client/render/world/wall_renderer.hpp"

#include "shared/core/random.hpp"

namespace fivefold::world {
namespace {

constexpr float brick_row_height = 12.5F * art_scale;
/// Offset of a wall's drawn base from its collision footprint. The wall's height then extends
/// partly below the footprint and partly above it, which limits occlusion on either side.
constexpr Vec2 wall_base_offset{0, 36};
/// Maximum distance from a wall's footprint of anything drawn for that wall, in world units.
constexpr float wall_culling_margin = 140;
constexpr float tile_sprite_half_size = 23;  ///< In sprite units.

/// Calls `visitor(from, to)` for each edge of `outline`.
template <class Visitor>
void for_each_edge(const Polygon& outline, Visitor visitor) {
  for (std::size_t i = 0; i < outline.size(); ++i)
    visitor(outline[i], outline[(i + 1) % outline.size()]);
}

std::vector<Polygon> collect_walls_with_boundary(const ArenaDefinition& definition) {
  constexpr float thickness = 100;
  const Vec2 size = definition.size;
  std::vector<Polygon> walls = definition.walls;
  for (const Rect& boundary :
       {Rect{{-thickness, -thickness}, {size.x + thickness, 0}},
        Rect{{-thickness, size.y}, size + thickness}, Rect{{-thickness, 0}, {0, size.y}},
        Rect{{size.x, 0}, {size.x + thickness, size.y}}}) {
    walls.push_back({boundary.min,
                     {boundary.max.x, boundary.min.y},
                     boundary.max,
                     {boundary.min.x, boundary.max.y}});
  }
  return walls;
}

}  // namespace

WallRenderer::WallRenderer(const TextureAtlas& atlas, const ArenaDefinition& definition)
    : top_sprites_(atlas.get_sprite_sequence("wall/cap")),
      broken_top_sprites_(atlas.get_sprite_sequence("wall/broken-cap")),
      side_sprites_(atlas.get_sprite_sequence("wall/face")) {
  const std::vector<Polygon> walls = collect_walls_with_boundary(definition);
  for (const Polygon& wall : walls)
    footprints_.push_back({make_clockwise(wall), compute_bounds(wall)});
  blocks_ = tessellate_walls(walls);
}

void WallRenderer::draw_shadows_and_rubble(const RenderContext& context) const {
  Canvas& canvas = context.canvas;
  constexpr Vec2 shadow_offset{66, 50};
  constexpr Color near_color = apply_opacity(palette::near_black, 0.8F);
  constexpr Color far_color = apply_opacity(palette::near_black, 0.3F);
  const Rect culling_bounds = context.visible_area.expand_by(wall_culling_margin);
  for (const WallFootprint& wall : footprints_) {
    if (!wall.bounds.overlaps_rect(culling_bounds)) continue;
    for_each_edge(wall.outline, [&](Vec2 from, Vec2 to) {
      if (compute_cross_product(to - from, shadow_offset) >= 0) return;
      canvas.draw_quad(
          {from + wall_base_offset, to + wall_base_offset, to + wall_base_offset + shadow_offset,
           from + wall_base_offset + shadow_offset},
          {near_color, near_color, far_color, far_color});
    });
  }

  if (context.is_low_quality()) return;
  const Sprite& rock_sprite = canvas.get_atlas()["floor/rock"];
  const Sprite& grass_sprite = canvas.get_atlas()["floor/tuft"];
  for (const WallBlock& block : blocks_) {
    if (!block.is_single_tile || !block.bounds.overlaps_rect(culling_bounds)) continue;
    Random random(block.quads.front().tile_hash);
    const Vec2 base_position = block.bounds.get_center() + wall_base_offset;
    for (int i = block.brick_row_count * 3; i < 9; ++i) {
      const Vec2 position = base_position + random.next_direction() * random.next_float(66, 116);
      canvas.draw_sprite(rock_sprite, {position, art_scale * random.next_float(0.4F, 1)});
    }
    canvas.draw_sprite(grass_sprite,
                       {base_position + Vec2(random.next_float(-50, 50), 74), art_scale});
  }
}

void WallRenderer::draw_walls(const RenderContext& context) const {
  Canvas& canvas = context.canvas;
  const Rect culling_bounds = context.visible_area.expand_by(wall_culling_margin);
  for (const WallBlock& block : blocks_) {
    if (!block.bounds.overlaps_rect(culling_bounds)) continue;
    const Vec2 top_offset =
        wall_base_offset - Vec2(0, brick_row_height * static_cast<float>(block.brick_row_count));
    if (!context.is_low_quality()) {
      const auto base_scope = canvas.push_transform({.position = wall_base_offset});
      canvas.draw_outline(block.outline, 9, palette::near_black);
      for (const Vec2 vertex : block.outline)
        canvas.draw_line(vertex, vertex + top_offset - wall_base_offset, 9, palette::near_black);
    }
    draw_side_faces(canvas, block, top_offset, culling_bounds);
    draw_top_face(canvas, block, top_offset, culling_bounds);
  }
}

void WallRenderer::draw_side_faces(Canvas& canvas, const WallBlock& block, Vec2 top_offset,
                                   const Rect& culling_bounds) const {
  constexpr float texture_repeat_length = 100;
  const float texture_height = 14 * static_cast<float>(block.brick_row_count);

  // In texture repeats, accumulated over the edges so that the texture is continuous on curves.
  float edge_end_u = 0;
  for_each_edge(block.outline, [&](Vec2 from, Vec2 to) {
    if (to.x >= from.x - 0.5F) return;
    const float edge_start_u = edge_end_u;
    edge_end_u += block.is_single_tile ? 1 : distance(from, to) / texture_repeat_length;
    const Color tint = darken_color(palette::white, 0.12F + 0.3F * normalize_or(to - from).y);
    for (auto repeat_index = static_cast<int>(edge_start_u);
         static_cast<float>(repeat_index) < edge_end_u; ++repeat_index) {
      const float segment_start_u = std::max(edge_start_u, static_cast<float>(repeat_index));
      const float segment_end_u = std::min(edge_end_u, static_cast<float>(repeat_index + 1));
      const Vec2 segment_start =
          lerp_point(from, to, (segment_start_u - edge_start_u) / (edge_end_u - edge_start_u));
      const Vec2 segment_end =
          lerp_point(from, to, (segment_end_u - edge_start_u) / (edge_end_u - edge_start_u));
      if (!culling_bounds.contains(segment_start)) continue;
      const float left =
          tile_sprite_half_size * (2 * (segment_start_u - static_cast<float>(repeat_index)) - 1);
      const float right =
          tile_sprite_half_size * (2 * (segment_end_u - static_cast<float>(repeat_index)) - 1);
      const bool is_mossy =
          hash_to_unit_float(static_cast<int>(block.bounds.min.x), repeat_index) < 0.35F;
      canvas.draw_sprite_region(
          is_mossy ? *side_sprites_.back() : *side_sprites_.front(),
          {{{left, 0}, {right, 0}, {right, texture_height}, {left, texture_height}}},
          {segment_start + top_offset, segment_end + top_offset, segment_end + wall_base_offset,
           segment_start + wall_base_offset},
          art_scale, tint);
    }
  });
}

void WallRenderer::draw_top_face(Canvas& canvas, const WallBlock& block, Vec2 top_offset,
                                 const Rect& culling_bounds) const {
  const auto top_scope = canvas.push_transform({.position = top_offset});
  if (block.is_single_tile) canvas.draw_outline(block.outline, 7, palette::near_black);
  for (const WallQuad& quad : block.quads) {
    if (!culling_bounds.overlaps_rect(compute_bounds(quad.vertices))) continue;
    const Sprite& top_sprite =
        select_sprite_variant(block.brick_row_count == 3 ? top_sprites_ : broken_top_sprites_,
                              hash_to_unit_float(quad.tile_hash, 2));
    std::array<Vec2, 4> uvs = quad.uvs;
    for (Vec2& uv : uvs) uv *= tile_sprite_half_size;
    const float darkening = 0.1F * static_cast<float>(3 - block.brick_row_count) +
                            0.12F * hash_to_unit_float(quad.tile_hash, 1);
    canvas.draw_sprite_region(top_sprite, uvs, quad.vertices, art_scale,
                              darken_color(palette::white, darkening));
  }
  if (block.is_single_tile) return;
  canvas.draw_outline(block.outline, 13, lighten_color(palette::stone, 0.22F));
  for_each_edge(block.outline, [&](Vec2 from, Vec2 to) {
    const Vec2 direction = normalize_or(to - from);
    const Vec2 normal_offset = -get_perpendicular(direction) * 6.0F;
    canvas.draw_line(from + normal_offset - direction * 2.0F, to + normal_offset + direction * 2.0F,
                     5, palette::near_black);
  });
}

}  // namespace fivefold::world
