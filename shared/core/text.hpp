// String sanitization and formatting.
#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <string>
#include <string_view>

namespace fivefold {

/// Returns `text` as one line of valid, composed UTF-8, truncated at a grapheme boundary to at most
/// `max_length` code points. Removes control characters, bidirectional overrides and leading and
/// trailing spaces.
std::string sanitize_text(std::string_view text, std::size_t max_length);

/// Returns true if `text` is valid UTF-8 and has none of the characters that sanitize_text()
/// removes from the middle of a line.
bool is_printable_text(std::string_view text);

/// Returns `text` without leading and trailing whitespace.
std::string_view trim_whitespace(std::string_view text);

/// Returns true if `text` is enclosed in matching single or double quotes.
bool is_quoted(std::string_view text);

/// Converts ASCII letters only, which is sufficient for keywords and host names.
std::string to_lowercase(std::string_view text);

/// Converts the first character to upper case if it is an ASCII letter.
std::string capitalize_first(std::string_view text);

/// Returns the shortest decimal that parses back to `value`. Unlike std::format's "{}", it writes
/// 100000 and not 1e+05; only nonzero magnitudes outside [1e-6, 1e16) get an exponent.
std::string format_number(double value);
std::string format_number(float value);

/// Concatenates `strings` with `separator` between them.
template <std::ranges::input_range Range>
std::string join_strings(Range&& strings, std::string_view separator) {
  return strings | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// Returns the hint "did you mean 'x'?", where x is the element of `known_names` with the smallest
/// Levenshtein distance to `unknown_name`.
std::string format_suggestion(std::string_view unknown_name,
                              std::span<const std::string> known_names);

}  // namespace fivefold
