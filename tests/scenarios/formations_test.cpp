// Flyer formations and flight patterns.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// Returns a scenario in which one flyer with `pattern` spawns at 5 s. `formation_keys` is appended
/// to the formation's TOML table. If `player_count` is 1, the extra player is within the flyer's
/// attack range; otherwise there is no extra player and the test calls leave_match() itself.
ScenarioConfig make_flyer_scenario(const std::string& pattern, std::uint64_t seed = 1,
                                   int player_count = 1, const std::string& formation_keys = "") {
  return {.rules =
              "flyer = { announcement = 3, body.speed = 700 }\n[formations.test]\nfirst = 5\n"
              "pattern = '" +
              pattern + "'\n" + formation_keys,
          .player_count = player_count,
          .extra_player_position =
              player_count == 1 ? std::optional(offset_from_center(-200)) : no_extra_player,
          .walls = {make_wall_at(-1500, 2500), make_wall_at(1500, 2500)},
          .seed = seed};
}

HitTarget wait_for_flyer(SimulationFixture& fixture) {
  fixture.wait_for_event(EventKind::formation_spawned);
  return {HitTargetKind::actor, fixture.run.flyers.back().actor_id};
}

std::optional<Waypoint> find_waypoint_at(const SimulationFixture& fixture, Vec2 point) {
  for (const Waypoint& waypoint : fixture.state.context.arena.get_definition().waypoints) {
    if (is_within_distance(waypoint.position, point, 25)) return waypoint;
  }
  return std::nullopt;
}

bool is_inner_waypoint(const SimulationFixture& fixture, Vec2 point) {
  return find_waypoint_at(fixture, point).value().group == WaypointGroup::inner;
}

/// Runs for `duration` and returns the start, turning points and end of the path of `flyer`.
std::vector<Vec2> record_path_vertices(SimulationFixture& fixture, HitTarget flyer,
                                       Seconds duration) {
  std::vector<Vec2> vertices{fixture.get_position(flyer)};
  Vec2 previous_position = vertices[0];
  std::optional<Vec2> heading;
  fixture.run_with_observer(duration, [&] {
    if (!fixture.has_entity(flyer) ||
        is_within_distance(fixture.get_position(flyer), previous_position, 1))
      return;
    const Vec2 displacement = fixture.get_position(flyer) - previous_position;
    REQUIRE(length(displacement) <= 700 * tick_seconds + 0.01F);
    if (heading && dot(*heading, normalize_or(displacement)) < 0.999F)
      vertices.push_back(previous_position);
    heading = normalize_or(displacement);
    previous_position += displacement;
  });
  vertices.push_back(previous_position);
  return vertices;
}

}  // namespace

TEST_CASE("a Fixed flyer crosses walls to an inner waypoint, stays there and fires") {
  SimulationFixture fixture(make_flyer_scenario("fixed"));
  const HitTarget flyer = wait_for_flyer(fixture);
  const auto path = record_path_vertices(fixture, flyer, 60);
  REQUIRE(path.size() == 2);
  CHECK((!is_inner_waypoint(fixture, path[0]) && is_inner_waypoint(fixture, path[1]) &&
         fixture.has_entity(flyer)));
  CHECK(fixture.get_player_damage_taken() > 0);
}

TEST_CASE("a Patrol flyer alternates between two waypoints") {
  SimulationFixture fixture(make_flyer_scenario("patrol"));
  auto path = record_path_vertices(fixture, wait_for_flyer(fixture), 60);
  REQUIRE(path.size() > 8);
  CHECK_FALSE(is_within_distance(path[2], path[3], 100));
  for (std::size_t i = 2; i + 3 < path.size(); ++i) {
    CHECK((find_waypoint_at(fixture, path[i]) && is_within_distance(path[i], path[i + 2], 25)));
  }
}

TEST_CASE("a Suicide flyer pursues a moving player and is destroyed on contact") {
  SimulationFixture fixture(make_flyer_scenario("suicide"));
  const HitTarget flyer = wait_for_flyer(fixture);
  fixture.run_for(1);
  fixture.get_input().move_y = 60;
  fixture.wait_until([&] { return !fixture.has_entity(flyer); });
  const auto hit_events = fixture.get_events(EventKind::player_damaged);
  REQUIRE_FALSE(hit_events.empty());
  CHECK(hit_events.back().amount == fixture.rules.flyer.body.contact_damage);
  CHECK(hit_events.back().time == approx_seconds(fixture.get_match_clock_seconds()));
}

TEST_CASE("a Suicide flyer retargets when its target leaves the match") {
  SimulationFixture fixture(make_flyer_scenario("suicide", 1, 2));
  const HitTarget flyer = wait_for_flyer(fixture);
  fixture.run_for(1);
  const Vec2 inward_direction = normalize_or(arena_center - fixture.get_position(flyer));
  fixture.teleport_player(0, fixture.get_position(flyer) + inward_direction * 500.0F);
  fixture.teleport_player(1, fixture.get_position(flyer) + inward_direction * 1000.0F);
  fixture.run_for(0.3);
  fixture.leave_match(0, generate_leave_mode());
  fixture.wait_until([&] { return !fixture.has_entity(flyer); });
  CHECK((fixture.count_player_hits(0) == 0 && fixture.count_player_hits(1) == 1));
}

TEST_CASE(
    "a flyer fires at the nearest visible player, and retargets when that player leaves the "
    "match") {
  ScenarioConfig config = make_flyer_scenario("fixed", 1, 3);
  config.rule_overrides = "flyer.shot.range = 2500";
  SimulationFixture fixture(config);
  for (const PlayerId id : {1, 2}) fixture.teleport_player(id, arena_center);
  const HitTarget flyer = wait_for_flyer(fixture);
  fixture.wait_until([&] { return fixture.get_position(flyer) == offset_from_center(0, -1000); });
  fixture.teleport_player(1, offset_from_center(1600, -1000));
  fixture.teleport_player(2, offset_from_center(-1000, 1000));
  fixture.run_for(3);
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 0);
  fixture.leave_match(0, generate_leave_mode());
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 2);
}

TEST_CASE("a PassBy flyer crosses between two outer waypoints and is removed") {
  SimulationFixture fixture(make_flyer_scenario("pass_by", GENERATE(1, 2, 3, 4)));
  const HitTarget flyer = wait_for_flyer(fixture);
  // The left-to-right path crosses three inner waypoints, at which the flyer must not stop.
  const auto path = record_path_vertices(fixture, flyer, 15);
  REQUIRE(path.size() == 2);
  CHECK((!is_inner_waypoint(fixture, path[0]) && !is_inner_waypoint(fixture, path[1])));
  CHECK(fixture.state.context.arena.get_bounds().contains(lerp_point(path[0], path[1], 0.5F)));
  CHECK_FALSE(fixture.has_entity(flyer));
  CHECK(fixture.run.drops.empty());
}

TEST_CASE("a Random flyer visits inner waypoints and turns only at its current destination") {
  SimulationFixture fixture(make_flyer_scenario("random"));
  const auto path = record_path_vertices(fixture, wait_for_flyer(fixture), 200);
  REQUIRE(path.size() > 30);
  std::vector<Waypoint> visited_waypoints;
  bool has_passed_over_waypoint = false;
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    CHECK(is_inner_waypoint(fixture, path[i]));
    const Waypoint waypoint = find_waypoint_at(fixture, path[i]).value();
    if (!std::ranges::contains(visited_waypoints, waypoint)) visited_waypoints.push_back(waypoint);
    has_passed_over_waypoint |= is_within_distance(lerp_point(path[i - 1], path[i], 0.5F),
                                                   offset_from_center(0, -1000), 25);
  }
  CHECK(visited_waypoints.size() == 4);
  CHECK(has_passed_over_waypoint);
}

TEST_CASE("an InOut flyer fires rapidly for 4 s after its delay, retreats 4 s and is removed") {
  const int delay_seconds = GENERATE(1, 3);
  SimulationFixture fixture(
      make_flyer_scenario("in_out", delay_seconds, 1, "delay = " + std::to_string(delay_seconds)));
  const HitTarget flyer = wait_for_flyer(fixture);
  const Vec2 start_position = fixture.get_position(flyer);
  fixture.wait_until([&] {
    const Vec2 position = fixture.get_position(flyer);
    return find_waypoint_at(fixture, position) && is_inner_waypoint(fixture, position) &&
           fixture.run.flyers[0].arrival_tick.has_value();
  });
  const Seconds arrival_time = fixture.get_match_clock_seconds();
  const Vec2 hover_position = fixture.get_position(flyer);
  // Each fireball allocates one entity ID, and no other entity spawns.
  const EntityId last_id_at_arrival = fixture.state.context.last_entity_id;
  const auto count_shots = [&] {
    return fixture.state.context.last_entity_id - last_id_at_arrival;
  };

  fixture.wait_until([&] { return count_shots() > 0; });
  CHECK(fixture.get_match_clock_seconds() - arrival_time == approx_seconds(delay_seconds));
  fixture.wait_until([&] { return fixture.get_position(flyer) != hover_position; });
  CHECK(fixture.get_match_clock_seconds() - arrival_time == approx_seconds(delay_seconds + 4));
  CHECK(count_shots() == Approx(4 / fixture.rules.flyer.rapid_fire_interval_seconds).margin(1));
  CHECK(fixture.rules.flyer.rapid_fire_interval_seconds <
        fixture.rules.flyer.fire_interval_seconds);
  const EntityId shot_count = count_shots();
  fixture.run_for(1);
  CHECK(count_shots() == shot_count);
  CHECK(is_within_distance(fixture.get_position(flyer),
                           hover_position + normalize_or(start_position - hover_position) * 700.0F,
                           30));
  CHECK(dot(to_direction(fixture.get_actor(flyer).facing_angle), start_position - hover_position) <
        0);
  fixture.wait_until([&] { return !fixture.has_entity(flyer); });
  CHECK(fixture.get_match_clock_seconds() - arrival_time == approx_seconds(delay_seconds + 8));
}

TEST_CASE("formations are announced, then spawn on schedule with their count and spacing") {
  SimulationFixture fixture(
      make_flyer_scenario("fixed", 1, 1, "count = 3\nevery = 20\nspacing = 200"));
  fixture.run_for(24);
  REQUIRE(fixture.run.actors.entries.size() == 3);
  CHECK(distance(fixture.run.actors.entries[0].position, fixture.run.actors.entries[1].position) >=
        199);
  fixture.run_for(2);
  const auto announcement_events = fixture.get_events(EventKind::formation_announced);
  const auto spawn_events = fixture.get_events(EventKind::formation_spawned);
  REQUIRE((announcement_events.size() == 2 && spawn_events.size() == 2));
  for (int i = 0; i < 2; ++i) {
    CHECK(announcement_events[i].time == approx_seconds(2 + 20 * i));
    CHECK(spawn_events[i].time == approx_seconds(5 + 20 * i));
    CHECK(spawn_events[i].count == 3);
  }
}

TEST_CASE("a killed flyer drops experience inside the arena and leaves no corpse") {
  SimulationFixture fixture(make_flyer_scenario("fixed"));
  const HitTarget flyer = wait_for_flyer(fixture);
  fixture.kill_target(flyer);  // Still outside the arena.
  fixture.run_tick();
  CHECK_FALSE(fixture.has_entity(flyer));
  CHECK(fixture.sum_drop_values(DropKind::experience) == fixture.rules.flyer.body.experience);
  CHECK(fixture.state.context.arena.get_bounds().contains(fixture.run.drops.at(0).position));
}

}  // namespace fivefold::test
