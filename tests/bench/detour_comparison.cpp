#include "tests/bench/detour_comparison.hpp"

#include <ranges>

#include "server/navigation/flow_field.hpp"
#include "server/simulation/crowd/navigation_data.hpp"
#include "tests/bench/detour_crowd.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/arenas/crowd_metrics.hpp"

namespace fivefold::bench {
namespace {

constexpr Tick timed_tick_count = replay_tick_count / 2;
constexpr Tick first_timed_tick = replay_tick_count - timed_tick_count;

float get_agent_speed(const Rules& rules) {
  return rules.enemies[rules.horde.default_enemy_index].body.speed;
}

/// Computes each agent's velocity toward its nearest player.
class FlowFieldVelocitySource {
 public:
  explicit FlowFieldVelocitySource(const simulation::SimulationState& state)
      : navigation_(*state.config.arena, state.horde_mesh),
        speed_(get_agent_speed(*state.config.rules)) {}

  void set_goals(std::span<const Vec2> player_positions) {
    const auto to_goal = [&](Vec2 player_position) {
      const Vec2 position = navigation_.find_walkable_position(player_position);
      return navigation::FlowGoal{navigation_.get_region(position), position};
    };
    flow_field_.begin_search(player_positions | std::views::transform(to_goal) |
                             std::ranges::to<std::vector>());
    flow_field_.advance_search(navigation_.regions.size());
  }

  std::vector<Vec2> compute_velocities(std::span<const Vec2> agent_positions) const {
    const auto to_velocity = [&](Vec2 position) {
      const int region = navigation_.get_region(position);
      if (region == navigation::RegionGraph::invalid_region || !flow_field_.is_reachable(region))
        return Vec2{};
      return normalize_or(flow_field_.get_target_point(region) - position) * speed_;
    };
    return agent_positions | std::views::transform(to_velocity) | std::ranges::to<std::vector>();
  }

 private:
  simulation::NavigationData navigation_;
  navigation::FlowField flow_field_{navigation_.regions};
  float speed_;
};

}  // namespace

double measure_detour_pathfinding_ms(const simulation::SimulationState& state,
                                     const ScenarioRecording& recording) {
  DetourCrowd detour_crowd(state.horde_mesh, recording.initial_enemy_positions,
                           get_agent_speed(*state.config.rules));
  double start_time = 0;
  for (Tick tick = 0; tick < replay_tick_count; ++tick) {
    if (tick == first_timed_tick) start_time = get_cpu_seconds();
    detour_crowd.step_with_pathfinding(recording.player_positions[tick]);
  }
  return 1000 * (get_cpu_seconds() - start_time) / timed_tick_count;
}

DetourCrowdResult measure_detour_with_flow_field(const simulation::SimulationState& state,
                                                 const ScenarioRecording& recording) {
  DetourCrowd detour_crowd(state.horde_mesh, recording.initial_enemy_positions,
                           get_agent_speed(*state.config.rules));
  FlowFieldVelocitySource velocity_source(state);
  double cpu_seconds = 0;
  for (Tick tick = 0; tick < replay_tick_count; tick += simulation::steering_interval_ticks) {
    if (tick % ticks_per_second == 0) velocity_source.set_goals(recording.player_positions[tick]);
    const std::vector<Vec2> velocities =
        velocity_source.compute_velocities(detour_crowd.get_positions());
    const double start_time = get_cpu_seconds();
    detour_crowd.step_with_velocities(velocities, simulation::steering_interval_ticks);
    if (tick >= first_timed_tick) cpu_seconds += get_cpu_seconds() - start_time;
  }
  return {.mean_tick_ms = 1000 * cpu_seconds / timed_tick_count,
          .mean_overlap = test::compute_mean_overlap(detour_crowd.get_positions())};
}

}  // namespace fivefold::bench
