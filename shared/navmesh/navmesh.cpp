#include "shared/navmesh/navmesh.hpp"

#include <new>

#include <DetourNavMeshQuery.h>

#include "shared/navmesh/navmesh_builder.hpp"

namespace fivefold {
namespace {

/// A point in Detour's 3D, y-up coordinates.
struct DetourPoint {
  DetourPoint() = default;
  explicit DetourPoint(Vec2 point) : xyz{point.x, 0, point.y} {}
  Vec2 to_vec2() const { return {xyz[0], xyz[2]}; }

  std::array<float, 3> xyz{};
};

struct NavmeshLocation {
  dtPolyRef polygon = 0;
  DetourPoint position;
};

/// Returns the start positions of the flood fill that finds the reachable cells.
std::vector<Vec2> collect_seed_positions(const ArenaDefinition& definition) {
  std::vector<Vec2> seeds = definition.boss_gates;
  seeds.push_back(definition.player_starts.front());
  return seeds;
}

int count_polygons(const dtNavMesh& mesh) {
  int polygon_count = 0;
  for (int tile = 0; tile < mesh.getMaxTiles(); ++tile) {
    if (const dtMeshHeader* header = mesh.getTile(tile)->header) polygon_count += header->polyCount;
  }
  return polygon_count;
}

}  // namespace

struct Navmesh::NavmeshImpl {
  NavmeshImpl(const Arena& source_arena, float body_radius)
      : arena(source_arena),
        radius(body_radius),
        walkable_grid(arena, radius, collect_seed_positions(arena.get_definition())),
        mesh(build_navmesh(walkable_grid)),
        corridor(count_polygons(*mesh) + 1) {
    // Allocate three A* nodes per polygon, because Detour uses a separate node for each tile side
    // through which a path enters it. Node indices are 16 bits wide.
    const int node_count = std::clamp(3 * static_cast<int>(corridor.size()), 64, 0xFFFF);
    if (dtStatusFailed(query.init(mesh.get(), node_count))) throw std::bad_alloc();
  }

  std::optional<NavmeshLocation> find_location(Vec2 point, float max_distance) const {
    // Start with a small search box: it contains few polygons, and most points are on the mesh.
    for (float search_radius = std::min(radius, max_distance);;
         search_radius = std::min(search_radius * 4, max_distance)) {
      const std::array<float, 3> half_extents{search_radius, 1, search_radius};
      NavmeshLocation location;
      query.findNearestPoly(DetourPoint(point).xyz.data(), half_extents.data(), &filter,
                            &location.polygon, location.position.xyz.data());
      if (location.polygon != 0 &&
          is_within_distance(location.position.to_vec2(), point, std::max(search_radius, 0.1F)))
        return location;
      if (search_radius >= max_distance) return std::nullopt;
    }
  }

  /// Returns the position of `location`, moved out of any wall. Contour simplification can leave
  /// the mesh boundary slightly less than `radius` from a wall.
  Vec2 resolve_wall_overlap(const NavmeshLocation& location) const {
    return arena.move_and_slide(location.position.to_vec2(), {}, radius);
  }

  std::vector<NavmeshLocation> find_path_corners(const NavmeshLocation& from,
                                                 const NavmeshLocation& to) {
    int corridor_length = 0;
    query.findPath(from.polygon, to.polygon, from.position.xyz.data(), to.position.xyz.data(),
                   &filter, corridor.data(), &corridor_length, static_cast<int>(corridor.size()));
    if (corridor_length == 0) return {};
    DetourPoint end;
    query.closestPointOnPoly(corridor[corridor_length - 1], to.position.xyz.data(), end.xyz.data(),
                             nullptr);

    const int max_corner_count = corridor_length + 2;
    std::vector<float> points(3 * max_corner_count);
    std::vector<dtPolyRef> polygons(max_corner_count);
    int corner_count = 0;
    query.findStraightPath(from.position.xyz.data(), end.xyz.data(), corridor.data(),
                           corridor_length, points.data(), nullptr, polygons.data(), &corner_count,
                           max_corner_count);
    std::vector<NavmeshLocation> corners;
    corners.reserve(corner_count);
    for (int i = 0; i < corner_count; ++i) {
      corners.push_back({polygons[i], DetourPoint({points[3 * i], points[3 * i + 2]})});
    }
    return corners;
  }

  bool has_direct_path(const NavmeshLocation& from, const NavmeshLocation& to) const {
    // Corners lie on the mesh boundary, where raycasts are numerically unstable, so inset both
    // ends.
    const Vec2 inset = normalize_or(to.position.to_vec2() - from.position.to_vec2()) * 0.5F;
    const std::optional<NavmeshLocation> start =
        find_location(from.position.to_vec2() + inset, 0.1F);
    dtRaycastHit hit{};
    return start &&
           dtStatusSucceed(query.raycast(start->polygon, start->position.xyz.data(),
                                         DetourPoint(to.position.to_vec2() - inset).xyz.data(),
                                         &filter, 0, &hit)) &&
           hit.t > 1;
  }

  Arena arena;
  float radius;
  WalkableGrid walkable_grid;
  std::unique_ptr<dtNavMesh> mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  std::vector<dtPolyRef> corridor;
};

Navmesh::Navmesh(const Arena& arena, float radius)
    : impl_(std::make_unique<NavmeshImpl>(arena, radius)) {}
Navmesh::Navmesh(Navmesh&&) noexcept = default;
Navmesh& Navmesh::operator=(Navmesh&&) noexcept = default;
Navmesh::~Navmesh() = default;

std::optional<Vec2> Navmesh::find_nearest_point(Vec2 point, float max_distance) const {
  const std::optional<NavmeshLocation> location =
      impl_->find_location(point, std::min(max_distance, 2 * max_arena_side_length));
  if (!location) return std::nullopt;
  return impl_->resolve_wall_overlap(*location);
}

std::vector<Vec2> Navmesh::find_path(Vec2 from, Vec2 to) const {
  const std::optional<NavmeshLocation> start =
      impl_->find_location(from, 2 * max_arena_side_length);
  const std::optional<NavmeshLocation> end = impl_->find_location(to, 2 * max_arena_side_length);
  if (!start || !end) return {};
  const std::vector<NavmeshLocation> corners = impl_->find_path_corners(*start, *end);
  if (corners.size() == 1) return {impl_->resolve_wall_overlap(corners.front())};

  // Detour's path also bends at tile corners in open areas. Skip each corner that a direct path
  // bypasses.
  std::vector<Vec2> path;
  for (std::size_t anchor_index = 0, corner_index = 1; corner_index < corners.size();
       ++corner_index) {
    if (corner_index + 1 < corners.size() &&
        impl_->has_direct_path(corners[anchor_index], corners[corner_index + 1])) {
      continue;
    }
    path.push_back(impl_->resolve_wall_overlap(corners[corner_index]));
    anchor_index = corner_index;
  }
  return path;
}

Vec2 Navmesh::sample_random_point(Random& random) const {
  // Rejection sampling. The limit suffices for an arena that is 99% wall; an arena with no
  // reachable cell falls back to the first player start.
  constexpr int max_attempt_count = 2000;
  const Arena& arena = impl_->arena;
  for (int attempt = 0; attempt < max_attempt_count; ++attempt) {
    const Vec2 point = random.next_point_in_rect(arena.get_bounds());
    if (get_walkable_grid().is_reachable(get_walkable_grid().get_grid().to_cell_index(point)))
      return arena.move_and_slide(point, {}, impl_->radius);
  }
  return arena.get_definition().player_starts.front();
}

const WalkableGrid& Navmesh::get_walkable_grid() const { return impl_->walkable_grid; }
dtNavMesh& Navmesh::get_detour_mesh() const { return *impl_->mesh; }

}  // namespace fivefold
