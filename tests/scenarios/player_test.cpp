// Player movement, damage and abilities. tests/shared/gameplay tests movement in more detail.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// Matches `base_damage` scaled for ability `level` and reduced by an enemy's 40% resistance.
Approx approx_ability_damage(float base_damage, int level) {
  return approx_health(base_damage * (1 + 0.5 * level) * 0.6);
}

}  // namespace

TEST_CASE("players walk at 600 units/s and collide with walls, but not enemies or players") {
  SimulationFixture fixture({.player_count = 2, .walls = {make_wall_at(1000)}});
  fixture.teleport_player(1, offset_from_center(150));
  for (int i = 0; i < 30; ++i)
    fixture.spawn_enemy("chaser", offset_from_center(200 + 10.0F * i, 5.0F * (i % 3 - 1)));
  fixture.get_input().move_x = 127;
  fixture.run_for(1);
  CHECK(is_within_distance(fixture.get_player().get_position(), offset_from_center(600), 0.1F));
  CHECK((fixture.get_player(1).get_position() == offset_from_center(150)));
  fixture.run_for(2);
  CHECK(fixture.get_player().get_position().x ==
        Approx(offset_from_center(1000).x - fixture.rules.player.radius).margin(2));
}

TEST_CASE("a hit grants 0.2 s of invulnerability to the damaged player only") {
  SimulationFixture fixture({.player_count = 2});
  CHECK(fixture.damage_player(10) == 10);
  CHECK(fixture.damage_player(10, 1) == 10);
  fixture.run_for(0.2 - 3 * tick_seconds);
  CHECK(fixture.damage_player(500) == 0);
  CHECK(fixture.damage_player(10) == 10);
  const auto hit_events = fixture.get_events(EventKind::player_damaged);
  REQUIRE(hit_events.size() == 3);
  CHECK(hit_events[2].time - hit_events[0].time == Approx(0.2));
  CHECK((hit_events[0].player_id == 0 && hit_events[0].amount == 10));
}

TEST_CASE("only one of two hits on a player in the same tick deals damage") {
  SimulationFixture fixture;
  fixture.state.buffers.player_damage_requests.push_back(
      {.victim = fixture.to_simulation_id(0), .amount = 10});
  CHECK(fixture.damage_player(10) == 10);
}

TEST_CASE("a dash follows the movement direction, suppresses Attack and has a cooldown") {
  SimulationFixture fixture(
      {.rules = "player = { dash_speed = 1800, dash_time = 0.25, stats.dash_cooldown = 2 }"});
  fixture.get_input() = {.move_y = -127, .aim_x = 500, .buttons = {.fire = true, .dash = true}};
  fixture.run_for(0.25);
  CHECK(is_within_distance(fixture.get_player().get_position(), offset_from_center(0, -450), 1));
  CHECK(fixture.count_events(EventKind::ability_used) == 0);
  CHECK(fixture.wait_until([&] { return fixture.count_events(EventKind::dash_started) == 2; }) ==
        approx_seconds(2 - 0.25));
}

TEST_CASE("a player faces the movement direction unless firing or locked on") {
  SimulationFixture fixture;
  const auto measure_facing = [&](InputButtons buttons) {
    fixture.get_input() = {.move_y = -127, .aim_x = 500};
    fixture.press_buttons(buttons);
    return fixture.get_replicated_player(0).facing_angle;
  };
  CHECK(measure_facing({}) == Approx(-pi / 2));
  CHECK(measure_facing({.fire = true}) == 0);
  CHECK(measure_facing({}) == Approx(-pi / 2));
  CHECK(measure_facing({.is_locked_on = true}) == 0);
}

TEST_CASE("Attack, E, Q and Tesla each fire immediately, then at their own interval") {
  SimulationFixture fixture({.rules = "weapons.rifle.magazine = 0"});
  for (const char* card : {"e", "q", "tesla"}) fixture.grant_card(card);
  fixture.get_input().buttons = {.fire = true, .ability_e = true, .ability_q = true};
  const Seconds press_time = fixture.get_match_clock_seconds();
  fixture.run_for(15);
  for (const std::string name : {"attack", "e", "q", "tesla"}) {
    auto activations = fixture.get_events(EventKind::ability_used);
    std::erase_if(activations, [&](const GameEvent& activation) {
      return fixture.rules.abilities[activation.definition_index].name != name;
    });
    const Seconds expected_interval =
        name == "attack" ? get_definition(fixture.rules.weapons, "rifle").fire_interval_seconds
                         : get_definition(fixture.rules.abilities, name).cooldown_seconds;
    REQUIRE(activations.size() >= 2);
    CHECK(activations[0].time == approx_seconds(press_time));
    CHECK(activations[1].time - activations[0].time == approx_seconds(expected_interval));
  }
}

TEST_CASE("a dash grants brief invulnerability only with the Shield card") {
  SimulationFixture fixture({.rules = "cards.shield.per_level.shield = 0.5", .player_count = 2});
  fixture.grant_card("shield");
  CHECK(fixture.damage_player(10) == 10);
  fixture.run_for(1);
  fixture.get_input(1).buttons.dash = true;
  fixture.press_buttons({.dash = true});
  CHECK(fixture.count_events(EventKind::dash_started) == 2);
  CHECK(fixture.damage_player(10, 1) == 10);
  fixture.run_for(0.4);
  CHECK(fixture.damage_player(10) == 0);
  fixture.run_for(0.1);
  CHECK(fixture.damage_player(10) == 10);
}

TEST_CASE("a player is invulnerable after spawning, and a dash does not shorten the duration") {
  SimulationFixture fixture({.rules = "match.spawn_safety = 2"});
  fixture.press_buttons({.dash = true});
  fixture.run_for(1);
  CHECK(fixture.damage_player(10) == 0);
  fixture.run_for(1);
  CHECK(fixture.damage_player(10) == 10);
}

TEST_CASE("a locked-on player's facing and roll direction are replicated to other players") {
  SimulationFixture fixture({.player_count = 2});
  fixture.get_input() = {.move_y = -127, .aim_x = 500, .buttons = {.is_locked_on = true}};
  fixture.run_tick();
  fixture.press_buttons({.dash = true, .is_locked_on = true});
  const PlayerState player_state = fixture.get_replicated_player(0, 1);
  CHECK((player_state.is_locked_on && player_state.is_dashing &&
         player_state.roll_direction == RollDirection::left && player_state.facing_angle == 0));
}

TEST_CASE("a rifle bullet moves at 1300 units/s and stops at the first enemy without knockback") {
  SimulationFixture fixture;
  const ProjectileDefinition& bullet = get_definition(fixture.rules.weapons, "rifle").projectile;
  const float flight_distance = 1300;
  const Vec2 position =
      offset_from_center(fixture.rules.player.muzzle_offset + flight_distance + bullet.radius + 30);
  const HitTarget first_enemy = fixture.spawn_dummy(position);
  const HitTarget second_enemy = fixture.spawn_dummy(position + Vec2{150, 0});
  fixture.press_buttons({.fire = true});
  CHECK(fixture.get_snapshot().projectiles.size() == 1);
  CHECK(fixture.wait_until([&] { return fixture.get_damage_taken(first_enemy) > 0; }) ==
        approx_seconds(flight_distance / 1300));
  fixture.run_for(2);
  CHECK(fixture.get_damage_taken(first_enemy) == approx_ability_damage(bullet.damage, 0));
  CHECK(fixture.get_aura(first_enemy) == Element::physical);
  CHECK(fixture.get_damage_taken(second_enemy) == 0);
  CHECK(is_within_distance(fixture.get_position(first_enemy), position, 0.01F));
  CHECK(fixture.count_events(EventKind::projectile_ended) == 1);
}

TEST_CASE("a bullet stops at a wall and does not hit an enemy behind it") {
  SimulationFixture fixture(
      {.rules = "weapons.rifle.shot.radius = 60", .walls = {make_wall_at(500)}});
  const HitTarget occluded_enemy = fixture.spawn_dummy(offset_from_center(575));
  fixture.press_buttons({.fire = true});
  CHECK(fixture.wait_for_event(EventKind::projectile_ended).position.x ==
        Approx(offset_from_center(500).x).margin(65));
  fixture.run_for(1);
  CHECK(fixture.get_damage_taken(occluded_enemy) == 0);
  CHECK(fixture.get_snapshot().projectiles.empty());
}

TEST_CASE("E, Q, Tesla and Passive do not activate until unlocked") {
  SimulationFixture fixture;
  const HitTarget near_enemy = fixture.spawn_dummy(offset_from_center(0, 100));
  fixture.get_input().buttons = {.fire = true, .ability_e = true, .ability_q = true};
  fixture.run_for(5);
  REQUIRE(fixture.count_events(EventKind::ability_used) > 0);
  for (const GameEvent& activation : fixture.get_events(EventKind::ability_used)) {
    CHECK(fixture.rules.abilities[activation.definition_index].name == "attack");
  }
  CHECK(fixture.get_damage_taken(near_enemy) == 0);
}

TEST_CASE("Attack and E fire one bullet with the card's element and damage * (1 + level / 2)") {
  const int level = GENERATE(1, 5);
  SimulationFixture fixture({.player_count = 2});
  const std::array dummies{fixture.spawn_dummy(offset_from_center(500)),
                           fixture.spawn_dummy(offset_from_center(500, 2000))};
  fixture.teleport_player(1, offset_from_center(0, 2000));
  fixture.grant_card("attack", level, Element::fire, 0);
  fixture.grant_card("e", level, Element::ice, 1);
  fixture.press_buttons({.fire = true}, 0);
  fixture.press_buttons({.ability_e = true}, 1);
  CHECK(fixture.run.player_projectiles.shots.size() == 2);
  fixture.run_for(2);
  CHECK(fixture.get_damage_taken(dummies[0]) ==
        approx_ability_damage(get_definition(fixture.rules.weapons, "rifle").projectile.damage,
                              level));
  CHECK(
      fixture.get_damage_taken(dummies[1]) ==
      approx_ability_damage(get_definition(fixture.rules.abilities, "e").projectile.damage, level));
  CHECK((fixture.get_aura(dummies[0]) == Element::fire &&
         fixture.get_aura(dummies[1]) == Element::ice));
}

TEST_CASE("Q damages and knocks back enemies at the impact point, not along its trajectory") {
  SimulationFixture fixture(
      {.rules = "abilities.q = { zone.damage = 0, shot.range = 1200, shot.blast_radius = 200 }",
       .walls = {make_wall_at(400)}});
  const HitTarget intervening_enemy = fixture.spawn_dummy(offset_from_center(200));
  const HitTarget impact_enemy = fixture.spawn_dummy(offset_from_center(1050));
  fixture.grant_card("q");
  fixture.aim_at(offset_from_center(1000));
  fixture.press_buttons({.ability_q = true});
  fixture.run_for(3);
  CHECK(fixture.get_damage_taken(intervening_enemy) == 0);
  CHECK(fixture.get_damage_taken(impact_enemy) ==
        approx_ability_damage(get_definition(fixture.rules.abilities, "q").projectile.damage, 1));
  CHECK(fixture.get_position(impact_enemy).x > offset_from_center(1055).x);
}

TEST_CASE("Q creates a 5 s zone whose periodic damage is 15 at level 1 and 35 at level 5") {
  const auto [level, periodic_damage] = GENERATE(std::pair(1, 15.0), std::pair(5, 35.0));
  SimulationFixture fixture(
      {.rules = "abilities.q = { shot.damage = 0, nudge = 0, zone.pulse_interval = 0.5 }"});
  const HitTarget enemy_in_zone = fixture.spawn_dummy(offset_from_center(500));
  const HitTarget enemy_outside_zone = fixture.spawn_dummy(offset_from_center(2000));
  fixture.grant_card("q", level, Element::ice);
  fixture.press_buttons({.ability_q = true});
  fixture.wait_until([&] { return !fixture.get_snapshot().zones.empty(); });
  CHECK(fixture.wait_until([&] { return fixture.get_snapshot().zones.empty(); }) ==
        approx_seconds(5));
  CHECK(fixture.get_damage_taken(enemy_in_zone) == Approx(10 * periodic_damage * 0.6));
  CHECK(fixture.get_damage_taken(enemy_outside_zone) == 0);
  fixture.run_for(1);
  // The aura from the impact has expired, so this aura comes from the zone's periodic damage.
  CHECK(fixture.get_aura(enemy_in_zone) == Element::ice);
}

TEST_CASE("Q does not damage its owner in survival or versus") {
  SimulationFixture fixture({.mode = GENERATE("survival", "versus")});
  fixture.grant_card("q", 5, Element::fire);
  fixture.aim_at(offset_from_center(10));
  fixture.press_buttons({.ability_q = true});
  fixture.run_for(2);
  CHECK(fixture.get_snapshot().zones.size() == 1);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("Tesla fires an explosive projectile from the drone at Attack's aim point") {
  SimulationFixture fixture(
      {.rules = "weapons.rifle.shot.damage = 0\nabilities.tesla.shot.blast_radius = 200"});
  const HitTarget target_enemy = fixture.spawn_dummy(offset_from_center(500));
  const HitTarget adjacent_enemy = fixture.spawn_dummy(offset_from_center(500, 120));
  const HitTarget far_enemy = fixture.spawn_dummy(offset_from_center(500, 600));
  fixture.grant_card("tesla", 2);
  fixture.press_buttons({.fire = true});
  const auto projectiles = fixture.get_snapshot().projectiles;
  REQUIRE(projectiles.size() == 2);
  CHECK(std::abs(projectiles[1].from.y - arena_center.y) ==
        Approx(fixture.rules.player.drone_distance));
  fixture.run_for(2);
  const float base_damage = get_definition(fixture.rules.abilities, "tesla").projectile.damage;
  CHECK(fixture.get_damage_taken(target_enemy) == approx_ability_damage(base_damage, 2));
  CHECK(fixture.get_damage_taken(adjacent_enemy) == approx_ability_damage(base_damage, 2));
  CHECK(fixture.get_damage_taken(far_enemy) == 0);
}

TEST_CASE("Passive deals periodic area damage around its owner until the owner leaves") {
  SimulationFixture fixture({.rules =
                                 "abilities.passive = { cooldown = 2, shot.blast_radius = 300, "
                                 "area_per_level = 0 }",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  const std::array near_enemies{fixture.spawn_dummy(offset_from_center(250)),
                                fixture.spawn_dummy(offset_from_center(0, -250))};
  const HitTarget far_enemy = fixture.spawn_dummy(offset_from_center(-400));
  fixture.grant_card("passive", 3);
  fixture.wait_until([&] { return fixture.get_damage_taken(near_enemies[0]) > 0; });
  const float periodic_damage = fixture.get_damage_taken(near_enemies[0]);
  CHECK(periodic_damage ==
        approx_ability_damage(get_definition(fixture.rules.abilities, "passive").projectile.damage,
                              3));
  CHECK(fixture.wait_until([&] {
    return fixture.get_damage_taken(near_enemies[0]) > periodic_damage;
  }) == approx_seconds(2));
  fixture.leave_match(0, generate_quit_or_disconnect());
  fixture.run_for(5);
  CHECK(fixture.get_damage_taken(near_enemies[1]) == approx_health(2 * periodic_damage));
  CHECK(fixture.get_damage_taken(far_enemy) == 0);
}

TEST_CASE("co-op has no friendly fire, and bullets pass through teammates") {
  SimulationFixture fixture({.player_count = 2});
  for (const char* card : {"attack", "e", "q", "tesla", "passive"}) {
    fixture.grant_card(card, 5, Element::fire);
  }
  fixture.teleport_player(1, offset_from_center(200));
  const HitTarget enemy_behind_teammate = fixture.spawn_dummy(offset_from_center(1200));
  fixture.aim_at(offset_from_center(200));
  fixture.get_input().buttons = {.fire = true, .ability_e = true, .ability_q = true};
  fixture.run_for(5);
  CHECK(fixture.get_player_damage_taken(1) == 0);
  CHECK(fixture.get_replicated_player(1).aura == Element::physical);
  CHECK(fixture.get_damage_taken(enemy_behind_teammate) > 0);
}

TEST_CASE("projectiles and zones are removed when their owner quits, but not on disconnect") {
  const auto [card, buttons] = GENERATE(std::pair("attack", InputButtons{.fire = true}),
                                        std::pair("e", InputButtons{.ability_e = true}),
                                        std::pair("q", InputButtons{.ability_q = true}),
                                        std::pair("tesla", InputButtons{.fire = true}));
  SimulationFixture fixture({.rules = "enemies.dummy.body.health = 1",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  for (const PlayerId id : {0, 1}) {
    fixture.teleport_player(id, offset_from_center(0, -1500.0F * id));
    fixture.grant_card(card, 1, Element::fire, id);
    fixture.get_input(id) = {.aim_x = 1100, .buttons = buttons};
  }
  fixture.run_tick();
  for (const PlayerId id : {0, 1}) fixture.get_input(id).buttons = {};
  // Q's bomb is in flight after 0.3 s and has created its zone after 2 s.
  fixture.run_for(buttons.ability_q ? GENERATE(0.3, 2.0) : 0.3);
  const LeaveMode leave_mode = generate_leave_mode();
  fixture.leave_match(0, leave_mode);
  const std::array dummies{fixture.spawn_dummy(offset_from_center(1100)),
                           fixture.spawn_dummy(offset_from_center(1100, -1500))};
  fixture.run_for(2);
  CHECK(fixture.has_entity(dummies[0]) == (leave_mode != LeaveMode::disconnect));
  CHECK((!fixture.has_entity(dummies[1]) && fixture.get_player(1).statistics.kill_count == 1));
  if (leave_mode != LeaveMode::quit)
    CHECK(fixture.get_player(0).statistics.kill_count ==
          (leave_mode == LeaveMode::disconnect ? 1 : 0));
}

}  // namespace fivefold::test
