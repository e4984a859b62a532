// Text styles, number formatting, UTF-8 helpers and text layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/render/canvas/canvas.hpp"
#include "client/render/canvas/text_case.hpp"
#include "shared/core/text.hpp"
#include "shared/core/time.hpp"

namespace fivefold::ui {

/// Returns a style with the title font face, letter spacing and a dark outline.
constexpr TextStyle make_heading_style(float font_size, Color color = palette::white,
                                       TextAlignment alignment = TextAlignment::left) {
  return {font_size, color, alignment, FontFace::title, font_size / 14, font_size / 16};
}
/// Returns a centered heading style with a vertical gradient that matches the game's logo.
constexpr TextStyle make_title_style(float font_size, Color color = palette::gold) {
  TextStyle style =
      make_heading_style(font_size, lighten_color(color, 0.8F), TextAlignment::center);
  style.bottom_color = darken_color(color, 0.1F);
  return style;
}
constexpr TextStyle make_body_style(float font_size, Color color = palette::muted_gray,
                                    TextAlignment alignment = TextAlignment::left) {
  return {font_size, color, alignment, FontFace::regular};
}
/// Returns a bold, outlined style that is legible over the arena.
constexpr TextStyle make_outlined_style(float font_size, Color color = palette::white,
                                        TextAlignment alignment = TextAlignment::left) {
  return {font_size, color, alignment, FontFace::bold, 2.5F};
}

/// Formats `ticks` as minutes and seconds, rounded down, for example "09:12".
std::string format_duration(Tick ticks);
/// Converts `ticks` to seconds, rounded up, so that a countdown shows 0 only when it has expired.
int ceil_to_seconds(Tick ticks);
/// Formats `number` with thousands separators, for example "6,204".
std::string format_thousands(std::uint64_t number);
/// Formats `number` followed by `singular` or `plural`, for example "1 ORB" or "2 ORBS".
std::string format_count(std::uint64_t number, std::string_view singular, std::string_view plural);
/// Formats `rank` as an English ordinal, for example "1st", "2nd" or "11th".
std::string format_ordinal(std::size_t rank);

std::size_t count_code_points(std::string_view utf8);
std::string_view drop_last_code_point(std::string_view utf8);
std::string_view drop_first_code_point(std::string_view utf8);

/// Draws `text` within `max_width`: if it overflows, reduces the font size once and then truncates
/// it with an ellipsis. Returns the drawn width.
float draw_fitted_text(Canvas& canvas, std::string_view text, Vec2 position, TextStyle style,
                       float max_width);

/// Splits `text` into lines of at most `max_width`. Breaks at spaces, or between code points if a
/// word is wider than a line.
std::vector<std::string_view> wrap_text(Canvas& canvas, std::string_view text,
                                        const TextStyle& style, float max_width);

/// Draws word-wrapped `text` with its first baseline at `position`. Returns the line count times
/// the line height.
float draw_paragraph(Canvas& canvas, std::string_view text, Vec2 position, const TextStyle& style,
                     float max_width);
float measure_paragraph_height(Canvas& canvas, std::string_view text, const TextStyle& style,
                               float max_width);

/// Draws `title` above a horizontal line of length `width`.
void draw_section_header(Canvas& canvas, std::string_view title, Vec2 position, float width);

}  // namespace fivefold::ui
