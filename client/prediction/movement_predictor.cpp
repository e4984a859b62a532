#include "client/prediction/movement_predictor.hpp"

#include <utility>

#include "shared/protocol/input_packet.hpp"

namespace fivefold {
namespace {

/// Frame time beyond this is discarded, which bounds the burst of inputs after a stall. If a burst
/// exceeds the capacity of the server's InputQueue, the oldest inputs are dropped.
constexpr double max_frame_ticks = 12;
constexpr std::size_t max_pending_input_count = 2 * ticks_per_second;
constexpr std::uint32_t input_send_interval_ticks = 2;

constexpr int reports_per_adjustment = 30;
/// Maximum relative reduction of the rate of `input_clock_`; small enough to be imperceptible.
constexpr double max_slowdown_fraction = 0.03;

constexpr double correction_time_constant_ticks = 6;
/// A larger correction indicates a respawn or a new run, and is not smoothed.
constexpr float teleport_distance = 400;

constexpr std::array latchable_buttons{&InputButtons::fire,      &InputButtons::ability_e,
                                       &InputButtons::ability_q, &InputButtons::dash,
                                       &InputButtons::reload,    &InputButtons::interact};

/// Returns whether the server is applying the local player's inputs.
bool has_player_control(const Snapshot& snapshot) {
  const MatchState& match = snapshot.match;
  const PlayerState* local_player = find_by_id(snapshot.players, snapshot.local_player.id);
  return local_player && local_player->state == CharacterState::alive &&
         !local_player->is_disconnected && !match.is_paused &&
         (match.phase == MatchPhase::warmup || match.phase == MatchPhase::in_progress);
}

/// Returns `vector` clamped to `max_length`, or the zero vector if its length is not finite.
Vec2 sanitize_vector(Vec2 vector, float max_length) {
  return std::isfinite(length(vector)) ? clamp_length(vector, max_length) : Vec2{};
}

}  // namespace

bool MovementPredictor::reconcile_with_snapshot(const Snapshot& snapshot) {
  const bool had_control = std::exchange(has_control_, has_player_control(snapshot));
  server_applied_sequence_ =
      std::min(snapshot.local_player.last_applied_input_sequence, generated_sequence_);
  std::erase_if(pending_inputs_, [&](const InputFrame& input) {
    return input.sequence <= server_applied_sequence_;
  });
  loadout_ = compute_loadout(snapshot.local_player.inventory, rules_);
  motion_ = snapshot.local_player.motion;
  for (const InputFrame& input : pending_inputs_) apply_input(input);

  const Vec2 correction = motion_.position - recent_positions_[0];
  for (Vec2& position : recent_positions_) position += correction;
  recent_positions_[0] = motion_.position;
  correction_offset_ =
      length(correction_offset_ - correction) > teleport_distance || generated_sequence_ == 0
          ? Vec2{}
          : correction_offset_ - correction;
  return had_control && has_control_ && correction != Vec2{};
}

void MovementPredictor::process_input_queue_report(const protocol::InputQueueReport& report) {
  acknowledged_sequence_ = std::max(acknowledged_sequence_, report.highest_received_sequence);
  min_queued_input_count_ = std::min(min_queued_input_count_, report.queued_count);
  if (++report_count_ % reports_per_adjustment != 0) return;
  remaining_slowdown_ticks_ = remaining_slowdown_ticks_ > 0 ? 0 : min_queued_input_count_;
  min_queued_input_count_ = protocol::InputQueueReport::max_queued_count;
}

std::vector<MovementPredictor::PredictedStep> MovementPredictor::generate_inputs(
    double delta_ticks, const InputState& input_state, double render_tick) {
  correction_offset_ *= static_cast<float>(std::exp(-delta_ticks / correction_time_constant_ticks));
  const double slowdown_ticks =
      std::min(remaining_slowdown_ticks_, delta_ticks * max_slowdown_fraction);
  remaining_slowdown_ticks_ -= slowdown_ticks;
  input_clock_ += std::min(delta_ticks - slowdown_ticks, max_frame_ticks);

  bool has_new_press = false;
  for (const auto button : latchable_buttons) {
    const bool is_new_press = input_state.buttons.*button && !(previous_buttons_.*button);
    latched_buttons_.*button = latched_buttons_.*button || is_new_press;
    has_new_press = has_new_press || is_new_press;
  }
  previous_buttons_ = input_state.buttons;

  // A new button press generates the next input up to one tick early, so that its predicted
  // effect is rendered in this frame.
  std::vector<PredictedStep> steps;
  while (generated_sequence_ < input_clock_ ||
         (has_new_press && steps.empty() && generated_sequence_ < input_clock_ + 1)) {
    // When one frame generates several inputs, the earlier inputs get earlier render ticks.
    steps.push_back(predict_next_step(
        input_state, render_tick + std::min(generated_sequence_ + 1 - input_clock_, 0.0)));
  }
  return steps;
}

MovementPredictor::PredictedStep MovementPredictor::predict_next_step(const InputState& input_state,
                                                                      double render_tick) {
  const Vec2 movement = sanitize_vector(input_state.movement, 1) * float{InputFrame::max_move_axis};
  const Vec2 aim_offset = sanitize_vector(input_state.aim_offset, InputFrame::max_aim_offset);
  InputFrame input{.sequence = ++generated_sequence_,
                   .move_x = static_cast<std::int8_t>(std::lround(movement.x)),
                   .move_y = static_cast<std::int8_t>(std::lround(movement.y)),
                   .aim_x = static_cast<std::int16_t>(std::lround(aim_offset.x)),
                   .aim_y = static_cast<std::int16_t>(std::lround(aim_offset.y)),
                   .buttons = input_state.buttons,
                   .render_tick = static_cast<Tick>(
                       std::lround(std::clamp<double>(render_tick, 0, protocol::max_tick)))};
  for (const auto button : latchable_buttons)
    input.buttons.*button = input.buttons.*button || latched_buttons_.*button;
  latched_buttons_ = {};

  if (pending_inputs_.size() == max_pending_input_count)
    pending_inputs_.erase(pending_inputs_.begin());
  pending_inputs_.push_back(input);
  const PlayerActions actions = apply_input(input);
  recent_positions_ = {motion_.position, recent_positions_[0], recent_positions_[1]};
  return {input, actions, motion_};
}

PlayerActions MovementPredictor::apply_input(const InputFrame& input) {
  return has_control_ ? fivefold::simulate_player_input(motion_, input, loadout_, rules_, arena_)
                      : PlayerActions{};
}

std::optional<std::span<const InputFrame>> MovementPredictor::take_inputs_to_send() {
  if (generated_sequence_ - sent_sequence_ < input_send_interval_ticks) return std::nullopt;
  sent_sequence_ = generated_sequence_;
  const std::size_t unacknowledged_count =
      generated_sequence_ - std::min(acknowledged_sequence_, generated_sequence_);
  return std::span(pending_inputs_)
      .last(std::min(
          {unacknowledged_count, pending_inputs_.size(), protocol::max_inputs_per_packet}));
}

void MovementPredictor::write_predicted_state(PlayerRenderState& player,
                                              const InputState& input_state) const {
  const auto ticks_until_newest_position = static_cast<float>(generated_sequence_ - input_clock_);
  const int newer_index = ticks_until_newest_position > 1 ? 1 : 0;
  player.position = lerp_point(recent_positions_[newer_index], recent_positions_[newer_index + 1],
                               ticks_until_newest_position - static_cast<float>(newer_index)) +
                    correction_offset_;
  player.velocity = (recent_positions_[0] - recent_positions_[1]) / tick_seconds;
  player.weapon_index = motion_.weapon_index;
  player.facing_angle = motion_.facing_angle;
  if (!has_control_) return;

  const Vec2 aim_offset = sanitize_vector(input_state.aim_offset, InputFrame::max_aim_offset);
  if (aim_offset != Vec2{}) player.aim_angle = to_angle(aim_offset);
  player.roll_direction = motion_.roll_direction;
  player.is_dashing = motion_.dash_remaining_ticks > 0;
  player.is_reloading = motion_.reload_remaining_ticks > 0;
  player.is_firing = input_state.buttons.fire && !player.is_dashing && !player.is_reloading;
  player.is_locked_on = input_state.buttons.is_locked_on;
}

}  // namespace fivefold
