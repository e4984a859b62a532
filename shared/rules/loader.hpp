// Loads `Rules` from layered TOML files.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/rules/rules.hpp"

namespace fivefold {

/// One rules file. The server sends its layers to each client, which parses them identically.
struct RulesLayer {
  std::string name;  ///< The file name shown in error messages.
  std::string text;
  bool operator==(const RulesLayer&) const = default;
};

inline constexpr std::size_t max_rules_layer_bytes = 256 * 1024;
inline constexpr std::size_t max_rules_layer_count = 8;

/// Maximum lengths, in code points, of identifiers (definition, sprite and icon names), titles and
/// descriptions.
inline constexpr std::size_t max_rules_name_length = 24;
inline constexpr std::size_t max_rules_title_length = 24;
inline constexpr std::size_t max_rules_description_length = 80;

/// The highest supported value of a rules file's `format` key.
inline constexpr int rules_format_version = 1;

/// Returns the mode names in alphabetical order.
std::vector<std::string> list_bundled_modes();

/// Returns the bundled base layer, the layer of `mode` and, if `overlay_path` is not empty, that
/// file. Throws a UserError if `mode` is unknown or a file is unreadable.
std::vector<RulesLayer> read_rules_layers(std::string_view mode,
                                          const std::filesystem::path& overlay_path = {});

/// Merges and validates `layers`; later layers override earlier ones. Throws a UserError that names
/// the file, line and cause.
Rules parse_rules(std::span<const RulesLayer> layers);

}  // namespace fivefold
