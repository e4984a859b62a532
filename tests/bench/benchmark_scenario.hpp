// Shared benchmark workload: the real simulation at minute 15, with a constant-size horde of mixed
// kinds. Invulnerable players with every card at its maximum level move, fire and trigger
// reactions.
#pragma once

#include <span>
#include <vector>

#include "server/simulation/simulation.hpp"
#include "shared/core/random.hpp"

namespace fivefold::bench {

class BenchmarkScenario {
 public:
  /// At this match clock time, enemies survive the first hit, so that reactions occur.
  static constexpr Seconds start_time = 15 * 60;
  /// Server tick minus each input's `render_tick`: 100 ms of round-trip time plus 150 ms of horde
  /// interpolation delay.
  static constexpr Tick render_delay_ticks = 15;

  /// Simulates until the match is in progress and `enemy_count` enemies are alive. Player IDs are 0
  /// to `player_count - 1`.
  BenchmarkScenario(simulation::MatchConfig config, int enemy_count, int player_count);

  /// Returns the players' inputs for the next tick. Call once per tick.
  std::span<const simulation::PlayerInput> generate_inputs();
  void run_tick() { simulation_.run_tick(generate_inputs()); }

  simulation::Simulation& get_simulation() { return simulation_; }

 private:
  void grant_max_level_cards(PlayerId player);
  InputFrame generate_player_input(PlayerId player);

  simulation::Simulation simulation_;
  Random random_;
  std::vector<simulation::PlayerInput> inputs_;
  std::vector<std::vector<Vec2>> paths_;  ///< Remaining waypoints, indexed by PlayerId.
};

}  // namespace fivefold::bench
