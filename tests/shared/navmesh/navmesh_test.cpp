#include "shared/navmesh/navmesh.hpp"

#include "shared/navmesh/arena_validation.hpp"
#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

constexpr float player_radius = 40;
constexpr float boss_radius = 150;

/// Returns an arena whose northwest corner is a room that contains a spawner and has one door,
/// `door_width` units wide, on its east side.
LoadedArena make_corner_room_arena(float door_width) {
  LoadedArena loaded_arena{make_empty_arena(4000)};
  loaded_arena.definition.walls = {make_box_outline({{0, 1000}, {1020, 1020}}),
                                   make_box_outline({{1000, 0}, {1020, 500}}),
                                   make_box_outline({{1000, 500 + door_width}, {1020, 1000}})};
  loaded_arena.labels = {.source = "yard.tmx",
                         .walls = {"'South' (id 1)", "'Door' (id 2)", "'Door' (id 3)"},
                         .spawners = {"'Room' (id 4)"}};
  return loaded_arena;
}

/// Moves a circle along `path` with Arena::move_and_slide() and returns its final position.
Vec2 follow_path(const Arena& arena, Vec2 position, const std::vector<Vec2>& path, float radius) {
  constexpr float step_distance = 10;
  for (const Vec2 corner : path) {
    for (int tick = 0; tick < 5000 && !is_within_distance(position, corner, step_distance);
         ++tick) {
      position =
          arena.move_and_slide(position, clamp_length(corner - position, step_distance), radius);
    }
  }
  return position;
}

TEST_CASE("an agent can follow the result of find_path to its last corner") {
  const std::string layout_name =
      GENERATE("maze", "spiral", "rooms", "concave", "rotated", "ruins");
  const float radius = GENERATE(horde_agent_radius, player_radius, boss_radius);
  if (radius == boss_radius && layout_name == "maze")
    return;  // The boss is wider than the maze's 280-unit passages.
  CAPTURE(layout_name, radius);
  const Arena arena(layout_name == "ruins" ? load_arena(layout_name).definition
                                           : generate_arena(layout_name, 11));
  const Navmesh mesh(arena, radius);
  Random random(5);
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Vec2 from = mesh.sample_random_point(random);
    const Vec2 to = mesh.sample_random_point(random);
    CAPTURE(from.x, from.y, to.x, to.y);
    const std::vector<Vec2> path = mesh.find_path(from, to);
    REQUIRE_FALSE(arena.is_blocked(from, radius));
    REQUIRE_FALSE(path.empty());
    REQUIRE(distance(follow_path(arena, from, path, radius), path.back()) <= 10);
    // Some destinations are unreachable at `boss_radius`.
    if (radius != boss_radius) REQUIRE(distance(path.back(), to) < radius);
  }
}

TEST_CASE("find_path returns a single segment in an arena without walls") {
  const Navmesh mesh(Arena(make_empty_arena(8000)), horde_agent_radius);
  Random random(6);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const Vec2 to = random.next_point_in_rect({{100, 100}, {7900, 7900}});
    const std::vector<Vec2> path =
        mesh.find_path(random.next_point_in_rect({{100, 100}, {7900, 7900}}), to);
    REQUIRE(path.size() == 1);
    REQUIRE(distance(path.back(), to) < 0.1F);
  }
}

TEST_CASE("find_path ends at the nearest reachable point if the door is narrower than the agent") {
  const Arena arena(make_corner_room_arena(150).definition);
  const Vec2 room_position(800, 575);
  CHECK(distance(Navmesh(arena, horde_agent_radius).find_path({3000, 3000}, room_position).back(),
                 room_position) < 1);
  const Vec2 end_position =
      Navmesh(arena, boss_radius).find_path({3000, 3000}, room_position).back();
  CHECK(end_position.x == Approx(1170).margin(40));
  CHECK(end_position.y == Approx(575).margin(100));
}

TEST_CASE("Navmesh excludes an enclosed room") {
  const Navmesh mesh(Arena(make_corner_room_arena(0).definition), horde_agent_radius);
  CHECK_FALSE(mesh.find_nearest_point({500, 500}, 400));
  CHECK(mesh.find_nearest_point({900, 500}, 400)->x == Approx(1050).margin(15));
  Random random(7);
  for (int iteration = 0; iteration < 500; ++iteration) {
    REQUIRE_FALSE(Rect{{}, {1000, 1000}}.contains(mesh.sample_random_point(random)));
  }
}

TEST_CASE("Navmesh is empty if the agent radius exceeds the clearance everywhere") {
  ArenaDefinition definition = make_empty_arena(1000);
  definition.walls = {make_box_outline({{300, 300}, {320, 320}}),
                      make_box_outline({{700, 700}, {720, 720}})};
  const Navmesh mesh(Arena(definition), 400);
  Random random(8);
  CHECK_FALSE(mesh.find_nearest_point({500, 500}, 1000));
  CHECK(mesh.find_path({100, 100}, {900, 900}).empty());
  CHECK(mesh.sample_random_point(random) == definition.player_starts.front());
}

TEST_CASE("validate_arena accepts the bundled arenas without warnings") {
  const LoadedArena loaded_arena = load_arena(GENERATE(from_range(bundled_arena_names)));
  CHECK(validate_arena(loaded_arena, player_radius, boss_radius).empty());
}

TEST_CASE("validate_arena rejects an unreachable or blocked marker and names it") {
  LoadedArena loaded_arena = make_corner_room_arena(0);
  std::string expected_message = "yard.tmx: spawner 'Room' (id 4) has no path to player_start 1";
  SECTION("a spawner in an enclosed room") {}
  SECTION("a door too narrow for enemies") { loaded_arena = make_corner_room_arena(50); }
  SECTION("a spawner just behind a thin wall") { loaded_arena.definition.spawners[0] = {995, 300}; }
  SECTION("a spawner in a wall") {
    loaded_arena.definition.spawners[0] = {1010, 300};
    expected_message = "spawner 'Room' (id 4) is inside a wall";
  }
  SECTION("a crate that only enemies can reach") {
    loaded_arena = make_corner_room_arena(70);
    loaded_arena.definition.crates = {{500, 500}};
    expected_message = "crate 1 has no path";
  }
  SECTION("a second player start in an enclosed room") {
    loaded_arena.definition.player_starts.emplace_back(500, 500);
    expected_message = "player_start 2 has no path";
  }
  SECTION("a player start adjacent to a wall") {
    loaded_arena.definition.player_starts[0] = {1030, 300};
    expected_message = "player_start 1 is inside or within 40 units of a wall";
  }
  CHECK_THROWS_WITH(validate_arena(loaded_arena, player_radius, boss_radius),
                    contains_text(expected_message));
}

TEST_CASE("validate_arena accepts spawners and boss gates on the arena's boundary") {
  LoadedArena loaded_arena{make_empty_arena(4000)};
  loaded_arena.definition.spawners = {{0, 0}, {4000, 4000}};
  loaded_arena.definition.boss_gates = {{2000, 0}};
  CHECK(validate_arena(loaded_arena, player_radius, boss_radius).empty());
}

TEST_CASE("validate_arena rejects a room that a small player can enter but enemies cannot") {
  LoadedArena loaded_arena = make_corner_room_arena(50);
  loaded_arena.definition.spawners = {{3000, 3000}};
  CHECK_THROWS_WITH(validate_arena(loaded_arena, 20, boss_radius),
                    contains_text("no enemy can reach a player at ("));
  CHECK_NOTHROW(validate_arena(loaded_arena, player_radius, boss_radius));
}

TEST_CASE("validate_arena warns about passages that are too narrow for the boss") {
  CHECK(validate_arena(make_corner_room_arena(400), player_radius, boss_radius).empty());
  LoadedArena loaded_arena = make_corner_room_arena(150);
  const std::vector<std::string> warnings =
      validate_arena(loaded_arena, player_radius, boss_radius);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], contains_text("too wide to enter") && contains_text("wall 'Door'"));

  loaded_arena.definition.boss_gates = {{500, 500}};
  CHECK_THAT(validate_arena(loaded_arena, player_radius, boss_radius).at(0),
             contains_text("too wide to move from boss_gate 1 to the first player_start"));
}

TEST_CASE("find_path crosses a 30,000 x 30,000 arena with 5,000 walls") {
  const LoadedArena loaded_arena{generate_arena("city", 1)};
  REQUIRE(loaded_arena.definition.walls.size() >= 5000);
  CHECK_NOTHROW(validate_arena(loaded_arena, player_radius, boss_radius));
  const Arena arena(loaded_arena.definition);
  const Vec2 from = loaded_arena.definition.spawners[0];
  const Vec2 to = loaded_arena.definition.spawners[3];
  const std::vector<Vec2> path = Navmesh(arena, horde_agent_radius).find_path(from, to);
  CHECK(distance(follow_path(arena, from, path, horde_agent_radius), to) <= 10);
}

}  // namespace
}  // namespace fivefold::test
