// Boss pursuit, attack cycle and death.
#include <set>

#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// Only Swing and Slam deal damage, with distinct amounts that identify the attack.
constexpr const char* melee_only_boss_rules = R"(
[boss]
body = { contact_damage = 0, health = 10000 }
volley.damage = 0
rain.damage = 0
swing.damage = 7
slam.damage = 11
)";

void wait_for_pose(SimulationFixture& fixture, HitTarget boss, ActorPose pose) {
  fixture.wait_until([&] { return fixture.get_actor(boss).pose == pose; });
}

/// Poses and attacks of the boss from one Hold to the next.
struct BossCycleRecord {
  std::vector<ActorPose> poses;
  std::vector<ProjectileState> fireballs;
  std::vector<ZoneState> zones;
  std::optional<ActorPose> pose_during_rain;
};

/// Runs one boss cycle. Teleports player 0 away during Swing, so that the boss must rush again.
BossCycleRecord record_boss_cycle(SimulationFixture& fixture, HitTarget boss) {
  BossCycleRecord cycle;
  wait_for_pose(fixture, boss, ActorPose::hold);
  EntityId last_recorded_id = fixture.state.context.last_entity_id;
  ActorPose previous_pose = ActorPose::hold;
  fixture.wait_until([&] {
    const ActorPose pose = fixture.get_actor(boss).pose;
    for (const auto& fireball : fixture.run.enemy_projectiles.fireballs) {
      if (fireball.id > last_recorded_id) cycle.fireballs.push_back(fireball);
    }
    for (const auto& zone : fixture.run.enemy_projectiles.fire_zones) {
      if (zone.id <= last_recorded_id) continue;
      cycle.zones.push_back(zone);
      cycle.pose_during_rain = pose;
    }
    last_recorded_id = fixture.state.context.last_entity_id;
    if (pose != previous_pose && pose != ActorPose::walk && pose != ActorPose::idle)
      cycle.poses.push_back(pose);
    if (pose == ActorPose::swing)
      fixture.teleport_player(
          0, offset_from_center(fixture.get_position(boss).x > arena_center.x ? -800 : 800));
    previous_pose = pose;
    return !cycle.poses.empty() && pose == ActorPose::hold;
  });
  return cycle;
}

}  // namespace

TEST_CASE("the boss cycle is Hold, Volley, Rush, Swing with Rain, Rush, Slam, Hold") {
  SimulationFixture fixture({.rules = melee_only_boss_rules});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  for (int iteration = 0; iteration < 2; ++iteration) {
    const BossCycleRecord cycle = record_boss_cycle(fixture, boss);
    CHECK(cycle.poses == std::vector{ActorPose::volley, ActorPose::rush, ActorPose::swing,
                                     ActorPose::rush, ActorPose::slam, ActorPose::hold});
    CHECK(cycle.pose_during_rain == ActorPose::swing);
  }
}

TEST_CASE("the boss skips each attack whose orb is destroyed, and never skips Swing") {
  const int destroyed_orb_mask = GENERATE(range(0, 8));
  SimulationFixture fixture({.rules = melee_only_boss_rules});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  const auto is_orb_alive = [&](int orb_role) { return (destroyed_orb_mask >> orb_role & 1) == 0; };
  for (int orb_role = 0; orb_role < 3; ++orb_role) {
    if (!is_orb_alive(orb_role)) fixture.kill_target(fixture.get_orb(orb_role));
  }
  const BossCycleRecord cycle = record_boss_cycle(fixture, boss);
  CHECK(cycle.fireballs.size() == (is_orb_alive(0) ? 10 : 0));
  CHECK(cycle.zones.size() == (is_orb_alive(1) ? 6 : 0));
  CHECK(std::ranges::count(cycle.poses, ActorPose::slam) == (is_orb_alive(2) ? 1 : 0));
  CHECK(std::ranges::count(cycle.poses, ActorPose::swing) == 1);
}

TEST_CASE("the boss cancels a pending Volley or Slam when its orb is destroyed") {
  SimulationFixture fixture({.rules = melee_only_boss_rules});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  wait_for_pose(fixture, boss, ActorPose::volley);
  fixture.kill_target(fixture.get_orb(0));
  wait_for_pose(fixture, boss, ActorPose::swing);
  fixture.teleport_player(0, offset_from_center(-1200));
  wait_for_pose(fixture, boss, ActorPose::rush);
  fixture.kill_target(fixture.get_orb(2));
  wait_for_pose(fixture, boss, ActorPose::hold);
  CHECK(fixture.count_events(EventKind::actor_attacked) == 1);  // Only Swing.
}

TEST_CASE("Volley has random directions, and Rain has offsets of up to 1000 and a 0.7 s warning") {
  SimulationFixture fixture({.rules = melee_only_boss_rules});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1500));
  std::set<long> angles_degrees;
  Rect zone_bounds;
  for (int iteration = 0; iteration < 20; ++iteration) {
    fixture.teleport_player(0, arena_center);
    const BossCycleRecord cycle = record_boss_cycle(fixture, boss);
    for (const ProjectileState& fireball : cycle.fireballs) {
      angles_degrees.insert(std::lround(to_angle(fireball.to - fireball.from) / to_radians(1)));
    }
    for (const ZoneState& zone : cycle.zones) {
      const Vec2 offset = zone.from - arena_center;
      zone_bounds = {
          {std::min(zone_bounds.min.x, offset.x), std::min(zone_bounds.min.y, offset.y)},
          {std::max(zone_bounds.max.x, offset.x), std::max(zone_bounds.max.y, offset.y)}};
      CHECK(to_seconds(zone.activation_tick - zone.warning_tick) == Approx(0.7));
    }
  }
  CHECK(angles_degrees.size() > 120);
  CHECK((*angles_degrees.begin() < -160 && *angles_degrees.rbegin() > 160));
  for (const float extent :
       {-zone_bounds.min.x, -zone_bounds.min.y, zone_bounds.max.x, zone_bounds.max.y}) {
    CHECK((extent > 900 && extent <= 1000));
  }
}

TEST_CASE("Swing damages players within its arc, and Slam damages all players in range") {
  SimulationFixture fixture(
      {.rules = std::string(melee_only_boss_rules) + "swing.arc = 180", .player_count = 4});
  const auto [pose, damage] =
      GENERATE(std::pair(ActorPose::swing, 7), std::pair(ActorPose::slam, 11));
  const float attack_range =
      (pose == ActorPose::swing ? fixture.rules.boss.swing : fixture.rules.boss.slam).range;
  for (const PlayerId id : {1, 2, 3}) fixture.teleport_player(id, offset_from_center(-2800, 2800));
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1000));
  wait_for_pose(fixture, boss, pose);
  const float previous_damage = fixture.get_player_damage_taken(0);
  const Vec2 forward = to_direction(fixture.get_actor(boss).facing_angle);
  fixture.teleport_player(0, fixture.get_position(boss) + forward * (attack_range - 20));
  fixture.teleport_player(
      1, fixture.get_position(boss) + rotate_vector(forward, 1) * (attack_range - 20));
  fixture.teleport_player(2, fixture.get_position(boss) - forward * (attack_range - 20));
  fixture.teleport_player(3, fixture.get_position(boss) + forward * (attack_range + 100));
  fixture.wait_for_event(EventKind::actor_attacked);
  CHECK(fixture.get_player_damage_taken(0) - previous_damage == damage);
  CHECK(fixture.get_player_damage_taken(1) == damage);
  CHECK(fixture.get_player_damage_taken(2) == (pose == ActorPose::slam ? damage : 0));
  CHECK(fixture.get_player_damage_taken(3) == 0);
}

TEST_CASE("the boss circles for hold_time, is stationary during Volley, then rushes") {
  SimulationFixture fixture({.rules = melee_only_boss_rules});
  const BossRules& rules = fixture.rules.boss;
  const HitTarget boss = fixture.spawn_boss(offset_from_center(2500));
  const auto measure_speed = [&] {
    const Vec2 start_position = fixture.get_position(boss);
    fixture.run_for(0.1);
    return distance(start_position, fixture.get_position(boss)) * 10;
  };
  fixture.run_for(0.5);
  CHECK(measure_speed() == Approx(rules.body.speed).epsilon(0.02));
  wait_for_pose(fixture, boss, ActorPose::hold);
  const Seconds hold_start_time = fixture.get_match_clock_seconds();
  CHECK(distance(fixture.get_position(boss), arena_center) == Approx(rules.hold_range).margin(50));
  CHECK(measure_speed() > 0);
  wait_for_pose(fixture, boss, ActorPose::volley);
  CHECK(fixture.get_match_clock_seconds() - hold_start_time == approx_seconds(rules.hold_seconds));
  CHECK(measure_speed() == 0);
  fixture.teleport_player(0, fixture.get_position(boss) +
                                 normalize_or(arena_center - fixture.get_position(boss)) * 1200.0F);
  wait_for_pose(fixture, boss, ActorPose::rush);
  CHECK(measure_speed() == Approx(rules.rush_speed).epsilon(0.02));
  CHECK(rules.rush_speed > rules.body.speed);
}

TEST_CASE("the boss circles its target in both directions during Hold") {
  SimulationFixture fixture(
      {.rules = melee_only_boss_rules, .rule_overrides = "boss.hold_time = 30"});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(800));
  std::set<bool> rotation_directions;
  for (int elapsed_seconds = 0; elapsed_seconds < 20; ++elapsed_seconds) {
    const Vec2 start_offset = fixture.get_position(boss) - arena_center;
    fixture.run_for(1);
    rotation_directions.insert(
        compute_cross_product(start_offset, fixture.get_position(boss) - arena_center) > 0);
  }
  CHECK(rotation_directions.size() == 2);
}

TEST_CASE("the boss moves to its target's last known position, then paths around walls") {
  SimulationFixture fixture({.rules = "horde.sight = 2500\nboss.hold_range = 500",
                             .extra_player_position = offset_from_center(2800, -2800),
                             .walls = {make_wall_at(300, 2000)}});
  fixture.teleport_player(0, offset_from_center(-800, -900));
  const HitTarget boss = fixture.spawn_boss(offset_from_center(-800, 1200));
  fixture.run_for(1);
  fixture.teleport_player(0, offset_from_center(900, 1500));
  CHECK(fixture.wait_until([&] {
    return is_within_distance(fixture.get_position(boss), offset_from_center(-800, -900), 300);
  }) < 8);
  fixture.wait_until([&] {
    REQUIRE_FALSE(fixture.state.context.arena.is_blocked(fixture.get_position(boss), 100));
    return fixture.get_actor(boss).pose == ActorPose::hold;
  });
  CHECK(fixture.get_position(boss).x > offset_from_center(300).x);
}

TEST_CASE("the boss neither targets nor hits a player through a wall") {
  SimulationFixture fixture({.rules = melee_only_boss_rules,
                             .rule_overrides = "boss = { body.speed = 0, rush_speed = 0 }",
                             .player_count = 2,
                             .walls = {make_wall_at(60)}});
  fixture.teleport_player(1, arena_center);
  const HitTarget boss = fixture.spawn_boss(offset_from_center(330));
  fixture.run_for(20);
  CHECK(fixture.count_events(EventKind::actor_attacked) +
            fixture.run.enemy_projectiles.fireballs.size() ==
        0);
  fixture.teleport_player(0, offset_from_center(160));
  fixture.run_for(20);
  CHECK(fixture.get_player_damage_taken(0) > 0);
  CHECK(fixture.get_player_damage_taken(1) == 0);

  wait_for_pose(fixture, boss, ActorPose::volley);
  fixture.teleport_player(0, arena_center);
  fixture.run.enemy_projectiles = {};
  wait_for_pose(fixture, boss, ActorPose::swing);
  CHECK(fixture.run.enemy_projectiles.fire_zones.empty());
}

TEST_CASE("a nearer occluded player does not prevent a Volley at a player visible through a gap") {
  const auto make_wall = [](float top, float bottom) {
    return Polygon{offset_from_center(300, top), offset_from_center(340, top),
                   offset_from_center(340, bottom), offset_from_center(300, bottom)};
  };
  SimulationFixture fixture({.rules = "horde.sight = 2500",
                             .player_count = 2,
                             .walls = {make_wall(-3000, -90), make_wall(90, 3000)}});
  fixture.teleport_player(0, offset_from_center(1800));
  fixture.teleport_player(1, offset_from_center(500, 600));
  wait_for_pose(fixture, fixture.spawn_boss(offset_from_center(-200)), ActorPose::volley);
}

TEST_CASE("the boss retargets when its target leaves during any phase of its cycle") {
  SimulationFixture fixture({.rules = melee_only_boss_rules,
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(2000, -2000));
  const HitTarget boss = fixture.spawn_boss(offset_from_center(1000));
  wait_for_pose(fixture, boss,
                GENERATE(ActorPose::hold, ActorPose::volley, ActorPose::rush, ActorPose::swing,
                         ActorPose::slam));
  const std::size_t hit_count = fixture.count_player_hits(0);
  fixture.leave_match(0, generate_leave_mode());
  fixture.wait_until([&] { return fixture.get_player_damage_taken(1) > 0; }, 20);
  CHECK(fixture.count_player_hits(0) == hit_count);
}

TEST_CASE("Swing and Slam still hit other players in range after the target leaves") {
  const auto [pose, damage] =
      GENERATE(std::pair(ActorPose::swing, 7), std::pair(ActorPose::slam, 11));
  SimulationFixture fixture({.rules = melee_only_boss_rules,
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(-2800, -2800));
  wait_for_pose(fixture, fixture.spawn_boss(offset_from_center(1000)), pose);
  fixture.run.enemy_projectiles = {};
  fixture.leave_match(0, generate_leave_mode());
  fixture.teleport_player(1, arena_center);
  fixture.wait_for_event(EventKind::actor_attacked, 1);
  CHECK(fixture.get_player_damage_taken(1) == damage);
}

TEST_CASE("Rain zones still deal damage after the target leaves") {
  SimulationFixture fixture({.rules = "boss = { body.contact_damage = 0, swing.damage = 0 }",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(-2800, -2800));
  wait_for_pose(fixture, fixture.spawn_boss(offset_from_center(1000)), ActorPose::swing);
  fixture.run.enemy_projectiles.fireballs.clear();
  fixture.leave_match(0, generate_leave_mode());
  fixture.teleport_player(1, fixture.run.enemy_projectiles.fire_zones.at(0).from);
  fixture.run_for(1.3);
  CHECK(fixture.get_player_damage_taken(1) >= fixture.rules.boss.rain.damage);
}

TEST_CASE("boss melee damage is lag compensated and skips a player who rejoined after impact") {
  SimulationFixture fixture({.rules = melee_only_boss_rules,
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.render_delay_ticks = 12;
  wait_for_pose(fixture, fixture.spawn_boss(offset_from_center(1000)), ActorPose::slam);
  fixture.run.enemy_projectiles = {};
  fixture.teleport_player(1, arena_center);
  const float previous_damage = fixture.get_player_damage_taken(0);
  fixture.leave_match(0, generate_quit_or_disconnect());
  const Seconds impact_time = fixture.wait_for_event(EventKind::actor_attacked).time;
  fixture.rejoin_player(0);
  CHECK(fixture.wait_for_event(EventKind::player_damaged).time - impact_time ==
        approx_seconds(0.2));
  fixture.run_for(fixture.rules.boss.slam.recovery_seconds);
  CHECK(fixture.get_player_damage_taken(0) == previous_damage);
}

TEST_CASE("a dead boss does not move, attack or block shots, and is removed after 5 s") {
  SimulationFixture fixture({.rules = "boss.body.contact_damage = 10"});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(700));
  const HitTarget other_boss = fixture.spawn_boss(offset_from_center(-2500, -2500));
  for (int orb_role = 0; orb_role < 3; ++orb_role) fixture.kill_target(fixture.get_orb(orb_role));
  fixture.run_tick();
  CHECK(fixture.hit_target(other_boss, Element::physical) == 0);
  fixture.kill_target(boss);
  const Seconds death_time = fixture.get_match_clock_seconds();
  const Vec2 corpse_position = fixture.get_position(boss);
  CHECK(fixture.get_actor(boss).pose == ActorPose::dead);
  CHECK(fixture.count_events(EventKind::boss_died) == 1);
  CHECK(fixture.sum_drop_values(DropKind::experience) == fixture.rules.boss.body.experience);
  const HitTarget enemy_behind_corpse = fixture.spawn_dummy(corpse_position + Vec2{300, 0});
  fixture.teleport_player(0, corpse_position - Vec2{100, 0});
  fixture.press_buttons({.fire = true});
  fixture.run_for(2);
  CHECK((fixture.get_damage_taken(enemy_behind_corpse) > 0 &&
         fixture.get_player_damage_taken() == 0 && fixture.get_position(boss) == corpse_position));
  fixture.wait_until([&] { return !fixture.has_entity(boss); });
  CHECK(fixture.get_match_clock_seconds() - death_time == approx_seconds(5));
  fixture.run_for(30);
  CHECK(fixture.get_snapshot().actors.size() == 1 + 3);
  CHECK(fixture.count_events(EventKind::orb_respawned) == 0);
}

}  // namespace fivefold::test
