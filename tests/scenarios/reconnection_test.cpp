// Joining, leaving and reconnecting during a match.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {

using enum MatchPhase;

TEST_CASE("a player who joins mid-run has the team's level and one card pick per level-up") {
  SimulationFixture fixture({.rules = "progression.first_level = 100"});
  fixture.collect_drop(340);
  fixture.pick_card();
  const PlayerId late_player = fixture.join_player("Late");
  fixture.run_for(0.1);
  CHECK(fixture.get_player(late_player).make_profile().level == 4);
  CHECK(fixture.get_snapshot(late_player).local_player.pending_pick_count == 3);
  CHECK(fixture.get_snapshot(late_player).local_player.offer.cards.size() == 3);
  CHECK(fixture.get_snapshot(0).local_player.pending_pick_count == 2);
}

TEST_CASE("a player is identified by the combination of key and name") {
  SimulationFixture fixture({.player_count = 0});
  CHECK(fixture.simulation.add_player("key", "Ann") == 0);
  CHECK(fixture.simulation.add_player("key", "Bo") == 1);
  CHECK(fixture.simulation.add_player("other key", "Ann") == 2);
  CHECK(fixture.simulation.add_player("key", "Ann") == 0);
  CHECK(fixture.simulation.get_player_count() == 3);
  fixture.leave_match(0, LeaveMode::disconnect);
  CHECK(fixture.simulation.add_player("third key", "Ann") == 3);
  CHECK(fixture.simulation.add_player("key", "Ann") == 0);
}

TEST_CASE("rejoining during a run restores the character and grants the missed levels") {
  SimulationFixture fixture({.rules = "progression.first_level = 100",
                             .player_count = 2,
                             .extra_player_position = no_extra_player,
                             .player_capacity = 2});
  fixture.grant_card("q", 2, Element::wind, 1);
  fixture.equip_weapon("smg", 1);
  fixture.damage_player(123, 1);
  const simulation::Player original_player = fixture.get_player(1);
  SECTION("after leaving") { fixture.leave_match(1, generate_quit_or_disconnect()); }
  SECTION("replacing a stale connection on a full server") {
    CHECK_FALSE(fixture.simulation.add_player("k", "X"));
  }
  fixture.collect_drop(215);
  const PlayerId id = fixture.rejoin_player(1);
  fixture.run_for(0.1);
  CHECK(fixture.get_player(id).is_active());
  CHECK(fixture.get_player(id).inventory == original_player.inventory);
  CHECK(fixture.get_player(id).motion.weapon_index == original_player.motion.weapon_index);
  CHECK(fixture.get_player_damage_taken(id) == 123);
  CHECK(fixture.get_player(id).get_pending_pick_count() == 2);
}

TEST_CASE("a dead player remains dead after rejoining") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(2000));
  fixture.kill_player(1);
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.run_for(1);
  const PlayerId id = fixture.rejoin_player(1);
  fixture.run_for(1);
  CHECK(fixture.get_player(id).is_dead());
}

TEST_CASE("a disconnected player is invulnerable, untargeted and keeps the slot for 120 s") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .player_capacity = 2});
  fixture.teleport_player(1, offset_from_center(0, 2500));
  fixture.leave_match(0, LeaveMode::disconnect);
  const HitTarget chaser = fixture.spawn_enemy("chaser", arena_center);
  fixture.run_for(2);
  CHECK(fixture.get_replicated_player(0, 1).is_disconnected);
  CHECK(fixture.get_position(chaser).y > arena_center.y + 200);
  fixture.kill_target(chaser, 1);
  fixture.damage_player(10);
  CHECK(fixture.get_player_damage_taken() == 0);
  CHECK_FALSE(fixture.simulation.add_player("key", "Third"));
  CHECK(fixture.wait_until([&] { return fixture.simulation.get_player_count() == 1; }, 200) ==
        Approx(118).margin(0.1));
  CHECK(fixture.simulation.add_player("key", "Third"));
}

TEST_CASE("quitting frees the player slot immediately, and its next player inherits no cards") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .player_capacity = 2});
  fixture.grant_card("e", 1, Element::ice, 1);
  fixture.leave_match(1, LeaveMode::quit);
  CHECK(fixture.join_player("Third") == 1);
  fixture.run_tick();
  CHECK(fixture.get_player(1).inventory == CardInventory{});
}

TEST_CASE("rejoining grants spawn invulnerability after a long absence, but not a short one") {
  const Seconds absence_seconds = GENERATE(1, 30);
  SimulationFixture fixture({.rules = "match.spawn_safety = 2",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.run_for(3);
  fixture.leave_match(0, LeaveMode::disconnect);
  fixture.run_for(absence_seconds);
  REQUIRE(fixture.rejoin_player(0) == 0);
  fixture.run_tick();
  CHECK(fixture.get_replicated_player(0, 1).is_shielded == (absence_seconds > 2));
}

TEST_CASE("the match pauses while all living players are disconnected, and aborts on timeout") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  const HitTarget chaser = fixture.spawn_enemy("chaser", offset_from_center(2000));
  fixture.kill_player(0);
  fixture.leave_match(1, LeaveMode::disconnect);
  fixture.run_tick();
  const Seconds pause_time = fixture.get_match_clock_seconds();
  const Vec2 initial_position = fixture.get_position(chaser);
  fixture.run_for(60);
  CHECK((fixture.match.is_paused && fixture.match.phase == in_progress));
  CHECK((fixture.get_match_clock_seconds() == pause_time &&
         fixture.get_position(chaser) == initial_position));
  SECTION("a player joins") {
    // Player 1 reconnects, or player 2 joins for the first time.
    fixture.join_player(SimulationFixture::make_player_name(GENERATE(1, 2)));
    fixture.run_for(1);
    CHECK(fixture.get_match_clock_seconds() == approx_seconds(pause_time + 1));
  }
  SECTION("no player joins") { CHECK(fixture.wait_for_phase(aborted, 100) == approx_seconds(60)); }
}

TEST_CASE("the match pauses while a rejoined player loads, and the timeout restarts only once") {
  SimulationFixture fixture({.rules = "match.seat_time = 10",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  const LeaveMode leave_mode = generate_quit_or_disconnect();
  fixture.leave_match(1, leave_mode);
  fixture.run_for(leave_mode == LeaveMode::quit ? 30 : 9);
  fixture.connect_player(SimulationFixture::make_player_name(1));
  fixture.kill_player(0);
  fixture.run_for(6);
  CHECK((fixture.match.is_paused && fixture.match.phase == in_progress));
  SECTION("the player finishes loading") {
    fixture.send_command(command::SetReady{}, 1);
    fixture.run_tick();
    CHECK_FALSE(fixture.match.is_paused);
  }
  SECTION("the player reconnects again") {
    fixture.leave_match(1, LeaveMode::disconnect);
    fixture.connect_player(SimulationFixture::make_player_name(1));
    CHECK(fixture.wait_for_phase(aborted) == approx_seconds(4));
  }
}

TEST_CASE("a joining player spawns near an active teammate, not near one who left the match") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(0, offset_from_center(2500));
  fixture.teleport_player(1, offset_from_center(-1500));
  fixture.leave_match(1, generate_quit_or_disconnect());
  const PlayerId late_player = fixture.join_player("Late");
  fixture.run_tick();
  CHECK(is_within_distance(fixture.get_player(late_player).get_position(), offset_from_center(2500),
                           300));
}

TEST_CASE("rejoining does not reset health, ammunition or cooldowns") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.grant_card("e");
  fixture.equip_weapon("shotgun");
  fixture.grant_card("heal");
  fixture.damage_player(100);
  fixture.press_buttons({.fire = true, .ability_e = true});
  fixture.press_buttons({.dash = true, .reload = true});
  const simulation::Player original_player = fixture.get_player();
  fixture.leave_match(0, generate_leave_mode());
  fixture.run_for(1);
  const simulation::Player& rejoined_player = fixture.get_player(fixture.rejoin_player(0));
  CHECK((rejoined_player.motion == original_player.motion &&
         rejoined_player.health.hit_points == original_player.health.hit_points));
}

}  // namespace fivefold::test
