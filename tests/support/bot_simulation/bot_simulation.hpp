// Headless run of the server's simulation, played by bots that receive the same data as a client.
// It has no network latency or packet loss, and is not throttled to real time.
#pragma once

#include <vector>

#include "server/simulation/simulation.hpp"
#include "shared/bot_ai/bot_controller.hpp"

namespace fivefold::test {

class BotSimulation {
 public:
  /// Adds `bot_count` bots and runs the simulation until the warm-up ends.
  BotSimulation(const simulation::MatchConfig& config, int bot_count, bot::BotSkill skill);

  /// Computes the bots' inputs. A tick is update_bots() followed by step_simulation(); they are
  /// separate so that each can be timed.
  void update_bots();
  void step_simulation() { simulation_.run_tick(inputs_); }
  /// Runs for `duration` of simulated time, or until the run ends.
  void run_for(Seconds duration);

  bool is_finished() const { return simulation_.get_match().phase != MatchPhase::in_progress; }
  Seconds get_match_clock_seconds() const {
    return to_seconds(simulation_.get_match().elapsed_ticks);
  }
  simulation::Simulation& get_simulation() { return simulation_; }
  const simulation::Simulation& get_simulation() const { return simulation_; }

  /// Builds the frame that the client of `player_id` would render at the current tick. The next
  /// call to build_frame() or update_bots() overwrites it.
  const Frame& build_frame(PlayerId player_id);

 private:
  simulation::Simulation simulation_;
  bot::NavmeshCache navmesh_cache_;
  std::vector<bot::BotController> controllers_;  ///< Indexed by PlayerId.
  std::vector<simulation::PlayerInput> inputs_;  ///< Indexed by PlayerId.
  Snapshot snapshot_;
  Frame frame_;
};

}  // namespace fivefold::test
