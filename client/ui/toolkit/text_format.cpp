#include "client/ui/toolkit/text_format.hpp"

#include <algorithm>
#include <format>

namespace fivefold::ui {
namespace {

constexpr float line_height_factor = 1.4F;

bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Returns the longest prefix of complete code points that fits within `max_width`, but at least
/// one code point. `text` must not be empty.
std::string_view find_fitting_prefix(Canvas& canvas, std::string_view text, const TextStyle& style,
                                     float max_width) {
  std::vector<std::size_t> end_offsets;
  for (std::size_t end_offset = 1; end_offset <= text.size(); ++end_offset) {
    if (end_offset == text.size() || !is_continuation_byte(text[end_offset]))
      end_offsets.push_back(end_offset);
  }
  const auto first_overflow =
      std::partition_point(end_offsets.begin() + 1, end_offsets.end(), [&](std::size_t end_offset) {
        return canvas.measure_text_width(text.substr(0, end_offset), style) <= max_width;
      });
  return text.substr(0, *(first_overflow - 1));
}

}  // namespace

std::string format_duration(Tick ticks) {
  const int seconds = std::max(ticks, 0) / ticks_per_second;
  return std::format("{:02}:{:02}", seconds / 60, seconds % 60);
}

int ceil_to_seconds(Tick ticks) { return ticks > 0 ? (ticks - 1) / ticks_per_second + 1 : 0; }

std::string format_thousands(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return std::format("{},{:03}", format_thousands(number / 1000), number % 1000);
}

std::string format_count(std::uint64_t number, std::string_view singular, std::string_view plural) {
  return std::format("{} {}", format_thousands(number), number == 1 ? singular : plural);
}

std::string format_ordinal(std::size_t rank) {
  constexpr std::array<std::string_view, 4> suffixes{"th", "st", "nd", "rd"};
  const bool is_teen = rank / 10 % 10 == 1;
  return std::format("{}{}", rank, suffixes[is_teen || rank % 10 > 3 ? 0 : rank % 10]);
}

std::size_t count_code_points(std::string_view utf8) {
  return utf8.size() - std::ranges::count_if(utf8, is_continuation_byte);
}

std::string_view drop_last_code_point(std::string_view utf8) {
  while (!utf8.empty()) {
    const char last_byte = utf8.back();
    utf8.remove_suffix(1);
    if (!is_continuation_byte(last_byte)) break;
  }
  return utf8;
}

std::string_view drop_first_code_point(std::string_view utf8) {
  if (utf8.empty()) return utf8;
  return {std::find_if_not(utf8.begin() + 1, utf8.end(), is_continuation_byte), utf8.end()};
}

float draw_fitted_text(Canvas& canvas, std::string_view text, Vec2 position, TextStyle style,
                       float max_width) {
  if (text.empty() || canvas.measure_text_width(text, style) <= max_width)
    return canvas.draw_text(text, position, style);
  style.size = std::round(style.size * 0.86F);
  style.letter_spacing = 0;
  if (canvas.measure_text_width(text, style) <= max_width)
    return canvas.draw_text(text, position, style);
  const std::string_view prefix =
      find_fitting_prefix(canvas, text, style, max_width - canvas.measure_text_width("…", style));
  return canvas.draw_text(std::string(prefix) + "…", position, style);
}

std::vector<std::string_view> wrap_text(Canvas& canvas, std::string_view text,
                                        const TextStyle& style, float max_width) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = find_fitting_prefix(canvas, text, style, max_width);
    const std::size_t space_offset = text.rfind(' ', line.size());
    if (line.size() < text.size() && space_offset != std::string_view::npos)
      line = text.substr(0, space_offset + 1);
    text.remove_prefix(line.size());
    if (line.ends_with(' ')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

float draw_paragraph(Canvas& canvas, std::string_view text, Vec2 position, const TextStyle& style,
                     float max_width) {
  float height = 0;
  for (const std::string_view line : wrap_text(canvas, text, style, max_width)) {
    canvas.draw_text(line, position + Vec2(0, height), style);
    height += style.size * line_height_factor;
  }
  return height;
}

float measure_paragraph_height(Canvas& canvas, std::string_view text, const TextStyle& style,
                               float max_width) {
  return static_cast<float>(wrap_text(canvas, text, style, max_width).size()) * style.size *
         line_height_factor;
}

void draw_section_header(Canvas& canvas, std::string_view title, Vec2 position, float width) {
  draw_fitted_text(canvas, title, position,
                   {18, palette::brass, TextAlignment::left, FontFace::title, 0, 3}, width);
  canvas.draw_line(position + Vec2(0, 11), position + Vec2(width, 11), 1,
                   apply_opacity(palette::brass, 0.3F));
}

}  // namespace fivefold::ui
