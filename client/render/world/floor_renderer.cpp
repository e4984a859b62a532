#include "client/render/world/floor_renderer.hpp"

#include "shared/arena/arena.hpp"
#include "shared/core/random.hpp"

namespace fivefold::world {
namespace {

constexpr Vec2 floor_tile_size{96 * art_scale, 64 * art_scale};

Color compute_tile_tint(std::uint32_t hash) {
  constexpr std::array tint_variants{palette::white, make_color(0x716E80), make_color(0xCAE0BF)};
  return lerp_color(make_color(0xBEC8C9), tint_variants[(hash >> 8) % 3],
                    static_cast<float>((hash >> 16) % 3) / 4);
}

}  // namespace

void draw_floor_tiles(Canvas& canvas, const Rect& visible_area, const Rect& arena_bounds) {
  constexpr Vec2 size = floor_tile_size;
  canvas.set_clear_color(palette::floor_tile_gap);
  const auto tile_sprites = canvas.get_atlas().get_sprite_sequence("floor/slab");
  const Sprite& half_tile_sprite = canvas.get_atlas()["floor/half-slab"];
  const Sprite& broken_tile_sprite = canvas.get_atlas()["floor/broken-slab"];
  const auto draw_tile = [&](const Sprite& sprite, Vec2 center, std::uint32_t hash) {
    // Low-frequency tint noise keeps an empty floor from looking uniform.
    const float tint_noise =
        std::sin(center.x / 830 + 2 * std::sin(center.y / 1170)) * std::sin(center.y / 690);
    const Color base_tint = lerp_color(compute_tile_tint(hash),
                                       tint_noise > 0 ? make_color(0xB4E6AE) : make_color(0x8A88B0),
                                       0.55F * std::abs(tint_noise));
    const Color tint = arena_bounds.contains(center)
                           ? base_tint
                           : darken_color(lerp_color(base_tint, make_color(0x8CD890), 0.7F), 0.2F);
    const float x_scale = (hash & 64) != 0 ? -art_scale : art_scale;
    canvas.draw_sprite(sprite, center, {x_scale, 0}, {0, art_scale}, tint);
  };
  for_each_cell(
      {visible_area.min - Vec2(size.x / 2, 0), visible_area.max}, size, [&](int column, int row) {
        const Vec2 center =
            Vec2(column, row) * size + Vec2((row & 1) != 0 ? size.x : size.x / 2, size.y / 2);
        const std::uint32_t hash = hash_integers(column, row);
        if (hash % 47 == 0) {
          draw_tile(broken_tile_sprite, center, hash);
        } else if (hash % 10 < 7) {
          draw_tile(*tile_sprites[(hash >> 24) % tile_sprites.size()], center, hash);
        } else {
          draw_tile(half_tile_sprite, center - Vec2(size.x / 4, 0), hash);
          draw_tile(half_tile_sprite, center + Vec2(size.x / 4, 0), hash_integers(hash));
        }
      });
}

void draw_floor_grid(Canvas& canvas, const Rect& visible_area, const Rect& arena_bounds) {
  canvas.set_clear_color(palette::floor);
  constexpr float line_width = 3 * art_scale;
  for_each_cell({visible_area.min - Vec2(floor_tile_size.x, 0), visible_area.max}, floor_tile_size,
                [&](int column, int row) {
                  const Vec2 top_left = Vec2(column, row) * floor_tile_size +
                                        Vec2((row & 1) != 0 ? floor_tile_size.x / 2 : 0, 0);
                  canvas.draw_rect({top_left, top_left + Vec2(line_width, floor_tile_size.y)},
                                   palette::floor_tile_gap);
                  if (top_left.x <= visible_area.min.x &&
                      top_left.x + floor_tile_size.x > visible_area.min.x) {
                    canvas.draw_rect({top_left, {visible_area.max.x, top_left.y + line_width}},
                                     palette::floor_tile_gap);
                  }
                });
  const Rect visible_arena{visible_area.clamp_point(arena_bounds.min),
                           visible_area.clamp_point(arena_bounds.max)};
  for (const Rect& outside_area :
       {Rect{visible_area.min, {visible_area.max.x, visible_arena.min.y}},
        Rect{{visible_area.min.x, visible_arena.max.y}, visible_area.max},
        Rect{visible_area.min, {visible_arena.min.x, visible_area.max.y}},
        Rect{{visible_arena.max.x, visible_area.min.y}, visible_area.max}}) {
    canvas.draw_rect(outside_area, palette::near_black);
  }
}

void draw_floor_decals(Canvas& canvas, const Rect& visible_area) {
  constexpr Vec2 cell_size{420, 420};
  const Sprite& grass_sprite = canvas.get_atlas()["floor/tuft"];
  const Sprite& rock_sprite = canvas.get_atlas()["floor/rock"];
  const Sprite& bones_sprite = canvas.get_atlas()["floor/bones"];
  for_each_cell(visible_area.expand_by(220), cell_size, [&](int column, int row) {
    Random random(hash_integers(column, row));
    const Vec2 cluster_center =
        Vec2(column, row) * cell_size + random.next_point_in_rect({{}, cell_size});
    const float variant_sample = random.next_float();
    const Vec2 cluster_radii{random.next_float(110, 220), random.next_float(70, 110)};
    if (variant_sample < 0.7F)
      canvas.draw_glow(cluster_center, cluster_radii, apply_opacity(palette::moss, 0.34F));
    if (variant_sample > 0.95F) {
      canvas.draw_sprite(bones_sprite, {cluster_center, art_scale, random.next_float(-1, 1)},
                         apply_opacity(palette::white, 0.6F));
      return;
    }
    for (int i = 0; i < 4; ++i) {
      const Vec2 position = cluster_center + random.next_point_in_disc(0.45F) * cluster_radii;
      const float scale =
          variant_sample < 0.7F ? random.next_float(0.7F, 1.3F) : random.next_float(0.3F, 0.8F);
      canvas.draw_sprite(variant_sample < 0.7F ? grass_sprite : rock_sprite,
                         {position, art_scale * scale}, apply_opacity(palette::white, 0.7F));
    }
  });
}

void draw_landmarks(const RenderContext& context) {
  const ArenaDefinition& definition = context.frame.arena->get_definition();
  const auto draw_landmark = [&](std::string_view sprite_name, Vec2 position, float scale = 1) {
    if (context.is_visible(position, 500))
      context.canvas.draw_sprite(sprite_name, {.position = position, .scale = art_scale * scale});
  };
  // Draw one ornament at the centroid of the player starts that are within 1000 units of the first.
  Vec2 position_sum{};
  float start_count = 0;
  for (const Vec2 start_position : definition.player_starts) {
    if (!is_within_distance(start_position, definition.player_starts.front(), 1000)) continue;
    position_sum += start_position;
    ++start_count;
  }
  if (!context.is_low_quality()) {
    draw_landmark("floor/seal", position_sum / start_count);
    for (const Vec2 crate_position : definition.crates)
      draw_landmark("floor/seal", crate_position, 0.36F);
  }
  for (const Vec2 spawner_position : definition.spawners)
    draw_landmark("prop/spawner", spawner_position);
  for (const Vec2 gate_position : definition.boss_gates) draw_landmark("prop/gate", gate_position);
}

void draw_character_lights(const RenderContext& context) {
  for (const PlayerRenderState& player : context.frame.players) {
    if (player.state != CharacterState::alive || !context.is_visible(player.position, 400))
      continue;
    if (player.id == context.frame.local_player.id) {
      context.canvas.draw_glow(player.position, 900, to_additive(make_color(0x5CA0E0), 0.42F));
    } else {
      const Color light_color =
          lerp_color(get_player_color(player.id, invalid_player_id), make_color(0x6FA6D8), 0.5F);
      context.canvas.draw_glow(player.position, 400, to_additive(light_color, 0.24F));
    }
  }

  for (const ActorState& actor : context.frame.actors) {
    if (actor.kind == ActorKind::boss && actor.pose != ActorPose::dead &&
        context.is_visible(actor.position, 600)) {
      context.canvas.draw_glow(actor.position, 640, to_additive(make_color(0x8A2A70), 0.45F));
    }
  }
}

void draw_vignette(Canvas& canvas, const Rect& visible_area) {
  constexpr int segment_count = 24;
  constexpr std::array band_radii{0.38F, 0.7F, 1.02F};
  constexpr std::array band_colors{palette::transparent, apply_opacity(palette::near_black, 0.16F),
                                   apply_opacity(palette::near_black, 0.62F)};
  const Vec2 radii = visible_area.size() / std::numbers::sqrt2_v<float>;
  for (int i = 0; i < segment_count; ++i) {
    const Vec2 from = to_direction(two_pi * static_cast<float>(i) / segment_count) * radii;
    const Vec2 to =
        to_direction(two_pi * static_cast<float>((i + 1) % segment_count) / segment_count) * radii;
    for (int band_index = 0; band_index < 2; ++band_index) {
      const float inner_radius = band_radii[band_index];
      const float outer_radius = band_radii[band_index + 1];
      const Vec2 center = visible_area.get_center();
      canvas.draw_quad({center + from * inner_radius, center + to * inner_radius,
                        center + to * outer_radius, center + from * outer_radius},
                       {band_colors[band_index], band_colors[band_index],
                        band_colors[band_index + 1], band_colors[band_index + 1]});
    }
  }
}

}  // namespace fivefold::world
