#include "shared/rules/loader.hpp"

#include <algorithm>
#include <format>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/rules/schema.hpp"

namespace fivefold {
namespace {

constexpr std::string_view base_layer_name = "base";

RulesLayer read_bundled_layer(std::string_view name) {
  const std::string file_name = std::format("rules/{}.toml", name);
  return {file_name, read_file(get_asset_path(file_name), max_rules_layer_bytes)};
}

}  // namespace

std::vector<std::string> list_bundled_modes() {
  std::vector<std::string> modes;
  for (const auto& entry : std::filesystem::directory_iterator(get_asset_path("rules"))) {
    const auto& path = entry.path();
    if (path.extension() == ".toml" && path.stem() != base_layer_name)
      modes.push_back(path.stem().string());
  }
  std::ranges::sort(modes);
  return modes;
}

std::vector<RulesLayer> read_rules_layers(std::string_view mode,
                                          const std::filesystem::path& overlay_path) {
  const auto modes = list_bundled_modes();
  if (!std::ranges::contains(modes, mode)) {
    throw UserError("unknown mode '{}' (available modes: {})",
                    sanitize_text(mode, max_rules_name_length), join_strings(modes, ", "))
        .with_hint("{}", format_suggestion(mode, modes));
  }
  std::vector layers{read_bundled_layer(base_layer_name), read_bundled_layer(mode)};
  if (!overlay_path.empty()) {
    // The layer name is sent to clients, so omit the directory to avoid disclosing server paths.
    layers.push_back(
        {overlay_path.filename().string(), read_file(overlay_path, max_rules_layer_bytes)});
  }
  return layers;
}

Rules parse_rules(std::span<const RulesLayer> layers) {
  rules_file::MergedDocument document(layers);
  rules_file::SchemaReadState read_state(document);
  Rules rules = rules_file::deserialize_rules(rules_file::TableReader(read_state));
  read_state.validate_keys();
  rules_file::validate_cross_field_constraints(rules, document);
  return rules;
}

}  // namespace fivefold
