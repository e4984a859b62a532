// The render tick and the predicted world tick, slewed to stay synchronized with the server.
// Neither runs backward, except to resynchronize after a large error.
#pragma once

#include <deque>

#include "shared/protocol/actor_snapshot.hpp"

namespace fivefold {

/// Returns whether `match.world_tick` is advancing.
inline bool is_world_running(const MatchState& match) {
  return !match.is_paused && match.phase >= MatchPhase::warmup &&
         match.phase <= MatchPhase::post_match;
}

class InterpolationClock {
 public:
  /// Records the world tick of `snapshot` and whether it was advancing. Snapshots may arrive in any
  /// order.
  void record_snapshot(const protocol::ActorSnapshot& snapshot);
  /// Advances the snapshot arrival estimate by `elapsed_ticks` of real time.
  void advance_arrival_tick(double elapsed_ticks) { arrival_tick_ += elapsed_ticks; }
  /// Updates the arrival and latency estimates; call when a newer snapshot arrives.
  /// `round_trip_ticks` is the time from generating an input to receiving a snapshot in which the
  /// server has applied it.
  void synchronize_to_snapshot(Tick tick, double round_trip_ticks);
  /// Advances both clocks. `target_world_tick` is the world tick at which the server is
  /// expected to apply the input that is being rendered. `is_running` is false while the world tick
  /// is not advancing.
  void advance_clocks(double elapsed_ticks, double target_world_tick, bool is_running);

  /// Returns the server tick at which remote entities are rendered. The interpolation delay is long
  /// enough that the next snapshot has usually arrived.
  double get_render_tick() const { return render_tick_; }
  /// Returns the world tick that corresponds to get_render_tick().
  double get_render_world_tick() const;
  /// Returns the world tick at which the local player, enemy projectiles and zones are rendered.
  double get_predicted_world_tick() const { return predicted_world_tick_; }

 private:
  struct ClockSample {
    Tick tick = 0;
    Tick world_tick = 0;
    bool is_running = false;
  };

  std::deque<ClockSample> samples_;  ///< Sorted by `tick`.
  bool is_synchronized_ = false;
  double arrival_tick_ = 0;  ///< Tick of a snapshot that would arrive now with average latency.
  int late_snapshot_count_ = 0;
  double round_trip_ticks_ = 0;
  double render_tick_ = 0;
  double predicted_world_tick_ = 0;
};

}  // namespace fivefold
