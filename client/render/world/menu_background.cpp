// The animated menu background: five players in a circle, surrounded by the horde and a boss.
#include "client/render/world/floor_renderer.hpp"
#include "client/render/world/player_renderer.hpp"

namespace fivefold {
namespace {

using world::art_scale;
using world::hash_to_unit_float;

float get_fractional_part(double value) { return static_cast<float>(value - std::floor(value)); }

void draw_circling_horde(Canvas& canvas, const Rect& visible_area, double time_seconds) {
  const auto frames = canvas.get_atlas().get_sprite_sequence("crawler/chaser");
  constexpr int ring_count = 56;
  for (int ring_index = 0; ring_index < ring_count; ++ring_index) {
    const auto radius = static_cast<float>(640 + 54 * ring_index);
    const auto position_count = static_cast<int>(radius * two_pi / 66);
    const float rotation_fraction = get_fractional_part(
        time_seconds * (70 + 50 * hash_to_unit_float(ring_index)) / (radius * two_pi));
    for (int position_index = 0; position_index < position_count; ++position_index) {
      const float angle = (static_cast<float>(position_index) / static_cast<float>(position_count) +
                           rotation_fraction) *
                          two_pi;
      const std::uint32_t seed = world::hash_integers(ring_index, position_index);
      if (hash_to_unit_float(seed) > 0.3F + static_cast<float>(ring_index) / 9) continue;
      const Vec2 radial_direction = to_direction(angle);
      const Vec2 position = radial_direction * (radius + 40 * hash_to_unit_float(seed, 1));
      if (!visible_area.expand_by(50).contains(position)) continue;
      const Vec2 heading = (get_perpendicular(radial_direction) -
                            radial_direction * (0.6F * hash_to_unit_float(seed, 2))) *
                           ((0.9F + 0.25F * hash_to_unit_float(seed, 4)) * art_scale);
      canvas.draw_sprite(
          world::get_animation_frame(
              frames, get_fractional_part(time_seconds * 2 + hash_to_unit_float(seed, 3))),
          position, heading, get_perpendicular(heading), palette::white);
    }
  }
}

float compute_sine_wave(double time_seconds, double frequency, std::uint32_t seed = 0) {
  return std::sin(get_fractional_part(time_seconds * frequency + hash_to_unit_float(seed)) *
                  two_pi);
}

void draw_special_enemies(Canvas& canvas, double time_seconds) {
  struct BackgroundEnemy {
    std::string_view sprite_name;
    Vec2 position;
  };
  constexpr std::array<BackgroundEnemy, 5> special_enemies{{{"walker/shooter", {-610, -170}},
                                                            {"walker/boomer", {660, -560}},
                                                            {"walker/shooter", {720, 330}},
                                                            {"walker/boomer", {-560, 520}},
                                                            {"crawler/blaster", {-540, -800}}}};
  std::uint32_t seed = 0;
  for (const auto& [sprite_name, position] : special_enemies) {
    const float bob_offset = compute_sine_wave(time_seconds, 0.7, ++seed);
    const auto transform_scope =
        canvas.push_transform({position, art_scale * 1.1F, 0, {position.x > 0 ? -1 : 1, 1}});
    canvas.draw_glow({0, 6}, 90, palette::near_black);
    canvas.draw_sprite(
        sprite_name, {.position = {0, 2 * bob_offset}, .axis_scale = {1, 1 + 0.03F * bob_offset}});
  }
}

void draw_boss(Canvas& canvas, double time_seconds) {
  const float idle_wave = compute_sine_wave(time_seconds, 0.25);
  const auto transform_scope = canvas.push_transform({{-20, -660}, art_scale * 1.4F});
  canvas.draw_glow({0, 20}, {230, 190}, palette::near_black);
  canvas.draw_glow({}, 240, to_additive(palette::danger, 0.3F + 0.06F * idle_wave));
  canvas.draw_sprite("boss/body", {.axis_scale = {1, 1 + 0.012F * idle_wave}});
  canvas.draw_glow({0, 8}, 70, to_additive(palette::danger, 0.4F + 0.2F * idle_wave));
  canvas.draw_sprite("boss/hammer", {.position = {74, 30}, .angle = 0.45F + 0.04F * idle_wave});
}

/// Draws a stream of projectiles along +x, with an impact burst at distance `range`.
void draw_gunfire(Canvas& canvas, Element element, float range, double time_seconds) {
  const Color color = get_element_color(element);
  const auto seed = static_cast<std::uint32_t>(element);
  constexpr int shot_count = 3;
  for (int shot_index = 0; shot_index < shot_count; ++shot_index) {
    const float flight_progress =
        get_fractional_part(time_seconds * 1.5 + hash_to_unit_float(seed) +
                            static_cast<double>(shot_index) / shot_count);
    const Vec2 position{std::lerp(56.0F, range, flight_progress), 0};
    canvas.draw_glow(position, 22, to_additive(color, 0.6F));
    canvas.draw_sprite("fx/tracer", {position, 0.8F}, lighten_color(color, 0.2F));
  }
  const float fire_phase =
      get_fractional_part((time_seconds * 1.5 + hash_to_unit_float(seed)) * shot_count);
  canvas.draw_sprite("fx/flash", {{44, 0}, 0.75F - 0.4F * fire_phase}, lighten_color(color));
  canvas.draw_glow({range, 0}, 90, to_additive(color, 0.5F));
  canvas.draw_sprite(std::string("burst/").append(get_name(element)),
                     {{range, 0}, 0.35F + 0.2F * fire_phase},
                     apply_opacity(palette::white, 1 - compute_square(fire_phase)));
}

void draw_players(Canvas& canvas, double time_seconds) {
  constexpr std::array<std::string_view, element_count> weapon_names{"rifle", "shotgun", "smg",
                                                                     "rocket", "pistol"};
  for (int i = 0; i < element_count; ++i) {
    const float position_angle = two_pi * static_cast<float>(i) / element_count + pi / 2;
    const Vec2 radial_direction = to_direction(position_angle);
    const Color color = palette::element_colors[i];
    const float idle_wave = compute_sine_wave(time_seconds, 0.4, i);
    const Vec2 mirror_scale(radial_direction.x < -0.1F ? -1 : 1, 1);
    const Transform2D weapon_transform{.position = {3, 6},
                                       .angle = (i == 0 ? 0.75F : 0.55F * radial_direction.y) +
                                                0.2F * compute_sine_wave(time_seconds, 0.13, i)};
    const auto transform_scope = canvas.push_transform({.position = radial_direction * 270.0F,
                                                        .scale = art_scale * 1.3F,
                                                        .axis_scale = mirror_scale});
    canvas.draw_glow({}, 130, to_additive(color, 0.4F));
    canvas.draw_glow({0, 23}, {32, 12}, palette::near_black);
    world::draw_player_rig(canvas, {.body_transform = {.axis_scale = {1, 1 + 0.02F * idle_wave}},
                                    .player_color = i == 0 ? palette::local_player : color,
                                    .cape_angle = 0.1F * idle_wave,
                                    .weapon_sprite = &canvas.get_atlas().get_sprite_or_fallback(
                                        "weapon", weapon_names[i]),
                                    .weapon_transform = weapon_transform});
    const auto weapon_scope = canvas.push_transform(weapon_transform);
    draw_gunfire(canvas, static_cast<Element>(i), 170, time_seconds);
  }
}

/// Draws four reactions with staggered phases, so that there is less than one flash per second.
void draw_reactions(Canvas& canvas, double time_seconds) {
  struct BackgroundReaction {
    std::string_view sprite_name;
    Vec2 position;
    Element glow_element;
  };
  constexpr std::array<BackgroundReaction, 4> reactions{
      {{"reaction/melt", {-700, 190}, Element::fire},
       {"reaction/superconduct", {540, 540}, Element::ice},
       {"reaction/overload", {-520, -500}, Element::lightning},
       {"reaction/swirl", {-230, 590}, Element::wind}}};
  double phase_offset = 0;
  for (const auto& [sprite_name, position, glow_element] : reactions) {
    const float progress = get_fractional_part(time_seconds / 4.8 + phase_offset) * 2;
    phase_offset += 0.25;
    if (progress > 1) continue;
    const float opacity = std::min(1.0F, 3 * (1 - progress));
    const auto transform_scope = canvas.push_transform(
        {position, art_scale * (1.15F - 0.9F * std::exp(-14 * progress)), progress * 0.5F},
        opacity);
    canvas.draw_glow({}, 190, to_additive(get_element_color(glow_element), 0.55F));
    canvas.draw_sprite(sprite_name, {});
  }
}

void draw_embers(Canvas& canvas, const Rect& visible_area, double time_seconds) {
  for (int i = 0; i < 50; ++i) {
    const float rise_progress = get_fractional_part(
        time_seconds * (0.03 + 0.04 * hash_to_unit_float(i, 1)) + hash_to_unit_float(i, 2));
    const Vec2 position =
        visible_area.min +
        visible_area.size() *
            Vec2(hash_to_unit_float(i) + 0.02F * std::sin(rise_progress * 14), 1 - rise_progress);
    const Color color = palette::element_colors[i % element_count];
    canvas.draw_glow(position, 30, to_additive(color, 0.5F * world::ease_half_sine(rise_progress)));
    canvas.draw_glow(position, 8,
                     to_additive(lighten_color(color), world::ease_half_sine(rise_progress)));
  }
}

}  // namespace

void draw_menu_background(Canvas& canvas, double time_seconds) {
  const Vec2 window_size = canvas.get_window_size();
  const float zoom = std::max(std::min(window_size.x / 3400, window_size.y / 1900),
                              std::max(window_size.x, window_size.y) / 4600);
  // Center the scene in the right part of the window, so that a left-aligned or centered menu does
  // not cover the players.
  const Vec2 scene_center = window_size * Vec2(0.74F, 0.58F);
  const Rect visible_area{-scene_center / zoom, (window_size - scene_center) / zoom};
  const auto transform_scope = canvas.push_transform({.position = scene_center, .scale = zoom});
  world::draw_floor_tiles(canvas, visible_area, visible_area.expand_by(500));
  world::draw_floor_decals(canvas, visible_area);
  canvas.draw_sprite("floor/seal", {.scale = art_scale});
  canvas.draw_glow({}, 900, to_additive(make_color(0x5CA0E0), 0.4F));
  draw_circling_horde(canvas, visible_area, time_seconds);
  constexpr Color left_color = apply_opacity(palette::near_black, 0.88F);
  constexpr Color right_color = apply_opacity(palette::near_black, 0.05F);
  canvas.draw_quad({visible_area.min,
                    {visible_area.max.x, visible_area.min.y},
                    visible_area.max,
                    {visible_area.min.x, visible_area.max.y}},
                   {left_color, right_color, right_color, left_color});
  draw_special_enemies(canvas, time_seconds);
  draw_boss(canvas, time_seconds);
  draw_reactions(canvas, time_seconds);
  draw_players(canvas, time_seconds);
  draw_embers(canvas, visible_area, time_seconds);
}

}  // namespace fivefold
