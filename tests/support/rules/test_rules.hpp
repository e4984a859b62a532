// Loads the bundled rules with per-test overrides.
#pragma once

#include <algorithm>
#include <cassert>
#include <string>
#include <string_view>
#include <vector>

#include "shared/rules/loader.hpp"

namespace fivefold::test {

/// Loads `mode` with the TOML text `overlay` as a final layer named "overlay.toml".
inline Rules load_test_rules(const std::string& overlay = "", std::string_view mode = "survival") {
  auto layers = read_rules_layers(mode);
  layers.push_back({"overlay.toml", overlay});
  return parse_rules(layers);
}

template <class Definition>
DefinitionIndex get_definition_index(const std::vector<Definition>& definitions,
                                     std::string_view name) {
  const auto it = std::ranges::find(definitions, name, &Definition::name);
  assert(it != definitions.end());
  return static_cast<DefinitionIndex>(it - definitions.begin());
}

template <class Definition>
const Definition& get_definition(const std::vector<Definition>& definitions,
                                 std::string_view name) {
  return definitions[get_definition_index(definitions, name)];
}

}  // namespace fivefold::test
