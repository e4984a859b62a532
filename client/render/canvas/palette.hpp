// The color type, color operations and the game's palette.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "shared/core/ids.hpp"
#include "shared/rules/element.hpp"

namespace fivefold {

/// An RGBA color with premultiplied alpha. Alpha blending and additive blending (`a` = 0) therefore
/// share one blend mode and one draw call.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;
  bool operator==(const Color&) const = default;
};

/// Returns the opaque color for `rgb`, which has the form 0xRRGGBB.
constexpr Color make_color(std::uint32_t rgb) {
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
          static_cast<std::uint8_t>(rgb), 255};
}

/// Interpolates each channel linearly. `fraction` is clamped to [0, 1].
constexpr Color lerp_color(Color from, Color to, float fraction) {
  const int weight = static_cast<int>(std::clamp(fraction, 0.0F, 1.0F) * 256);
  const auto lerp_channel = [weight](int a, int b) {
    return static_cast<std::uint8_t>((a * (256 - weight) + b * weight) >> 8);
  };
  return {lerp_channel(from.r, to.r), lerp_channel(from.g, to.g), lerp_channel(from.b, to.b),
          lerp_channel(from.a, to.a)};
}

constexpr Color apply_opacity(Color color, float opacity) { return lerp_color({}, color, opacity); }

/// Returns `color` scaled by `intensity` with zero alpha, so that it blends additively.
constexpr Color to_additive(Color color, float intensity = 1) {
  return apply_opacity({color.r, color.g, color.b, 0}, intensity);
}

namespace palette {

inline constexpr Color transparent{};
inline constexpr Color white = make_color(0xFFFFFF);
inline constexpr Color near_black = make_color(0x090B14);
inline constexpr Color panel = make_color(0x111726);
inline constexpr Color floor = make_color(0x20333F);
inline constexpr Color floor_tile_gap = make_color(0x16222D);  ///< The gap between floor tiles.
inline constexpr Color stone = make_color(0x7C93A0);
inline constexpr Color moss = make_color(0x3E6B57);
inline constexpr Color horde_violet = make_color(0x76679A);
inline constexpr Color bone = make_color(0xD9CDB8);
inline constexpr Color brass = make_color(0xD9B26A);
inline constexpr Color gold = make_color(0xF2C14E);
inline constexpr Color muted_gray = make_color(0x9AA8BF);
inline constexpr Color experience = make_color(0x7C8CFF);
inline constexpr Color health = make_color(0x86E05A);
inline constexpr Color local_player = make_color(0x2F7BFF);
inline constexpr Color danger = make_color(0xFF2A9D);  ///< Reserved for enemies and their attacks.
inline constexpr Color damage = make_color(0xFF3B30);

inline constexpr std::array<Color, element_count> element_colors{
    make_color(0xE6E9F0), make_color(0xFF8A1E), make_color(0x62D4FF), make_color(0xFFEC47),
    make_color(0x4FF0B0)};

/// Chosen to be distinct from `local_player`, `horde_violet` and `danger`.
inline constexpr std::array<Color, max_player_count> player_colors{
    make_color(0xF0705A), make_color(0x19C2B0), make_color(0xA8D13C), make_color(0xE0A458),
    make_color(0xF2E27A), make_color(0x3FAE5C), make_color(0xC9D3DE), make_color(0xC8452F),
    make_color(0x9BE8D2), make_color(0xF58A1F), make_color(0x8A9A3A), make_color(0xF7C1A6),
    make_color(0x1F8A8A), make_color(0xA8703C), make_color(0xC4F0A0), make_color(0x7F8C94)};

}  // namespace palette

/// These interpolate an opaque `color` toward white or near-black by `fraction`.
constexpr Color lighten_color(Color color, float fraction = 0.35F) {
  return lerp_color(color, palette::white, fraction);
}
constexpr Color darken_color(Color color, float fraction = 0.45F) {
  return lerp_color(color, palette::near_black, fraction);
}

constexpr Color get_element_color(Element element) {
  return palette::element_colors[get_index(element)];
}

/// Returns the color of `player_id`. The local player is always blue.
constexpr Color get_player_color(PlayerId player_id, PlayerId local_player_id) {
  return player_id == local_player_id ? palette::local_player
                                      : palette::player_colors[player_id % max_player_count];
}

}  // namespace fivefold
