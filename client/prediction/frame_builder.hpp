// Builds the Frame to render from a SnapshotReceiver's state. Reads no clock and performs no I/O.
#pragma once

#include "client/prediction/horde_interpolator.hpp"
#include "client/prediction/interpolation_buffer.hpp"
#include "client/prediction/interpolation_clock.hpp"
#include "client/prediction/predicted_abilities.hpp"
#include "client/prediction/remote_projectiles.hpp"
#include "shared/protocol/received_updates.hpp"
#include "shared/protocol/snapshot_receiver.hpp"

namespace fivefold {

/// Combines client-side prediction of the local player with interpolation of remote entities.
/// Create one instance per accepted join.
class FrameBuilder {
 public:
  /// Accumulates counters into `statistics`. `receiver` and `statistics` must outlive the builder.
  FrameBuilder(std::shared_ptr<const Rules> rules, std::shared_ptr<const Arena> arena,
               protocol::SnapshotReceiver& receiver, FrameBuilderStatistics& statistics);

  /// Builds the frame for `now`. Returns an input packet for the server if one is due.
  std::optional<Bytes> build_frame(Time now, const InputState& input_state);
  /// Clears only the frame's events, so that they are not delivered again while no frame is built.
  void clear_events() { frame_.events.clear(); }

  /// Returns null before the first snapshot.
  const Frame* get_frame() const { return last_frame_time_ ? &frame_ : nullptr; }

 private:
  void process_received_updates(const Snapshot& snapshot);
  void process_event(protocol::TimedEvent timed_event, const Snapshot& snapshot);
  void process_snapshot(const Snapshot& snapshot, Time now);
  void interpolate_remote_entities(const Snapshot& snapshot);
  void add_local_player(const Snapshot& snapshot, const InputState& input_state);
  void dispatch_deferred_events();

  protocol::SnapshotReceiver& receiver_;
  FrameBuilderStatistics& statistics_;
  Frame frame_;
  std::optional<Time> last_frame_time_;
  Time last_snapshot_time_{};
  Tick last_snapshot_tick_ = -1;

  InterpolationClock clock_;
  MovementPredictor predictor_;
  PredictedAbilities predicted_abilities_;
  RemoteProjectiles remote_projectiles_;
  InterpolationBuffer<PlayerState> player_buffer_;
  InterpolationBuffer<ActorState> actor_buffer_;
  HordeInterpolator horde_interpolator_;
  std::vector<protocol::TimedEvent> deferred_events_;
};

}  // namespace fivefold
