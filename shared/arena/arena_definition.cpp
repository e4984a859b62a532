#include "shared/arena/arena_definition.hpp"

#include <algorithm>
#include <format>

#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold {
namespace {

/// Far enough outside the bounds that flyers spawn and despawn off-screen for a player in the
/// arena's interior.
constexpr float outer_waypoint_offset = 1200;

bool are_on_opposite_sides(Vec2 a, Vec2 b, Vec2 from, Vec2 to) {
  return compute_cross_product(to - from, a - from) * compute_cross_product(to - from, b - from) <
         0;
}

bool is_self_intersecting(const Polygon& wall) {
  for (std::size_t i = 0; i + 2 < wall.size(); ++i) {
    const Vec2 a = wall[i];
    const Vec2 b = wall[i + 1];
    for (std::size_t j = i + 2; j < wall.size(); ++j) {
      const Vec2 c = wall[j];
      const Vec2 d = j + 1 < wall.size() ? wall[j + 1] : wall.front();
      if (are_on_opposite_sides(c, d, a, b) && are_on_opposite_sides(a, b, c, d)) return true;
    }
  }
  return false;
}

float compute_perimeter(const Polygon& wall) {
  float perimeter = distance(wall.back(), wall.front());
  for (std::size_t i = 1; i < wall.size(); ++i) perimeter += distance(wall[i - 1], wall[i]);
  return perimeter;
}

/// Every range check has the form `min <= value && value <= max`, which is false for NaN.
class ArenaDefinitionValidator {
 public:
  ArenaDefinitionValidator(const ArenaDefinition& definition, const ArenaLabels& labels)
      : definition_(definition), labels_(labels), bounds_{{}, definition.size} {}

  void validate_definition() const {
    if (sanitize_text(definition_.name, max_arena_name_length) != definition_.name) {
      throw UserError("{}: the arena name must be printable text of at most {} characters",
                      labels_.source, max_arena_name_length);
    }
    if (!Rect{Vec2(min_arena_side_length), Vec2(max_arena_side_length)}.contains(
            definition_.size)) {
      throw UserError("{}: the map size is {} by {} units, but each side must be from {} to {}",
                      labels_.source, format_number(definition_.size.x),
                      format_number(definition_.size.y), format_number(min_arena_side_length),
                      format_number(max_arena_side_length))
          .with_hint("resize the map or set its units_per_pixel property");
    }
    validate_walls();
    validate_markers("player_start", definition_.player_starts, labels_.player_starts, true);
    validate_markers("spawner", definition_.spawners, labels_.spawners, true);
    validate_markers("boss_gate", definition_.boss_gates, labels_.boss_gates, true);
    validate_markers("crate", definition_.crates, labels_.crates, false);
    validate_waypoints();
  }

 private:
  void require_max_count(std::size_t count, std::size_t max_count,
                         std::string_view item_name) const {
    if (count <= max_count) return;
    throw UserError("{}: the map has {} {}, which exceeds the limit of {}", labels_.source, count,
                    item_name, max_count);
  }

  void validate_walls() const {
    require_max_count(definition_.walls.size(), max_wall_count, "walls");
    std::size_t vertex_count = 0;
    for (const Polygon& wall : definition_.walls) vertex_count += wall.size();
    require_max_count(vertex_count, max_arena_vertex_count, "wall vertices");

    float total_perimeter = 0;
    for (std::size_t i = 0; i < definition_.walls.size(); ++i) {
      validate_wall(i);
      total_perimeter += compute_perimeter(definition_.walls[i]);
    }
    require_max_count(static_cast<std::size_t>(total_perimeter),
                      static_cast<std::size_t>(max_total_wall_perimeter),
                      "units of total wall perimeter");
  }

  void validate_wall(std::size_t wall_index) const {
    const Polygon& wall = definition_.walls[wall_index];
    const auto make_error = [&](std::string_view cause) {
      return UserError("{}: {} {}", labels_.source, format_label("wall", labels_.walls, wall_index),
                       cause);
    };
    if (wall.size() < 3 || wall.size() > max_wall_vertex_count) {
      throw make_error(
          std::format("has {} vertices, expected 3 to {}", wall.size(), max_wall_vertex_count));
    }
    const Rect allowed_bounds = bounds_.expand_by(max_out_of_bounds_distance);
    if (!std::ranges::all_of(wall, [&](Vec2 vertex) { return allowed_bounds.contains(vertex); })) {
      throw make_error(
          std::format("extends more than {} units outside the map", max_out_of_bounds_distance))
          .with_hint("move it toward the map");
    }
    if (is_self_intersecting(wall)) {
      throw make_error("is self-intersecting")
          .with_hint("reorder its vertices or split it into two polygons");
    }
    if (std::abs(compute_signed_area(wall)) < 1) {
      throw make_error("has no area").with_hint("set a nonzero width and height");
    }
  }

  void validate_markers(std::string_view class_name, const std::vector<Vec2>& points,
                        const std::vector<std::string>& labels, bool is_required) const {
    if (is_required && points.empty()) {
      throw UserError("{}: the map has no {}", labels_.source, class_name)
          .with_hint("add a point of that class on a visible object layer");
    }
    require_max_count(points.size(), max_marker_count,
                      std::format("objects of class {}", class_name));
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (bounds_.contains(points[i])) continue;
      throw UserError("{}: {} is outside the map, at ({}, {})", labels_.source,
                      format_label(class_name, labels, i), format_number(points[i].x),
                      format_number(points[i].y))
          .with_hint("move it inside the map");
    }
  }

  void validate_waypoints() const {
    // Count the default waypoints too, so that the definition remains valid after they are added.
    ArenaDefinition definition_with_defaults{.size = definition_.size,
                                             .waypoints = definition_.waypoints};
    add_default_waypoints(definition_with_defaults);
    require_max_count(definition_with_defaults.waypoints.size(), max_marker_count,
                      "waypoints (including the defaults)");
    for (std::size_t i = 0; i < definition_.waypoints.size(); ++i) {
      const Waypoint& waypoint = definition_.waypoints[i];
      if (waypoint.group <= WaypointGroup::bottom &&
          bounds_.expand_by(max_out_of_bounds_distance).contains(waypoint.position)) {
        continue;
      }
      throw UserError("{}: {} must have a valid group and be within {} units of the map",
                      labels_.source, format_label("waypoint", labels_.waypoints, i),
                      max_out_of_bounds_distance);
    }
  }

  const ArenaDefinition& definition_;
  const ArenaLabels& labels_;
  Rect bounds_;
};

std::vector<Vec2> make_default_waypoints(WaypointGroup group, Vec2 size) {
  std::vector<Vec2> points;
  for (const float fraction : {0.25F, 0.5F, 0.75F}) {
    const Vec2 offset = size * fraction;
    switch (group) {
      case WaypointGroup::inner:
        for (const float y_fraction : {0.25F, 0.5F, 0.75F})
          points.emplace_back(offset.x, size.y * y_fraction);
        break;
      case WaypointGroup::left:
        points.emplace_back(-outer_waypoint_offset, offset.y);
        break;
      case WaypointGroup::right:
        points.emplace_back(size.x + outer_waypoint_offset, offset.y);
        break;
      case WaypointGroup::top:
        points.emplace_back(offset.x, -outer_waypoint_offset);
        break;
      case WaypointGroup::bottom:
        points.emplace_back(offset.x, size.y + outer_waypoint_offset);
        break;
    }
  }
  return points;
}

}  // namespace

std::string format_label(std::string_view class_name, const std::vector<std::string>& labels,
                         std::size_t index) {
  return std::format("{} {}", class_name,
                     index < labels.size() ? labels[index] : std::to_string(index + 1));
}

void validate_arena_definition(const ArenaDefinition& definition, const ArenaLabels& labels) {
  ArenaDefinitionValidator(definition, labels).validate_definition();
}

void add_default_waypoints(ArenaDefinition& definition) {
  for (std::size_t group_index = 0; group_index < waypoint_group_names.size(); ++group_index) {
    const auto group = static_cast<WaypointGroup>(group_index);
    if (std::ranges::contains(definition.waypoints, group, &Waypoint::group)) continue;
    for (const Vec2 position : make_default_waypoints(group, definition.size))
      definition.waypoints.push_back({position, group});
  }
}

float compute_signed_area(const Polygon& polygon) {
  float doubled_area = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    doubled_area +=
        compute_cross_product(polygon[i - 1] - polygon.front(), polygon[i] - polygon.front());
  }
  return doubled_area / 2;
}

}  // namespace fivefold
