// Match phases and character states.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {

using enum MatchPhase;

TEST_CASE("the match cycles through its phases and broadcasts each transition") {
  SimulationFixture fixture({.player_count = 0, .warmup_seconds = 2});
  CHECK(fixture.match.phase == entering_map);
  for (const PlayerId id : {0, 1}) fixture.join_player(SimulationFixture::make_player_name(id));
  for (int run_index = 0; run_index < 2; ++run_index) {
    fixture.wait_for_phase(warmup);
    fixture.run_tick();
    CHECK(to_seconds(fixture.get_snapshot().match.countdown_ticks) == approx_seconds(2));
    CHECK(fixture.wait_for_phase(in_progress) == approx_seconds(2));
    fixture.kill_player(0);
    if (run_index == 0) fixture.kill_player(1);
    fixture.wait_for_phase(cooldown);
    CHECK(to_seconds(fixture.get_snapshot().match.countdown_ticks) ==
          approx_seconds(fixture.rules.match.results_seconds));
    if (run_index == 0) fixture.leave_match(1, generate_quit_or_disconnect());
    CHECK(fixture.wait_for_phase(leaving_map) ==
          approx_seconds(fixture.rules.match.results_seconds));
    fixture.wait_for_phase(entering_map);
  }
  std::vector<MatchPhase> broadcast_phases;
  for (const GameEvent& event : fixture.get_events(EventKind::phase_changed)) {
    broadcast_phases.push_back(MatchPhase(event.definition_index));
  }
  CHECK(broadcast_phases == std::vector{entering_map, warmup, in_progress, post_match, cooldown,
                                        leaving_map, entering_map, warmup, in_progress, post_match,
                                        cooldown, leaving_map, entering_map});
  CHECK(get_audience(EventKind::phase_changed) == EventAudience::all_players);
}

TEST_CASE("a run can be aborted in any phase, after which the match returns to entering_map") {
  SimulationFixture fixture(
      {.rules = "match.time_limit = 1", .player_count = 0, .warmup_seconds = 1});
  for (const PlayerId id : {0, 1}) fixture.join_player(SimulationFixture::make_player_name(id));
  for (const auto phase : {entering_map, warmup, in_progress, post_match, cooldown, leaving_map}) {
    fixture.wait_for_phase(phase);
    if (phase == post_match) fixture.leave_match(1, generate_quit_or_disconnect());
    fixture.simulation.abort_run();
    fixture.run_tick();
    CHECK(fixture.match.phase == aborted);
    fixture.wait_for_phase(entering_map, 2 * fixture.rules.match.transition_seconds + 0.1);
  }
}

TEST_CASE("a team wipe is a defeat, post_match lasts 5 s, and the results rank the players") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.hit_target(fixture.spawn_dummy(offset_from_center(900)), Element::physical, 100, 1);
  fixture.kill_player(0);
  fixture.run_for(10);
  CHECK(fixture.match.phase == in_progress);
  SECTION("the last living player dies") { fixture.kill_player(1); }
  SECTION("the last living player quits") { fixture.leave_match(1, LeaveMode::quit); }
  CHECK(fixture.wait_for_phase(post_match) == approx_seconds(0));
  CHECK(fixture.match.outcome == MatchOutcome::defeat);
  CHECK(fixture.wait_for_phase(cooldown) == approx_seconds(5));
  const auto& players = fixture.simulation.get_results().players;
  REQUIRE(players.size() == 2);
  CHECK((players[0].profile.name == SimulationFixture::make_player_name(1) &&
         players[0].is_top_ranked && !players[1].is_top_ranked));
  CHECK(players[0].damage_dealt == 60);
}

TEST_CASE("a co-op team that survives until the time limit wins") {
  SimulationFixture fixture({.rules = "match.time_limit = 3"});
  fixture.wait_for_phase(post_match);
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(3));
  CHECK(fixture.match.outcome == MatchOutcome::victory);
}

TEST_CASE("a loading player ignores input and takes no damage until SetReady") {
  SimulationFixture fixture;
  const PlayerId loading_player = fixture.connect_player("Late");
  fixture.run_tick();
  const Vec2 initial_position = fixture.get_player(loading_player).get_position();
  fixture.get_input(loading_player) = {.move_x = 127, .buttons = {.fire = true}};
  fixture.run_for(10);
  CHECK(fixture.damage_player(10, loading_player) == 0);
  CHECK(fixture.get_replicated_player(loading_player).state == CharacterState::loading);
  CHECK((fixture.get_player(loading_player).get_position() == initial_position));
  CHECK(fixture.count_events(EventKind::ability_used) == 0);
  fixture.send_command(command::SetReady{}, loading_player);
  fixture.run_for(0.1);
  CHECK(fixture.get_replicated_player(loading_player).state == CharacterState::alive);
  CHECK(fixture.damage_player(10, loading_player) == 10);
  CHECK(fixture.count_events(EventKind::ability_used) > 0);
}

TEST_CASE("a dead player ignores input, takes no damage and remains in the snapshot") {
  SimulationFixture fixture({.player_count = 2});
  fixture.teleport_player(1, offset_from_center(0, 2500));
  fixture.kill_player(0);
  CHECK(fixture.count_events(EventKind::player_died) == 1);
  const std::size_t hit_count = fixture.count_events(EventKind::player_damaged);
  fixture.grant_card("passive");
  fixture.get_input() = {.move_x = 127, .buttons = {.fire = true, .dash = true}};
  const HitTarget chaser = fixture.spawn_enemy("chaser", arena_center);
  fixture.run_for(2);
  CHECK(fixture.get_position(chaser).y > arena_center.y + 200);
  CHECK(fixture.count_events(EventKind::player_damaged) == hit_count);
  fixture.kill_target(chaser, 1);
  fixture.run_for(10);
  CHECK(fixture.count_events(EventKind::ability_used) +
            fixture.count_events(EventKind::explosion) ==
        0);
  CHECK(fixture.get_replicated_player(0, 1).state == CharacterState::dead);
  CHECK((fixture.get_replicated_player(0, 1).position == arena_center));
}

TEST_CASE("a new run resets every level, card, element and weapon, and clears the arena") {
  SimulationFixture fixture({.rules = "progression.first_level = 10",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  for (const PlayerId id : {0, 1}) {
    fixture.grant_card("attack", 2, Element::fire, id);
    fixture.grant_card("money", 1, {}, id);
    fixture.equip_weapon("shotgun", id);
  }
  fixture.collect_drop(50);
  fixture.kill_target(fixture.spawn_dummy(offset_from_center(900)));
  fixture.spawn_dummy(offset_from_center(900));
  fixture.spawn_boss(offset_from_center(2000));
  fixture.kill_player(1);
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.kill_player(0);
  fixture.wait_for_phase(cooldown);
  fixture.wait_for_phase(warmup);
  fixture.rejoin_player(1);
  fixture.wait_for_phase(in_progress);
  for (const PlayerId id : {0, 1}) {
    const Snapshot snapshot = fixture.get_snapshot(id);
    CHECK(snapshot.local_player.inventory == CardInventory{});
    CHECK(snapshot.profiles.at(id).level == 1);
    CHECK(snapshot.profiles.at(id).kill_count == 0);
    CHECK((snapshot.local_player.pending_pick_count == 0 &&
           snapshot.local_player.offer.cards.empty() && snapshot.local_player.gold == 0));
    CHECK(fixture.rules.weapons[snapshot.local_player.motion.weapon_index].name == "rifle");
    CHECK((snapshot.actors.empty() && snapshot.drops.empty() && snapshot.match.enemy_count == 0));
    CHECK(fixture.get_player_damage_taken(id) == 0);
  }
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(0));
}

TEST_CASE("a teammate within revive_radius for 3 s revives a player, preserving the inventory") {
  SimulationFixture fixture({.player_count = 2});
  fixture.grant_card("e", 2, Element::ice);
  const CardInventory initial_inventory = fixture.get_player().inventory;
  fixture.kill_player(0);
  fixture.teleport_player(1, arena_center);
  fixture.run_for(2);  // Less than 3 s; the partial progress must reset.
  fixture.teleport_player(1, offset_from_center(fixture.rules.match.revive_radius + 100));
  fixture.run_for(10);
  CHECK(fixture.get_player().is_dead());
  CHECK(fixture.state.player_registry.find_active_player(
            fixture.get_snapshot().local_player.spectated_player_id) != nullptr);
  fixture.teleport_player(1, offset_from_center(fixture.rules.match.revive_radius - 10));
  CHECK(fixture.wait_until([&] { return !fixture.get_player().is_dead(); }) == approx_seconds(3));
  CHECK(fixture.get_player().inventory == initial_inventory);
  CHECK(fixture.get_snapshot().local_player.spectated_player_id == fixture.to_simulation_id(0));
  CHECK(fixture.get_player().health.hit_points ==
        Approx(full_health * fixture.rules.match.revive_health_fraction));
  CHECK(fixture.get_player(1).statistics.revive_count == 1);
}

TEST_CASE("a dead player spectates the reviver from halfway through the revive") {
  SimulationFixture fixture({.player_count = 3});
  fixture.kill_player(0);
  fixture.run_for(5);
  CHECK(fixture.get_snapshot().local_player.spectated_player_id != 2);
  fixture.teleport_player(2, arena_center);
  CHECK(fixture.wait_until([&] {
    return fixture.get_snapshot().local_player.spectated_player_id == 2;
  }) == approx_seconds(1.5));
}

TEST_CASE(
    "a revive is canceled and the spectated player changes when the reviver leaves the match") {
  SimulationFixture fixture({.player_count = 3, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, arena_center);
  fixture.teleport_player(2, offset_from_center(2000));
  fixture.kill_player(0);
  fixture.run_for(1.5);
  const PlayerId first_spectated_player = fixture.get_snapshot().local_player.spectated_player_id;
  fixture.send_command(command::SpectateNext{});
  fixture.run_tick();
  // SpectateNext switches between players 1 and 2, in either order.
  CHECK(first_spectated_player + fixture.get_snapshot().local_player.spectated_player_id == 1 + 2);
  if (first_spectated_player == 1) fixture.send_command(command::SpectateNext{});
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.run_for(10);
  CHECK(fixture.get_player().is_dead());
  CHECK(fixture.get_snapshot().local_player.spectated_player_id == 2);
  fixture.teleport_player(2, arena_center);
  CHECK(fixture.wait_until([&] { return !fixture.get_player().is_dead(); }) == approx_seconds(3));
}

TEST_CASE("a revive completes if the dead player disconnects, but not if the player quits") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, arena_center);
  fixture.kill_player(0);
  fixture.run_for(1.5);
  const LeaveMode leave_mode = generate_leave_mode();
  fixture.leave_match(0, leave_mode);
  fixture.run_for(2);
  CHECK(fixture.get_player(1).statistics.revive_count ==
        (leave_mode == LeaveMode::disconnect ? 1 : 0));
  const PlayerId id = fixture.rejoin_player(0);
  fixture.run_tick();
  CHECK(fixture.get_player(id).is_dead() == (leave_mode != LeaveMode::disconnect));
}

TEST_CASE("the run ends when every player is dead or has quit") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.kill_player(0);
  fixture.leave_match(1, LeaveMode::quit);
  CHECK(fixture.wait_for_phase(post_match) == approx_seconds(0));
  CHECK(fixture.simulation.get_results().players.size() == 2);
  fixture.leave_match(0, LeaveMode::quit);
  fixture.wait_until([&] { return fixture.simulation.is_idle(); });
  fixture.join_player("Next");
  fixture.wait_for_phase(in_progress, 2);
}

TEST_CASE("the warm-up countdown starts with the first loaded player, ignoring loading players") {
  SimulationFixture fixture({.player_count = 0, .warmup_seconds = 5});
  fixture.connect_player("Slow");
  fixture.run_for(20);
  CHECK((fixture.match.countdown_ticks == 0 && fixture.get_match_clock_seconds() == 0));
  fixture.join_player("Quick");
  CHECK(fixture.wait_for_phase(in_progress) == approx_seconds(5));
}

TEST_CASE("the warm-up countdown continues while a player remains and resets when all leave") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .warmup_seconds = 10});
  const LeaveMode leave_mode = generate_quit_or_disconnect();
  fixture.run_for(4);
  fixture.leave_match(1, leave_mode);
  fixture.run_for(2);
  CHECK(to_seconds(fixture.match.countdown_ticks) == approx_seconds(4));
  fixture.leave_match(0, leave_mode);
  fixture.run_for(20);
  fixture.rejoin_player(0);
  CHECK(fixture.wait_for_phase(in_progress) == approx_seconds(10));
}

TEST_CASE("a player who left during warm-up neither delays defeat nor appears in the results") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .warmup_seconds = 2});
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.wait_for_phase(in_progress);
  fixture.kill_player(0);
  CHECK(fixture.wait_for_phase(post_match) == approx_seconds(0));
  CHECK(fixture.simulation.get_results().players.size() == 1);
}

TEST_CASE("the warm-up ends early when all loaded players vote to start") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .warmup_seconds = 30});
  fixture.connect_player("Slow");
  fixture.send_command(command::VoteToStart{});
  fixture.send_command(command::VoteToStart{});
  fixture.run_for(5);
  CHECK(fixture.match.phase == warmup);
  SECTION("the second player votes") { fixture.send_command(command::VoteToStart{}, 1); }
  SECTION("the second player leaves") { fixture.leave_match(1, generate_quit_or_disconnect()); }
  CHECK(fixture.wait_for_phase(in_progress) == approx_seconds(0));
}

TEST_CASE("a unanimous vote ends the cooldown phase early, and leaving discards a vote") {
  SimulationFixture fixture({.rules = "match.time_limit = 1",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.wait_for_phase(cooldown);
  fixture.send_command(command::VoteToStart{}, 1);
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.rejoin_player(1);
  fixture.send_command(command::VoteToStart{});
  fixture.run_for(2);
  CHECK(fixture.match.phase == cooldown);
  fixture.send_command(command::VoteToStart{}, 1);
  CHECK(fixture.wait_for_phase(leaving_map) == approx_seconds(0));
}

TEST_CASE("SetPaused applies only in a private solo game, and an admin pause always applies") {
  const bool is_private_solo = GENERATE(true, false);
  SimulationFixture fixture({.is_private_solo = is_private_solo});
  fixture.send_command(command::SetPaused{true});
  fixture.run_for(1);
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(is_private_solo ? 0 : 1));
  fixture.send_command(command::SetPaused{false});
  fixture.simulation.set_paused(true);
  fixture.run_for(1);
  fixture.simulation.set_paused(false);
  fixture.run_for(1);
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(is_private_solo ? 1 : 2));
}

}  // namespace fivefold::test
