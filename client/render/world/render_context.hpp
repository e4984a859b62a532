// The per-frame context and the helper functions shared by the world renderers.
#pragma once

#include "client/render/world/world_renderer.hpp"

namespace fivefold::world {

/// World units per art unit. An art unit is one pixel in a 1920 x 1080 window, and equals one
/// sprite unit for a sprite that is drawn at its default size.
inline constexpr float art_scale = 4000.0F / 1920;

/// The inputs for drawing one frame. `canvas` is transformed to world units.
struct RenderContext {
  Canvas& canvas;
  const Frame& frame;
  const Rules& rules;
  const WorldRenderOptions& options;
  Rect visible_area;
  double time_seconds = 0;  ///< Animation time. Does not advance while the match is paused.
  float delta_seconds = 0;  ///< Animation time since the previous frame.

  bool is_visible(Vec2 point, float margin) const {
    return visible_area.expand_by(margin).contains(point);
  }
  bool is_low_quality() const { return options.effect_level == EffectLevel::low; }

  /// Returns the opacity of effects caused by `player_id`.
  float get_effect_opacity(PlayerId player_id) const {
    const bool is_teammate = player_id != invalid_player_id && player_id != frame.local_player.id &&
                             !rules.match.is_free_for_all;
    return is_teammate ? options.teammate_effect_opacity : 1;
  }

  /// Returns the phase, from 0 to 1, of a periodic animation at `time_seconds`. `frequency` is in
  /// hertz and `phase_offset` in cycles.
  float get_phase(float frequency, float phase_offset = 0) const {
    const double cycles = time_seconds * frequency + phase_offset;
    return static_cast<float>(cycles - std::floor(cycles));
  }
  /// Returns the value, from -1 to 1, of a sine wave at `time_seconds`. The parameters are those of
  /// get_phase().
  float get_sine_wave(float frequency, float phase_offset = 0) const {
    return std::sin(get_phase(frequency, phase_offset) * two_pi);
  }

  /// Switches `canvas` to art units, with the origin at the world position `point`.
  [[nodiscard]] Canvas::TransformScope push_art_transform(Vec2 point, float opacity = 1) const {
    return canvas.push_transform({.position = point, .scale = art_scale}, opacity);
  }
};

/// Returns a deterministic hash of `a` and `b`, so that procedural scenery needs no stored state.
constexpr std::uint32_t hash_integers(std::uint32_t a, std::uint32_t b = 0) {
  std::uint32_t hash = a * 0x9E3779B1 + b * 0x85EBCA77 + 0x165667B1;
  hash = (hash ^ (hash >> 15)) * 0x2C1B3C6D;
  hash = (hash ^ (hash >> 12)) * 0x297A2D39;
  return hash ^ (hash >> 15);
}
/// Returns hash_integers() mapped to [0, 1).
constexpr float hash_to_unit_float(std::uint32_t a, std::uint32_t b = 0) {
  return static_cast<float>(hash_integers(a, b) >> 8) * 0x1p-24F;
}

constexpr float clamp_to_unit(float value) { return std::clamp(value, 0.0F, 1.0F); }
/// Returns `numerator / denominator` clamped to [0, 1], or 1 if `denominator` is not positive, such
/// as a duration that the rules set to 0.
constexpr float compute_fraction(double numerator, double denominator) {
  return denominator > 0 ? clamp_to_unit(static_cast<float>(numerator / denominator)) : 1;
}
/// Applies cubic ease-out to `progress` (0 to 1).
constexpr float ease_out(float progress) {
  return 1 - compute_square(1 - progress) * (1 - progress);
}
/// Returns a value that rises from 0 to 1 and falls back to 0 as `progress` goes from 0 to 1.
inline float ease_half_sine(float progress) { return std::sin(clamp_to_unit(progress) * pi); }

/// Calls `visitor(column, row)` for each grid cell that overlaps `area`.
template <class Visitor>
void for_each_cell(const Rect& area, Vec2 cell_size, Visitor visitor) {
  const auto to_cell_index = [](float value, float size) {
    return static_cast<int>(std::floor(value / size));
  };
  for (int row = to_cell_index(area.min.y, cell_size.y);
       row <= to_cell_index(area.max.y, cell_size.y); ++row) {
    for (int column = to_cell_index(area.min.x, cell_size.x);
         column <= to_cell_index(area.max.x, cell_size.x); ++column) {
      visitor(column, row);
    }
  }
}

/// Returns the frame of a looping animation at `phase`, in cycles.
inline const Sprite& get_animation_frame(std::span<const Sprite* const> frames, float phase) {
  return *frames[static_cast<std::size_t>(phase * static_cast<float>(frames.size())) %
                 frames.size()];
}

/// Returns the element of `variants` that `random_fraction` (0 to 1) selects.
inline const Sprite& select_sprite_variant(std::span<const Sprite* const> variants,
                                           float random_fraction) {
  return get_animation_frame(variants, random_fraction);
}

/// Returns the updated `facing_sign` (1 for right, -1 for left) of an upright sprite. Hysteresis
/// prevents flicker when `heading_x` is near 0.
inline float compute_facing_sign(float facing_sign, float heading_x) {
  return heading_x * facing_sign < -0.15F ? -facing_sign : facing_sign;
}

/// Returns the badge of `aura`: the element's icon on a dark disc, 16 art units wide.
const Sprite& get_aura_badge(const TextureAtlas& atlas, Element aura);

/// The following three functions require a canvas in art units.
void draw_health_bar(Canvas& canvas, Vec2 center, float width, float fraction, Color color);
void draw_label_background(Canvas& canvas, const Rect& area, Color border_color);
/// Draws nothing if `aura` is Element::physical, which means no aura.
void draw_aura_badge(Canvas& canvas, Vec2 position, Element aura);

}  // namespace fivefold::world
