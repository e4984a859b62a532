#include "shared/core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <format>
#include <locale>
#include <numeric>
#include <optional>
#include <vector>

#include <utf8proc.h>

namespace fivefold {
namespace {

bool is_printable(utf8proc_int32_t code_point) {
  constexpr utf8proc_int32_t zero_width_joiner = 0x200D;
  switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return false;
    case UTF8PROC_CATEGORY_CF:
      return code_point == zero_width_joiner;
    default:
      return true;
  }
}

/// Removes the first code point or invalid byte of `text`. Returns it if it is printable.
std::optional<utf8proc_int32_t> consume_printable_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const auto byte_count = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                           std::ssize(text), &code_point);
  text.remove_prefix(std::max<utf8proc_ssize_t>(byte_count, 1));
  return byte_count > 0 && is_printable(code_point) ? std::optional(code_point) : std::nullopt;
}

std::vector<utf8proc_int32_t> decode_printable_code_points(std::string_view text) {
  std::vector<utf8proc_int32_t> code_points;
  while (!text.empty()) {
    if (const auto code_point = consume_printable_code_point(text))
      code_points.push_back(*code_point);
  }
  code_points.resize(
      utf8proc_normalize_utf32(code_points.data(), std::ssize(code_points), UTF8PROC_COMPOSE));
  return code_points;
}

/// Returns the Levenshtein distance, computed with the single-row Wagner-Fischer algorithm.
std::size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0UZ);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t substitution_cost = diagonal + (character == to[i] ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({substitution_cost, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

template <std::floating_point Number>
std::string format_shortest_decimal(Number value) {
  const double magnitude = std::abs(value);
  const bool is_fixed = magnitude >= 1e-6 && magnitude < 1e16;
  std::array<char, 32> buffer{};
  return {buffer.data(),
          std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                        is_fixed ? std::chars_format::fixed : std::chars_format::general)
              .ptr};
}

}  // namespace

std::string format_number(double value) { return format_shortest_decimal(value); }
std::string format_number(float value) { return format_shortest_decimal(value); }

std::string sanitize_text(std::string_view text, std::size_t max_length) {
  auto code_points = decode_printable_code_points(text);
  code_points.erase(code_points.begin(), std::ranges::find_if(code_points, [](auto code_point) {
                      return code_point != ' ';
                    }));

  std::size_t output_length = std::min(code_points.size(), max_length);
  while (output_length > 0 && output_length < code_points.size() &&
         !utf8proc_grapheme_break(code_points[output_length - 1], code_points[output_length])) {
    --output_length;
  }

  std::string result;
  for (const utf8proc_int32_t code_point : std::span(code_points).first(output_length)) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    result.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code_point, bytes.data()));
  }
  return std::string(trim_whitespace(result));
}

bool is_printable_text(std::string_view text) {
  while (!text.empty()) {
    if (!consume_printable_code_point(text)) return false;
  }
  return true;
}

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(whitespace), text.size()));
  return text.substr(0, text.find_last_not_of(whitespace) + 1);
}

std::string capitalize_first(std::string_view text) {
  std::string result(text);
  if (!result.empty()) result.front() = std::toupper(result.front(), std::locale::classic());
  return result;
}

bool is_quoted(std::string_view text) {
  return text.size() > 1 && text.front() == text.back() &&
         (text.front() == '"' || text.front() == '\'');
}

std::string to_lowercase(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
  }
  return result;
}

std::string format_suggestion(std::string_view unknown_name,
                              std::span<const std::string> known_names) {
  if (known_names.empty()) return "no names are defined";
  constexpr std::size_t max_compared_length = 64;  // Bounds the quadratic edit distance cost.
  const auto best_match = std::ranges::min_element(known_names, {}, [&](const std::string& name) {
    return compute_edit_distance(unknown_name.substr(0, max_compared_length), name);
  });
  return std::format("did you mean '{}'?", *best_match);
}

}  // namespace fivefold
