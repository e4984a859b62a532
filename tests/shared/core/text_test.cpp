#include "shared/core/text.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"

using namespace fivefold;

namespace {

/// Returns std::nullopt unless all of `text` is one number.
template <class Number>
std::optional<Number> parse_decimal(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class Number>
void require_round_trip(Number value) {
  const std::string text = format_number(value);
  CAPTURE(text);
  REQUIRE((parse_decimal<Number>(text) == value));
  const double magnitude = std::abs(value);
  REQUIRE(text.contains('e') == (magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e16)));
}

}  // namespace

TEST_CASE(
    "sanitize_text preserves printable text and removes control characters and invalid UTF-8") {
  CHECK(sanitize_text("  Мира 미라 ", 16) == "Мира 미라");
  CHECK(sanitize_text("a\x1b[2Jb\n", 16) == "a[2Jb");
  CHECK(sanitize_text("a\xff\xc3z", 16) == "az");
  CHECK(sanitize_text("e\u0301", 16) == "\u00e9");
}

TEST_CASE("sanitize_text truncates at a grapheme boundary") {
  CHECK(sanitize_text("가나다라", 2) == "가나");
  CHECK(sanitize_text("ax\u0301", 2) == "a");
}

TEST_CASE("sanitize_text is idempotent") {
  Random random(1);
  for (int iteration = 0; iteration < 5000; ++iteration) {
    std::string random_bytes(random.next_int(0, 40), ' ');
    for (char& byte : random_bytes) byte = static_cast<char>(random.next_uint64());
    const std::string sanitized_text = sanitize_text(random_bytes, 16);
    REQUIRE(sanitize_text(sanitized_text, 16) == sanitized_text);
  }
}

TEST_CASE("format_suggestion selects the name with the smallest edit distance") {
  const std::vector<std::string> known_names{"port", "password", "max_players"};
  CHECK(format_suggestion("max-player", known_names) == "did you mean 'max_players'?");
}

TEST_CASE("format_number writes the shortest decimal, and 100000 without an exponent") {
  CHECK(format_number(100000.0) == "100000");
  CHECK(format_number(100000.0F) == "100000");
  CHECK(format_number(-1e9) == "-1000000000");
  CHECK(format_number(0.0) == "0");
  CHECK(format_number(0.1) == "0.1");
  CHECK(format_number(0.1F) == "0.1");
}

TEST_CASE("format_number writes an exponent only for magnitudes below 1e-6 or at least 1e16") {
  CHECK(format_number(1e-6) == "0.000001");
  CHECK(format_number(9e-7) == "9e-07");
  CHECK(format_number(9e15) == "9000000000000000");
  CHECK(format_number(1e16) == "1e+16");
}

TEST_CASE("format_number writes non-finite values in TOML syntax") {
  CHECK(format_number(std::numeric_limits<double>::infinity()) == "inf");
  CHECK(format_number(-std::numeric_limits<float>::infinity()) == "-inf");
  CHECK(format_number(std::numeric_limits<double>::quiet_NaN()) == "nan");
}

TEST_CASE("format_number round-trips random finite values") {
  Random random(2);
  for (int iteration = 0; iteration < 5000; ++iteration) {
    const std::uint64_t bits = random.next_uint64();
    const auto double_value = std::bit_cast<double>(bits);
    const auto float_value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (std::isfinite(double_value)) require_round_trip(double_value);
    if (std::isfinite(float_value)) require_round_trip(float_value);
    // Few random bit patterns are in the fixed-notation range, so also sample it directly.
    const auto significand = static_cast<double>(std::bit_cast<std::int64_t>(bits));
    require_round_trip(std::ldexp(significand, random.next_int(-85, -5)));
  }
}

TEST_CASE("join_strings inserts the separator only between elements") {
  using StringVector = std::vector<std::string>;
  CHECK(join_strings(StringVector{}, ", ").empty());
  CHECK(join_strings(StringVector{"a"}, ", ") == "a");
  CHECK(join_strings(StringVector{"a", "", "c"}, ", ") == "a, , c");
  CHECK(join_strings(std::vector<std::string_view>{"a", "b"}, "") == "ab");
  const auto to_decimal = [](int value) { return std::to_string(value); };
  CHECK(join_strings(std::views::iota(1, 4) | std::views::transform(to_decimal), "+") == "1+2+3");
}

TEST_CASE("splitting the result of join_strings restores random input strings") {
  Random random(3);
  for (int iteration = 0; iteration < 500; ++iteration) {
    std::vector<std::string> strings(random.next_int(2, 6));
    for (std::string& text : strings) {
      text.resize(random.next_int(0, 5));
      for (char& character : text) character = static_cast<char>(random.next_int('a', 'z'));
    }
    constexpr std::string_view separator = ", ";
    const std::string joined_text = join_strings(strings, separator);
    const auto split_strings =
        joined_text | std::views::split(separator) | std::ranges::to<std::vector<std::string>>();
    REQUIRE(split_strings == strings);
  }
}

TEST_CASE("capitalize_first converts only a leading ASCII letter") {
  CHECK(capitalize_first("").empty());
  CHECK(capitalize_first("port in use") == "Port in use");
  CHECK(capitalize_first("UDP port") == "UDP port");
  CHECK(capitalize_first("--port") == "--port");
  CHECK(capitalize_first("élan") == "élan");
}

TEST_CASE("capitalize_first changes at most the first byte of random text") {
  Random random(4);
  for (int iteration = 0; iteration < 2000; ++iteration) {
    std::string text(random.next_int(1, 12), ' ');
    for (char& byte : text) byte = static_cast<char>(random.next_uint64());
    std::string expected_text = text;
    if (text[0] >= 'a' && text[0] <= 'z') expected_text[0] = static_cast<char>(text[0] - 'a' + 'A');
    REQUIRE(capitalize_first(text) == expected_text);
  }
}
