#include "tests/support/arenas/arena_generator.hpp"

#include "shared/navmesh/navmesh.hpp"

namespace fivefold::test {
namespace {

constexpr float min_wall_thickness = 20;
/// Distance from the arena border to the spawners and the boss gate.
constexpr float marker_inset = 150;

void transform_outline(Polygon& outline, Vec2 origin, float angle) {
  for (Vec2& vertex : outline) vertex = origin + rotate_vector(vertex, angle);
}

/// Generates a maze by randomized depth-first search, then omits 8% of the remaining walls to
/// create cycles.
ArenaDefinition generate_maze(Random& random, float scale) {
  constexpr float spacing = 300;
  ArenaDefinition definition = make_empty_arena((12 * scale + 1) * spacing);
  const Grid cells(definition.size, spacing);
  std::vector<int> parent_cells(cells.size(), -1);
  std::vector<int> cell_stack{cells.size() / 2};
  parent_cells[cell_stack.back()] = cell_stack.back();
  while (!cell_stack.empty()) {
    std::vector<int> unvisited_neighbors;
    cells.for_each_neighbor(cell_stack.back(), [&](int neighbor) {
      if (parent_cells[neighbor] < 0) unvisited_neighbors.push_back(neighbor);
    });
    if (unvisited_neighbors.empty()) {
      cell_stack.pop_back();
      continue;
    }
    const int neighbor = random.choose_item(unvisited_neighbors);
    parent_cells[neighbor] = cell_stack.back();
    cell_stack.push_back(neighbor);
  }
  for (int cell = 0; cell < cells.size(); ++cell) {
    cells.for_each_neighbor(cell, [&](int neighbor) {
      if (neighbor < cell || parent_cells[neighbor] == cell || parent_cells[cell] == neighbor)
        return;
      if (random.next_bool(0.08F)) return;
      const Vec2 midpoint =
          lerp_point(cells.get_cell_center(cell), cells.get_cell_center(neighbor), 0.5F);
      const Vec2 half_extent =
          get_perpendicular(normalize_or(midpoint - cells.get_cell_center(cell))) *
          ((spacing + min_wall_thickness) / 2);
      definition.walls.push_back(
          make_bar_outline(midpoint - half_extent, midpoint + half_extent, min_wall_thickness));
    });
  }
  return definition;
}

ArenaDefinition generate_spiral(Random& random, float scale) {
  constexpr int vertices_per_side = 96;
  constexpr float revolution_count = 3.5F;
  ArenaDefinition definition = make_empty_arena(4400 * scale);
  const float spacing = random.next_float(260, 400);
  Polygon wall(2 * static_cast<std::size_t>(vertices_per_side));
  for (int i = 0; i < vertices_per_side; ++i) {
    const float revolutions = revolution_count * static_cast<float>(i) / vertices_per_side;
    const Vec2 radial_direction = to_direction(revolutions * two_pi);
    wall[i] = radial_direction * ((300 + revolutions * spacing) * scale);
    wall[wall.size() - 1 - i] = wall[i] + radial_direction * min_wall_thickness;
  }
  transform_outline(wall, definition.size / 2.0F, random.next_float(0, two_pi));
  definition.walls.push_back(wall);
  return definition;
}

ArenaDefinition generate_rooms(Random& random, float scale) {
  const auto rooms_per_side = static_cast<int>(5 * scale);
  constexpr float spacing = 800;
  constexpr float door_width = 150;
  ArenaDefinition definition = make_empty_arena(6400 * scale);
  const float angle = random.next_bool(0.25F) ? 0 : random.next_float(0, two_pi);
  for (int line_index = 0; line_index <= rooms_per_side; ++line_index) {
    for (int room_index = 0; room_index < rooms_per_side; ++room_index) {
      for (const float angle_offset : {0.0F, pi / 2}) {
        const Vec2 wall_origin =
            (Vec2(room_index, line_index) - static_cast<float>(rooms_per_side) / 2) * spacing;
        const float door_offset =
            random.next_float(min_wall_thickness, spacing - door_width - min_wall_thickness);
        for (const auto& [from, to] :
             {std::pair(0.0F, door_offset), {door_offset + door_width, spacing}}) {
          definition.walls.push_back(make_bar_outline(
              wall_origin + Vec2(from, 0), wall_origin + Vec2(to, 0), min_wall_thickness));
          transform_outline(definition.walls.back(), definition.size / 2.0F, angle + angle_offset);
        }
      }
    }
  }
  return definition;
}

Polygon make_concave_outline(Random& random) {
  const float half_size = random.next_float(150, 330);
  const float inner_half_size = half_size - random.next_float(min_wall_thickness, 60);
  switch (random.next_int(0, 2)) {
    case 0:
      return {{-half_size, -half_size},
              {half_size, -half_size},
              {half_size, half_size},
              {inner_half_size, half_size},
              {inner_half_size, -inner_half_size},
              {-inner_half_size, -inner_half_size},
              {-inner_half_size, half_size},
              {-half_size, half_size}};
    case 1:
      return {{-half_size, -half_size},
              {half_size, 0},
              {-half_size, half_size},
              {inner_half_size - min_wall_thickness, 0}};
    default:
      Polygon star;
      for (int vertex_index = 0; vertex_index < 10; ++vertex_index) {
        star.push_back(to_direction(static_cast<float>(vertex_index) * two_pi / 10) *
                       (vertex_index % 2 == 0 ? 1.3F * half_size : 0.3F * half_size));
      }
      return star;
  }
}

/// Adds one randomly rotated wall from `make_outline` near the center of each grid cell, except for
/// cells that contain a marker (a player start, a spawner or a boss gate).
template <class OutlineFactory>
ArenaDefinition generate_jittered_grid(Random& random, float side_length, float spacing,
                                       OutlineFactory make_outline) {
  ArenaDefinition definition = make_empty_arena(side_length);
  const Grid cells(definition.size, spacing);
  std::vector<bool> has_marker(cells.size());
  for (const auto* markers :
       {&definition.player_starts, &definition.spawners, &definition.boss_gates}) {
    for (const Vec2 marker : *markers) has_marker[cells.to_cell_index(marker)] = true;
  }
  for (int cell = 0; cell < cells.size(); ++cell) {
    if (has_marker[cell]) continue;
    definition.walls.push_back(make_outline());
    const Vec2 origin = cells.get_cell_center(cell) + random.next_point_in_disc(spacing / 10);
    transform_outline(definition.walls.back(), origin, random.next_float(0, two_pi));
  }
  return definition;
}

Polygon make_random_bar(Random& random, float min_length, float max_length, float max_thickness) {
  const float half_length = random.next_float(min_length, max_length) / 2;
  return make_bar_outline({-half_length, 0}, {half_length, 0},
                          random.next_float(min_wall_thickness, max_thickness));
}

ArenaDefinition generate_by_kind(std::string_view kind, Random random, float scale) {
  if (kind == "maze") return generate_maze(random, scale);
  if (kind == "spiral") return generate_spiral(random, scale);
  if (kind == "rooms") return generate_rooms(random, scale);
  if (kind == "concave")
    return generate_jittered_grid(random, 6300 * scale, 900,
                                  [&] { return make_concave_outline(random); });
  if (kind == "rotated") {
    return generate_jittered_grid(random, 6600 * scale, 600,
                                  [&] { return make_random_bar(random, 300, 800, 40); });
  }
  assert(kind == "city");
  return generate_jittered_grid(random, 30033, 423,
                                [&] { return make_random_bar(random, 100, 300, 100); });
}

}  // namespace

ArenaDefinition generate_arena(std::string_view kind, std::uint64_t seed, int scale) {
  ArenaDefinition definition = generate_by_kind(kind, Random(seed), static_cast<float>(scale));
  definition.name = kind;
  return definition;
}

ArenaDefinition make_empty_arena(float side_length) {
  const float min_coordinate = marker_inset;
  const float mid_coordinate = side_length / 2;
  const float max_coordinate = side_length - marker_inset;
  return {.name = "empty",
          .size = Vec2(side_length),
          .player_starts = {{mid_coordinate, mid_coordinate}},
          .spawners = {{min_coordinate, min_coordinate},
                       {max_coordinate, min_coordinate},
                       {min_coordinate, max_coordinate},
                       {max_coordinate, max_coordinate},
                       {min_coordinate, mid_coordinate},
                       {max_coordinate, mid_coordinate},
                       {mid_coordinate, max_coordinate}},
          .boss_gates = {{mid_coordinate, min_coordinate}}};
}

Polygon make_box_outline(const Rect& area) {
  return {area.min, {area.max.x, area.min.y}, area.max, {area.min.x, area.max.y}};
}

Polygon make_bar_outline(Vec2 from, Vec2 to, float thickness) {
  const Vec2 lateral_offset = get_perpendicular(normalize_or(to - from)) * (thickness / 2);
  return {from - lateral_offset, to - lateral_offset, to + lateral_offset, from + lateral_offset};
}

}  // namespace fivefold::test
