#include "client/render/world/wall_tessellation.hpp"

#include <set>

#include "client/render/world/render_context.hpp"

namespace fivefold::world {
namespace {

constexpr float default_tile_size = 100;
/// The tile size is increased if the total wall area would need more tiles than this.
constexpr float max_tile_count = 40000;
/// Limit on the total WallFragment count, after which the remaining walls have no top faces. Only
/// an arena with very many long, thin walls reaches it.
constexpr std::size_t max_fragment_count = 400000;

/// A wall's local coordinate system, aligned with its longest edge, in which a tile is 1 x 1.
class WallTileGrid {
 public:
  WallTileGrid(const Polygon& wall, float tile_size) {
    Vec2 longest_edge{};
    for (std::size_t i = 0; i < wall.size(); ++i) {
      const Vec2 edge = wall[(i + 1) % wall.size()] - wall[i];
      if (compute_length_squared(edge) > compute_length_squared(longest_edge)) longest_edge = edge;
    }
    // Keep the angle within 45 degrees of horizontal, so that every tile is lit from the top left.
    angle_ = std::remainder(to_angle(longest_edge), pi / 2);
    for (const Vec2 vertex : wall) outline_.push_back(rotate_vector(vertex, -angle_));
    const Rect bounds = compute_bounds(outline_);
    origin_ = bounds.min;
    const auto fit_tile_size = [&](float wall_length) {
      return std::max(wall_length, 1.0F) / std::max(std::round(wall_length / tile_size), 1.0F);
    };
    tile_size_ = {fit_tile_size(bounds.size().x), fit_tile_size(bounds.size().y)};
    const auto snap_to_integer = [](float value) {
      return std::abs(value - std::round(value)) < 0.005F ? std::round(value) : value;
    };
    for (Vec2& vertex : outline_) {
      vertex = (vertex - origin_) / tile_size_;
      vertex = {snap_to_integer(vertex.x), snap_to_integer(vertex.y)};
    }
  }

  const Polygon& get_outline() const { return outline_; }
  Vec2 to_world(Vec2 point) const { return rotate_vector(origin_ + point * tile_size_, angle_); }

 private:
  float angle_ = 0;
  Vec2 origin_{};
  Vec2 tile_size_{};
  Polygon outline_;
};

/// A convex part of one tile, in WallTileGrid coordinates.
struct WallFragment {
  Vec2 tile_origin{};  ///< The top left corner of the tile.
  Polygon shape;
};

/// Clips the convex `shape` to the half-plane `side_sign * (x - clip_x) >= 0` (Sutherland-Hodgman).
Polygon clip_polygon(const Polygon& shape, float clip_x, float side_sign) {
  Polygon result;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const Vec2 from = shape[i];
    const Vec2 to = shape[(i + 1) % shape.size()];
    if (side_sign * (from.x - clip_x) >= 0) result.push_back(from);
    if ((from.x - clip_x) * (to.x - clip_x) < 0) {
      result.push_back(lerp_point(from, to, (clip_x - from.x) / (to.x - from.x)));
    }
  }
  return result;
}

/// Decomposes the horizontal band of `wall` from `top_y` to `bottom_y` into trapezoids, clips them
/// to tiles and appends them to `fragments`. No vertex of `wall` may be strictly inside the band.
void tessellate_band(const Polygon& wall, float top_y, float bottom_y,
                     std::vector<WallFragment>& fragments) {
  struct EdgeIntersection {
    float top_x;
    float bottom_x;
  };
  std::vector<EdgeIntersection> intersections;
  const float middle_y = (top_y + bottom_y) / 2;
  for (std::size_t i = 0; i < wall.size(); ++i) {
    const Vec2 from = wall[i];
    const Vec2 to = wall[(i + 1) % wall.size()];
    if ((from.y < middle_y) == (to.y < middle_y)) continue;
    const float inverse_slope = (to.x - from.x) / (to.y - from.y);
    intersections.push_back(
        {from.x + inverse_slope * (top_y - from.y), from.x + inverse_slope * (bottom_y - from.y)});
  }
  std::ranges::sort(intersections, {}, [](EdgeIntersection intersection) {
    return intersection.top_x + intersection.bottom_x;
  });
  for (std::size_t i = 0; i + 1 < intersections.size(); i += 2) {
    const EdgeIntersection left = intersections[i];
    const EdgeIntersection right = intersections[i + 1];
    const Polygon trapezoid{{left.top_x, top_y},
                            {right.top_x, top_y},
                            {right.bottom_x, bottom_y},
                            {left.bottom_x, bottom_y}};
    const auto end_column = static_cast<int>(std::ceil(std::max(right.top_x, right.bottom_x)));
    for (auto column = static_cast<int>(std::min(left.top_x, left.bottom_x)); column < end_column;
         ++column) {
      const Vec2 tile_origin(column, std::floor(middle_y));
      Polygon shape =
          clip_polygon(clip_polygon(trapezoid, tile_origin.x, 1), tile_origin.x + 1, -1);
      if (shape.size() >= 3) fragments.push_back({tile_origin, std::move(shape)});
    }
  }
}

std::vector<WallFragment> tessellate_polygon(const Polygon& wall, std::size_t fragment_budget) {
  std::set<float> band_boundaries;
  for (const Vec2 vertex : wall) band_boundaries.insert(vertex.y);
  for (int row = static_cast<int>(*band_boundaries.rbegin()); row > 0; --row) {
    band_boundaries.insert(static_cast<float>(row));
  }
  std::vector<WallFragment> fragments;
  for (auto top = band_boundaries.begin();
       std::next(top) != band_boundaries.end() && fragments.size() < fragment_budget; ++top) {
    tessellate_band(wall, *top, *std::next(top), fragments);
  }
  return fragments;
}

void add_quads(const WallFragment& fragment, const WallTileGrid& grid, WallBlock& block) {
  const Vec2 center = grid.to_world(fragment.tile_origin + 0.5F);
  const std::uint32_t tile_hash =
      hash_integers(static_cast<int>(center.x), static_cast<int>(center.y));
  const std::size_t last_index = fragment.shape.size() - 1;
  for (std::size_t i = 1; i < last_index; i += 2) {
    WallQuad quad{.tile_hash = tile_hash};
    const std::array<std::size_t, 4> vertex_indices{0, i, i + 1, std::min(i + 2, last_index)};
    for (std::size_t k = 0; k < vertex_indices.size(); ++k) {
      const Vec2 point = fragment.shape[vertex_indices[k]];
      quad.vertices[k] = grid.to_world(point);
      quad.uvs[k] = (point - fragment.tile_origin) * 2.0F - 1.0F;
    }
    block.quads.push_back(quad);
  }
}

/// Appends one block per tile, with a pseudorandom height that is lower at the ends of the wall.
void add_single_tile_blocks(std::span<const WallFragment> tiles, const WallTileGrid& grid,
                            std::vector<WallBlock>& blocks) {
  std::set<std::pair<float, float>> tile_origins;
  for (const WallFragment& tile : tiles)
    tile_origins.emplace(tile.tile_origin.x, tile.tile_origin.y);
  for (const WallFragment& tile : tiles) {
    WallBlock block{.is_single_tile = true};
    add_quads(tile, grid, block);
    for (const Vec2 vertex : tile.shape) block.outline.push_back(grid.to_world(vertex));
    const auto neighbor_count = std::ranges::count_if(
        std::array<Vec2, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, [&](Vec2 offset) {
          return tile_origins.contains(
              {tile.tile_origin.x + offset.x, tile.tile_origin.y + offset.y});
        });
    const bool is_lowered =
        hash_to_unit_float(block.quads.front().tile_hash) < (neighbor_count == 1 ? 0.6F : 0.28F);
    block.brick_row_count = (neighbor_count == 1 ? 2 : 3) - (is_lowered ? 1 : 0);
    blocks.push_back(std::move(block));
  }
}

}  // namespace

Rect compute_bounds(std::span<const Vec2> points) {
  const auto x_range = std::ranges::minmax(points, {}, &Vec2::x);
  const auto y_range = std::ranges::minmax(points, {}, &Vec2::y);
  return {{x_range.min.x, y_range.min.y}, {x_range.max.x, y_range.max.y}};
}

Polygon make_clockwise(Polygon outline) {
  if (compute_signed_area(outline) < 0) std::ranges::reverse(outline);
  return outline;
}

std::vector<WallBlock> tessellate_walls(std::span<const Polygon> walls) {
  float total_area = 0;
  for (const Polygon& wall : walls) total_area += std::abs(compute_signed_area(wall));
  const float tile_size = std::max(default_tile_size, std::sqrt(total_area / max_tile_count));

  std::vector<WallBlock> blocks;
  std::size_t remaining_fragment_count = max_fragment_count;
  for (const Polygon& wall : walls) {
    const WallTileGrid grid(wall, tile_size);
    const std::vector<WallFragment> fragments =
        tessellate_polygon(grid.get_outline(), remaining_fragment_count);
    remaining_fragment_count -= std::min(remaining_fragment_count, fragments.size());
    const auto is_whole_tile = [](const WallFragment& fragment) {
      return compute_signed_area(fragment.shape) > 0.99F;
    };
    if (!fragments.empty() && remaining_fragment_count > 0 &&
        std::ranges::all_of(fragments, is_whole_tile)) {
      add_single_tile_blocks(fragments, grid, blocks);
    } else {
      WallBlock& block =
          blocks.emplace_back(WallBlock{.outline = make_clockwise(wall), .brick_row_count = 3});
      for (const WallFragment& fragment : fragments) add_quads(fragment, grid, block);
    }
  }
  for (WallBlock& block : blocks) block.bounds = compute_bounds(block.outline);
  std::ranges::sort(blocks, {}, [](const WallBlock& block) { return block.bounds.get_center().y; });
  return blocks;
}

}  // namespace fivefold::world
