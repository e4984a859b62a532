// Test fixture for CrowdSimulation.
#pragma once

#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/arenas/crowd_metrics.hpp"

namespace fivefold::test {

/// A CrowdSimulation in an arena. The test controls the pursuit targets through `players`.
struct CrowdFixture {
  static constexpr float sight_range = 1800;
  static constexpr float agent_speed = 300;
  static constexpr float player_radius = 40;
  static constexpr float contact_distance = player_radius + horde_agent_radius;

  explicit CrowdFixture(ArenaDefinition definition,
                        simulation::SimdMode simd_mode = simulation::SimdMode::widest)
      : arena(std::move(definition)), crowd(arena, mesh, sight_range, simd_mode) {}

  void run_for(double duration_seconds) {
    for (Tick tick = 0; tick < to_ticks(duration_seconds); ++tick) crowd.run_tick(players);
  }
  void spawn_random_agents(int count, Random& random) {
    for (int i = 0; i < count; ++i) {
      const Vec2 position = mesh.sample_random_point(random);
      crowd.spawn_agent(position, agent_speed * random.next_float(0.9F, 1.1F));
    }
  }

  Arena arena;
  Navmesh mesh{arena, horde_agent_radius};
  simulation::CrowdSimulation crowd;
  std::vector<simulation::PursuitTarget> players{{0, arena.get_definition().player_starts.front()}};
};

}  // namespace fivefold::test
