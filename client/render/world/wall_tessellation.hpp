// Tessellates wall polygons into textured quads. Each wall is divided into a grid of tiles, each of
// which is textured with one top-face sprite.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/arena/arena_definition.hpp"

namespace fivefold::world {

/// A convex part of one tile's top face. A triangle repeats its last vertex.
struct WallQuad {
  std::array<Vec2, 4> vertices;
  std::array<Vec2, 4> uvs;      ///< Texture coordinates within the tile, from -1 to 1.
  std::uint32_t tile_hash = 0;  ///< Variation seed, equal for all quads of one tile.
};

/// A wall section of uniform height: one tile of a wall that consists of whole tiles, or the
/// entirety of any other wall.
struct WallBlock {
  Polygon outline;  ///< Clockwise.
  Rect bounds;
  std::vector<WallQuad> quads;
  int brick_row_count = 0;  ///< Height in rows of the side-face texture, from 1 to 3.
  bool is_single_tile = false;
};

Rect compute_bounds(std::span<const Vec2> points);
Polygon make_clockwise(Polygon outline);

/// Returns blocks that exactly cover `walls`, sorted back to front.
std::vector<WallBlock> tessellate_walls(std::span<const Polygon> walls);

}  // namespace fivefold::world
