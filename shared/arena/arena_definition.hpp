// Arena geometry and markers, as loaded from a Tiled map and sent to clients. A marker is a point
// object: a player start, spawner, boss gate, crate or waypoint.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/geometry.hpp"

namespace fivefold {

inline constexpr std::size_t max_arena_name_length = 48;  ///< In code points.
inline constexpr float min_arena_side_length = 1000;
inline constexpr float max_arena_side_length = 32000;
/// Maximum distance of a wall vertex or a waypoint outside the arena's bounds.
inline constexpr float max_out_of_bounds_distance = 8000;
inline constexpr std::size_t max_wall_count = 10000;
inline constexpr std::size_t max_wall_vertex_count = 1024;     ///< Per wall.
inline constexpr std::size_t max_arena_vertex_count = 120000;  ///< Summed over all walls.
inline constexpr float max_total_wall_perimeter = 2e7F;
inline constexpr std::size_t max_marker_count = 256;  ///< Per marker class, including waypoints.

/// The vertices of a simple polygon, in either winding order. Walls may overlap each other and
/// extend outside the arena's bounds.
using Polygon = std::vector<Vec2>;

/// Waypoints define flyer paths. `inner` waypoints are inside the arena; the other groups are
/// outside it, on the named side.
enum class WaypointGroup : std::uint8_t { inner, left, right, top, bottom };
inline constexpr std::array<std::string_view, 5> waypoint_group_names{"inner", "left", "right",
                                                                      "top", "bottom"};

struct Waypoint {
  Vec2 position{};
  WaypointGroup group{};
  bool operator==(const Waypoint&) const = default;
};

struct ArenaDefinition {
  std::string name;
  Vec2 size{};  ///< The arena spans (0, 0) to `size`.
  std::vector<Polygon> walls;
  /// `player_starts`, `spawners` and `boss_gates` must not be empty.
  std::vector<Vec2> player_starts;
  std::vector<Vec2> spawners;
  std::vector<Vec2> boss_gates;
  std::vector<Vec2> crates;
  std::vector<Waypoint> waypoints;
  bool operator==(const ArenaDefinition&) const = default;
};

/// Object labels for error messages. Each list is parallel to the `ArenaDefinition` list of the
/// same name.
struct ArenaLabels {
  std::string source = "the arena";  ///< The file path, if the arena was loaded from a file.
  std::vector<std::string> walls;
  std::vector<std::string> player_starts;
  std::vector<std::string> spawners;
  std::vector<std::string> boss_gates;
  std::vector<std::string> crates;
  std::vector<std::string> waypoints;
};

/// Returns a label such as "wall 'North' (id 7)", or "wall 3" (1-based) if `labels` has no entry at
/// `index`.
std::string format_label(std::string_view class_name, const std::vector<std::string>& labels,
                         std::size_t index);

/// Throws a UserError if `definition` exceeds a limit, lacks a required marker, or contains a
/// non-finite number or a degenerate or self-intersecting wall.
void validate_arena_definition(const ArenaDefinition& definition, const ArenaLabels& labels = {});

/// Adds default waypoints to each group that has none. The `Arena` constructor calls this.
void add_default_waypoints(ArenaDefinition& definition);

/// Returns a positive area if the vertices are in clockwise order (shoelace formula).
float compute_signed_area(const Polygon& polygon);

}  // namespace fivefold
