// Spawn schedules, positions, probabilities and difficulty scaling.
#include <map>

#include "server/simulation/systems/spawning/wave_spawner.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// Runs until `end_time`, removing all enemies and actors after each tick so that no time is spent
/// simulating them.
void run_spawners_until(SimulationFixture& fixture, Seconds end_time) {
  while (fixture.get_match_clock_seconds() < end_time) {
    fixture.run_tick();
    if (fixture.state.enemies.crowd.size() > 0) fixture.state.enemies.clear();
    fixture.run.bosses.clear();
    fixture.run.actors.entries.clear();
  }
}

/// Returns the number of enemies spawned between `from` and `to`, averaged over `seed_count` seeds
/// and keyed by enemy name; "all" is the total. Runs only the wave spawner, and only on wave ticks.
std::map<std::string, double> compute_mean_spawn_counts(SimulationFixture& fixture, Seconds from,
                                                        Seconds to, int seed_count) {
  std::vector<Tick> wave_ticks;
  for (simulation::SpawnSchedule schedule(fixture.rules.waves.schedule, to_ticks(from));
       schedule.get_next_spawn_tick() <= to_ticks(to);
       schedule.consume_due_spawn(schedule.get_next_spawn_tick())) {
    wave_ticks.push_back(schedule.get_next_spawn_tick());
  }
  std::vector<simulation::SpawnRequest> spawns;
  for (int seed = 1; seed <= seed_count; ++seed) {
    fixture.state.context.random = Random(seed);
    fixture.state.context.events.clear();
    simulation::WaveSpawner spawner(fixture.rules, to_ticks(from), 0);
    for (const Tick wave_tick : wave_ticks) {
      request_due_spawns(
          spawner, {fixture.state.context, fixture.state.horde_mesh, fixture.state.player_registry},
          wave_tick, 0, spawns);
    }
  }
  std::map<std::string, double> mean_counts{
      {"all", static_cast<double>(spawns.size()) / seed_count}};
  for (std::size_t enemy_index = 0; enemy_index < fixture.rules.enemies.size(); ++enemy_index) {
    mean_counts[fixture.rules.enemies[enemy_index].name] =
        static_cast<double>(
            std::ranges::count(spawns, enemy_index, &simulation::SpawnRequest::kind)) /
        seed_count;
  }
  return mean_counts;
}

/// Returns the fraction of 60,000 calls to `draw_sample` that return true when the match clock is
/// at `minutes`:`seconds`.
template <class Sampler>
double estimate_probability_at(int minutes, int seconds, Sampler draw_sample) {
  const WaveRules rules = load_test_rules().waves;
  Random random(1);
  int success_count = 0;
  for (int i = 0; i < 60'000; ++i)
    success_count += draw_sample(rules, to_ticks(minutes * 60 + seconds), random);
  return success_count / 60'000.0;
}

/// Matches a time within one tick, with no relative tolerance.
Approx approx_within_tick(Seconds expected_seconds) {
  return Approx(expected_seconds).epsilon(0).margin(tick_seconds);
}

std::vector<HitTarget> get_enemy_targets(SimulationFixture& fixture) {
  std::vector<HitTarget> targets;
  fixture.state.enemies.crowd.for_each_agent(
      [&](EnemySlot slot, Vec2) { targets.push_back({HitTargetKind::enemy, slot}); });
  return targets;
}

}  // namespace

TEST_CASE("a bundled arena has spawners at 4 corners and 3 sides, and a boss gate on the fourth") {
  const ArenaDefinition arena_definition =
      load_arena(GENERATE(from_range(bundled_arena_names))).definition;
  REQUIRE(arena_definition.spawners.size() == 7);
  REQUIRE(arena_definition.boss_gates.size() == 1);
  // Each spawner and the boss gate occupy a different outer cell of a 3 x 3 grid.
  const auto get_cell_index = [&](Vec2 point) {
    const Vec2 normalized_position = point / arena_definition.size;
    return std::lround(normalized_position.x * 2) + 3 * std::lround(normalized_position.y * 2);
  };
  std::vector<long> cell_indices{get_cell_index(arena_definition.boss_gates[0])};
  CHECK(cell_indices[0] % 2 == 1);
  for (const Vec2 spawner : arena_definition.spawners)
    cell_indices.push_back(get_cell_index(spawner));
  std::ranges::sort(cell_indices);
  CHECK(cell_indices == std::vector<long>{0, 1, 2, 3, 5, 6, 7, 8});
}

TEST_CASE("waves and bosses follow their schedules, with minimum intervals of 0.5 s and 30 s") {
  SimulationFixture fixture({.extra_player_position = no_extra_player,
                             .mode = "classic",
                             .should_apply_fixture_rules = false,
                             .practice = {.is_invulnerable = true}});
  run_spawners_until(fixture, 3600);

  const auto wave_events = fixture.get_events(EventKind::wave_started);
  REQUIRE(wave_events.size() > 1000);
  CHECK(wave_events[0].time == approx_within_tick(10));
  CHECK(wave_events[1].time == approx_within_tick(19.97));
  CHECK(wave_events[2].time == approx_within_tick(29.91));
  CHECK(wave_events[49].time == approx_within_tick(464.95));
  CHECK(wave_events[99].time == approx_within_tick(865.05));
  CHECK(wave_events[899].time == approx_within_tick(10 * (1 - std::pow(0.997, 900)) / 0.003));
  CHECK(wave_events.back().time - wave_events[wave_events.size() - 101].time ==
        approx_within_tick(50));

  const auto boss_events = fixture.get_events(EventKind::boss_spawned);
  REQUIRE(boss_events.size() > 20);
  CHECK(boss_events[0].time == approx_within_tick(8 * 60));
  CHECK(boss_events[1].time == approx_within_tick(14 * 60 + 24));
  CHECK(boss_events[2].time == approx_within_tick(19 * 60 + 31.2));
  CHECK(boss_events[3].time == approx_within_tick(23 * 60 + 36.96));
  CHECK(boss_events[4].time == approx_within_tick(26 * 60 + 53.57));
  CHECK(boss_events.back().time - boss_events[boss_events.size() - 2].time ==
        approx_within_tick(30));

  CHECK(fixture.count_events(EventKind::formation_spawned) == 0);
}

TEST_CASE("survival and versus follow the classic wave schedule from a practice start time") {
  SimulationFixture fixture({.mode = GENERATE("survival", "versus"),
                             .should_apply_fixture_rules = false,
                             .practice = {.start_seconds = 460, .is_invulnerable = true}});
  CHECK(fixture.wait_for_event(EventKind::wave_started).time == approx_within_tick(464.95));
  CHECK(fixture.get_snapshot().match.next_boss_tick ==
        (fixture.rules.match.is_free_for_all ? 0 : to_ticks(480)));
}

TEST_CASE("the spawn probability is 31/60 at 0:00, 35/60 at 8:00 and 41/60 at 20:00") {
  const auto [minutes, seconds, expected_sixtieths] = GENERATE(
      std::tuple(0, 0, 31), std::tuple(1, 59, 31), std::tuple(2, 0, 32), std::tuple(7, 59, 34),
      std::tuple(8, 0, 35), std::tuple(20, 0, 41), std::tuple(58, 0, 60));
  CHECK(60 * estimate_probability_at(minutes, seconds, simulation::roll_pack_spawn) ==
        Approx(expected_sixtieths).margin(0.45));
}

TEST_CASE("the special enemy probability rises from 0 by 0.1 at minutes 3, 6, 15 and 30") {
  const auto [minute, expected_tenths] =
      GENERATE(std::pair(3, 1), std::pair(6, 2), std::pair(15, 3), std::pair(30, 4));
  CHECK(10 * estimate_probability_at(minute - 1, 59, simulation::roll_special_pack) ==
        Approx(expected_tenths - 1).margin(0.1));
  CHECK(10 * estimate_probability_at(minute, 0, simulation::roll_special_pack) ==
        Approx(expected_tenths).margin(0.1));
}

TEST_CASE("a solo classic run spawns 194 enemies on average by 8:00, and 1,173 by 30:00") {
  SimulationFixture fixture({.extra_player_position = no_extra_player,
                             .mode = "classic",
                             .should_apply_fixture_rules = false});
  // Per-run standard deviations are 9.4 and 20; each margin is 4 standard errors plus rounding.
  CHECK(compute_mean_spawn_counts(fixture, 0, 8 * 60, 1000)["all"] == Approx(194).margin(1.7));
  CHECK(compute_mean_spawn_counts(fixture, 0, 30 * 60, 300)["all"] == Approx(1173).margin(5));
}

TEST_CASE("special enemies are uniformly Shooter, Blaster or Boomer, and the rest are Chasers") {
  SimulationFixture fixture({.extra_player_position = no_extra_player,
                             .mode = "classic",
                             .should_apply_fixture_rules = false});
  auto early_counts = compute_mean_spawn_counts(fixture, 0, 179, 100);
  CHECK(early_counts["chaser"] == early_counts["all"]);
  auto late_counts = compute_mean_spawn_counts(fixture, 15 * 60, 30 * 60 - 1, 100);
  for (const char* kind : {"shooter", "blaster", "boomer"}) {
    CHECK(late_counts[kind] / late_counts["all"] == Approx(0.1).margin(0.005));
  }
}

TEST_CASE("in classic, each spawner spawns one enemy per connected player, living or dead") {
  SimulationFixture fixture({.rules = "waves.spawn_base = 60\nplayer.stats.max_health = 10000",
                             .player_count = 3,
                             .extra_player_position = no_extra_player,
                             .mode = "classic",
                             .should_apply_fixture_rules = false});
  fixture.wait_for_event(EventKind::wave_started);
  CHECK(fixture.match.enemy_count == 7 * 3);
  for (const Vec2 spawner : fixture.state.context.arena.get_definition().spawners) {
    CHECK(std::ranges::count_if(get_enemy_targets(fixture), [&](HitTarget enemy) {
            return is_within_distance(fixture.get_position(enemy), spawner, 400);
          }) == 3);
  }
  fixture.kill_player(1);
  fixture.leave_match(2, generate_quit_or_disconnect());
  fixture.wait_for_event(EventKind::wave_started);
  CHECK(fixture.match.enemy_count == 7 * 3 + 7 * 2);
}

TEST_CASE("survival packs grow with time and player count, and special packs are mostly Chasers") {
  SimulationFixture fixture(
      {.rules = "waves = { opening_pack = 0, spawn_base = 60, special_sides = 1 }",
       .extra_player_position = no_extra_player,
       .should_apply_fixture_rules = false});
  auto wave_counts = compute_mean_spawn_counts(fixture, 860, 870, 1);
  CHECK(wave_counts["all"] > compute_mean_spawn_counts(fixture, 460, 470, 1)["all"]);
  const PlayerId late_player = fixture.connect_player("Late");
  fixture.run_tick();
  CHECK(wave_counts["all"] == compute_mean_spawn_counts(fixture, 860, 870, 1)["all"]);
  fixture.send_command(command::SetReady{}, late_player);
  fixture.run_tick();
  CHECK(wave_counts["all"] < compute_mean_spawn_counts(fixture, 860, 870, 1)["all"]);
  fixture.leave_match(late_player, generate_quit_or_disconnect());
  CHECK(wave_counts["all"] == compute_mean_spawn_counts(fixture, 860, 870, 1)["all"]);
  CHECK(wave_counts["chaser"] > wave_counts["all"] / 2);
  CHECK(wave_counts["chaser"] < wave_counts["all"]);
}

TEST_CASE("the opening pack scales with connected players and spawns at opening_distance") {
  const int player_count = GENERATE(1, 2);
  SimulationFixture fixture(
      {.rules = "waves = { opening_pack = 20, opening_distance = 2400, pack_per_teammate = 1 }",
       .player_count = player_count + 1,
       .extra_player_position = no_extra_player,
       .warmup_seconds = 1});
  fixture.leave_match(player_count, generate_quit_or_disconnect());
  fixture.wait_for_phase(MatchPhase::in_progress);
  CHECK(fixture.match.enemy_count == 20U * player_count);
  for (const HitTarget enemy : get_enemy_targets(fixture)) {
    CHECK(distance(fixture.get_position(enemy), arena_center) == Approx(2400).margin(400));
  }
}

TEST_CASE("the boss spawns at its gate with health scaled by the player count") {
  const int player_count = GENERATE(1, 3);
  SimulationFixture fixture({.rules = "boss = { schedule.first = 1, health_per_teammate = 0.5 }",
                             .player_count = player_count + 1,
                             .extra_player_position = no_extra_player});
  fixture.leave_match(player_count, generate_quit_or_disconnect());
  const HitTarget boss{HitTargetKind::actor,
                       fixture.wait_for_event(EventKind::boss_spawned).subject_id};
  const double health_multiplier = player_count == 1 ? 1 : 2;
  CHECK(is_within_distance(fixture.get_position(boss),
                           fixture.state.context.arena.get_definition().boss_gates[0], 50));
  CHECK(fixture.get_health(boss).hit_points ==
        Approx(fixture.rules.boss.body.health * health_multiplier));
  CHECK(fixture.get_health(fixture.get_orb(0)).hit_points ==
        Approx(fixture.rules.boss.orb_health * health_multiplier));
}

TEST_CASE("boss health rescales when the player count changes, preserving the health fraction") {
  SimulationFixture fixture(
      {.rules = "boss = { body.health = 1000, orb_health = 100, health_per_teammate = 1 }",
       .player_count = 2,
       .extra_player_position = no_extra_player});
  const HitTarget boss = fixture.spawn_boss(offset_from_center(2500));
  fixture.hit_target(fixture.get_orb(0), Element::physical);
  fixture.kill_target(fixture.get_orb(1));
  const auto check_boss_health = [&](float player_count) {
    fixture.run_tick();
    CHECK(fixture.get_health(boss).hit_points == Approx(1000 * player_count));
    CHECK(fixture.get_health(fixture.get_orb(0)).hit_points == Approx(70 * player_count));
    CHECK(fixture.get_damage_taken(fixture.get_orb(1)) == Approx(100 * player_count));
  };
  check_boss_health(2);
  fixture.leave_match(1, generate_quit_or_disconnect());
  check_boss_health(1);
  fixture.rejoin_player(1);
  fixture.join_player("Late");
  check_boss_health(3);
}

TEST_CASE("enemy health and damage scale with the match clock") {
  SimulationFixture fixture({.rules =
                                 "waves = { schedule.first = 600, pack_per_minute_squared = 0 }\n"
                                 "horde = { health_per_minute = 0.1, health_growth = 1.02, "
                                 "damage_per_minute = 0.2 }",
                             .practice = {.start_seconds = 599}});
  fixture.wait_for_event(EventKind::wave_started);
  const EnemySlot slot = get_enemy_targets(fixture).at(0).id;
  const auto& enemy = fixture.state.enemies.records[slot];
  CHECK(fixture.state.enemies.health[slot].hit_points ==
        Approx(fixture.rules.enemies[enemy.kind].body.health * 2 * std::pow(1.02, 10))
            .epsilon(0.001));
  CHECK(enemy.damage_multiplier == Approx(3).epsilon(0.001));
}

TEST_CASE("max_alive limits enemies and bosses, and suppressed spawns add health to later ones") {
  SimulationFixture fixture({.rules =
                                 "waves = { schedule.first = 1, spawn_base = 60, pack = 5 }\n"
                                 "horde.max_alive = 20\n"
                                 "boss = { schedule = { first = 1, min_gap = 1 }, max_alive = 2 }",
                             .practice = {.is_invulnerable = true}});
  fixture.run_for(10.5);
  CHECK(fixture.match.enemy_count == 20);
  REQUIRE(fixture.run.bosses.size() == 2);
  fixture.state.enemies.clear();
  const simulation::Boss first_boss = fixture.run.bosses[0];
  for (const EntityId actor_id :
       {first_boss.orb_ids[0], first_boss.orb_ids[1], first_boss.orb_ids[2], first_boss.actor_id}) {
    fixture.kill_target({HitTargetKind::actor, actor_id});
    fixture.run_tick();
  }
  const HitTarget boss{HitTargetKind::actor,
                       fixture.wait_for_event(EventKind::boss_spawned, 1).subject_id};
  fixture.run_for(1);
  CHECK(fixture.get_health(boss).max_hit_points > fixture.rules.boss.body.health);
  CHECK(fixture.get_health(get_enemy_targets(fixture).at(0)).max_hit_points >
        fixture.rules.enemies[0].body.health);
}

TEST_CASE("spawns respect spawn_clearance around living, dead and disconnected players") {
  SimulationFixture fixture({.rules = "waves = { schedule.first = 1, spawn_base = 60, pack = 30 }\n"
                                      "boss.schedule.first = 1\nhorde.spawn_clearance = 900",
                             .player_count = 3,
                             .extra_player_position = no_extra_player,
                             .seed = GENERATE(1U, 2U, 3U)});
  const ArenaDefinition& arena_definition = fixture.state.context.arena.get_definition();
  const std::array positions{arena_definition.spawners[0], arena_definition.spawners[4],
                             arena_definition.boss_gates[0]};
  for (const PlayerId id : {0, 1, 2}) fixture.teleport_player(id, positions[id]);
  fixture.kill_player(1);
  fixture.leave_match(2, LeaveMode::disconnect);
  fixture.wait_for_event(EventKind::wave_started);
  auto spawned_enemies = get_enemy_targets(fixture);
  CHECK(spawned_enemies.size() >= 7 * 30);
  spawned_enemies.push_back({HitTargetKind::actor, fixture.run.bosses.at(0).actor_id});
  for (const Vec2 position : positions) {
    CHECK(std::ranges::none_of(spawned_enemies, [&](HitTarget enemy) {
      return is_within_distance(fixture.get_position(enemy), position, 850);
    }));
  }
}

TEST_CASE("practice mode maintains an enemy count above max_alive with invulnerable players") {
  SimulationFixture fixture({.rules = "horde.max_alive = 10",
                             .practice = {.is_invulnerable = true, .maintained_enemy_count = 200}});
  CHECK(fixture.match.enemy_count == 200);
  fixture.kill_target(get_enemy_targets(fixture).at(0));
  fixture.run_for(10);
  CHECK(fixture.match.enemy_count == 200);
  CHECK((fixture.count_events(EventKind::player_damaged) > 0 &&
         fixture.get_player_damage_taken() == 0));
}

}  // namespace fivefold::test
