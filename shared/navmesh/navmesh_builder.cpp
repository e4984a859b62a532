#include "shared/navmesh/navmesh_builder.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

namespace fivefold {
namespace {

/// Tiling bounds Recast's memory use. Most tiles are fully walkable or fully blocked and need no
/// contour tracing.
constexpr int tile_size_cells = 48;
/// Overlap with adjacent tiles, which Recast uses to find the portals between them.
constexpr int border_size_cells = 1;
constexpr int padded_size_cells = tile_size_cells + 2 * border_size_cells;
constexpr float max_contour_error_cells = 1;
constexpr int max_vertices_per_polygon = 6;
/// Bits of a 32-bit `dtPolyRef` that are available for the tile index and the polygon index.
constexpr int reference_bit_count = 22;
/// The floor is planar, so these heights only need to be mutually consistent.
constexpr int walkable_height = 3;
constexpr float cell_height = 1;

void require_success(bool is_successful) {
  if (!is_successful) throw std::runtime_error("Recast failed to build the navigation mesh");
}

class NavmeshTileBuilder {
 public:
  explicit NavmeshTileBuilder(const WalkableGrid& walkable_grid)
      : walkable_grid_(walkable_grid), cell_size_(walkable_grid.get_grid().get_cell_size()) {}

  void add_tile(dtNavMesh& mesh, int tile_column, int tile_row) {
    first_column_ = tile_column * tile_size_cells - border_size_cells;
    first_row_ = tile_row * tile_size_cells - border_size_cells;
    int walkable_cell_count = 0;
    for_each_walkable_cell([&](int, int) { ++walkable_cell_count; });
    if (walkable_cell_count == 0) return;

    std::unique_ptr<rcPolyMesh> polygon_mesh;
    const bool is_fully_walkable = walkable_cell_count == padded_size_cells * padded_size_cells;
    if (is_fully_walkable && !fully_walkable_mesh_) fully_walkable_mesh_ = build_polygon_mesh();
    if (!is_fully_walkable) polygon_mesh = build_polygon_mesh();
    add_detour_tile(is_fully_walkable ? *fully_walkable_mesh_ : *polygon_mesh, mesh, tile_column,
                    tile_row);
  }

 private:
  template <class Visitor>
  void for_each_walkable_cell(Visitor visitor) const {
    const Grid& grid = walkable_grid_.get_grid();
    for (int y = 0; y < padded_size_cells; ++y) {
      for (int x = 0; x < padded_size_cells; ++x) {
        const int column = first_column_ + x;
        const int row = first_row_ + y;
        if (grid.contains(column, row) &&
            walkable_grid_.is_reachable(grid.get_cell_index(column, row)))
          visitor(x, y);
      }
    }
  }

  /// Returns the current tile's polygons, in cell coordinates relative to the tile's origin.
  std::unique_ptr<rcPolyMesh> build_polygon_mesh() {
    const std::array<float, 3> bounds_min{};
    const std::array<float, 3> bounds_max{padded_size_cells * cell_size_, walkable_height,
                                          padded_size_cells * cell_size_};
    rcHeightfield heightfield;
    require_success(rcCreateHeightfield(&context_, heightfield, padded_size_cells,
                                        padded_size_cells, bounds_min.data(), bounds_max.data(),
                                        cell_size_, cell_height));
    for_each_walkable_cell([&](int x, int y) {
      require_success(rcAddSpan(&context_, heightfield, x, y, 0, 0, RC_WALKABLE_AREA, 0));
    });

    rcCompactHeightfield compact_heightfield;
    rcContourSet contours;
    auto polygons = std::make_unique<rcPolyMesh>();
    require_success(
        rcBuildCompactHeightfield(&context_, walkable_height, 0, heightfield,
                                  compact_heightfield) &&
        rcBuildRegionsMonotone(&context_, compact_heightfield, border_size_cells, 0, 0) &&
        rcBuildContours(&context_, compact_heightfield, max_contour_error_cells, 0, contours) &&
        rcBuildPolyMesh(&context_, contours, max_vertices_per_polygon, *polygons));
    // Detour's default query filter excludes polygons whose flags are 0.
    std::fill_n(polygons->flags, polygons->npolys, 1);
    return polygons;
  }

  void add_detour_tile(const rcPolyMesh& polygons, dtNavMesh& mesh, int column, int row) const {
    if (polygons.npolys == 0) return;
    const float tile_size = tile_size_cells * cell_size_;
    const Vec2 tile_origin = Vec2(column, row) * tile_size;
    dtNavMeshCreateParams tile_params{
        .verts = polygons.verts,
        .vertCount = polygons.nverts,
        .polys = polygons.polys,
        .polyFlags = polygons.flags,
        .polyAreas = polygons.areas,
        .polyCount = polygons.npolys,
        .nvp = polygons.nvp,
        .tileX = column,
        .tileY = row,
        .bmin = {tile_origin.x, 0, tile_origin.y},
        .bmax = {tile_origin.x + tile_size, walkable_height, tile_origin.y + tile_size},
        .walkableHeight = walkable_height,
        .walkableClimb = cell_height,
        .cs = cell_size_,
        .ch = cell_height};
    unsigned char* data = nullptr;
    int size = 0;
    require_success(dtCreateNavMeshData(&tile_params, &data, &size) &&
                    dtStatusSucceed(mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)));
  }

  const WalkableGrid& walkable_grid_;
  float cell_size_;
  rcContext context_{false};
  /// Built once and reused, because all fully walkable tiles have the same polygons.
  std::unique_ptr<rcPolyMesh> fully_walkable_mesh_;
  int first_column_ = 0;
  int first_row_ = 0;
};

}  // namespace

std::unique_ptr<dtNavMesh> build_navmesh(const WalkableGrid& walkable_grid) {
  const Grid tile_grid(
      {walkable_grid.get_grid().get_column_count(), walkable_grid.get_grid().get_row_count()},
      tile_size_cells);
  const float tile_size = tile_size_cells * walkable_grid.get_grid().get_cell_size();
  const int tile_bit_count =
      static_cast<int>(std::bit_width(static_cast<unsigned>(tile_grid.size())));
  const dtNavMeshParams mesh_params{.tileWidth = tile_size,
                                    .tileHeight = tile_size,
                                    .maxTiles = tile_grid.size(),
                                    .maxPolys = 1 << (reference_bit_count - tile_bit_count)};
  auto mesh = std::make_unique<dtNavMesh>();
  require_success(dtStatusSucceed(mesh->init(&mesh_params)));

  NavmeshTileBuilder builder(walkable_grid);
  for (int row = 0; row < tile_grid.get_row_count(); ++row) {
    for (int column = 0; column < tile_grid.get_column_count(); ++column)
      builder.add_tile(*mesh, column, row);
  }
  return mesh;
}

}  // namespace fivefold
