// The `chase` subcommand: spawns Chasers at the spawners, and measures the fraction that reach a
// stationary player at the arena's first player start position.

#include <print>

#include "tests/bench/subcommand.hpp"
#include "tests/support/arenas/crowd_metrics.hpp"

namespace fivefold::bench {
namespace {

struct PathfindingBenchmarkOptions {
  int enemy_count = 300;
  double duration_seconds = 120;
};

void run_pathfinding_benchmark(const CommonBenchmarkOptions& common_options,
                               const PathfindingBenchmarkOptions& options) {
  const simulation::MatchConfig config = make_match_config(common_options);
  const Arena& arena = *config.arena;
  const HordeRules& rules = config.rules->horde;
  const double build_start_time = get_cpu_seconds();
  const Navmesh mesh(arena, horde_agent_radius);
  simulation::CrowdSimulation crowd(arena, mesh, rules.sight_range);
  const double build_seconds = get_cpu_seconds() - build_start_time;

  Random random(common_options.seed);
  const std::vector<Vec2>& spawners = arena.get_definition().spawners;
  const float speed = config.rules->enemies[rules.default_enemy_index].body.speed;
  for (int enemy_index = 0; enemy_index < options.enemy_count; ++enemy_index) {
    crowd.spawn_agent(
        spawners[enemy_index % spawners.size()],
        speed * (1 + random.next_float(-rules.speed_variation, rules.speed_variation)));
  }

  const simulation::PursuitTarget target{0, arena.get_definition().player_starts.front()};
  const Tick tick_count = to_ticks(options.duration_seconds);
  int max_inside_wall_count = 0;
  double step_seconds = 0;
  for (Tick tick = 1; tick <= tick_count; ++tick) {
    const double start_time = get_cpu_seconds();
    crowd.run_tick({&target, 1});
    step_seconds += get_cpu_seconds() - start_time;
    max_inside_wall_count =
        std::max(max_inside_wall_count, test::count_agents_inside_walls(crowd, arena));
  }
  std::println(R"({{"enemies": {}, "seconds": {}, "arrived": {:.4f}, "inside_walls": {}, )"
               R"("overlap": {:.4f}, "step_ms": {:.4f}, "bake_ms": {:.0f}}})",
               options.enemy_count, options.duration_seconds,
               test::compute_arrival_fraction(crowd, arena, target.position), max_inside_wall_count,
               test::compute_mean_overlap(crowd), 1000 * step_seconds / tick_count,
               1000 * build_seconds);
}

}  // namespace

BenchmarkSubcommand make_pathfinding_subcommand() {
  auto options = std::make_shared<PathfindingBenchmarkOptions>();
  return {"chase",
          "Measure the fraction of Chasers that reach a stationary player at the player start",
          {{"--enemies", "Number of enemies, divided among the spawners", &options->enemy_count, 1,
            max_enemy_slot_count},
           {"--seconds", "Simulated duration, in seconds", &options->duration_seconds, 1, 3600}},
          [options](const CommonBenchmarkOptions& common_options) {
            run_pathfinding_benchmark(common_options, *options);
          }};
}

}  // namespace fivefold::bench
