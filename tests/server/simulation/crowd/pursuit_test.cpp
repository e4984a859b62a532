#include <algorithm>

#include "shared/arena/tmx_loader.hpp"
#include "shared/game_state/snapshot.hpp"
#include "tests/server/simulation/crowd/crowd_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

ArenaDefinition make_arena_with_walls(std::vector<Polygon> walls) {
  ArenaDefinition definition = make_empty_arena(6000);
  definition.walls = std::move(walls);
  return definition;
}

ArenaDefinition load_or_generate_arena(const std::string& arena_name, int seed) {
  const bool is_bundled = std::ranges::contains(bundled_arena_names, arena_name);
  return is_bundled ? load_arena(arena_name).definition : generate_arena(arena_name, seed);
}

/// Moves the player between random positions, and removes each agent that makes contact. Fails if
/// any agent remains.
void require_all_agents_reach_moving_player(const std::string& arena_name, int seed) {
  CAPTURE(arena_name, seed);
  CrowdFixture fixture(load_or_generate_arena(arena_name, seed));
  Random random(seed);
  fixture.spawn_random_agents(200, random);
  Vec2& player_position = fixture.players[0].position;
  std::vector<Vec2> path;
  int inside_wall_count = 0;
  for (Tick tick = 0; tick < to_ticks(400) && fixture.crowd.size() > 0; ++tick) {
    if (tick % to_ticks(5) == 0)
      path = fixture.mesh.find_path(player_position, fixture.mesh.sample_random_point(random));
    if (!path.empty()) {
      player_position = fixture.arena.move_and_slide(
          player_position, clamp_length(path.front() - player_position, 3),
          CrowdFixture::player_radius);
      if (is_within_distance(player_position, path.front(), 20)) path.erase(path.begin());
    }
    fixture.crowd.run_tick(fixture.players);
    if (tick % 15 == 0)
      inside_wall_count += count_agents_inside_walls(fixture.crowd, fixture.arena);
    fixture.crowd.for_each_agent_in(
        Rect::from_center(player_position, Vec2(CrowdFixture::contact_distance)),
        [&](EnemySlot slot, Vec2 position) {
          if (is_within_distance(position, player_position, CrowdFixture::contact_distance))
            fixture.crowd.remove_agent(slot);
        });
  }
  CHECK(inside_wall_count == 0);
  fixture.crowd.for_each_agent([](EnemySlot, Vec2 position) {
    FAIL("agent at (" << position.x << ", " << position.y << ") did not reach the player");
  });
}

/// Tests one agent at a time, so that no neighbor can push it off a corner.
void require_single_agent_arrives(const std::string& arena_name, int seed) {
  CAPTURE(arena_name, seed);
  CrowdFixture fixture(load_or_generate_arena(arena_name, seed));
  Random random(seed);
  for (int trial = 0; trial < 25; ++trial) {
    fixture.crowd.clear();
    const Vec2 player_position = fixture.arena.move_and_slide(
        fixture.mesh.sample_random_point(random), {}, CrowdFixture::player_radius);
    const Vec2 start_position = fixture.mesh.sample_random_point(random);
    fixture.players[0].position = player_position;
    const EnemySlot agent = fixture.crowd.spawn_agent(start_position, random.next_float(150, 600));
    const auto is_touching_player = [&] {
      return is_within_distance(fixture.crowd.get_position(agent), player_position,
                                CrowdFixture::contact_distance);
    };
    for (int second = 0; second < 400 && !is_touching_player(); ++second) fixture.run_for(1);
    const Vec2 position = fixture.crowd.get_position(agent);
    CAPTURE(start_position.x, start_position.y, position.x, position.y, player_position.x,
            player_position.y);
    REQUIRE(is_touching_player());
  }
}

TEST_CASE("Every agent reaches a moving player without entering a wall") {
  require_all_agents_reach_moving_player(
      GENERATE("ruins", "cloister", "caldera", "maze", "spiral", "rooms", "concave", "rotated"),
      GENERATE(1, 2));
}

TEST_CASE("A single agent reaches a stationary player at a random position") {
  require_single_agent_arrives(GENERATE("maze", "spiral", "rooms", "concave", "rotated"),
                               GENERATE(3, 4));
}

TEST_CASE("Agents reach the player in arenas generated from seeds 100 to 159", "[.soak]") {
  const std::string arena_name = GENERATE("maze", "spiral", "rooms", "concave", "rotated");
  const int seed = GENERATE(range(100, 160));
  require_all_agents_reach_moving_player(arena_name, seed);
  require_single_agent_arrives(arena_name, seed);
}

TEST_CASE("At least 98% of 300 agents from the spawners join the crowd around the player") {
  const std::string arena_name = GENERATE("maze", "spiral", "rooms", "concave", "rotated");
  CAPTURE(arena_name);
  CrowdFixture fixture(generate_arena(arena_name, 5));
  for (int i = 0; i < 300; ++i) {
    fixture.crowd.spawn_agent(fixture.arena.get_definition().spawners[i % 7],
                              CrowdFixture::agent_speed);
  }
  fixture.run_for(122);
  CHECK(compute_arrival_fraction(fixture.crowd, fixture.arena, fixture.players[0].position) >=
        0.98);
  CHECK(count_agents_inside_walls(fixture.crowd, fixture.arena) == 0);
}

TEST_CASE(
    "An agent enters the narrowest corridor that a player fits in, rotated by 0 to 90 degrees") {
  const int degrees = GENERATE(range(0, 91, 9));
  CAPTURE(degrees);
  const Vec2 direction = to_direction(to_radians(static_cast<float>(degrees)));
  const Vec2 entrance = Vec2(3307, 3311) + static_cast<float>(degrees);
  const Vec2 end = entrance + direction * 800.0F;
  const Vec2 lateral_offset = get_perpendicular(direction) *
                              (CrowdFixture::player_radius * Arena::min_clearance_ratio + 10);
  CrowdFixture fixture(
      make_arena_with_walls({make_bar_outline(entrance - lateral_offset, end - lateral_offset, 20),
                             make_bar_outline(entrance + lateral_offset, end + lateral_offset, 20),
                             make_bar_outline(end - lateral_offset, end + lateral_offset, 20)}));
  fixture.players[0].position = end - direction * 50.0F;
  const EnemySlot agent =
      fixture.crowd.spawn_agent(end + direction * 300.0F, CrowdFixture::agent_speed);
  fixture.run_for(20);
  CHECK(is_within_distance(fixture.crowd.get_position(agent), fixture.players[0].position,
                           CrowdFixture::contact_distance));
}

TEST_CASE("An agent moves straight toward a visible player and stays in contact") {
  CrowdFixture fixture(make_arena_with_walls({}));
  const Vec2 player_position = fixture.players[0].position;
  const Vec2 outward_direction = to_direction(0.4F);
  const EnemySlot agent = fixture.crowd.spawn_agent(player_position + outward_direction * 1500.0F,
                                                    CrowdFixture::agent_speed);
  fixture.run_for(2);
  CHECK(fixture.crowd.get_visible_player(agent) == 0);
  CHECK(distance(fixture.crowd.get_velocity(agent),
                 -outward_direction * CrowdFixture::agent_speed) < 10);
  fixture.run_for(4);
  for (int sample = 0; sample < 50; ++sample) {
    fixture.run_for(0.1);
    REQUIRE(is_within_distance(fixture.crowd.get_position(agent), player_position,
                               CrowdFixture::contact_distance - 10));
  }
}

TEST_CASE("get_visible_player returns the nearest player in range and in line of sight") {
  CrowdFixture fixture(make_arena_with_walls({make_box_outline({{1200, 500}, {1220, 1500}})}));
  const EnemySlot agent = fixture.crowd.spawn_agent({1000, 1000}, 0);
  const auto get_visible_player_among = [&](std::vector<simulation::PursuitTarget> players) {
    fixture.players = std::move(players);
    fixture.run_for(0.3);
    return fixture.crowd.get_visible_player(agent);
  };
  CHECK(get_visible_player_among({{3, {1400, 1000}}}) == invalid_player_id);
  CHECK(get_visible_player_among({{3, {1000, 2900}}}) == invalid_player_id);
  CHECK(get_visible_player_among({{3, {1400, 1000}}, {15, {1000, 2700}}}) == 15);
  CHECK(get_visible_player_among({{7, {500, 1000}}, {15, {1000, 2700}}}) == 7);
  fixture.crowd.run_tick({});
  CHECK(fixture.crowd.get_visible_player(agent) == invalid_player_id);
}

TEST_CASE("An agent that loses line of sight moves to the last seen position, then to the player") {
  CrowdFixture fixture(make_arena_with_walls({}));
  const Vec2 last_seen_position = fixture.players[0].position;
  const EnemySlot agent =
      fixture.crowd.spawn_agent(last_seen_position + Vec2(1500, 0), CrowdFixture::agent_speed);
  fixture.run_for(0.5);
  fixture.players[0].position = {5800, 5800};
  float min_distance = 1500;
  for (int sample = 0; sample < 60; ++sample) {
    fixture.run_for(0.1);
    min_distance =
        std::min(min_distance, distance(fixture.crowd.get_position(agent), last_seen_position));
  }
  CHECK(min_distance < 70);
  fixture.run_for(20);
  CHECK(is_within_distance(fixture.crowd.get_position(agent), fixture.players[0].position,
                           CrowdFixture::contact_distance));
}

TEST_CASE("An agent with no visible player pursues the nearest player by path length") {
  CrowdFixture fixture(make_arena_with_walls({make_box_outline({{1200, 0}, {1220, 5000}})}));
  fixture.players = {{0, {1400, 500}}, {1, {500, 3500}}};
  const EnemySlot agent = fixture.crowd.spawn_agent({1000, 500}, CrowdFixture::agent_speed);
  fixture.run_for(12);
  CHECK(is_within_distance(fixture.crowd.get_position(agent), fixture.players[1].position,
                           CrowdFixture::contact_distance));
}

TEST_CASE("offscreen_min_speed applies only to off-screen agents with a nonzero speed") {
  CrowdFixture fixture(make_empty_arena(16000));
  fixture.crowd.set_offscreen_min_speed(800);
  fixture.players = {{0, {2000, 8000}}, {1, {8000, 2000}}};
  const EnemySlot offscreen_agent =
      fixture.crowd.spawn_agent({8000, 8000}, CrowdFixture::agent_speed);
  const EnemySlot onscreen_agent =
      fixture.crowd.spawn_agent({8000 + view_half_size.x, 2000}, CrowdFixture::agent_speed);
  const EnemySlot stationary_agent = fixture.crowd.spawn_agent({14000, 14000}, 0);
  fixture.run_for(1);
  CHECK(length(fixture.crowd.get_velocity(offscreen_agent)) == Approx(800).epsilon(0.02));
  CHECK(length(fixture.crowd.get_velocity(onscreen_agent)) ==
        Approx(CrowdFixture::agent_speed).epsilon(0.02));
  CHECK(fixture.crowd.get_position(stationary_agent) == Vec2(14000, 14000));
  fixture.run_for(6);
  CHECK(length(fixture.crowd.get_velocity(offscreen_agent)) ==
        Approx(CrowdFixture::agent_speed).epsilon(0.02));
}

TEST_CASE("An agent that sees a player through a narrow opening moves around the wall") {
  CrowdFixture fixture(make_arena_with_walls({make_box_outline({{3300, 2000}, {3320, 2988}}),
                                              make_box_outline({{3300, 3012}, {3320, 4000}})}));
  const EnemySlot agent = fixture.crowd.spawn_agent({3700, 3000}, CrowdFixture::agent_speed);
  fixture.run_for(15);
  CHECK(is_within_distance(fixture.crowd.get_position(agent), fixture.players[0].position,
                           CrowdFixture::contact_distance));
}

TEST_CASE("An agent with no path to any player stays at its position") {
  CrowdFixture fixture(make_arena_with_walls({make_box_outline({{0, 1000}, {6000, 1020}})}));
  const EnemySlot agent = fixture.crowd.spawn_agent({4000, 500}, CrowdFixture::agent_speed);
  fixture.run_for(3);
  CHECK(is_within_distance(fixture.crowd.get_position(agent), {4000, 500}, 5));
}

TEST_CASE("Agents spawned at one position separate, and their mean speed falls below 10 units/s") {
  CrowdFixture fixture(make_arena_with_walls({make_box_outline({{2500, 2500}, {2600, 3200}})}));
  for (int i = 0; i < 600; ++i) fixture.crowd.spawn_agent({500, 500}, CrowdFixture::agent_speed);
  fixture.run_for(10);
  CHECK(compute_mean_overlap(fixture.crowd) < 0.05);
  fixture.run_for(90);
  CHECK(compute_mean_overlap(fixture.crowd) < 0.05);
  float total_speed = 0;
  fixture.crowd.for_each_agent(
      [&](EnemySlot slot, Vec2) { total_speed += length(fixture.crowd.get_velocity(slot)); });
  CHECK(total_speed / 600 < 10);
}

TEST_CASE("find_uncrowded_position limits overlap and stays beyond sight range of the player") {
  CrowdFixture fixture(make_arena_with_walls({}));
  Random random(8);
  const Vec2 spawner_position(300, 300);
  CHECK(fixture.crowd.find_uncrowded_position(spawner_position, random) == spawner_position);
  for (Tick tick = 0; tick < 300; ++tick) {
    for (int i = 0; i < 5; ++i) {
      const Vec2 position = fixture.crowd.find_uncrowded_position(spawner_position, random);
      REQUIRE_FALSE(
          is_within_distance(position, fixture.players[0].position, CrowdFixture::sight_range));
      fixture.crowd.spawn_agent(position, CrowdFixture::agent_speed);
    }
    fixture.crowd.run_tick(fixture.players);
  }
  CHECK(compute_mean_overlap(fixture.crowd) < 0.1);
}

TEST_CASE("find_uncrowded_position limits overlap and stays off-screen in a congested maze") {
  CrowdFixture fixture(generate_arena("maze", 11, 2));
  Random random(8);
  const Vec2 spawner_position = fixture.arena.get_definition().spawners.front();
  for (Tick tick = 0; tick < 400; ++tick) {
    for (int i = 0; i < 5; ++i) {
      const Vec2 position = fixture.crowd.find_uncrowded_position(spawner_position, random);
      REQUIRE_FALSE(
          Rect::from_center(fixture.players[0].position, view_half_size).contains(position));
      fixture.crowd.spawn_agent(position, CrowdFixture::agent_speed);
    }
    fixture.crowd.run_tick(fixture.players);
  }
  CHECK(compute_mean_overlap(fixture.crowd) < 0.05);
}

TEST_CASE("Agents never enter or tunnel through a wall at maximum speed and under large impulses") {
  CrowdFixture fixture(generate_arena(GENERATE("rooms", "concave", "rotated"), 6));
  Random random(9);
  for (int i = 0; i < 400; ++i) {
    fixture.crowd.spawn_agent(random.next_point_in_rect(fixture.arena.get_bounds().expand_by(300)),
                              5000);
  }
  std::vector<Vec2> previous_positions(max_enemy_slot_count);
  int violation_count = 0;
  for (Tick tick = 0; tick < 600; ++tick) {
    fixture.crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
      previous_positions[slot] = position;
      if (random.next_bool(0.1F))
        fixture.crowd.apply_impulse(slot, random.next_point_in_disc(8000));
    });
    fixture.crowd.run_tick(fixture.players);
    fixture.crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
      violation_count +=
          fixture.arena.is_blocked(position, 0) ||
                  !fixture.arena.has_line_of_sight(previous_positions[slot], position)
              ? 1
              : 0;
    });
  }
  CHECK(violation_count == 0);
}

}  // namespace
}  // namespace fivefold::test
