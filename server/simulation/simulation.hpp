// The authoritative match simulation. It is deterministic and uses no clock, socket, file or global
// state: the same MatchConfig and the same calls produce the same state.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "server/simulation/components/player_input.hpp"
#include "server/simulation/state/match_config.hpp"
#include "shared/game_state/event.hpp"
#include "shared/game_state/match.hpp"

namespace fivefold::simulation {

struct SimulationState;

class Simulation {
 public:
  /// Builds the navmeshes, which takes up to a few seconds.
  explicit Simulation(MatchConfig config);
  ~Simulation();

  /// Assigns a player slot. The player is loading until their SetReady command. A player who
  /// returns with the same `identity_key` and `name` regains their character, and the same slot if
  /// it is still reserved. Returns std::nullopt if the match is full.
  std::optional<PlayerId> add_player(const std::string& identity_key, const std::string& name);
  /// Marks the player as disconnected and reserves the slot for
  /// `MatchRules::reconnect_timeout_seconds`.
  void disconnect_player(PlayerId player_id);
  /// Releases the player's slot immediately.
  void remove_player(PlayerId player_id);
  /// Executes `command`, or ignores it if the rules do not allow it in the current state.
  void execute_command(PlayerId player_id, const PlayerCommand& command);

  /// Advances one tick. A character moves once for each of its player's `inputs`, in order, and
  /// does not move without one. The caller must limit the input rate.
  void run_tick(std::span<const PlayerInput> inputs);

  /// Aborts the current run. A new run starts automatically.
  void abort_run();
  /// Sets or clears the operator's pause.
  void set_paused(bool should_pause);

  Tick get_tick() const;
  /// Returns the most recently allocated entity ID. Like the tick, it is not reset between runs.
  EntityId get_last_entity_id() const;
  const MatchState& get_match() const;
  /// Returns the events of the last tick, including those that calls such as execute_command()
  /// emitted between it and the previous tick.
  std::span<const GameEvent> get_events() const;
  /// Returns the results of the last finished run, which are set on entering
  /// `MatchPhase::post_match`.
  const MatchResults& get_results() const;
  /// Returns the results that the run in progress would have if it ended now.
  MatchResults compute_current_results() const;
  /// Returns the number of occupied player slots, including reserved ones.
  int get_player_count() const;
  bool has_player(PlayerId player_id) const;
  /// Returns true if no slot is occupied and the match is in warmup or paused by the operator, so
  /// that the caller can skip run_tick().
  bool is_idle() const;
  std::uint64_t compute_state_hash() const;

  const SimulationState& get_state() const { return *state_; }
  /// Gives tests and benchmarks write access to set up a scenario.
  SimulationState& get_state() { return *state_; }

 private:
  std::unique_ptr<SimulationState> state_;
};

}  // namespace fivefold::simulation
