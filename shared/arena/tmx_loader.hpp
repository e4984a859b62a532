// Loads arenas from TMX files, the map format of the Tiled editor.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "shared/arena/arena_definition.hpp"

namespace fivefold {

inline constexpr std::array<std::string_view, 3> bundled_arena_names{"ruins", "cloister",
                                                                     "caldera"};
inline constexpr std::string_view default_arena_name = bundled_arena_names[0];

struct LoadedArena {
  ArenaDefinition definition;
  ArenaLabels labels;
  std::vector<std::string> ignored_elements;  ///< Such as "tile layer 'Floor'".
};

/// Loads a bundled arena by name, or a .tmx file by path, and validates its definition. Throws a
/// UserError that names the file and the invalid object.
LoadedArena load_arena(std::string_view name_or_path);

}  // namespace fivefold
