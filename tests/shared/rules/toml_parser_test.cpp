#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {

TEST_CASE("parse_toml reports a common syntax error with its line number and its cause or a hint") {
  const auto [line, expected_message] = GENERATE(table<std::string, std::string>({
      {"title = “Big”", "curly quotes"},
      {"title = \"Big”", "curly quotes"},
      {"title = ‘Big’", "curly quotes"},
      {"gold = –5", "Unicode dash"},
      {"gold\u00A0= 5", "no-break space"},
      {"gold = 5o # the boss’s", "the value is not valid"},
      {"title = Big", "\"string\" in double quotes"},
      {"title = fat", "\"string\" in double quotes"},
      {"enabled = False", "in lower case"},
      {"gold = 1,000", "no comma or unit"},
      {"hold_time = .5", "such as 1200 or 0.5"},
      {"hold_time = 5s", "no comma or unit"},
      {"gold =", "the value is not valid"},
      {"title = \"Big", "no closing quote"},
      {"title = 'Big", "no closing quote"},
      {R"(title = "C:\Users")", "backslash"},
      {R"(title = "maps\yard")", "backslash"},
      {"gold: 5", "key = value"},
      {"orb health = 5", "key = value"},
      {"; gold", "comment with #"},
      {"// gold", "comment with #"},
      {"```", "key = value"},
      {"[boss.body", "[name] or [name.part]"},
      {"body = { radius = 50,\n health = 9 }", "on one line"},
      {"body = { radius = 50, }", "no trailing comma"},
      {R"(auras = ["fire" "ice"])", "invalid array"},
      {"[boss]", "each key and table only once"},
      {"gold = 5\rtitle = 'Big'", "carriage return"},
  }));
  INFO(line);
  CHECK_THROWS_WITH(load_test_rules("[boss]\n" + line + "\n"),
                    contains_text("overlay.toml:2: ") && contains_text(expected_message));
}

TEST_CASE("parse_toml rejects text that is not UTF-8") {
  using namespace std::string_literals;
  const std::string text = GENERATE("\xFF\xFE#\0\n\0"s, "\0#\0\n"s, "# H\xE9ros\n"s, "# \xE9"s);
  CHECK_THROWS_WITH(load_test_rules(text),
                    contains_text("overlay.toml: the file is not valid UTF-8") &&
                        contains_text("save it as UTF-8"));
}

TEST_CASE("parse_toml accepts curly quotes and Unicode dashes inside a string") {
  CHECK(load_test_rules("boss.title = \"“Kiln” – it’s\"").boss.title == "“Kiln” – it’s");
}

}  // namespace fivefold::test
