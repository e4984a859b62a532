#include "shared/arena/arena.hpp"

#include <limits>

#include "shared/core/random.hpp"
#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

constexpr float body_radius = 40;

Arena make_arena(std::vector<Polygon> walls) {
  ArenaDefinition definition = make_empty_arena(4000);
  definition.walls = std::move(walls);
  return Arena(definition);
}

Vec2 simulate_movement(const Arena& arena, Vec2 from, Vec2 displacement, int tick_count) {
  for (int tick = 0; tick < tick_count; ++tick)
    from = arena.move_and_slide(from, displacement, body_radius);
  return from;
}

/// Calls `visitor(from, to)` for every wall edge by brute force, independently of `EdgeGrid`.
template <class Visitor>
void for_each_edge(const ArenaDefinition& definition, Visitor visitor) {
  for (const Polygon& wall : definition.walls) {
    for (std::size_t i = 0; i < wall.size(); ++i) visitor(wall[i], wall[(i + 1) % wall.size()]);
  }
}

TEST_CASE("move_and_slide stops a circle at a wall and slides it along the wall") {
  const Arena arena = make_arena({make_box_outline({{1000, 500}, {1020, 3000}})});
  const Vec2 end_position = simulate_movement(arena, {900, 1000}, {7, 7}, 100);
  CHECK(end_position.x == Approx(960).margin(0.1));
  CHECK(end_position.y == Approx(1700).margin(0.1));
}

TEST_CASE("move_and_slide keeps a circle inside the bounds") {
  CHECK(simulate_movement(make_arena({}), {100, 3900}, {-30, 30}, 10) ==
        Vec2(body_radius, 4000 - body_radius));
}

TEST_CASE("move_and_slide does not tunnel through a 20-unit wall at up to 3000 units per tick") {
  const Arena arena = make_arena({make_bar_outline({500, -100}, {1500, 4100}, 20)});
  const float speed = GENERATE(10.0F, 45.0F, 200.0F, 3000.0F);
  const Vec2 end_position = simulate_movement(arena, {500, 2000}, {speed, 0}, 100);
  CHECK(compute_cross_product(Vec2(1000, 4200), end_position - Vec2(500, -100)) > 0);
}

TEST_CASE("move_and_slide loses no speed at the seams between adjacent walls") {
  const float angle = GENERATE(0.0F, 0.3F, 0.785F);
  const Vec2 direction = to_direction(angle);
  const Vec2 origin(500, 500);
  std::vector<Polygon> walls;
  for (int wall_index = 0; wall_index < 25; ++wall_index) {
    const float offset = static_cast<float>(wall_index) * 100;
    walls.push_back(
        make_bar_outline(origin + direction * offset, origin + direction * (offset + 100), 100));
  }
  const Vec2 start = origin + direction * 100.0F + get_perpendicular(direction) * 91.0F;
  const Vec2 end_position = simulate_movement(
      make_arena(walls), start, (direction - get_perpendicular(direction)) * 7.0F, 300);
  CHECK(dot(end_position - start, direction) == Approx(2100).margin(2));
}

TEST_CASE("move_and_slide deflects a circle around a convex corner") {
  const Vec2 end_position = simulate_movement(
      make_arena({make_box_outline({{1000, 1000}, {1500, 1500}})}), {800, 990}, {10, 0}, 100);
  CHECK(end_position.x > 1700);
}

TEST_CASE(
    "move_and_slide passes a gap wider than the diameter, but not one of min_clearance_ratio times "
    "the diameter") {
  const auto can_pass = [](float opening_width, float speed) {
    const Arena arena =
        make_arena({{{0, 1990}, {2000 - opening_width / 2, 2000}, {0, 2010}},
                    {{4000, 1990}, {2000 + opening_width / 2, 2000}, {4000, 2010}}});
    return simulate_movement(arena, {2000.5F, 1800}, {0, speed}, 200).y > 2000;
  };
  const float speed = GENERATE(3.0F, 10.0F, 37.0F, 90.0F);
  CHECK(can_pass(2 * body_radius + 1, speed));
  CHECK_FALSE(can_pass(2 * body_radius * Arena::min_clearance_ratio, speed));
}

TEST_CASE("move_and_slide can move a circle back out of an acute corner") {
  const Arena arena = make_arena({make_bar_outline({1000, 1800}, {3000, 2000}, 20),
                                  make_bar_outline({1000, 2200}, {3000, 2000}, 20)});
  const Vec2 corner_position = simulate_movement(arena, {1000, 2000}, {30, 0}, 100);
  CHECK(corner_position.x > 2400);
  CHECK_FALSE(arena.is_blocked(corner_position, body_radius));
  CHECK(simulate_movement(arena, corner_position, {-10, 0}, 100).x ==
        Approx(corner_position.x - 1000).margin(1));
}

TEST_CASE("move_and_slide never moves a circle into a wall during a random walk") {
  const std::string layout_name = GENERATE("maze", "spiral", "rooms", "concave", "rotated");
  CAPTURE(layout_name);
  const Arena arena(generate_arena(layout_name, 7));
  Random random(1);
  Vec2 position = arena.get_definition().player_starts.front();
  int overlap_count = 0;
  for (int iteration = 0; iteration < 400; ++iteration) {
    const Vec2 displacement = random.next_direction() * random.next_float(1, 80);
    for (int tick = 0; tick < 30; ++tick) {
      position = arena.move_and_slide(position, displacement, body_radius);
      overlap_count += arena.is_blocked(position, body_radius) ? 1 : 0;
    }
  }
  CHECK(overlap_count == 0);
}

TEST_CASE("cast_ray and has_line_of_sight match a brute-force search of all edges") {
  const std::string layout_name = GENERATE("rooms", "concave", "rotated");
  const Arena arena(generate_arena(layout_name, 3));
  Random random(2);
  for (int iteration = 0; iteration < 500; ++iteration) {
    const Vec2 from = random.next_point_in_rect(arena.get_bounds().expand_by(500));
    Vec2 to = from + random.next_point_in_disc(3000);
    if (iteration % 5 == 0) to.x = from.x;
    if (iteration % 5 == 1) to.y = from.y;
    float expected_fraction = 1;
    for_each_edge(arena.get_definition(), [&](Vec2 a, Vec2 b) {
      const float ray_fraction =
          compute_cross_product(a - from, b - a) / compute_cross_product(to - from, b - a);
      const float edge_fraction =
          compute_cross_product(a - from, to - from) / compute_cross_product(to - from, b - a);
      if (ray_fraction >= 0 && edge_fraction >= 0 && edge_fraction <= 1)
        expected_fraction = std::min(expected_fraction, ray_fraction);
    });
    REQUIRE(distance(arena.cast_ray(from, to), lerp_point(from, to, expected_fraction)) < 0.5F);
    REQUIRE(arena.has_line_of_sight(from, to) == (expected_fraction == 1));
  }
}

TEST_CASE("a wall blocks a ray that passes exactly through its vertex") {
  const Arena arena = make_arena({make_box_outline({{1024, 1024}, {1280, 1280}})});
  CHECK_FALSE(arena.has_line_of_sight({512, 512}, {2048, 2048}));
  CHECK(arena.has_line_of_sight({512, 512}, {512, 512}));
  CHECK(arena.has_line_of_sight(arena.cast_ray({512, 1100}, {2048, 1100}), {512, 1200}));
}

TEST_CASE(
    "is_blocked detects wall interiors regardless of winding order, nesting or arena bounds") {
  Polygon reversed_polygon = make_box_outline({{1500, 1500}, {2500, 2500}});
  std::ranges::reverse(reversed_polygon);
  const Arena arena =
      make_arena({make_box_outline({{1000, 1000}, {3000, 3000}}),
                  reversed_polygon,
                  make_box_outline({{-500, -500}, {500, 500}}),
                  {{3200, 100}, {3800, 100}, {3800, 900}, {3500, 300}, {3200, 900}}});
  CHECK(arena.is_blocked({1200, 2000}, 0));
  CHECK(arena.is_blocked({2000, 2000}, 0));
  CHECK(arena.is_blocked({10, 10}, 0));
  CHECK(arena.is_blocked({3500, 200}, 0));
  CHECK_FALSE(arena.is_blocked({3500, 700}, 0));
  CHECK_FALSE(arena.is_blocked({3100, 1500}, 99));
  CHECK(arena.is_blocked({3100, 1500}, 101));
  CHECK(arena.is_blocked({2000, 3990}, 20));
}

TEST_CASE("Arena rejects an invalid definition and reports the cause") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  ArenaDefinition definition = make_empty_arena(4000);
  std::string expected_message;
  // clang-format off
  SECTION("control character in name") { definition.name = "a\x1b[2J"; expected_message = "the arena name"; }
  SECTION("size below minimum") { definition.size.x = 999; expected_message = "each side must be"; }
  SECTION("size above maximum") { definition.size.y = 32001; expected_message = "each side must be"; }
  SECTION("NaN size") { definition.size.x = nan; expected_message = "each side must be"; }
  SECTION("empty wall") { definition.walls = {{}}; expected_message = "wall 1 has 0 vertices"; }
  SECTION("NaN vertex") { definition.walls = {{{0, 0}, {9, 0}, {nan, 9}}}; expected_message = "outside"; }
  SECTION("self-intersecting wall") { definition.walls = {{{0, 0}, {90, 90}, {90, 0}, {0, 50}}}; expected_message = "self-intersecting"; }
  SECTION("collinear vertices") { definition.walls = {{{0, 0}, {50, 0}, {90, 0}}}; expected_message = "no area"; }
  SECTION("wall count above maximum") { definition.walls.assign(10001, make_box_outline({{}, {9, 9}})); expected_message = "10001 walls"; }
  SECTION("perimeter above maximum") { definition.walls.assign(2000, make_box_outline({{}, {4000, 4000}})); expected_message = "perimeter"; }
  SECTION("no boss gate") { definition.boss_gates.clear(); expected_message = "no boss_gate"; }
  SECTION("NaN crate position") { definition.crates = {{5, 5}, {nan, 5}}; expected_message = "crate 2 is outside"; }
  SECTION("waypoint out of range") { definition.waypoints = {{{-9000, 0}}}; expected_message = "waypoint 1"; }
  // clang-format on
  CHECK_THROWS_WITH(Arena(definition), contains_text(expected_message));
}

TEST_CASE("Arena adds default waypoints to each empty group, on that group's side") {
  ArenaDefinition definition = make_empty_arena(4000);
  definition.waypoints = {{{-7, 9}, WaypointGroup::left}};
  const Arena arena(definition);
  std::array<int, 5> waypoint_counts{};
  for (const auto& [position, group] : arena.get_definition().waypoints) {
    ++waypoint_counts[static_cast<int>(group)];
    const std::array is_position_valid{arena.get_bounds().contains(position), position.x < 0,
                                       position.x > 4000, position.y < 0, position.y > 4000};
    CHECK(is_position_valid[static_cast<int>(group)]);
  }
  CHECK(waypoint_counts == std::array{9, 1, 3, 3, 3});
  CHECK(Arena(arena.get_definition()).get_definition() == arena.get_definition());
}

}  // namespace
}  // namespace fivefold::test
