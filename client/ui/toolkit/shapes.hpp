// Theme colors and non-interactive drawing primitives shared by all screens.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "client/render/canvas/canvas.hpp"
#include "client/render/canvas/common_shapes.hpp"

namespace fivefold::ui {

namespace theme {
inline constexpr Color border = darken_color(palette::brass, 0.4F);
inline constexpr Color highlight = make_color(0xFFE2A0);
inline constexpr Color disabled = make_color(0x39435C);
inline constexpr Color track = make_color(0x1D2233);  ///< Background of a progress bar.
/// Background of a toggle that is off.
inline constexpr Color inactive_track = make_color(0x2E3750);
inline constexpr Color warning = make_color(0xFF8A70);
}  // namespace theme

constexpr Rect make_rect(float x, float y, float width, float height) {
  return {{x, y}, {x + width, y + height}};
}
inline Rect make_rect(Vec2 top_left, Vec2 size) { return {top_left, top_left + size}; }

/// Returns a quadratic ease-out of `elapsed_seconds / duration_seconds`, clamped to [0, 1].
inline float ease_out(float elapsed_seconds, float duration_seconds) {
  return 1 - compute_square(1 - std::clamp(elapsed_seconds / duration_seconds, 0.0F, 1.0F));
}

/// Returns the vertices of a regular pentagon with its first vertex at the top.
std::array<Vec2, 5> make_pentagon(Vec2 center, float radius);

/// Returns a gradient from a lighter `color` at the top to a darker one at the bottom.
FillStyle make_vertical_gradient(Color color);

/// Draws a dark chamfered panel whose fill is tinted with `border_color`, or with blue if that
/// is `theme::border`.
void draw_panel(Canvas& canvas, const Rect& area, Color border_color = theme::border,
                float chamfer_size = 10);

/// Draws the translucent dark background of a list row.
void draw_row_background(Canvas& canvas, const Rect& area);

/// Draws a dark rectangle of `size` at the origin, dimming everything drawn before it.
void draw_dim_overlay(Canvas& canvas, Vec2 size, float opacity);

struct ProgressBar {
  float fraction = 0;
  Color color;
  int segment_count = 0;
  float trailing_fraction = 0;  ///< Lighter fill behind `fraction`, showing a recent decrease.
};
void draw_progress_bar(Canvas& canvas, const Rect& area, const ProgressBar& bar);

/// A row of small diamonds, one per level of a card.
struct LevelPips {
  int filled_count = 0;
  int total_count = 0;
  Color color;
  bool should_highlight_next = false;  ///< Highlights the first unfilled pip.
  float radius = 4.5F;
};
void draw_level_pips(Canvas& canvas, Vec2 center, const LevelPips& pips);

/// Draws a key cap with the midpoint of its left edge at `left_center`. Returns its width.
float draw_key_cap(Canvas& canvas, Vec2 left_center, std::string_view label);
float measure_key_cap_width(Canvas& canvas, std::string_view label);

/// Draws a fixed-size badge containing `text`, for the top edge of a card.
void draw_badge(Canvas& canvas, Vec2 center, std::string_view text, Color color);

/// Draws the player icon on a pentagon.
void draw_portrait(Canvas& canvas, Vec2 center, float radius, Color player_color);

void draw_element_icon(Canvas& canvas, Element element, Vec2 center, float scale);

}  // namespace fivefold::ui
