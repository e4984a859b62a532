// Checks that docs/rules-files.md and docs/modding.md are consistent with the loader.
#include <sstream>

#include "shared/arena/tmx_loader.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/rules/schema.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

/// Maps each key path to a description of its accepted values. Definition names are replaced by
/// NAME.
using KeyDescriptionMap = std::map<std::string, std::string>;

std::string read_documentation_page(const std::string& name) {
  return read_file(FIVEFOLD_DOCS_DIR "/" + name, 1 << 20);
}

std::vector<std::string> extract_delimited(const std::string& text, std::string_view open_delimiter,
                                           std::string_view close_delimiter) {
  std::vector<std::string> matches;
  for (auto position = text.find(open_delimiter); position != std::string::npos;
       position = text.find(open_delimiter, position)) {
    position += open_delimiter.size();
    const auto end = text.find(close_delimiter, position);
    matches.push_back(text.substr(position, end - position));
    position = end + close_delimiter.size();
  }
  return matches;
}

KeyDescriptionMap collect_schema_keys() {
  rules_file::MergedDocument document(read_rules_layers("survival"));
  rules_file::SchemaReadState read_state(document);
  rules_file::deserialize_rules(rules_file::TableReader(read_state));
  KeyDescriptionMap keys;
  for (const auto& [table, table_keys] : read_state.get_keys_by_table()) {
    std::string path = table + ".";
    const auto dot_position = path.find('.');
    // A top-level entry whose description is not "a table" holds definitions, such as [cards].
    const auto top_level_entry =
        read_state.get_keys_by_table().at("").find(path.substr(0, dot_position));
    if (table.empty() || (top_level_entry->second != "a table" && dot_position == table.size()))
      continue;
    if (top_level_entry->second != "a table")
      path.replace(dot_position + 1, path.find('.', dot_position + 1) - dot_position - 1, "NAME");
    for (const auto& [key, description] : table_keys) {
      if (description != "a table") keys[path + key] = description;
    }
  }
  return keys;
}

/// Parses the Markdown tables. A line that starts with "In `[a]`, `[b]`" names the TOML tables that
/// the following rows describe.
KeyDescriptionMap collect_documented_keys() {
  KeyDescriptionMap keys;
  std::vector<std::string> tables;
  std::istringstream page(read_documentation_page("rules-files.md"));
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with('#')) tables.clear();
    if (line.starts_with("In `[")) tables = extract_delimited(line, "`[", "]`");
    if (!line.starts_with("| `")) continue;
    for (const std::string& table : tables) {
      keys[table + "." + extract_delimited(line, "`", "`")[0]] =
          extract_delimited(line, "` |", "|")[0];
    }
  }
  return keys;
}

}  // namespace

TEST_CASE("rules-files.md documents exactly the schema's keys, with their ranges") {
  const KeyDescriptionMap schema_keys = collect_schema_keys();
  KeyDescriptionMap documented_keys = collect_documented_keys();
  REQUIRE(schema_keys.size() > 200);
  for (const auto& [path, description] : schema_keys) {
    INFO(path << " accepts " << description);
    const std::string documented_values = documented_keys[path];
    CHECK_FALSE(documented_values.empty());
    for (const char* prefix : {"number from ", "integer from "}) {
      for (const std::string& range : extract_delimited(description + "\n", prefix, "\n")) {
        CHECK_THAT(documented_values, contains_text(" " + range + " "));
      }
    }
    for (const std::string& choice : extract_delimited(description, "\"", "\"")) {
      CHECK_THAT(documented_values, contains_text("`" + choice + "`"));
    }
  }
  for (const auto& [path, documented_values] : documented_keys) {
    INFO(path);
    CHECK(schema_keys.contains(path));
  }
}

TEST_CASE("every TOML example in modding.md parses") {
  const auto examples =
      extract_delimited(read_documentation_page("modding.md"), "```toml\n", "```");
  REQUIRE(examples.size() >= 3);
  for (const std::string& example : examples) {
    INFO(example);
    CHECK_NOTHROW(load_test_rules(example));
  }
}

TEST_CASE("the TMX example in modding.md loads") {
  const TemporaryDirectory directory;
  const std::string map =
      extract_delimited(read_documentation_page("modding.md"), "```xml\n", "```").at(0);
  CHECK(load_arena(directory.write_file("yard.tmx", map).string()).definition.walls.size() == 1);
}

}  // namespace fivefold::test
