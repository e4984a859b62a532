// The orbs that shield the boss.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {

TEST_CASE("the boss has 3 orbs and is invulnerable until all of them are destroyed") {
  SimulationFixture fixture({.player_count = 2});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  CHECK(fixture.get_snapshot().actors.size() == 1 + 3);
  CHECK(fixture.hit_target(fixture.get_orb(1), Element::physical, 10) == Approx(6));
  CHECK(fixture.get_damage_taken(fixture.get_orb(0)) +
            fixture.get_damage_taken(fixture.get_orb(2)) ==
        0);
  const int first_orb_role = GENERATE(0, 1, 2);
  for (int i = 0; i < 3; ++i) {
    CHECK(fixture.hit_target(boss, Element::fire) + fixture.hit_target(boss, Element::lightning) ==
          0);
    fixture.kill_target(fixture.get_orb((first_orb_role + i) % 3), i % 2);
    fixture.run_tick();
  }
  CHECK(fixture.hit_target(boss, Element::physical) == Approx(60));
  CHECK(fixture.count_events(EventKind::orb_destroyed) == 3);
}

TEST_CASE("each orb respawns 30 s after its destruction and restores the boss's shield") {
  SimulationFixture fixture;
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  for (const int orb_role : {2, 0, 1}) {
    fixture.kill_target(fixture.get_orb(orb_role));
    fixture.run_for(4);
  }
  fixture.run_for(17.5);
  CHECK(fixture.hit_target(boss, Element::physical) > 0);
  fixture.wait_for_event(EventKind::orb_respawned);
  CHECK(fixture.hit_target(boss, Element::physical) == 0);
  fixture.run_for(10);
  const auto destruction_events = fixture.get_events(EventKind::orb_destroyed);
  const auto respawn_events = fixture.get_events(EventKind::orb_respawned);
  REQUIRE(respawn_events.size() == 3);
  for (int i = 0; i < 3; ++i) {
    CHECK(respawn_events[i].definition_index == destruction_events[i].definition_index);
    CHECK(respawn_events[i].time - destruction_events[i].time == approx_seconds(30));
    CHECK(fixture.get_damage_taken(fixture.get_orb(i)) == 0);
  }
}

TEST_CASE("an orb's respawn time is unchanged when the player who destroyed it leaves") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.spawn_boss(offset_from_center(1500));
  fixture.kill_target(fixture.get_orb(0), 1);
  fixture.run_for(15);
  fixture.leave_match(1, generate_leave_mode());
  CHECK(fixture.wait_until([&] { return fixture.get_health(fixture.get_orb(0)).is_alive(); }) ==
        approx_seconds(15));
}

TEST_CASE("the orbs orbit the boss at equal spacing and can be hit by projectiles") {
  SimulationFixture fixture(
      {.rules = "boss = { body.speed = 0, hold_range = 0, orb_period = 12 }"});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1000));
  fixture.run_tick();
  const auto get_orb_offset = [&](int orb_role) {
    return fixture.get_position(fixture.get_orb(orb_role)) - fixture.get_position(boss);
  };
  const Vec2 initial_offset = get_orb_offset(0);
  fixture.run_for(6);
  CHECK(is_within_distance(get_orb_offset(0), -initial_offset, 5));
  CHECK(is_within_distance(get_orb_offset(0) + get_orb_offset(1) + get_orb_offset(2), {}, 1));
  CHECK(length(initial_offset) == Approx(fixture.rules.boss.orb_orbit_radius));
  fixture.get_input().buttons.fire = true;
  fixture.run_for(15);
  for (int orb_role = 0; orb_role < 3; ++orb_role)
    CHECK(fixture.get_damage_taken(fixture.get_orb(orb_role)) > 0);
}

}  // namespace fivefold::test
