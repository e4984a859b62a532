// Horde enemy attacks and pursuit.
#include "server/replication/snapshot_builder.hpp"
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// Returns rules that make enemy `kind` stationary, with an attack range of 1000 and a 30 s
/// cooldown.
std::string make_stationary_enemy_rules(const std::string& kind) {
  return "enemies." + kind +
         " = { body.speed = 0, attack_range = 1000, attack_cooldown = 30, zone.length = 1200 }\n";
}

ZoneState wait_for_zone(SimulationFixture& fixture) {
  fixture.wait_until([&] { return !fixture.run.enemy_projectiles.fire_zones.empty(); });
  return fixture.run.enemy_projectiles.fire_zones.front();
}

}  // namespace

TEST_CASE("a Chaser pursues a visible player at its speed and deals contact damage") {
  SimulationFixture fixture;
  const BodyDefinition& body = get_definition(fixture.rules.enemies, "chaser").body;
  fixture.spawn_enemy("chaser", offset_from_center(1000));
  const float approach_distance = 1000 - body.radius - fixture.rules.player.radius;
  const RecordedEvent hit = fixture.wait_for_event(EventKind::player_damaged);
  CHECK(hit.time == Approx(approach_distance / body.speed).margin(0.4));
  CHECK(fixture.get_player_damage_taken() == approx_health(body.contact_damage));
  CHECK(fixture.wait_for_event(EventKind::player_damaged).time - hit.time == approx_seconds(0.2));
}

TEST_CASE("a Shooter's fireball passes through enemies and hits only the first player") {
  SimulationFixture fixture({.rules = make_stationary_enemy_rules("shooter"), .player_count = 2});
  fixture.teleport_player(1, offset_from_center(-200));
  const HitTarget intervening_enemy = fixture.spawn_dummy(offset_from_center(400));
  fixture.spawn_enemy("shooter", offset_from_center(900));
  fixture.wait_for_event(EventKind::player_damaged);
  fixture.run_for(3);
  CHECK(fixture.get_player_damage_taken(0) ==
        approx_health(get_definition(fixture.rules.enemies, "shooter").projectile.damage));
  CHECK(fixture.get_player_damage_taken(1) == 0);
  CHECK(fixture.get_damage_taken(intervening_enemy) == 0);
}

TEST_CASE("a fireball stops at a wall") {
  SimulationFixture fixture(
      {.rules = make_stationary_enemy_rules("shooter"), .walls = {make_wall_at(-200)}});
  fixture.spawn_enemy("shooter", offset_from_center(600));
  fixture.wait_for_event(EventKind::enemy_attacked);
  fixture.teleport_player(0, offset_from_center(-300));
  CHECK(fixture.wait_for_event(EventKind::projectile_ended).position.x ==
        Approx(offset_from_center(-160).x).margin(25));
  fixture.run_for(3);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("fireballs and Blaster zones do not hit a player directly behind a thin wall") {
  const std::string kind = GENERATE("shooter", "blaster");
  SimulationFixture fixture(
      {.rules = make_stationary_enemy_rules(kind),
       .rule_overrides = "enemies = { shooter.shot.radius = 50, blaster.zone.radius = 50 }",
       .walls = {make_wall_at(-200)}});
  fixture.spawn_enemy(kind, offset_from_center(600));
  fixture.wait_for_event(EventKind::enemy_attacked);
  fixture.teleport_player(0, offset_from_center(-201 - fixture.rules.player.radius));
  fixture.run_for(4);
  CAPTURE(kind);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("a Boomer zone is a circle at the player, and a Blaster zone a strip from the enemy") {
  const std::string kind = GENERATE("boomer", "blaster");
  SimulationFixture fixture({.rules = make_stationary_enemy_rules(kind)});
  fixture.spawn_enemy(kind, offset_from_center(800));
  const ZoneState zone = wait_for_zone(fixture);
  CHECK(is_within_distance(zone.from, kind == "boomer" ? arena_center : offset_from_center(800),
                           kind == "boomer" ? 1 : 100));
  CHECK(distance(zone.from, zone.to) == Approx(kind == "boomer" ? 0 : 1200).margin(1));
  CHECK(is_within_distance(compute_closest_point_on_segment(arena_center, zone.from, zone.to),
                           arena_center, 1));
  CHECK(fixture.get_snapshot().zones.size() == 1);
}

TEST_CASE("a zone activates after 0.7 s and damages all players inside it on the same ticks") {
  const std::string kind = GENERATE("boomer", "blaster");
  SimulationFixture fixture({.rules = make_stationary_enemy_rules(kind),
                             .player_count = 4,
                             .extra_player_position = no_extra_player});
  const ZoneDefinition& definition = get_definition(fixture.rules.enemies, kind).zone;
  for (const PlayerId id : {1, 2, 3}) fixture.teleport_player(id, offset_from_center(-2000));
  fixture.spawn_enemy(kind, offset_from_center(800));
  const HitTarget enemy_in_zone = fixture.spawn_dummy(offset_from_center(30));
  const ZoneState zone = wait_for_zone(fixture);
  const Seconds telegraph_start_time = fixture.get_match_clock_seconds();
  fixture.teleport_player(2, offset_from_center(0, zone.radius + fixture.rules.player.radius + 5));
  fixture.teleport_player(3, arena_center);
  fixture.run_for(0.3);
  fixture.leave_match(3, generate_quit_or_disconnect());
  CHECK(fixture.wait_for_event(EventKind::player_damaged).time - telegraph_start_time ==
        Approx(0.7));
  fixture.run_for(0.1);
  fixture.teleport_player(1, arena_center);
  fixture.run_for(definition.duration_seconds + 1);

  std::array<std::vector<Seconds>, 4> hit_times;
  for (const RecordedEvent& hit : fixture.get_events(EventKind::player_damaged)) {
    hit_times.at(hit.player_id).push_back(hit.time);
    CHECK(hit.amount == Approx(definition.damage));
  }
  REQUIRE(hit_times[0].size() >= 2);
  CHECK(hit_times[0].back() - hit_times[0].front() < definition.duration_seconds);
  CHECK(hit_times[1] == std::vector(hit_times[0].begin() + 1, hit_times[0].end()));
  CHECK((hit_times[2].empty() && hit_times[3].empty()));
  CHECK(fixture.get_damage_taken(enemy_in_zone) == 0);
}

TEST_CASE("a telegraphed zone is stationary, so a moving player avoids it") {
  const std::string kind = GENERATE("boomer", "blaster");
  SimulationFixture fixture({.rules = make_stationary_enemy_rules(kind)});
  fixture.spawn_enemy(kind, offset_from_center(800));
  wait_for_zone(fixture);
  fixture.get_input().move_y = 127;
  fixture.run_for(4);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("a ranged enemy approaches to attack range, then attacks once per cooldown") {
  const std::string kind = GENERATE("shooter", "boomer", "blaster");
  SimulationFixture fixture;
  const EnemyDefinition& definition = get_definition(fixture.rules.enemies, kind);
  const HitTarget enemy = fixture.spawn_enemy(kind, offset_from_center(2800));
  const Seconds first_attack_time = fixture.wait_for_event(EventKind::enemy_attacked).time;
  CHECK(is_within_distance(fixture.get_position(enemy), arena_center,
                           definition.attack_range + fixture.rules.player.radius));
  const Seconds attack_interval =
      fixture.wait_for_event(EventKind::enemy_attacked).time - first_attack_time;
  CHECK(attack_interval >= definition.attack_cooldown_seconds - tick_seconds);
  CHECK(attack_interval <= definition.attack_cooldown_seconds * 1.5);
}

TEST_CASE("no ranged enemy attacks through a wall") {
  const std::string kind = GENERATE("shooter", "boomer", "blaster");
  SimulationFixture fixture(
      {.rules = make_stationary_enemy_rules(kind), .walls = {make_wall_at(300)}});
  fixture.spawn_enemy(kind, offset_from_center(600));
  fixture.run_for(40);
  CHECK(fixture.count_events(EventKind::enemy_attacked) == 0);
  fixture.teleport_player(0, offset_from_center(600, 500));
  fixture.wait_for_event(EventKind::enemy_attacked);
}

TEST_CASE("an enemy rechecks line of sight at the tick of each attack") {
  SimulationFixture fixture(
      {.rules = make_stationary_enemy_rules("boomer"),
       .rule_overrides = "enemies.boomer = { attack_cooldown = 1, zone.duration = 0.1 }",
       .walls = {make_wall_at(300)}});
  fixture.spawn_enemy("boomer", offset_from_center(600));
  Random random(1);
  fixture.run_with_observer(60, [&] {
    fixture.teleport_player(0,
                            random.next_bool(0.5F) ? arena_center : offset_from_center(600, 500));
  });
  REQUIRE(fixture.count_events(EventKind::enemy_attacked) > 10);
  for (const GameEvent& attack : fixture.get_events(EventKind::enemy_attacked)) {
    CHECK(fixture.state.context.arena.has_line_of_sight(attack.position, attack.end_position));
  }
}

TEST_CASE("a Chaser with a large radius deals no contact damage through a thin wall") {
  SimulationFixture fixture(
      {.rules = "enemies.chaser.body = { radius = 100, speed = 0 }", .walls = {make_wall_at(45)}});
  const HitTarget chaser = fixture.spawn_enemy("chaser", offset_from_center(130));
  fixture.run_for(3);
  CHECK(is_within_distance(fixture.get_position(chaser), arena_center,
                           100 + fixture.rules.player.radius));
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE("an enemy that loses line of sight moves to the last known position, then repaths") {
  SimulationFixture fixture({.rules = "horde.sight = 1800\nenemies.chaser.body.speed = 300",
                             .walls = {make_wall_at(300, 2000)}});
  fixture.teleport_player(0, offset_from_center(-500, -600));
  const HitTarget chaser = fixture.spawn_enemy("chaser", offset_from_center(-500, 900));
  fixture.run_for(1);
  // The shortest path to this position leads away from the last known position.
  fixture.teleport_player(0, offset_from_center(700, 1900));
  CHECK(fixture.wait_until([&] {
    return is_within_distance(fixture.get_position(chaser), offset_from_center(-500, -600), 200);
  }) < 5);
  fixture.wait_for_event(EventKind::player_damaged, 30);
}

TEST_CASE("an enemy with no visible player pursues the living player nearest by path length") {
  SimulationFixture fixture({.rules = "horde.sight = 0\nenemies.chaser.body.speed = 300",
                             .player_count = 3,
                             .walls = {make_wall_at(300, 2500)}});
  fixture.teleport_player(0, arena_center);  // Nearest by Euclidean distance only.
  fixture.teleport_player(1, offset_from_center(2000));
  fixture.teleport_player(2, offset_from_center(800, 500));
  fixture.kill_player(2);
  fixture.spawn_enemy("chaser", offset_from_center(500));
  const RecordedEvent hit = fixture.wait_for_event(EventKind::player_damaged);
  CHECK(hit.player_id == 1);
  CHECK(hit.time == Approx(1500.0 / 300).margin(0.8));
}

TEST_CASE("an enemy retargets when its target leaves the match during pursuit") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(2000, 1000));
  fixture.spawn_enemy("chaser", offset_from_center(1000));
  fixture.run_for(1);
  fixture.leave_match(0, generate_leave_mode());
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 1);
}

TEST_CASE("if its target leaves the match, an attack hits only other players and is not repeated") {
  const std::string kind = GENERATE("shooter", "boomer", "blaster");
  SimulationFixture fixture({.rules = make_stationary_enemy_rules(kind),
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(-2000));
  fixture.spawn_enemy(kind, offset_from_center(800));
  fixture.wait_for_event(EventKind::enemy_attacked);
  fixture.run_for(0.3);
  fixture.leave_match(0, generate_leave_mode());
  fixture.teleport_player(1, offset_from_center(-100));
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 1);
  fixture.teleport_player(1, offset_from_center(-2000));
  fixture.run_for(35);
  CHECK(
      (fixture.count_events(EventKind::enemy_attacked) == 1 && fixture.count_player_hits(0) == 0));
  fixture.teleport_player(1, offset_from_center(800, 500));
  CHECK((fixture.wait_for_event(EventKind::enemy_attacked).end_position ==
         offset_from_center(800, 500)));
}

TEST_CASE("a pack of Chasers paths around a wall") {
  SimulationFixture fixture({.walls = {make_wall_at(500)}, .practice = {.is_invulnerable = true}});
  std::array<HitTarget, 40> pack;
  for (HitTarget& chaser : pack) chaser = fixture.spawn_enemy("chaser", offset_from_center(1500));
  fixture.run_for(30);
  for (const HitTarget chaser : pack)
    CHECK(is_within_distance(fixture.get_position(chaser), arena_center, 450));
}

TEST_CASE("mixed enemies stay separated, path around walls and do not damage each other") {
  SimulationFixture fixture({.walls = {make_wall_at(500)}, .practice = {.is_invulnerable = true}});
  std::array<HitTarget, 40> pack;
  for (std::size_t i = 0; i < pack.size(); ++i) {
    pack[i] = fixture.spawn_enemy(fixture.rules.enemies[i % 4].name, offset_from_center(1500));
  }
  fixture.run_for(40);
  CHECK(fixture.count_events(EventKind::enemy_attacked) > 10);
  for (const HitTarget enemy : pack) {
    CHECK(fixture.get_damage_taken(enemy) == 0);
    CHECK(std::ranges::count_if(pack, [&](HitTarget other) {
            return is_within_distance(fixture.get_position(enemy), fixture.get_position(other), 15);
          }) == 1);
  }
  // Every fourth enemy is a Chaser. Ranged enemies that stop at the wall's corner to attack must
  // not block the Chasers.
  for (std::size_t i = 0; i < pack.size(); i += 4)
    CHECK(is_within_distance(fixture.get_position(pack[i]), arena_center, 400));
}

TEST_CASE("a rules file can define a new enemy kind that spawns, attacks and drops experience") {
  SimulationFixture fixture({.rules = R"(
    waves = { schedule.first = 200, special_sides = 1, spawn_base = 60 }
    [enemies]
    shooter.special = false
    boomer.special = false
    blaster.special = false
    [enemies.sniper]
    special = true
    body = { radius = 36, health = 40, speed = 200, experience = 8 }
    attack = "fireball"
    attack_range = 1700
    attack_cooldown = 4
    shot = { damage = 25, speed = 1600, range = 2200, radius = 12 })",
                             .mode = "classic",
                             .practice = {.start_seconds = 199}});
  CHECK(fixture.rules.enemies[fixture.wait_for_event(EventKind::pack_spawned).definition_index]
            .name == "sniper");
  CHECK(fixture.wait_for_event(EventKind::player_damaged).amount == 25);
  fixture.kill_target({HitTargetKind::enemy, 0});
  CHECK(fixture.sum_drop_values(DropKind::experience) == 8);
}

TEST_CASE("collect_horde_in_area returns exactly the enemies in the interest area, in slot order") {
  SimulationFixture fixture({.extra_player_position = no_extra_player});
  Random random(1);
  for (int enemy_index = 0; enemy_index < 300; ++enemy_index)
    fixture.spawn_dummy(arena_center + random.next_point_in_disc(2900));
  fixture.run_for(0.2);
  const simulation::CrowdSimulation& crowd = fixture.state.enemies.crowd;
  const Rect interest_area = compute_interest_area(fixture.state, 0);
  std::vector<EnemySlot> expected_slots;
  crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
    if (interest_area.contains(position)) expected_slots.push_back(slot);
  });
  std::ranges::sort(expected_slots);

  std::vector<EnemyState> replicated_enemies(1000);
  collect_horde_in_area(fixture.state, interest_area, replicated_enemies);
  CHECK(std::ranges::equal(replicated_enemies, expected_slots, {}, &EnemyState::slot));
  CHECK(replicated_enemies.at(50).position == crowd.get_position(expected_slots.at(50)));
}

}  // namespace fivefold::test
