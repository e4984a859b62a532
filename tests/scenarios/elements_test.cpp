// Elements, auras and reactions. Hits have a base damage of 100 unless specified. An aura of
// `physical` means that the target has no aura.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

using enum Element;
using DamageSequence = std::vector<long>;

/// Hits a new dummy enemy once per entry of `elements` and returns the damage of each hit. The
/// attacker cycles through the first `player_count` players.
DamageSequence apply_hits(SimulationFixture& fixture, const std::vector<Element>& elements,
                          int player_count = 1) {
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  DamageSequence damage;
  for (const Element element : elements) {
    const auto attacker = static_cast<PlayerId>(damage.size() % player_count);
    damage.push_back(std::lround(fixture.hit_target(target, element, 100, attacker)));
  }
  fixture.kill_target(target);
  return damage;
}

}  // namespace

TEST_CASE("enemies resist each element by 40%") {
  SimulationFixture fixture;
  for (const Element element : {physical, fire, ice, lightning, wind}) {
    CHECK(apply_hits(fixture, {element}) == DamageSequence{60});
    CHECK(fixture.hit_target(fixture.spawn_sentry(offset_from_center(-2000), 0), element, 10) ==
          Approx(6));
  }
}

TEST_CASE("element sequences deal the expected damage with one or two attackers") {
  const int player_count = GENERATE(1, 2);
  SimulationFixture fixture({.player_count = player_count});
  CHECK(apply_hits(fixture, {physical}, player_count) == DamageSequence{60});
  CHECK(apply_hits(fixture, {fire, fire}, player_count) == DamageSequence{60, 60});
  CHECK(apply_hits(fixture, {fire, ice, ice}, player_count) == DamageSequence{60, 120, 60});
  CHECK(apply_hits(fixture, {ice, fire}, player_count) == DamageSequence{60, 120});
  CHECK(apply_hits(fixture, {fire, physical, ice}, player_count) == DamageSequence{60, 60, 120});
  CHECK(apply_hits(fixture, {fire, lightning}, player_count) == DamageSequence{60, 60 + 12});
  CHECK(apply_hits(fixture, {ice, lightning, physical}, player_count) ==
        DamageSequence{60, 60, 92});
  CHECK(apply_hits(fixture, {fire, wind, fire}, player_count) == DamageSequence{60, 60, 80});
  CHECK(apply_hits(fixture, {fire, wind, wind, fire}, player_count) ==
        DamageSequence{60, 60, 60, 80});
  CHECK(apply_hits(fixture, {ice, wind, fire}, player_count) == DamageSequence{60, 60, 120});
  CHECK(apply_hits(fixture, {wind, fire}, player_count) == DamageSequence{60, 60});
}

TEST_CASE("ice triggers Melt 4.9 s after a fire hit, but not 5.1 s after it") {
  const auto [delay_seconds, expected_damage] = GENERATE(std::pair(5.1, 60), std::pair(4.9, 120));
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  CHECK(fixture.hit_target(target, fire) == Approx(60));
  fixture.run_for(delay_seconds);
  CHECK(fixture.hit_target(target, ice) == Approx(expected_damage));
}

TEST_CASE("fire, ice and lightning apply a 5 s aura that the same element or wind refreshes") {
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  const auto wait_for_aura_expiry = [&] {
    return fixture.wait_until([&] { return fixture.get_aura(target) == physical; });
  };
  for (const Element element : {fire, ice, lightning}) {
    for (const Element second_element : {element, wind, physical}) {
      fixture.hit_target(target, element);
      fixture.run_for(3);
      fixture.hit_target(target, second_element);
      CHECK(fixture.get_aura(target) == element);
      CHECK(wait_for_aura_expiry() == approx_seconds(second_element == physical ? 2 : 5));
    }
  }
}

TEST_CASE("physical and wind apply no aura") {
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  for (const Element element : {physical, wind, wind, physical}) {
    fixture.hit_target(target, element);
    CHECK(fixture.get_aura(target) == physical);
  }
  CHECK(fixture.count_events(EventKind::reaction_triggered) == 0);
}

TEST_CASE("Melt, Overload and Superconduct trigger in either order and consume the aura") {
  const auto [name, first_element, second_element] =
      GENERATE(std::tuple("melt", fire, ice), std::tuple("overload", fire, lightning),
               std::tuple("superconduct", ice, lightning));
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  for (const bool is_swapped : {false, true}) {
    fixture.hit_target(target, is_swapped ? second_element : first_element);
    fixture.hit_target(target, is_swapped ? first_element : second_element);
    CHECK(fixture.get_aura(target) == physical);
  }
  const auto reactions = fixture.get_events(EventKind::reaction_triggered);
  REQUIRE(reactions.size() == 2);
  for (const GameEvent& reaction : reactions)
    CHECK(fixture.rules.reactions[reaction.definition_index].name == name);
}

TEST_CASE(
    "Overload deals 20 physical damage to all enemies within 300 units, including the target") {
  SimulationFixture fixture({.rules = "enemies.dummy.body.radius = 10", .player_count = 2});
  const HitTarget target = fixture.spawn_dummy(offset_from_center(100));
  const HitTarget near_enemy = fixture.spawn_dummy(offset_from_center(395));
  const HitTarget far_enemy = fixture.spawn_dummy(offset_from_center(100, -315));
  const HitTarget superconduct_enemy = fixture.spawn_dummy(offset_from_center(-100));
  const HitTarget ice_aura_enemy = fixture.spawn_dummy(offset_from_center(100, 200));
  fixture.hit_target(superconduct_enemy, ice);
  fixture.hit_target(superconduct_enemy, lightning);
  fixture.hit_target(ice_aura_enemy, ice);
  fixture.hit_target(target, fire);
  CHECK(fixture.hit_target(target, lightning) == Approx(60 + 12));
  CHECK(fixture.get_damage_taken(near_enemy) == Approx(12));
  CHECK(fixture.get_damage_taken(far_enemy) == 0);
  CHECK(fixture.get_damage_taken(superconduct_enemy) == Approx(120 + 20 * 0.92));
  CHECK(fixture.get_aura(ice_aura_enemy) == ice);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("a lethal hit still triggers Overload") {
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  const HitTarget near_enemy = fixture.spawn_dummy(offset_from_center(1200));
  fixture.hit_target(target, fire);
  fixture.hit_target(target, lightning, 1e6);
  CHECK(fixture.get_damage_taken(near_enemy) == Approx(12));
  CHECK(fixture.get_player().statistics.kill_count == 1);
}

TEST_CASE("Superconduct lowers physical resistance to 8% for 5 s and refreshes without stacking") {
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  for (int iteration = 0; iteration < 2; ++iteration) {
    fixture.run_for(3);
    fixture.hit_target(target, ice);
    fixture.hit_target(target, lightning);
    CHECK(fixture.hit_target(target, physical) == Approx(92));
    CHECK(fixture.hit_target(target, wind) == Approx(60));
  }
  fixture.run_for(4.9);
  CHECK(fixture.hit_target(target, physical) == Approx(92));
  fixture.run_for(0.1);
  CHECK(fixture.hit_target(target, physical) == Approx(60));
}

TEST_CASE("Swirl lowers resistance to the aura element to 20% for 5 s and does not stack") {
  const Element element = GENERATE(fire, ice, lightning);
  SimulationFixture fixture;
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  fixture.hit_target(target, element);
  for (int iteration = 0; iteration < 2; ++iteration) {
    fixture.run_for(3);
    CHECK(fixture.hit_target(target, wind) == Approx(60));
    CHECK(fixture.hit_target(target, element) == Approx(80));
    CHECK(fixture.hit_target(target, physical) == Approx(60));
  }
  fixture.run_for(4.9);
  CHECK(fixture.hit_target(target, element) == Approx(80));
  fixture.run_for(0.1);
  CHECK(fixture.hit_target(target, element) == Approx(60));
}

TEST_CASE("an enemy in a reused slot inherits no aura or resistance reduction") {
  SimulationFixture fixture;
  apply_hits(fixture, {ice, lightning, fire, wind});
  CHECK(apply_hits(fixture, {physical, ice}) == DamageSequence{60, 60});
}

TEST_CASE("a reaction is credited to both the aura owner and the attacker") {
  SimulationFixture fixture({.player_count = 3});
  apply_hits(fixture, {fire, ice}, 2);
  CHECK(fixture.get_player(0).statistics.reaction_count == 1);
  CHECK(fixture.get_player(1).statistics.reaction_count == 1);
  CHECK(fixture.get_player(2).statistics.reaction_count == 0);
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  fixture.hit_target(target, fire, 100, 0);
  fixture.hit_target(target, fire, 100, 2);  // Refreshing the aura makes player 2 its owner.
  fixture.hit_target(target, ice, 100, 2);
  CHECK((fixture.get_player(0).statistics.reaction_count == 1 &&
         fixture.get_player(2).statistics.reaction_count == 1));
}

TEST_CASE("an aura persists after its owner leaves and does not credit the slot's next player") {
  const auto [second_element, expected_damage] =
      GENERATE(std::pair(ice, 120), std::pair(lightning, 72), std::pair(wind, 60));
  SimulationFixture fixture({.rules = "sentry.body.health = 1000",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  const std::array targets{fixture.spawn_dummy(offset_from_center(1000)),
                           fixture.spawn_sentry(offset_from_center(-2000, -2000), 0)};
  for (const HitTarget target : targets) fixture.hit_target(target, fire, 100, 1);
  const LeaveMode leave_mode = generate_leave_mode();
  fixture.leave_match(1, leave_mode);
  for (const HitTarget target : targets)
    CHECK(fixture.hit_target(target, second_element) == Approx(expected_damage));
  CHECK(fixture.get_player(0).statistics.reaction_count == 2);
  if (leave_mode != LeaveMode::quit)
    CHECK(fixture.get_player(1).statistics.reaction_count ==
          (leave_mode == LeaveMode::disconnect ? 2 : 0));
}

TEST_CASE("a resistance reduction persists after the player who applied it leaves") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  for (const Element element : {ice, lightning, fire, wind})
    fixture.hit_target(target, element, 100, 1);
  fixture.leave_match(1, generate_leave_mode());
  CHECK(fixture.hit_target(target, physical) == Approx(92));
  CHECK(fixture.hit_target(target, fire) == Approx(80));
}

TEST_CASE("a projectile in flight triggers Overload if its owner disconnects instead of quitting") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  const HitTarget target = fixture.spawn_dummy(offset_from_center(1000));
  const HitTarget near_enemy = fixture.spawn_dummy(offset_from_center(1000, 200));
  fixture.hit_target(target, fire, 100, 1);
  fixture.grant_card("attack", 1, lightning);
  fixture.press_buttons({.fire = true});
  const LeaveMode leave_mode = generate_leave_mode();
  fixture.leave_match(0, leave_mode);
  fixture.run_for(2);
  CHECK(fixture.get_damage_taken(near_enemy) ==
        approx_health(leave_mode == LeaveMode::disconnect ? 12 : 0));
  CHECK(fixture.get_aura(target) == (leave_mode == LeaveMode::disconnect ? physical : fire));
}

TEST_CASE("a hit on an enemy emits damage_dealt with its amount, element and position") {
  SimulationFixture fixture;
  fixture.hit_target(fixture.spawn_dummy(offset_from_center(1000)), fire);
  const auto damage_events = fixture.get_events(EventKind::damage_dealt);
  REQUIRE(damage_events.size() == 1);
  CHECK(damage_events[0].amount == Approx(60));
  CHECK((damage_events[0].element == fire &&
         is_within_distance(damage_events[0].position, offset_from_center(1000), 50)));
}

}  // namespace fivefold::test
