// Reachability validation of an arena.
#pragma once

#include <string>
#include <vector>

#include "shared/arena/tmx_loader.hpp"
#include "shared/navmesh/walkable_grid.hpp"

namespace fivefold {

/// Throws a UserError that names the object or position if the arena is unplayable. Otherwise
/// returns one-line warnings, such as the passages that are too narrow for the boss.
std::vector<std::string> validate_arena(const LoadedArena& loaded_arena, float player_radius,
                                        float boss_radius);

}  // namespace fivefold
