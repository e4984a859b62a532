#include "shared/rules/toml_parser.hpp"

#include <array>
#include <optional>
#include <span>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold {
namespace {

constexpr int max_dots_per_line = 64;

struct SyntaxDiagnostic {
  std::string_view cause;
  std::string_view hint;
};

/// Selects `diagnostic` if the searched text contains `pattern`.
struct DiagnosticMatcher {
  std::string_view pattern;
  SyntaxDiagnostic diagnostic;
};

constexpr SyntaxDiagnostic curly_quotes{"the line contains curly quotes",
                                        R"(use straight quotes, "like these")"};
constexpr SyntaxDiagnostic unicode_dash{"the line contains a Unicode dash",
                                        "use an ASCII minus sign (-)"};
constexpr SyntaxDiagnostic invalid_escape{
    "a backslash in double quotes starts an invalid escape sequence",
    "write paths with forward slashes"};
constexpr SyntaxDiagnostic invalid_line{
    "the line is not a key-value pair",
    "write each line as key = value, and start a comment with #"};
constexpr SyntaxDiagnostic invalid_value{
    "the value is not valid",
    R"(write a "string" in double quotes, a number such as 1200 or 0.5 with no comma or unit, )"
    "and true or false in lower case"};

/// Matched against the line that contains the error: Unicode homoglyphs of TOML syntax characters.
constexpr auto homoglyph_matchers = std::to_array<DiagnosticMatcher>({
    {"\u201C", curly_quotes},
    {"\u201D", curly_quotes},
    {"\u2018", curly_quotes},
    {"\u2019", curly_quotes},
    {"\u2013", unicode_dash},
    {"\u2014", unicode_dash},
    {"\u2212", unicode_dash},
    {"\u00A0", {"the line contains a no-break space (U+00A0)", "replace it with an ASCII space"}},
});

/// Matched against the toml++ error description. The first match applies.
constexpr auto parser_error_matchers = std::to_array<DiagnosticMatcher>({
    {"after '\\r'",
     {"the line ends in a bare carriage return", "save the file with LF or CRLF line endings"}},
    {"nested value depth", {"nested too deeply", "use fewer brackets"}},
    {"escape sequence", invalid_escape},
    {"unicode scalar", invalid_escape},
    {"parsing string",
     {"the string has no closing quote on this line, or contains a control character"}},
    {"parsing literal string", {"the string has no closing quote on this line"}},
    {"parsing comment", {"the comment contains a control character", "remove it"}},
    {"parsing table header", {"invalid table header", "write it as [name] or [name.part]"}},
    {"parsing inline table",
     {"invalid inline table",
      "write { key = value, key = value } on one line, with no trailing comma"}},
    {"parsing array", {"invalid array", R"(write it as ["one", "two"])"}},
    {"parsing root table", invalid_line},
    {"parsing key:", invalid_line},
    {"expected '='", invalid_line},
});

std::optional<SyntaxDiagnostic> find_diagnostic(std::string_view text,
                                                std::span<const DiagnosticMatcher> matchers) {
  for (const auto& [pattern, diagnostic] : matchers) {
    if (text.contains(pattern)) return diagnostic;
  }
  return std::nullopt;
}

/// Returns the line at the 1-based `line_number`, up to its first '#'.
std::string_view get_line_without_comment(std::string_view text, std::size_t line_number) {
  for (; line_number > 1; --line_number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find_first_of("#\n"));
}

UserError to_user_error(const toml::parse_error& error, std::string_view text) {
  const std::string_view description = error.description();
  if (const auto match_position = description.find("cannot redefine");
      match_position != std::string_view::npos) {
    constexpr std::size_t max_length = 120;
    return UserError("{}", sanitize_text(description.substr(match_position), max_length))
        .with_hint("define each key and table only once");
  }
  const auto [cause, hint] =
      find_diagnostic(get_line_without_comment(text, error.source().begin.line), homoglyph_matchers)
          .or_else([&] { return find_diagnostic(description, parser_error_matchers); })
          .value_or(invalid_value);
  return UserError("{}", cause).with_hint("{}", hint);
}

/// Prevents a stack overflow: toml++ recurses over dotted keys, but limits only the nesting depth
/// of brackets.
void validate_dotted_key_depth(std::string_view text, std::string_view file_name) {
  int line_number = 1;
  int dot_count = 0;
  char previous_character = 0;
  for (const char character : text) {
    if (character == '\n') {
      ++line_number;
      dot_count = 0;
    } else if (character == '.' && previous_character != '.' && ++dot_count > max_dots_per_line) {
      throw UserError("{}:{}: nested too deeply (more than {} dots on one line)", file_name,
                      line_number, max_dots_per_line);
    }
    previous_character = character;
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, std::string_view file_name) {
  if (text.contains('\0')) {
    throw UserError("{}: the file is not valid UTF-8 (possibly UTF-16)", file_name)
        .with_hint("save it as UTF-8");
  }
  validate_dotted_key_depth(text, file_name);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    // toml++ decodes ahead of the parser, so its line number is unreliable for encoding errors.
    if (error.description().contains("utf-8")) {
      throw UserError("{}: the file is not valid UTF-8 (possibly ANSI)", file_name)
          .with_hint("save it as UTF-8");
    }
    throw to_user_error(error, text)
        .with_location(std::format("{}:{}", file_name, error.source().begin.line));
  }
}

}  // namespace fivefold
