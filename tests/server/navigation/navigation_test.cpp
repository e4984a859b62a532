#include "server/navigation/flow_field.hpp"
#include "server/navigation/navigation_grid.hpp"
#include "server/navigation/visibility_map.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

using navigation::FlowField;
using navigation::VisibilityMap;

struct NavigationFixture {
  explicit NavigationFixture(ArenaDefinition definition) : arena(std::move(definition)) {}

  int get_region(Vec2 point) const {
    return regions.at(distance_field.get_grid().to_cell_index(point));
  }
  void compute_flow_field(const std::vector<Vec2>& goal_positions) {
    std::vector<navigation::FlowGoal> goals;
    goals.reserve(goal_positions.size());
    for (const Vec2 point : goal_positions) goals.push_back({get_region(point), point});
    flow_field.begin_search(goals);
    flow_field.advance_search(regions.size());
  }
  Vec2 get_flow_direction(Vec2 point) const {
    return normalize_or(flow_field.get_target_point(get_region(point)) - point);
  }

  Arena arena;
  Navmesh mesh{arena, horde_agent_radius};
  navigation::DistanceField distance_field{arena};
  navigation::RegionGraph regions{arena, mesh, distance_field};
  FlowField flow_field{regions};
};

TEST_CASE("DistanceField gives the distance and normal of the nearest wall or arena border") {
  ArenaDefinition definition = make_empty_arena(2000);
  definition.walls = {make_box_outline({{500, 500}, {700, 700}})};
  const navigation::DistanceField distance_field{Arena(definition)};
  const auto get_sample = [&](Vec2 point) {
    return distance_field.at(distance_field.get_grid().to_cell_index(point));
  };
  CHECK(get_sample({737.5F, 612.5F}).get_clearance() == 37.5F);
  CHECK(get_sample({737.5F, 612.5F}).normal_x == 127);
  CHECK(get_sample({737.5F, 612.5F}).normal_y == 0);
  CHECK(get_sample({1212.5F, 1937.5F}).get_clearance() == 62.5F);
  CHECK(get_sample({1212.5F, 1937.5F}).normal_x == 0);
  CHECK(get_sample({1212.5F, 1937.5F}).normal_y == -127);
  CHECK(get_sample({1200, 1200}).get_clearance() == navigation::DistanceField::max_distance);
}

TEST_CASE("NavigationGrid matches DistanceField and RegionGraph in every cell") {
  const NavigationFixture fixture(generate_arena(GENERATE("maze", "concave", "rotated"), 4));
  const navigation::NavigationGrid navigation_grid(fixture.distance_field, fixture.regions);
  const Grid& grid = navigation_grid.get_grid();
  int mismatch_count = 0;
  for (int row = 0; row < grid.get_row_count(); ++row) {
    for (int column = 0; column < grid.get_column_count(); ++column) {
      const auto [wall_sample, region] =
          navigation_grid.at((Vec2(column, row) + 0.5F) * grid.get_cell_size());
      const navigation::DistanceField::DistanceSample expected =
          fixture.distance_field.at(grid.get_cell_index(column, row));
      const bool is_same_sample =
          region == navigation::RegionGraph::invalid_region
              ? wall_sample.get_clearance() == 0
              : wall_sample.get_clearance() == expected.get_clearance() &&
                    ((wall_sample.normal_x == expected.normal_x &&
                      wall_sample.normal_y == expected.normal_y) ||
                     wall_sample.get_clearance() == navigation::DistanceField::max_distance);
      mismatch_count +=
          is_same_sample && region == fixture.regions.at(grid.get_cell_index(column, row)) ? 0 : 1;
    }
  }
  CHECK(mismatch_count == 0);
}

TEST_CASE("FlowField points toward the nearest goal from every angle in an empty arena") {
  NavigationFixture fixture(make_empty_arena(8000));
  fixture.compute_flow_field({{4050, 4050}, {7550, 7550}});
  for (int degrees = 0; degrees < 360; degrees += 5) {
    const Vec2 outward_direction = to_direction(to_radians(static_cast<float>(degrees)));
    CAPTURE(degrees);
    CHECK(dot(fixture.get_flow_direction(Vec2(4050) + outward_direction * 2000.0F),
              -outward_direction) > 0.99F);
  }
  CHECK(dot(fixture.get_flow_direction({6500, 6500}), normalize_or({1, 1})) > 0.99F);
}

TEST_CASE("FlowField leads to one of two goals from positions equidistant from both") {
  NavigationFixture fixture(make_empty_arena(8000));
  const std::vector<Vec2> goals{{1050, 5050}, {5050, 1050}};
  fixture.compute_flow_field(goals);
  for (int diagonal_index = 10; diagonal_index < 70; ++diagonal_index) {
    Vec2 position(static_cast<float>(diagonal_index) * 100 + 50);
    const auto has_arrived = [&] {
      return is_within_distance(position, goals[0], 200) ||
             is_within_distance(position, goals[1], 200);
    };
    const float straight_distance = distance(position, goals[0]);
    for (int step_count = 0; step_count < 1.1F * straight_distance / 10 && !has_arrived();
         ++step_count) {
      position += fixture.get_flow_direction(position) * 10.0F;
    }
    CAPTURE(diagonal_index);
    REQUIRE(has_arrived());
  }
}

TEST_CASE("FlowField leads to the goal from random positions in generated arenas") {
  const std::string arena_name = GENERATE("maze", "spiral", "rooms", "concave", "rotated");
  CAPTURE(arena_name);
  NavigationFixture fixture(generate_arena(arena_name, 21));
  const Vec2 goal = fixture.arena.get_definition().player_starts.front();
  fixture.compute_flow_field({goal});
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Vec2 position = fixture.mesh.sample_random_point(random);
    int followed_region = fixture.get_region(position);
    for (int step = 0; step < 5000 && !is_within_distance(position, goal, 20); ++step) {
      if (fixture.get_region(position) == navigation::RegionGraph::invalid_region) break;
      followed_region =
          fixture.flow_field.select_region(followed_region, fixture.get_region(position));
      position = fixture.arena.move_and_slide(
          position,
          clamp_length(fixture.flow_field.get_target_point(followed_region) - position, 10),
          horde_agent_radius);
    }
    CAPTURE(position.x, position.y);
    REQUIRE(is_within_distance(position, goal, 20));
  }
}

TEST_CASE("FlowField gives the same result for an incremental search as for a single call") {
  NavigationFixture fixture(generate_arena("rooms", 2));
  const Vec2 goal = fixture.arena.get_definition().player_starts.front();
  fixture.compute_flow_field({goal});
  FlowField incremental_field(fixture.regions);
  const navigation::FlowGoal flow_goal{fixture.get_region(goal), goal};
  incremental_field.begin_search({&flow_goal, 1});
  while (!incremental_field.is_search_finished()) incremental_field.advance_search(7);
  int mismatch_count = 0;
  for (int region = 0; region < fixture.regions.size(); ++region) {
    mismatch_count +=
        incremental_field.get_target_point(region) == fixture.flow_field.get_target_point(region)
            ? 0
            : 1;
  }
  CHECK(mismatch_count == 0);
}

TEST_CASE("VisibilityMap matches exact line-of-sight tests for at least 99% of lines") {
  const Arena arena(load_arena(GENERATE(from_range(bundled_arena_names))).definition);
  Random random(3);
  int line_count = 0;
  int mismatch_count = 0;
  while (line_count < 40000) {
    const Vec2 origin = random.next_point_in_rect(arena.get_bounds());
    if (arena.is_blocked(origin, 40)) continue;
    const VisibilityMap visibility_map(arena, origin, 1800, 22);
    for (int sample = 0; sample < 200; ++sample, ++line_count) {
      const Vec2 point = origin + random.next_point_in_disc(1799);
      mismatch_count += (visibility_map.get_line_of_sight(point) !=
                         navigation::LineOfSight::hidden) != arena.has_line_of_sight(origin, point)
                            ? 1
                            : 0;
    }
  }
  CHECK(mismatch_count < line_count / 100);
}

TEST_CASE("VisibilityMap classifies a line through a narrow opening as visible but not walkable") {
  ArenaDefinition definition = make_empty_arena(4000);
  definition.walls = {make_box_outline({{2300, 1000}, {2320, 1985}}),
                      make_box_outline({{2300, 2015}, {2320, 3000}})};
  const VisibilityMap visibility_map(Arena(definition), {2000, 2000}, 1000, 22);
  CHECK(visibility_map.get_line_of_sight({2200, 2000}) == navigation::LineOfSight::walkable);
  CHECK(visibility_map.get_line_of_sight({2600, 2000}) == navigation::LineOfSight::visible);
  CHECK(visibility_map.get_line_of_sight({2600, 2200}) == navigation::LineOfSight::hidden);
  CHECK(visibility_map.get_line_of_sight({1001, 2000}) == navigation::LineOfSight::walkable);
  CHECK(visibility_map.get_line_of_sight({999, 2000}) == navigation::LineOfSight::hidden);
}

}  // namespace
}  // namespace fivefold::test
