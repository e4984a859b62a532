// Sentry spawning, patrol, detection and melee attack.
#include <set>

#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

/// The sentry's position and facing are constant until it acquires a target.
constexpr const char* stationary_sentry_rules = "sentry = { body.speed = 0, patrol_radius = 0 }\n";

/// Holds player `id` at `offset` in the sentry's local frame (+x is forward) for up to
/// `timeout_seconds`. Returns true as soon as the sentry is alerted.
bool wait_for_alert(SimulationFixture& fixture, HitTarget sentry, Vec2 offset,
                    Seconds timeout_seconds, PlayerId id = 0) {
  for (Tick remaining_ticks = to_ticks(timeout_seconds);
       remaining_ticks > 0 && !fixture.get_actor(sentry).is_alerted; --remaining_ticks) {
    fixture.teleport_player(id, fixture.get_position(sentry) +
                                    rotate_vector(offset, fixture.get_actor(sentry).facing_angle));
    fixture.run_tick();
  }
  return fixture.get_actor(sentry).is_alerted;
}

}  // namespace

TEST_CASE("sentries spawn near the crates, each with a random visual variant") {
  SimulationFixture fixture(
      {.rules = "sentry = { per_crate = 8, patrol_radius = 400 }",
       .crate_positions = {offset_from_center(2000, 2000), offset_from_center(-2000, 2000),
                           offset_from_center(2000, -2000)}});
  fixture.run_for(1);
  REQUIRE(fixture.run.actors.entries.size() == 24);
  std::set<int> variants;
  for (const simulation::Actor& sentry : fixture.run.actors.entries) {
    variants.insert(sentry.variant);
    CHECK(std::ranges::any_of(fixture.run.crates, [&](const CrateState& crate) {
      return is_within_distance(crate.position, sentry.position, 450);
    }));
  }
  CHECK(variants.size() > 1);
  CHECK(*variants.rbegin() < fixture.rules.sentry.variant_count);
}

TEST_CASE("a sentry patrols at 400 units/s, within patrol_radius + 100 and outside walls") {
  SimulationFixture fixture({.walls = {make_wall_at(1700, 300)}});
  fixture.teleport_player(0, offset_from_center(-2500));
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(1500), 0);
  Vec2 previous_position = offset_from_center(1500);
  float max_speed = 0;
  float max_distance = 0;
  fixture.run_with_observer(60, [&] {
    const Vec2 position = fixture.get_position(sentry);
    REQUIRE_FALSE(fixture.state.context.arena.is_blocked(position, 0));
    max_speed = std::max(max_speed, distance(position, previous_position) * ticks_per_second);
    max_distance = std::max(max_distance, distance(position, offset_from_center(1500)));
    previous_position = position;
  });
  CHECK(max_speed == Approx(400).margin(1));
  CHECK(max_distance > fixture.rules.sentry.patrol_radius / 2);
  CHECK(max_distance < fixture.rules.sentry.patrol_radius + 100);
}

TEST_CASE("a sentry detects a player within 500 units in front of it, but not behind it") {
  SimulationFixture fixture({.rules = stationary_sentry_rules});
  const auto is_detected_at = [&](Vec2 offset) {
    return wait_for_alert(fixture, fixture.spawn_sentry(offset_from_center(1500), 2), offset, 2);
  };
  for (const Vec2 offset : {Vec2{505, 0}, {-10, 400}, {-10, -400}, {-150, 0}}) {
    CHECK_FALSE(is_detected_at(offset));
  }
  for (const Vec2 offset : {Vec2{495, 0}, {10, 400}, {10, -400}}) CHECK(is_detected_at(offset));
}

TEST_CASE("a sentry checks visibility every 0.5 s and detects no player between checks") {
  SimulationFixture fixture({.rules = stationary_sentry_rules});
  for (const Seconds delay_seconds : {1.0, 1.1, 1.3, 1.45}) {
    fixture.run.sentries.clear();
    fixture.run.actors.entries.clear();
    fixture.teleport_player(0, offset_from_center(-2500));
    const HitTarget sentry = fixture.spawn_sentry(offset_from_center(1500), 0);
    fixture.run_for(delay_seconds);
    const Tick next_check_tick = fixture.run.sentries[0].next_sight_check_tick;
    fixture.wait_until([&] { return fixture.match.world_tick >= next_check_tick; });
    CHECK_FALSE(wait_for_alert(fixture, sentry, {300, 0}, 0.5 - tick_seconds));
    CHECK(wait_for_alert(fixture, sentry, {300, 0}, tick_seconds));
  }
}

TEST_CASE("a sentry does not detect a player through a wall") {
  SimulationFixture fixture({.rules = stationary_sentry_rules, .walls = {make_wall_at(1700)}});
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(1500), 0);
  fixture.teleport_player(0, offset_from_center(1900));
  fixture.run_with_observer(5, [&] { fixture.get_actor(sentry).facing_angle = 0; });
  CHECK_FALSE(fixture.get_actor(sentry).is_alerted);
}

TEST_CASE("a damaged sentry targets its first attacker and ignores a nearer player") {
  SimulationFixture fixture({.player_count = 2, .walls = {make_wall_at(0)}});
  fixture.teleport_player(0, offset_from_center(-2500));
  fixture.teleport_player(1, offset_from_center(-2500));
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(2000), 0);
  fixture.hit_target(sentry, Element::physical, 1, 1);
  fixture.run_tick();
  CHECK(fixture.get_actor(sentry).is_alerted);
  fixture.teleport_player(0, offset_from_center(1700));
  fixture.hit_target(sentry, Element::physical, 1, 0);
  fixture.wait_until([&] { return fixture.get_player_damage_taken(1) > 0; });
  CHECK(fixture.get_player_damage_taken(0) == 0);
}

TEST_CASE("a sentry chases, turns, completes its strike, waits a random time and repeats") {
  SimulationFixture fixture(
      {.rules = "sentry = { min_wait = 0.5, max_wait = 2, turn_speed = 180 }"});
  const MeleeDefinition& strike = fixture.rules.sentry.strike;
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(150), 0);
  fixture.hit_target(sentry, Element::physical, 1);
  // The sentry faces away from the player, and turning 180 degrees takes 1 s.
  CHECK(fixture.wait_until([&] { return fixture.get_actor(sentry).pose == ActorPose::swing; }) ==
        approx_seconds(1));
  std::set<Tick> distinct_wait_ticks;
  for (int iteration = 0; iteration < 8; ++iteration) {
    fixture.wait_until([&] { return fixture.get_actor(sentry).pose == ActorPose::swing; });
    const Vec2 attack_position = fixture.get_position(sentry);
    const Vec2 direction_to_player =
        normalize_or(fixture.get_player().get_position() - attack_position);
    CHECK(dot(to_direction(fixture.get_actor(sentry).facing_angle), direction_to_player) > 0.95F);
    const float previous_damage = fixture.get_player_damage_taken();
    const bool should_dodge = iteration % 2 == 1;
    if (!should_dodge) fixture.run_for(strike.windup_seconds + 0.05);
    fixture.teleport_player(
        0, attack_position.x > arena_center.x ? offset_from_center(-600) : offset_from_center(600));
    const Seconds remaining_swing_seconds =
        fixture.wait_until([&] { return fixture.get_actor(sentry).pose != ActorPose::swing; });
    CHECK(remaining_swing_seconds ==
          approx_seconds(strike.recovery_seconds + (should_dodge ? strike.windup_seconds : -0.05)));
    CHECK(fixture.get_player_damage_taken() - previous_damage ==
          approx_health(should_dodge ? 0 : strike.damage));
    CHECK((fixture.get_position(sentry) == attack_position));
    const Seconds wait_seconds =
        fixture.wait_until([&] { return fixture.get_position(sentry) != attack_position; });
    CHECK((wait_seconds >= 0.5 && wait_seconds <= 2.05));
    distinct_wait_ticks.insert(to_ticks(wait_seconds));
  }
  CHECK(distinct_wait_ticks.size() >= 6);
}

TEST_CASE("a sentry targets the nearest visible player and ignores a disconnected player") {
  const PlayerId nearest_player = GENERATE(0, 1);
  SimulationFixture fixture({.rules = stationary_sentry_rules,
                             .player_count = 3,
                             .extra_player_position = no_extra_player});
  fixture.spawn_sentry(offset_from_center(1500), 0);
  fixture.teleport_player(2, offset_from_center(1600));
  fixture.teleport_player(nearest_player, offset_from_center(1800));
  fixture.teleport_player(1 - nearest_player, offset_from_center(1900));
  fixture.leave_match(2, LeaveMode::disconnect);
  fixture.run_for(0.6);
  CHECK(fixture.run.sentries[0].target == nearest_player);
}

TEST_CASE("a sentry returns to its patrol area if its target leaves the match in any AI phase") {
  using simulation::SentryAiPhase;
  const SentryAiPhase phase = GENERATE(SentryAiPhase::chase, SentryAiPhase::turn,
                                       SentryAiPhase::strike, SentryAiPhase::wait);
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, offset_from_center(-2500, -2500));
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(2000), 0);
  fixture.hit_target(sentry, Element::physical, 1);
  fixture.run_for(2);
  fixture.wait_until([&] { return fixture.run.sentries[0].phase == phase; });
  const std::size_t hit_count = fixture.count_player_hits(0);
  fixture.leave_match(0, generate_leave_mode());
  fixture.run_for(15);
  CHECK((!fixture.get_actor(sentry).is_alerted && fixture.count_player_hits(0) == hit_count));
  CHECK(is_within_distance(fixture.get_position(sentry), offset_from_center(2000),
                           fixture.rules.sentry.patrol_radius + 100));
}

TEST_CASE("a sentry whose target leaves the match completes its strike, then targets an attacker") {
  SimulationFixture fixture({.player_count = 3, .extra_player_position = no_extra_player});
  fixture.teleport_player(2, offset_from_center(2500));
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(150), pi);
  fixture.hit_target(sentry, Element::physical, 1);
  fixture.wait_until([&] { return fixture.get_actor(sentry).pose == ActorPose::swing; });
  fixture.leave_match(0, generate_leave_mode());
  fixture.hit_target(sentry, Element::physical, 1, 2);
  fixture.teleport_player(1, arena_center);
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 1);
  CHECK(fixture.wait_for_event(EventKind::player_damaged).player_id == 2);
}

TEST_CASE("a sentry does not stay alerted when its attacker leaves the match immediately") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(2000), 0);
  fixture.hit_target(sentry, Element::physical, 1);
  fixture.leave_match(0, generate_leave_mode());
  fixture.run_for(1);
  CHECK_FALSE(fixture.get_actor(sentry).is_alerted);
}

TEST_CASE("a restocked crate respawns its dead sentry once no player is nearby") {
  SimulationFixture fixture({.rules = "crates = { cost = 0, restock = 1 }\nsentry.per_crate = 1",
                             .crate_positions = {offset_from_center(2000)}});
  fixture.run_for(0.1);
  fixture.kill_target({HitTargetKind::actor, fixture.run.sentries.at(0).actor_id});
  fixture.teleport_player(0, offset_from_center(2000));
  fixture.press_buttons({.interact = true});
  fixture.run_for(2);
  CHECK(fixture.count_events(EventKind::sentry_spawned) == 1);
  fixture.teleport_player(0, arena_center);
  fixture.wait_for_event(EventKind::sentry_spawned, 0.1);
}

TEST_CASE("killing a sentry cancels its strike, and its corpse is removed after 5 s") {
  SimulationFixture fixture;
  const HitTarget sentry = fixture.spawn_sentry(offset_from_center(300), pi);
  fixture.hit_target(sentry, Element::physical, 1);
  fixture.wait_until([&] { return fixture.get_actor(sentry).pose == ActorPose::swing; });
  fixture.kill_target(sentry);
  CHECK(fixture.get_snapshot().actors.at(0).pose == ActorPose::dead);
  CHECK(fixture.wait_until([&] { return !fixture.has_entity(sentry); }) == approx_seconds(5));
  CHECK(fixture.get_player_damage_taken() == 0);
}

}  // namespace fivefold::test
