// The `worst` subcommand: maximum tick time under each worst-case load.

#include <format>
#include <print>

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/loot/drops.hpp"
#include "tests/bench/benchmark_scenario.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"

namespace fivefold::bench {
namespace {

constexpr int scenario_player_count = 8;
constexpr int dense_crowd_size = 5000;

double measure_max_tick_ms(BenchmarkScenario& scenario, double seconds) {
  double max_tick_seconds = 0;
  for (Tick tick = 0; tick < to_ticks(seconds); ++tick) {
    const std::span<const simulation::PlayerInput> inputs = scenario.generate_inputs();
    const double start_time = get_cpu_seconds();
    scenario.get_simulation().run_tick(inputs);
    max_tick_seconds = std::max(max_tick_seconds, get_cpu_seconds() - start_time);
  }
  return 1000 * max_tick_seconds;
}

/// Spawns a dense disc of Chasers with a fire aura at the player start, and queues `hit` as area
/// damage on all of them.
void spawn_and_hit_dense_crowd(simulation::SimulationState& state, float health,
                               const simulation::Hit& hit) {
  const Vec2 center = state.config.arena->get_definition().player_starts.front();
  const float golden_angle = pi * (3 - std::sqrt(5.0F));
  float radius = 0;
  for (int enemy_index = 0; enemy_index < dense_crowd_size; ++enemy_index) {
    radius = 1.1F * horde_agent_radius * std::sqrt(static_cast<float>(enemy_index));
    const Vec2 position =
        center + to_direction(golden_angle * static_cast<float>(enemy_index)) * radius;
    const EnemySlot slot = state.enemies.spawn_enemy(
        state.context, {state.context.rules.horde.default_enemy_index, position});
    simulation::HealthComponent& health_component = state.enemies.health[slot] =
        simulation::HealthComponent::make_full(health);
    apply_hit(health_component, {hit.attacker, Element::fire, 0}, state.context.now,
              state.context.rules);
  }
  state.buffers.damage_requests.push_back({.hit = hit,
                                           .position = center,
                                           .radius = radius,
                                           .lag_ticks = BenchmarkScenario::render_delay_ticks});
}

void print_case_result(std::string_view name, std::int64_t count, double max_tick_ms) {
  std::println(R"({{"moment": "{}", "count": {}, "tick_max_ms": {:.2f}}})", name, count,
               max_tick_ms);
}

/// Calls `set_up_state`, runs for `seconds`, and prints the maximum tick time and the increase in
/// `get_count`.
template <class SetupFunction, class CountFunction>
void measure_case(std::string_view name, const simulation::MatchConfig& config, int enemy_count,
                  double seconds, SetupFunction set_up_state, CountFunction get_count) {
  BenchmarkScenario scenario(config, enemy_count, scenario_player_count);
  simulation::SimulationState& state = scenario.get_simulation().get_state();
  measure_max_tick_ms(scenario, 5);  // Warm-up.
  const auto initial_count = get_count(state);
  set_up_state(state);
  const double max_tick_ms = measure_max_tick_ms(scenario, seconds);
  print_case_result(name, get_count(state) - initial_count, max_tick_ms);
}

/// Joins `max_player_count` clients simultaneously over loopback sockets. Times the whole game
/// server update: handshakes, join responses, the start of the run with `enemy_count` enemies, and
/// each client's first snapshots.
void measure_simultaneous_joins(const CommonBenchmarkOptions& common_options,
                                const simulation::MatchConfig& config, int enemy_count) {
  test::ClientServerFixture fixture({.mode = common_options.mode,
                                     .arena = config.arena->get_definition(),
                                     .seed = common_options.seed,
                                     .practice = {.start_seconds = BenchmarkScenario::start_time,
                                                  .is_invulnerable = true,
                                                  .maintained_enemy_count = enemy_count}},
                                    {}, test::make_socket_network(common_options.seed));
  for (int player_index = 0; player_index < max_player_count; ++player_index) {
    fixture.add_client(fixture.make_join_options(std::format("Player {}", player_index + 1)));
  }
  double max_tick_seconds = 0;
  fixture.is_server_suspended = true;
  fixture.on_frame = [&] {
    const double start_time = get_cpu_seconds();
    fixture.server.update_server(fixture.get_time());
    max_tick_seconds = std::max(max_tick_seconds, get_cpu_seconds() - start_time);
  };
  fixture.run_for(std::chrono::seconds(5));
  print_case_result(
      "joins", std::ranges::count_if(fixture.clients, &test::TestClient::is_spawned_and_connected),
      1000 * max_tick_seconds);
}

simulation::MatchConfig accelerate_boss_schedule(simulation::MatchConfig config) {
  auto rules = std::make_shared<Rules>(*config.rules);
  rules->boss.schedule = {.first_spawn_seconds = BenchmarkScenario::start_time + 6,
                          .interval_decay_factor = 0,
                          .min_interval_seconds = 0.5};
  rules->boss.orb_health *= 1000;
  config.rules = std::move(rules);
  return config;
}

void run_worst_case_benchmark(const CommonBenchmarkOptions& common_options, int enemy_count) {
  const simulation::MatchConfig config = make_match_config(common_options);
  measure_case(
      "overloads", config, enemy_count, 1,
      [](simulation::SimulationState& state) {
        spawn_and_hit_dense_crowd(state, 1e6F, {0, Element::lightning, 1});
      },
      [](const simulation::SimulationState& state) {
        return state.player_registry.players[0].statistics.reaction_count;
      });
  measure_case(
      "deaths", config, enemy_count, 1,
      [](simulation::SimulationState& state) {
        spawn_and_hit_dense_crowd(state, 1, {0, Element::physical, 1e6F});
      },
      [](const simulation::SimulationState& state) {
        return state.player_registry.players[0].statistics.kill_count;
      });
  measure_simultaneous_joins(common_options, config, enemy_count);
  measure_case(
      "bosses", accelerate_boss_schedule(config), enemy_count, 40,
      [](simulation::SimulationState&) {},
      [](const simulation::SimulationState& state) { return std::ssize(state.run.bosses); });
  measure_case(
      "drops", config, enemy_count, 5,
      [](simulation::SimulationState& state) {
        constexpr int drop_count = 200000;
        for (int drop_index = 0; drop_index < drop_count; ++drop_index) {
          const Vec2 position = state.horde_mesh.sample_random_point(state.context.random);
          add_drop(state.context, state.run.drops, DropKind::experience, position, 1);
        }
      },
      [](const simulation::SimulationState& state) { return std::ssize(state.run.drops); });
}

}  // namespace

BenchmarkSubcommand make_worst_case_subcommand() {
  auto enemy_count = std::make_shared<int>(20000);
  return {"worst",
          "Measure the maximum tick time for 5,000 Overloads, 5,000 deaths, 16 joins, 10 bosses "
          "and 200,000 drops",
          {{"--enemies", "Number of enemies kept alive during each case", enemy_count.get(), 1,
            max_enemy_slot_count - dense_crowd_size}},
          [enemy_count](const CommonBenchmarkOptions& common_options) {
            run_worst_case_benchmark(common_options, *enemy_count);
          }};
}

}  // namespace fivefold::bench
