// The `tick` subcommand: CPU time of a complete simulation tick, compared with DetourCrowd's
// movement update for the same number of agents.
#include <algorithm>
#include <format>
#include <functional>
#include <print>

#include "server/simulation/state/simulation_state.hpp"
#include "tests/bench/benchmark_scenario.hpp"
#include "tests/bench/detour_comparison.hpp"
#include "tests/bench/detour_crowd.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/arenas/crowd_metrics.hpp"

namespace fivefold::bench {
namespace {

struct TickBenchmarkOptions {
  int enemy_count = 10000;
  int player_count = 8;
  double warmup_seconds = 30;
  double duration_seconds = 20;
  bool should_skip_detour = false;
};

struct TickMeasurements {
  std::vector<double> tick_durations_ms;
  std::vector<double> overlaps;   ///< compute_mean_overlap(), sampled once per second.
  int max_inside_wall_count = 0;  ///< Agents inside walls, sampled once per second.
  ScenarioRecording recording;
  std::uint32_t kill_count = 0;
  std::uint32_t reaction_count = 0;
};

double compute_mean(const std::vector<double>& values) {
  return std::ranges::fold_left(values, 0.0, std::plus{}) / static_cast<double>(values.size());
}

TickMeasurements measure_ticks(BenchmarkScenario& scenario, Tick tick_count) {
  TickMeasurements measurements;
  simulation::SimulationState& state = scenario.get_simulation().get_state();
  const simulation::CrowdSimulation& crowd = state.enemies.crowd;
  crowd.for_each_agent([&](EnemySlot, Vec2 position) {
    measurements.recording.initial_enemy_positions.push_back(position);
  });
  for (simulation::Player& player : state.player_registry.players) player.statistics = {};

  for (Tick tick = 0; tick < tick_count; ++tick) {
    const std::span<const simulation::PlayerInput> inputs = scenario.generate_inputs();
    const double start_time = get_cpu_seconds();
    scenario.get_simulation().run_tick(inputs);
    measurements.tick_durations_ms.push_back(1000 * (get_cpu_seconds() - start_time));

    std::vector<Vec2>& positions = measurements.recording.player_positions.emplace_back();
    for (const simulation::Player& player : state.player_registry.players)
      positions.push_back(player.get_position());
    if (tick % ticks_per_second != 0) continue;
    measurements.overlaps.push_back(test::compute_mean_overlap(crowd));
    measurements.max_inside_wall_count =
        std::max(measurements.max_inside_wall_count,
                 test::count_agents_inside_walls(crowd, *state.config.arena));
  }
  for (const simulation::Player& player : state.player_registry.players) {
    measurements.kill_count += player.statistics.kill_count;
    measurements.reaction_count += player.statistics.reaction_count;
  }
  return measurements;
}

constexpr const char* skipped_detour_json =
    R"("dtcrowd_ms": null, "speedup": null, "dtcrowd_matched_ms": null, )"
    R"("matched_speedup": null, "dtcrowd_matched_overlap": null)";

/// Measures both DetourCrowd configurations and returns their JSON fields. The fields with
/// "matched" in their name are for flow-field velocities. `mean_tick_ms` is that of the simulation.
std::string measure_detour_json(const simulation::SimulationState& state,
                                const ScenarioRecording& recording, double mean_tick_ms) {
  const double pathfinding_ms = measure_detour_pathfinding_ms(state, recording);
  const DetourCrowdResult flow_field_result = measure_detour_with_flow_field(state, recording);
  return std::format(R"("dtcrowd_ms": {:.3f}, "speedup": {:.1f}, "dtcrowd_matched_ms": {:.3f}, )"
                     R"("matched_speedup": {:.1f}, "dtcrowd_matched_overlap": {:.4f})",
                     pathfinding_ms, pathfinding_ms / mean_tick_ms, flow_field_result.mean_tick_ms,
                     flow_field_result.mean_tick_ms / mean_tick_ms, flow_field_result.mean_overlap);
}

void run_tick_benchmark(const CommonBenchmarkOptions& common_options,
                        const TickBenchmarkOptions& options) {
  BenchmarkScenario scenario(make_match_config(common_options), options.enemy_count,
                             options.player_count);
  for (Tick tick = 0; tick < to_ticks(options.warmup_seconds); ++tick) scenario.run_tick();
  TickMeasurements measurements = measure_ticks(scenario, to_ticks(options.duration_seconds));

  const double mean_tick_ms = compute_mean(measurements.tick_durations_ms);
  const bool should_measure_detour =
      !options.should_skip_detour && options.enemy_count <= DetourCrowd::max_agent_count;
  const std::string detour_json = should_measure_detour
                                      ? measure_detour_json(scenario.get_simulation().get_state(),
                                                            measurements.recording, mean_tick_ms)
                                      : skipped_detour_json;
  std::ranges::sort(measurements.tick_durations_ms);
  std::println(R"({{"enemies": {}, "players": {}, "tick_ms": {:.4f}, "tick_p99_ms": {:.4f}, )"
               R"("tick_max_ms": {:.4f}, {}, "overlap": {:.4f}, "inside_walls": {}, "kills": {}, )"
               R"("reactions": {}}})",
               options.enemy_count, options.player_count, mean_tick_ms,
               measurements.tick_durations_ms[measurements.tick_durations_ms.size() * 99 / 100],
               measurements.tick_durations_ms.back(), detour_json,
               compute_mean(measurements.overlaps), measurements.max_inside_wall_count,
               measurements.kill_count, measurements.reaction_count);
}

}  // namespace

BenchmarkSubcommand make_tick_subcommand() {
  auto options = std::make_shared<TickBenchmarkOptions>();
  return {
      "tick",
      "Measure the CPU time of a complete simulation tick, and of DetourCrowd movement for "
      "comparison",
      {{"--enemies", "Number of enemies kept alive", &options->enemy_count, 1,
        max_enemy_slot_count},
       {"--players", "Number of players, each with all cards at maximum level",
        &options->player_count, 1, max_player_count},
       {"--warm", "Warm-up duration, in seconds", &options->warmup_seconds, 0, 3600},
       {"--seconds", "Measured duration, in seconds", &options->duration_seconds,
        to_seconds(replay_tick_count), 3600},
       {"--no-baseline", "Skip the DetourCrowd comparison (always skipped above 20,000 enemies)",
        &options->should_skip_detour}},
      [options](const CommonBenchmarkOptions& common_options) {
        run_tick_benchmark(common_options, *options);
      }};
}

}  // namespace fivefold::bench
