// Seeded procedural arenas that stress pathfinding, for tests and benchmarks.
#pragma once

#include <cstdint>

#include "shared/arena/arena_definition.hpp"

namespace fivefold::test {

/// Valid values of `kind` for generate_arena(). Lengths are in world units.
/// - maze: corridors 280 wide between walls 20 thick
/// - spiral: one spiral wall, 20 thick, with the player start at its center
/// - rooms: a randomly rotated grid of rooms, with walls 20 thick and doors 150 wide
/// - concave: U-shaped, V-shaped and star-shaped walls
/// - rotated: long thin bars at random angles, which may intersect
/// - city: a square about 30,000 units wide, with about 5,000 walls
inline constexpr std::array<std::string_view, 6> generated_arena_kinds{
    "maze", "spiral", "rooms", "concave", "rotated", "city"};

/// Generates a square arena whose side is 3,900 to 6,600 units, multiplied by about `scale`. The
/// "city" kind ignores `scale`.
ArenaDefinition generate_arena(std::string_view kind, std::uint64_t seed, int scale = 1);

/// Returns a square arena without walls. The player start is at the center; seven spawners and one
/// boss gate are near the edges.
ArenaDefinition make_empty_arena(float side_length);

Polygon make_box_outline(const Rect& area);
/// Returns the rectangle of width `thickness` whose center line runs from `from` to `to`.
Polygon make_bar_outline(Vec2 from, Vec2 to, float thickness);

}  // namespace fivefold::test
