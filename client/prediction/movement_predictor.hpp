// Client-side prediction and reconciliation: generates one input per tick and applies it locally.
#pragma once

#include <optional>
#include <span>

#include "shared/game_state/frame.hpp"
#include "shared/gameplay/player_movement.hpp"
#include "shared/protocol/actor_snapshot.hpp"

namespace fivefold {

class MovementPredictor {
 public:
  /// The result of predicting one new input.
  struct PredictedStep {
    InputFrame input;
    PlayerActions actions;
    MotionState motion;  ///< The state after `input` is applied.
  };

  MovementPredictor(const Rules& rules, const Arena& arena) : rules_(rules), arena_(arena) {}

  /// Resets to the authoritative state in `snapshot` and replays the inputs that the server has not
  /// applied yet. Returns whether the predicted position changed while the player had control.
  bool reconcile_with_snapshot(const Snapshot& snapshot);
  /// Records the acknowledgment in `report`, and slows input generation when inputs accumulate in
  /// the server's queue, where they add latency.
  void process_input_queue_report(const protocol::InputQueueReport& report);

  /// Generates and predicts the inputs that are due after `delta_ticks` of real time.
  std::vector<PredictedStep> generate_inputs(double delta_ticks, const InputState& input_state,
                                             double render_tick);

  /// Returns the most recent unacknowledged inputs, or std::nullopt if no input packet is due.
  std::optional<std::span<const InputFrame>> take_inputs_to_send();

  /// Returns the number of ticks by which the rendered player leads the last input that the server
  /// has applied.
  double get_lead_ticks() const { return input_clock_ - server_applied_sequence_; }
  const MotionState& get_motion() const { return motion_; }
  const Loadout& get_loadout() const { return loadout_; }
  /// Overwrites the fields of `player` that are predicted locally.
  void write_predicted_state(PlayerRenderState& player, const InputState& input_state) const;

 private:
  PredictedStep predict_next_step(const InputState& input_state, double render_tick);
  PlayerActions apply_input(const InputFrame& input);

  const Rules& rules_;
  const Arena& arena_;

  /// Time in units of input sequence numbers. Input n is generated when the clock exceeds n - 1,
  /// and the rendered player reaches the resulting position when the clock reaches n.
  double input_clock_ = 0;
  double remaining_slowdown_ticks_ = 0;
  int report_count_ = 0;
  int min_queued_input_count_ = 0;

  // The highest input sequence number at each stage. The server acknowledges an input on receipt,
  // and applies it later, when it leaves the input queue.
  std::uint32_t generated_sequence_ = 0;
  std::uint32_t sent_sequence_ = 0;
  std::uint32_t acknowledged_sequence_ = 0;
  std::uint32_t server_applied_sequence_ = 0;

  std::vector<InputFrame> pending_inputs_;  ///< The inputs after `server_applied_sequence_`.
  InputButtons previous_buttons_;           ///< Button state in the previous frame.
  InputButtons latched_buttons_;            ///< Buttons pressed since the last generated input.

  bool has_control_ = false;
  Loadout loadout_;
  MotionState motion_;
  /// Positions after the last three inputs, newest first.
  std::array<Vec2, 3> recent_positions_{};
  /// Render offset that hides reconciliation corrections; decays exponentially to zero.
  Vec2 correction_offset_{};
};

}  // namespace fivefold
