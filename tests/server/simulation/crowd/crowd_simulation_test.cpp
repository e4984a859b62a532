#include <deque>
#include <map>
#include <set>

#include "tests/server/simulation/crowd/crowd_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

std::map<EnemySlot, Vec2> collect_positions(const simulation::CrowdSimulation& crowd) {
  std::map<EnemySlot, Vec2> positions;
  crowd.for_each_agent([&](EnemySlot slot, Vec2 position) { positions[slot] = position; });
  return positions;
}

/// Returns the position of every agent `rewind_ticks` ago, using a query that covers the entire
/// arena.
std::map<EnemySlot, Vec2> collect_past_positions(const CrowdFixture& fixture, Tick rewind_ticks) {
  std::map<EnemySlot, Vec2> positions;
  fixture.crowd.for_each_agent_in(
      fixture.arena.get_bounds(), rewind_ticks,
      [&](EnemySlot slot, Vec2 position) { positions[slot] = position; });
  REQUIRE(std::ssize(positions) == fixture.crowd.size());
  return positions;
}

/// Runs one tick with random removals, spawns and impulses.
void run_randomized_tick(CrowdFixture& fixture, Random& random) {
  fixture.crowd.for_each_agent([&](EnemySlot slot, Vec2) {
    if (random.next_bool(0.005F)) fixture.crowd.apply_impulse(slot, random.next_point_in_disc(600));
    if (random.next_bool(0.005F)) fixture.crowd.remove_agent(slot);
  });
  fixture.spawn_random_agents(random.next_bool(0.02F) ? 70 : random.next_int(0, 1), random);
  fixture.crowd.run_tick(fixture.players);
}

TEST_CASE("for_each_agent_in visits exactly the agents in the area at the rewound tick") {
  CrowdFixture fixture(generate_arena("rotated", 1));
  Random random(1);
  fixture.spawn_random_agents(300, random);
  for (Tick tick = 0; tick < 300; ++tick) {
    run_randomized_tick(fixture, random);
    const std::map<EnemySlot, Vec2> positions = collect_positions(fixture.crowd);
    REQUIRE(std::ssize(positions) == fixture.crowd.size());
    const Rect area = Rect::from_center(random.next_point_in_rect(fixture.arena.get_bounds()),
                                        Vec2(random.next_float(50, 2000)));
    const Tick rewind_ticks = tick % (max_rewind_ticks + 1);
    std::multiset<EnemySlot> expected;
    for (const auto& [slot, position] : collect_past_positions(fixture, rewind_ticks)) {
      if (area.contains(position)) expected.insert(slot);
    }
    std::multiset<EnemySlot> actual;
    fixture.crowd.for_each_agent_in(area, rewind_ticks,
                                    [&](EnemySlot slot, Vec2) { actual.insert(slot); });
    REQUIRE(actual == expected);
  }
}

TEST_CASE("Rewound agent positions match the recorded positions within rounding error") {
  CrowdFixture fixture(generate_arena("concave", 1));
  Random random(2);
  fixture.spawn_random_agents(100, random);
  std::deque history(max_rewind_ticks + 1, collect_positions(fixture.crowd));
  float max_error = 0;
  for (Tick tick = 0; tick < 200; ++tick) {
    fixture.crowd.run_tick(fixture.players);
    history.pop_back();
    history.push_front(collect_positions(fixture.crowd));
    for (Tick rewind_ticks = 0; rewind_ticks <= max_rewind_ticks; ++rewind_ticks) {
      const std::map<EnemySlot, Vec2> past_positions =
          collect_past_positions(fixture, rewind_ticks);
      for (const auto& [slot, position] : history[rewind_ticks]) {
        max_error = std::max(max_error, distance(position, past_positions.at(slot)));
      }
    }
  }
  CHECK(max_error < 0.01F);
}

TEST_CASE("An agent in a reused slot does not inherit the previous agent's position history") {
  CrowdFixture fixture(make_empty_arena(4000));
  const EnemySlot first_slot = fixture.crowd.spawn_agent({500, 500}, CrowdFixture::agent_speed);
  fixture.run_for(1);
  fixture.crowd.remove_agent(first_slot);
  CHECK_FALSE(fixture.crowd.is_alive(first_slot));
  REQUIRE(fixture.crowd.spawn_agent({3000, 500}, CrowdFixture::agent_speed) == first_slot);
  CHECK(collect_past_positions(fixture, max_rewind_ticks).at(first_slot) == Vec2(3000, 500));
  CHECK(collect_positions(fixture.crowd) == std::map<EnemySlot, Vec2>{{first_slot, {3000, 500}}});
}

TEST_CASE("CrowdSimulation gives bit-identical positions in every SimdMode") {
  const auto simulate_crowd = [](simulation::SimdMode simd_mode) {
    CrowdFixture fixture(generate_arena("rooms", 1), simd_mode);
    Random random(3);
    fixture.spawn_random_agents(1500, random);
    for (Tick tick = 0; tick < 400; ++tick) run_randomized_tick(fixture, random);
    return collect_positions(fixture.crowd);
  };
  CHECK((simulate_crowd(simulation::SimdMode::generic) ==
         simulate_crowd(simulation::SimdMode::widest)));
}

TEST_CASE("halt_agent stops an agent for the given duration") {
  CrowdFixture fixture(make_empty_arena(4000));
  const EnemySlot agent = fixture.crowd.spawn_agent({500, 500}, CrowdFixture::agent_speed);
  for (Tick tick = GENERATE(range(0, simulation::steering_interval_ticks)); tick < 60; ++tick)
    fixture.crowd.run_tick(fixture.players);
  const Vec2 halt_position = fixture.crowd.get_position(agent);
  fixture.crowd.halt_agent(agent, to_ticks(1));
  fixture.run_for(1);
  CHECK(fixture.crowd.get_position(agent) == halt_position);
  fixture.run_for(0.05);
  CHECK(fixture.crowd.get_position(agent) != halt_position);
}

TEST_CASE("Halted agents do not block a doorway permanently") {
  ArenaDefinition definition = make_empty_arena(4000);
  definition.walls = {make_box_outline({{1000, 0}, {1200, 1925}}),
                      make_box_outline({{1000, 2075}, {1200, 4000}})};
  CrowdFixture fixture(definition);
  for (const Vec2 position :
       {Vec2(1050, 1965), Vec2(1050, 2035), Vec2(1120, 1965), Vec2(1120, 2035)}) {
    fixture.crowd.halt_agent(fixture.crowd.spawn_agent(position, CrowdFixture::agent_speed),
                             to_ticks(100));
  }
  const EnemySlot pursuing_agent =
      fixture.crowd.spawn_agent({500, 2000}, CrowdFixture::agent_speed);
  fixture.run_for(60);
  CHECK(is_within_distance(fixture.crowd.get_position(pursuing_agent), fixture.players[0].position,
                           CrowdFixture::contact_distance));
}

TEST_CASE("apply_impulse displaces an agent by about the given velocity times 0.1 s") {
  CrowdFixture fixture(make_empty_arena(4000));
  const EnemySlot agent = fixture.crowd.spawn_agent({500, 500}, 0);
  fixture.crowd.apply_impulse(agent, {600, 0});
  fixture.run_for(2);
  CHECK(fixture.crowd.get_position(agent).x == Approx(560).margin(15));
  CHECK(fixture.crowd.get_velocity(agent) == Vec2(0, 0));
}

TEST_CASE("Agents stop when there are no pursuit targets") {
  CrowdFixture fixture(make_empty_arena(4000));
  const EnemySlot agent = fixture.crowd.spawn_agent({500, 500}, CrowdFixture::agent_speed);
  fixture.run_for(1);
  fixture.players.clear();
  fixture.run_for(2);
  CHECK(fixture.crowd.get_velocity(agent) == Vec2(0, 0));
}

TEST_CASE(
    "SlotAllocator limits capacity growth, groups consecutive allocations and uses every slot") {
  simulation::SlotAllocator allocator;
  Random random(4);
  std::vector<EnemySlot> allocated_slots;
  for (int batch = 0; batch < 200; ++batch) {
    std::set<int> groups;  // Each group is 32 consecutive slots.
    for (int i = 0; i < 64; ++i)
      groups.insert(allocated_slots.emplace_back(allocator.allocate_slot()) / 32);
    REQUIRE(groups.size() <= 5);
    while (allocated_slots.size() > 1000) {
      std::swap(allocated_slots[random.next_int(0, static_cast<int>(allocated_slots.size()) - 1)],
                allocated_slots.back());
      allocator.free_slot(allocated_slots.back());
      allocated_slots.pop_back();
    }
  }
  CHECK(allocator.get_capacity() <= 2 * 1064 + 32);
  while (allocator.get_allocated_count() < max_enemy_slot_count)
    allocated_slots.push_back(allocator.allocate_slot());
  CHECK(std::set(allocated_slots.begin(), allocated_slots.end()).size() == max_enemy_slot_count);
}

}  // namespace
}  // namespace fivefold::test
