// Drops, experience and levels.
#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {

TEST_CASE("a killed enemy is removed and drops experience that persists until collected") {
  SimulationFixture fixture({.rules = "enemies.dummy.body.experience = 7"});
  const HitTarget enemy = fixture.spawn_dummy(offset_from_center(900));
  fixture.kill_target(enemy);
  CHECK_FALSE(fixture.has_entity(enemy));
  CHECK(fixture.count_events(EventKind::enemy_died) == 1);
  fixture.run_for(60);
  CHECK(fixture.get_snapshot().drops.size() == 1);
  CHECK(fixture.get_player().progress.experience == 0);
  fixture.get_input().move_x = 127;
  fixture.run_for(2);
  CHECK(fixture.get_snapshot().drops.empty());
  CHECK(fixture.get_player().progress.experience == 7);
}

TEST_CASE("experience gain is the drop value times the EXP card's multiplier") {
  SimulationFixture fixture({.rules = "cards.exp.per_level.experience = 0.25"});
  fixture.grant_card("exp", 2);
  fixture.collect_drop(10);
  CHECK(fixture.get_player().progress.experience == 15);
}

TEST_CASE("each level requires 1.1 times the experience of the previous level") {
  SimulationFixture fixture({.rules = "progression.first_level = 100"});
  std::uint32_t level = 1;
  for (const float required_experience : {100.0F, 110.0F, 121.0F, 133.1F, 146.41F}) {
    fixture.collect_drop(required_experience - 0.1F);
    CHECK(fixture.get_player().progress.level == level);
    fixture.collect_drop(0.101F);
    CHECK(fixture.get_player().progress.level == ++level);
  }
}

TEST_CASE("excess experience carries over across multiple level-ups") {
  SimulationFixture fixture({.rules = "progression.first_level = 100"});
  fixture.collect_drop(100 + 110 + 121 + 5);
  CHECK(fixture.get_player().progress.level == 4);
  CHECK(fixture.get_player().progress.experience == Approx(5).margin(0.001));
  CHECK(fixture.get_snapshot().local_player.pending_pick_count == 3);
}

TEST_CASE("the level is clamped to 9999 for a very large experience gain") {
  SimulationFixture fixture({.rules = "progression = { first_level = 1, level_growth = 1 }"});
  fixture.collect_drop(1e12F);
  CHECK(fixture.get_player().progress.level == 9999);
}

TEST_CASE("a drop in range of two players is collected once, never by a disconnected player") {
  SimulationFixture fixture({.player_count = 2, .extra_player_position = no_extra_player});
  fixture.teleport_player(1, arena_center);
  fixture.collect_drop(10);
  CHECK(fixture.get_player(1).progress.experience == 10);
  fixture.teleport_player(1, offset_from_center(2000));
  fixture.leave_match(0, LeaveMode::disconnect);
  fixture.kill_target(fixture.spawn_dummy(arena_center), 1);
  fixture.run_for(1);
  CHECK(fixture.sum_drop_values(DropKind::experience) == 1);
}

TEST_CASE("nearby drops merge, the drop count is bounded and total experience is conserved") {
  SimulationFixture fixture({.rules = "progression.max_drops = 50"});
  for (int i = 0; i < 5; ++i) fixture.kill_target(fixture.spawn_dummy(offset_from_center(900)));
  CHECK(fixture.run.drops.size() == 1);
  Random random(1);
  for (int i = 0; i < 500; ++i)
    fixture.kill_target(
        fixture.spawn_dummy(offset_from_center(1700) + random.next_point_in_disc(1200)));
  CHECK(fixture.run.drops.size() <= 50);
  CHECK(fixture.sum_drop_values(DropKind::experience) == 505);
}

TEST_CASE("required experience scales with player count and preserves the progress fraction") {
  SimulationFixture fixture({.rules = "progression = { first_level = 100, need_per_teammate = 1 }",
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  const auto get_level_progress = [&] {
    return fixture.get_snapshot().local_player.level_progress;
  };
  fixture.collect_drop(150, 1);
  CHECK(get_level_progress() == Approx(0.75));
  fixture.leave_match(1, generate_quit_or_disconnect());
  fixture.collect_drop(5);
  CHECK(get_level_progress() == Approx(0.8));
  fixture.rejoin_player(1);
  fixture.collect_drop(10);
  CHECK(get_level_progress() == Approx(0.85));
  CHECK(fixture.get_player().progress.level == 1);
}

TEST_CASE("drops persist after the killer leaves, and are shared with disconnected teammates") {
  SimulationFixture fixture({.player_count = 3, .extra_player_position = no_extra_player});
  fixture.kill_target(fixture.spawn_dummy(offset_from_center(900)), 1);
  fixture.leave_match(2, LeaveMode::disconnect);
  fixture.leave_match(1, generate_leave_mode());
  fixture.teleport_player(0, offset_from_center(900));
  fixture.wait_for_event(EventKind::drop_collected);
  fixture.collect_drop(10, 0, DropKind::gold);
  CHECK((fixture.get_player(2).progress.experience == 1 && fixture.get_player(2).gold == 10));
}

}  // namespace fivefold::test
