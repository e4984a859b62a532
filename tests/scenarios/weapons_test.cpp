// Weapons and crates. tests/shared/gameplay tests magazines, reloading and scatter in more detail.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

ScenarioConfig make_crate_scenario(int player_count) {
  return {.rules = "crates = { cost = 40, reach = 200, restock = 20 }\nsentry.per_crate = 0",
          .player_count = player_count,
          .extra_player_position =
              player_count == 1 ? std::optional(idle_player_position) : no_extra_player,
          .crate_positions = {offset_from_center(1500)}};
}

}  // namespace

TEST_CASE("every weapon uses the Attack card's level and element") {
  const std::string name = GENERATE("rifle", "pistol", "smg", "shotgun", "rocket");
  SimulationFixture fixture({.rules = "weapons." + name + ".scatter_radius = 0"});
  const WeaponDefinition& weapon = get_definition(fixture.rules.weapons, name);
  const HitTarget enemy = fixture.spawn_dummy(offset_from_center(500));
  fixture.grant_card("attack", 4, Element::ice);
  fixture.equip_weapon(name);
  fixture.press_buttons({.fire = true});
  // Only hitscan weapons deal damage in the tick in which they fire.
  CHECK((fixture.get_damage_taken(enemy) > 0) == (name != "rifle" && name != "rocket"));
  fixture.run_for(2);
  CHECK(fixture.get_damage_taken(enemy) ==
        Approx(weapon.projectile.damage * weapon.pellet_count * 3 * 0.6).margin(0.1));
  CHECK(fixture.get_aura(enemy) == Element::ice);
  CHECK(fixture.get_snapshot().local_player.motion.magazine_ammo == weapon.magazine_size - 1);
  CHECK(fixture.get_snapshot().local_player.motion.reserve_ammo == weapon.reserve_ammo);
}

TEST_CASE("a hitscan shot stops at the first enemy, a wall or its maximum range") {
  SimulationFixture fixture({.rules = "weapons.pistol = { scatter_radius = 0, shot.range = 1000 }",
                             .walls = {make_wall_at(-500)}});
  const std::array dummies{fixture.spawn_dummy(offset_from_center(500)),
                           fixture.spawn_dummy(offset_from_center(700)),
                           fixture.spawn_dummy(offset_from_center(-700)),
                           fixture.spawn_dummy(offset_from_center(0, 1300))};
  fixture.equip_weapon("pistol");
  for (const HitTarget enemy : dummies) {
    fixture.aim_at(fixture.get_position(enemy));
    fixture.press_buttons({.fire = true});
    fixture.run_for(2);
    CHECK((fixture.get_damage_taken(enemy) > 0) == (enemy == dummies[0]));
  }
  CHECK(fixture.count_events(EventKind::hitscan_fired) == 4);
}

TEST_CASE("lag compensation rewinds targets to the player's render tick, by at most 400 ms") {
  const auto [render_delay_ticks, aim_delay_ticks, should_hit] =
      GENERATE(std::tuple(0, 0, true), std::tuple(0, 15, false), std::tuple(15, 15, true),
               std::tuple(15, 0, false), std::tuple(45, 45, false), std::tuple(45, 24, true));
  SimulationFixture fixture({.rules = "weapons.pistol = { scatter_radius = 0, shot.range = 2500 }\n"
                                      "enemies.dummy.body.speed = 600",
                             .player_count = 2});
  fixture.teleport_player(0, offset_from_center(-1500));
  fixture.teleport_player(1, offset_from_center(0, 900));
  const HitTarget moving_enemy = fixture.spawn_dummy(offset_from_center(0, -300));
  fixture.equip_weapon("pistol");
  fixture.render_delay_ticks = render_delay_ticks;
  std::vector<Vec2> path;
  fixture.run_with_observer(1.5, [&] { path.push_back(fixture.get_position(moving_enemy)); });
  fixture.aim_at(path[path.size() - std::max(aim_delay_ticks, 1)]);
  fixture.press_buttons({.fire = true});
  CAPTURE(render_delay_ticks, aim_delay_ticks);
  CHECK((fixture.get_damage_taken(moving_enemy) > 0) == should_hit);
}

TEST_CASE("a rocket deals area damage on impact with an enemy or a wall") {
  SimulationFixture fixture(
      {.rules = "weapons.rocket = { scatter_radius = 0, shot.blast_radius = 250 }",
       .walls = {make_wall_at(900)}});
  if (GENERATE(true, false)) fixture.spawn_dummy(offset_from_center(850));
  const HitTarget near_enemy = fixture.spawn_dummy(offset_from_center(800, 150));
  const HitTarget far_enemy = fixture.spawn_dummy(offset_from_center(800, 400));
  fixture.equip_weapon("rocket");
  fixture.press_buttons({.fire = true});
  fixture.run_for(2);
  CHECK(fixture.get_damage_taken(near_enemy) ==
        approx_health(get_definition(fixture.rules.weapons, "rocket").projectile.damage * 0.6));
  CHECK(fixture.get_damage_taken(far_enemy) == 0);
}

TEST_CASE("a reload is replicated to other players and blocks the weapon and the drone") {
  SimulationFixture fixture({.rules = "weapons.rifle.reload = 2", .player_count = 2});
  fixture.press_buttons({.fire = true});
  fixture.run_for(1);
  fixture.grant_card("tesla");  // Unlocks the drone.
  fixture.press_buttons({.reload = true});
  CHECK(fixture.count_events(EventKind::reload_started) == 1);
  CHECK(fixture.get_replicated_player(0, 1).is_reloading);
  fixture.get_input().buttons.fire = true;
  CHECK(fixture.wait_until([&] { return fixture.count_events(EventKind::ability_used) > 1; }) ==
        approx_seconds(2));
}

TEST_CASE("E, Q and Passive activate during a reload without interrupting it") {
  SimulationFixture fixture({.rules = "weapons.rifle.reload = 2"});
  fixture.press_buttons({.fire = true});
  fixture.press_buttons({.reload = true});
  for (const char* card : {"e", "q", "passive"}) fixture.grant_card(card);
  fixture.press_buttons({.ability_e = true, .ability_q = true});
  CHECK(fixture.count_events(EventKind::ability_used) == 1 + 3);
  CHECK(fixture.wait_until([&] { return !fixture.get_replicated_player(0).is_reloading; }) ==
        approx_seconds(2));
}

TEST_CASE("an empty weapon reloads from reserve ammunition, then falls back to the rifle") {
  SimulationFixture fixture({.rules = "weapons.pistol = { magazine = 4, carried = 6 }"});
  fixture.equip_weapon("pistol");
  fixture.get_input().buttons.fire = true;
  fixture.wait_until([&] {
    return fixture.get_player().motion.weapon_index == fixture.rules.player.default_weapon_index;
  });
  CHECK(fixture.count_events(EventKind::hitscan_fired) == 4 + 4 + 2);
  CHECK(fixture.count_events(EventKind::reload_started) == 2);
}

TEST_CASE("pellets scatter by at most asin(scatter_radius / scatter_distance)") {
  SimulationFixture fixture(
      {.rules = "weapons.shotgun = { scatter_radius = 500, scatter_distance = 1000 }"});
  fixture.equip_weapon("shotgun");
  fixture.get_input().buttons.fire = true;
  fixture.run_for(10);
  float max_angle = 0;
  for (const GameEvent& pellet : fixture.get_events(EventKind::hitscan_fired)) {
    max_angle = std::max(max_angle, std::abs(to_angle(pellet.end_position - pellet.position)));
  }
  CHECK((max_angle > to_radians(15) && max_angle <= to_radians(30)));
}

TEST_CASE("a player in range with enough gold buys a crate's weapon, and the crate restocks") {
  SimulationFixture fixture(make_crate_scenario(1));
  const CrateState crate = fixture.get_snapshot().crates.at(0);
  CHECK(crate.is_stocked);
  CHECK(crate.weapon_index != fixture.rules.player.default_weapon_index);
  const auto try_open_crate = [&](float crate_distance, std::uint32_t gold) {
    fixture.teleport_player(0, crate.position - Vec2{crate_distance, 0});
    fixture.get_player().gold = gold;
    fixture.press_buttons({.interact = true});
    return fixture.get_player().gold != gold;
  };
  CHECK_FALSE(try_open_crate(100, 39));
  CHECK_FALSE(try_open_crate(300, 40));
  fixture.press_buttons({.fire = true});
  fixture.press_buttons({.reload = true});
  CHECK(try_open_crate(100, 40));
  CHECK_FALSE(fixture.get_replicated_player(0).is_reloading);
  CHECK((fixture.get_player().gold == 0 &&
         fixture.get_player().motion.weapon_index == crate.weapon_index));
  CHECK_FALSE(try_open_crate(100, 40));
  CHECK(fixture.wait_until([&] { return fixture.run.crates[0].is_stocked; }) == approx_seconds(20));
}

TEST_CASE("only one connected player pays when several open a crate in the same tick") {
  SimulationFixture fixture(make_crate_scenario(3));
  for (const PlayerId id : {0, 1, 2}) {
    fixture.teleport_player(id, offset_from_center(1500));
    fixture.get_player(id).gold = 40;
    fixture.get_input(id).buttons.interact = true;
  }
  fixture.leave_match(0, LeaveMode::disconnect);
  fixture.run_for(1);
  CHECK(fixture.get_player(0).gold == 40);
  CHECK(fixture.get_player(1).gold + fixture.get_player(2).gold == 40);
  CHECK(fixture.count_events(EventKind::crate_opened) == 1);
}

TEST_CASE("after a buyer quits, the slot's next player has the rifle, and the crate restocks") {
  SimulationFixture fixture(make_crate_scenario(2));
  fixture.teleport_player(1, offset_from_center(1500));
  fixture.get_player(1).gold = 40;
  fixture.press_buttons({.interact = true}, 1);
  fixture.run_for(10);
  fixture.leave_match(1, LeaveMode::quit_and_replace);
  CHECK(fixture.get_player(1).motion.weapon_index == fixture.rules.player.default_weapon_index);
  CHECK(fixture.wait_until([&] { return fixture.run.crates[0].is_stocked; }) == approx_seconds(10));
}

TEST_CASE("ammunition drops only if the weapon has a finite reserve, and refills up to its limit") {
  SimulationFixture fixture(
      {.rules = "crates = { ammo_chance = 1, ammo_share = 0.25 }\nweapons.smg.carried = 100"});
  fixture.kill_target(fixture.spawn_dummy(offset_from_center(1000)));
  CHECK(fixture.sum_drop_values(DropKind::ammunition) == 0);
  fixture.equip_weapon("smg");
  fixture.get_player().motion.reserve_ammo = 60;
  for (const int expected_reserve_ammo : {85, 100}) {
    fixture.kill_target(fixture.spawn_dummy(offset_from_center(50)));
    fixture.run_for(0.5);
    CHECK(fixture.get_player().motion.reserve_ammo == expected_reserve_ammo);
  }
  fixture.kill_target(fixture.spawn_dummy(offset_from_center(50)));
  fixture.run_for(0.5);
  CHECK(fixture.sum_drop_values(DropKind::ammunition) == 1);
}

TEST_CASE("classic has no crates or sentries") {
  SimulationFixture fixture({.mode = "classic",
                             .should_apply_fixture_rules = false,
                             .crate_positions = {offset_from_center(1500)}});
  fixture.run_for(5);
  CHECK((fixture.get_snapshot().crates.empty() && fixture.get_snapshot().actors.empty()));
}

}  // namespace fivefold::test
