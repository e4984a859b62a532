// Level of detail: off-screen agents are steered less often, which must not be noticeable.
#include "shared/game_state/snapshot.hpp"
#include "tests/server/simulation/crowd/crowd_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

/// A crowd at low x queues at a doorway that is outside the view of the player at high x.
struct DoorQueueFixture : CrowdFixture {
  static constexpr int agent_count = 1500;
  static constexpr float door_x = 5000;

  static ArenaDefinition make_arena_definition(float door_width) {
    ArenaDefinition definition = make_empty_arena(16000);
    definition.walls = {make_box_outline({{door_x, 0}, {door_x + 100, 8000 - door_width / 2}}),
                        make_box_outline({{door_x, 8000 + door_width / 2}, {door_x + 100, 16000}})};
    return definition;
  }

  explicit DoorQueueFixture(float door_width) : CrowdFixture(make_arena_definition(door_width)) {
    players[0].position = {14000, 8000};
    Random random(1);
    for (int i = 0; i < agent_count; ++i) {
      crowd.spawn_agent(random.next_point_in_rect({{500, 5000}, {door_x - 100, 11000}}),
                        agent_speed);
    }
  }

  /// Runs for `duration_seconds`, removing the agents that have passed the doorway.
  void run_and_remove_exited_agents(int duration_seconds) {
    for (int second = 0; second < duration_seconds; ++second) {
      run_for(1);
      crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
        if (position.x > door_x + 400) crowd.remove_agent(slot);
      });
    }
  }
};

TEST_CASE("An off-screen queue keeps its spacing and has about the on-screen throughput") {
  DoorQueueFixture offscreen_queue(300);
  DoorQueueFixture onscreen_queue(300);
  onscreen_queue.players[0].position = {DoorQueueFixture::door_x + 1200, 8000};
  offscreen_queue.run_and_remove_exited_agents(40);
  onscreen_queue.run_and_remove_exited_agents(40);
  CHECK(compute_mean_overlap(offscreen_queue.crowd) < 0.05);
  CHECK(count_agents_inside_walls(offscreen_queue.crowd, offscreen_queue.arena) == 0);
  CHECK(onscreen_queue.crowd.size() < DoorQueueFixture::agent_count - 100);
  CHECK(DoorQueueFixture::agent_count - offscreen_queue.crowd.size() ==
        Approx(DoorQueueFixture::agent_count - onscreen_queue.crowd.size()).epsilon(0.25));
}

TEST_CASE("Queued off-screen agents respond to an impulse within one steering step") {
  DoorQueueFixture fixture(300);
  fixture.run_and_remove_exited_agents(20);
  fixture.crowd.for_each_agent(
      [&](EnemySlot slot, Vec2) { fixture.crowd.apply_impulse(slot, {-2000, 0}); });
  for (Tick tick = 0; tick < simulation::steering_interval_ticks; ++tick)
    fixture.crowd.run_tick(fixture.players);
  int unaffected_count = 0;
  fixture.crowd.for_each_agent([&](EnemySlot slot, Vec2) {
    unaffected_count += fixture.crowd.get_velocity(slot).x > -100 ? 1 : 0;
  });
  CHECK(unaffected_count == 0);
}

TEST_CASE("An agent travels the same distance off-screen as on-screen") {
  CrowdFixture fixture(make_empty_arena(16000));
  fixture.players[0].position = {1000, 8000};
  const EnemySlot offscreen_agent =
      fixture.crowd.spawn_agent({15000, 8000}, CrowdFixture::agent_speed);
  const EnemySlot onscreen_agent =
      fixture.crowd.spawn_agent({1000 + view_half_size.x, 8000}, CrowdFixture::agent_speed);
  fixture.run_for(1);
  const Vec2 offscreen_start = fixture.crowd.get_position(offscreen_agent);
  const Vec2 onscreen_start = fixture.crowd.get_position(onscreen_agent);
  fixture.run_for(5);
  CHECK(distance(fixture.crowd.get_position(offscreen_agent), offscreen_start) ==
        Approx(distance(fixture.crowd.get_position(onscreen_agent), onscreen_start)).epsilon(0.02));
}

TEST_CASE("A distant agent turns toward a teleported player within 2.2 s") {
  CrowdFixture fixture(make_empty_arena(16000));
  fixture.players[0].position = {1000, 1000};
  const EnemySlot agent = fixture.crowd.spawn_agent({8000, 15000}, CrowdFixture::agent_speed);
  fixture.run_for(GENERATE(0.5, 2.2, 5.9));
  CHECK(fixture.crowd.get_velocity(agent).x < 0);
  fixture.players[0].position = {15000, 8000};
  fixture.run_for(2.2);
  CHECK(dot(normalize_or(fixture.crowd.get_velocity(agent)),
            normalize_or(fixture.players[0].position - fixture.crowd.get_position(agent))) > 0.85F);
}

}  // namespace
}  // namespace fivefold::test
