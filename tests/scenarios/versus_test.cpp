// The versus (free-for-all) mode.
#include <set>

#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

HitTarget make_player_target(PlayerId id) { return {HitTargetKind::player, id}; }

/// Kills `victim` with a hit by `attacker`, and runs until `victim` has respawned.
void eliminate_player(SimulationFixture& fixture, PlayerId attacker, PlayerId victim) {
  fixture.kill_target(make_player_target(victim), attacker);
  REQUIRE(fixture.get_player(victim).is_dead());
  fixture.wait_for_event(EventKind::player_revived);
  fixture.run_tick();
}

using PlayerNameSet = std::set<std::string>;

PlayerNameSet get_winner_names(const SimulationFixture& fixture) {
  PlayerNameSet names;
  for (const PlayerResult& result : fixture.simulation.get_results().players) {
    if (result.is_top_ranked) names.insert(result.profile.name);
  }
  return names;
}

}  // namespace

TEST_CASE("in versus, resistances, auras and reactions apply to hits on players") {
  using enum Element;
  SimulationFixture fixture({.player_count = 2, .mode = "versus"});
  std::vector<long> damage;
  for (const Element element : {fire, ice, ice, lightning, physical, fire, wind, fire}) {
    damage.push_back(std::lround(fixture.hit_target(make_player_target(1), element)));
  }
  CHECK(damage == std::vector<long>{60, 120, 60, 60, 92, 60, 60, 80});
  CHECK(fixture.get_replicated_player(1).aura == fire);
}

TEST_CASE(
    "a bullet stops at the first opponent, and Overload damages a bystander, not the attacker") {
  SimulationFixture fixture({.player_count = 3, .mode = "versus"});
  fixture.teleport_player(1, offset_from_center(200));
  fixture.teleport_player(2, offset_from_center(400));
  fixture.press_buttons({.fire = true});
  fixture.run_for(1);
  CHECK(
      fixture.get_player_damage_taken(1) ==
      Approx(get_definition(fixture.rules.weapons, "rifle").projectile.damage * 0.6).margin(0.01));
  CHECK(fixture.get_player_damage_taken(2) == 0);
  fixture.hit_target(make_player_target(1), Element::fire);
  fixture.hit_target(make_player_target(1), Element::lightning);
  CHECK(fixture.get_player_damage_taken(2) == Approx(12));
  CHECK(fixture.get_player_damage_taken(0) == 0);
}

TEST_CASE("an opponent's hits neither grant nor are blocked by post-hit invulnerability") {
  SimulationFixture fixture({.player_count = 2, .mode = "versus"});
  CHECK(fixture.hit_target(make_player_target(1), Element::physical) == Approx(60));
  CHECK(fixture.damage_player(10, 1) == 10);
  CHECK(fixture.hit_target(make_player_target(1), Element::physical) == Approx(60));
  CHECK(fixture.damage_player(10, 1) == 0);
}

TEST_CASE("opponents deal no damage during the warm-up or a Shield dash") {
  SimulationFixture fixture({.player_count = 2, .mode = "versus", .warmup_seconds = 1});
  CHECK(fixture.hit_target(make_player_target(1), Element::physical) == 0);
  fixture.wait_for_phase(MatchPhase::in_progress);
  fixture.grant_card("shield", 5, {}, 1);
  fixture.press_buttons({.dash = true}, 1);
  CHECK(fixture.hit_target(make_player_target(1), Element::physical) == 0);
}

TEST_CASE("in versus, experience and gold are not shared") {
  SimulationFixture fixture(
      {.rules = "progression.first_level = 100", .player_count = 2, .mode = "versus"});
  fixture.collect_drop(150, 1);
  CHECK((fixture.get_player(0).progress.level == 1 &&
         fixture.get_player(0).progress.experience == 0));
  CHECK(fixture.get_player(1).get_pending_pick_count() == 1);
  fixture.collect_drop(10, 1, DropKind::gold);
  CHECK((fixture.get_player(0).gold == 0 && fixture.get_player(1).gold == 10));
}

TEST_CASE("in versus, a player respawns 5 s after death, with no revive or team wipe") {
  SimulationFixture fixture({.player_count = 2, .mode = "versus"});
  fixture.grant_card("e", 1, Element::ice, 1);
  fixture.teleport_player(1, arena_center);
  fixture.hit_target(make_player_target(1), Element::fire);
  fixture.kill_target(make_player_target(1));
  const Seconds death_time = fixture.get_match_clock_seconds();
  fixture.run_for(3.5);
  fixture.kill_player(0);
  CHECK(fixture.wait_for_event(EventKind::player_revived).time - death_time == approx_seconds(5));
  CHECK(fixture.match.phase == MatchPhase::in_progress);
  CHECK((fixture.get_player(1).is_active() && fixture.get_player_damage_taken(1) == 0 &&
         fixture.get_player(1).inventory != CardInventory{}));
  CHECK(fixture.get_player(0).statistics.elimination_count == 1);
  CHECK(fixture.get_player(1).statistics.elimination_count == 0);
}

TEST_CASE("versus players spawn over 700 units apart, and respawn at least 2500 units apart") {
  SimulationFixture fixture({.player_count = 0, .mode = "versus"});
  const auto get_nearest_opponent_distance = [&](PlayerId id) {
    const Vec2 position = fixture.get_player(id).get_position();
    const auto is_opponent = [&](const simulation::Player& other) { return other.id != id; };
    return distance(position,
                    fixture.state.player_registry.find_nearest_active_player(position, is_opponent)
                        ->get_position());
  };
  for (int id = 0; id < max_player_count; ++id)
    fixture.join_player(SimulationFixture::make_player_name(id));
  fixture.wait_for_phase(MatchPhase::in_progress);
  for (PlayerId id = 0; id < max_player_count; ++id) CHECK(get_nearest_opponent_distance(id) > 700);
  for (PlayerId id = 2; id < max_player_count; ++id) fixture.leave_match(id, LeaveMode::quit);
  fixture.teleport_player(1, arena_center);
  eliminate_player(fixture, 0, 1);
  CHECK(get_nearest_opponent_distance(1) >= 2500);
}

TEST_CASE("in versus, disconnecting counts as a death and does not pause the match") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .mode = "versus"});
  fixture.leave_match(1, LeaveMode::disconnect);
  fixture.run_for(10);
  CHECK((fixture.get_player(1).is_dead() && fixture.get_player(1).statistics.death_count == 1));
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(10));
  fixture.rejoin_player(1);
  fixture.wait_until([&] { return fixture.get_player(1).is_active(); }, 5.1);
}

TEST_CASE("in versus, quitting or replacing a connection also counts as a death") {
  SimulationFixture fixture(
      {.player_count = 2, .extra_player_position = no_extra_player, .mode = "versus"});
  SECTION("quitting") { fixture.leave_match(1, LeaveMode::quit); }
  SECTION("a second connection with the same identity") {
    fixture.simulation.add_player("key", SimulationFixture::make_player_name(1));
  }
  fixture.run_tick();
  CHECK(fixture.get_player(fixture.rejoin_player(1)).statistics.death_count == 1);
}

TEST_CASE("versus lasts 10 minutes with no boss, and all players with the most eliminations win") {
  const bool is_tie = GENERATE(true, false);
  SimulationFixture fixture(
      {.rules = "boss.schedule.first = 1", .player_count = 3, .mode = "versus"});
  fixture.hit_target(fixture.spawn_dummy(offset_from_center(2000)), Element::physical, 10'000, 0);
  eliminate_player(fixture, 1, 0);
  eliminate_player(fixture, 2, 0);
  if (!is_tie) eliminate_player(fixture, 2, 1);
  fixture.wait_for_phase(MatchPhase::post_match, 600);
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(600));
  CHECK(fixture.count_events(EventKind::boss_spawned) == 0);
  CHECK(get_winner_names(fixture) ==
        (is_tie ? PlayerNameSet{"Player 1", "Player 2"} : PlayerNameSet{"Player 2"}));
}

TEST_CASE("a player who leaves keeps their eliminations, and the match continues with one player") {
  SimulationFixture fixture({.rules = "match.time_limit = 20",
                             .player_count = 2,
                             .extra_player_position = no_extra_player,
                             .mode = "versus"});
  eliminate_player(fixture, 1, 0);
  fixture.leave_match(1, generate_leave_mode());
  fixture.wait_for_phase(MatchPhase::post_match);
  CHECK(fixture.get_match_clock_seconds() == approx_seconds(20));
  CHECK(get_winner_names(fixture) == PlayerNameSet{"Player 1"});
}

TEST_CASE("in versus, an aura reacts after its owner quits and does not credit a new player") {
  SimulationFixture fixture(
      {.player_count = 3, .extra_player_position = no_extra_player, .mode = "versus"});
  fixture.hit_target(make_player_target(2), Element::fire, 100, 1);
  fixture.leave_match(1, LeaveMode::quit_and_replace);
  CHECK(fixture.hit_target(make_player_target(2), Element::ice) == Approx(120));
  CHECK(fixture.get_player(1).statistics.reaction_count == 0);
}

TEST_CASE("a projectile passes through an opponent who left the match and scores no elimination") {
  SimulationFixture fixture({.rules = "weapons.rifle.shot.damage = 1e5",
                             .player_count = 2,
                             .extra_player_position = no_extra_player,
                             .mode = "versus"});
  fixture.teleport_player(1, offset_from_center(800));
  const HitTarget occluded_enemy = fixture.spawn_dummy(offset_from_center(1200));
  fixture.press_buttons({.fire = true});
  fixture.leave_match(1, generate_leave_mode());
  fixture.run_for(2);
  CHECK((!fixture.has_entity(occluded_enemy) &&
         fixture.get_player().statistics.elimination_count == 0));
}

TEST_CASE("in versus, leaving during the warm-up or while dead adds no death") {
  SimulationFixture fixture({.player_count = 2,
                             .extra_player_position = no_extra_player,
                             .mode = "versus",
                             .warmup_seconds = 1});
  const LeaveMode leave_mode = generate_quit_or_disconnect();
  fixture.leave_match(1, leave_mode);
  fixture.run_for(2);
  fixture.rejoin_player(1);
  fixture.run_tick();
  CHECK((fixture.get_player(1).is_active() && fixture.get_player(1).statistics.death_count == 0));
  fixture.kill_player(1);
  fixture.leave_match(1, leave_mode);
  fixture.run_for(2);
  fixture.rejoin_player(1);
  CHECK(fixture.wait_until([&] { return fixture.get_player(1).is_active(); }) == approx_seconds(3));
  CHECK(fixture.get_player(1).statistics.death_count == 1);
}

TEST_CASE("packs are smaller in versus than in survival") {
  const WaveRules survival_rules = load_test_rules().waves;
  const WaveRules versus_rules = load_test_rules("", "versus").waves;
  for (const Seconds time : {0, 300, 600}) {
    CHECK(simulation::compute_pack_size(versus_rules, to_ticks(time), 1) <
          simulation::compute_pack_size(survival_rules, to_ticks(time), 1));
  }
}

}  // namespace fivefold::test
