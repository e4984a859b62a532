#include "client/prediction/interpolation_clock.hpp"

#include "shared/game_state/input.hpp"
#include "shared/protocol/horde_codec.hpp"

namespace fivefold {
namespace {

/// Bounds of the interpolation delay. The maximum is slightly less than the horde update interval,
/// and covers one lost actor snapshot plus jitter. The delay decreases at high latency, so that the
/// round-trip time plus the delay stays within the lag compensation limit, `max_rewind_ticks`.
constexpr double max_delay_ticks = protocol::horde_interval_ticks - 0.75;
constexpr double min_delay_ticks = 4;
constexpr double rewind_margin_ticks = 1;

/// A clock with a larger error snaps to its target; a smaller error is corrected by slewing.
constexpr double snap_threshold_ticks = 20;
constexpr double max_slew_rate = 0.15;
constexpr double slew_gain = 0.05;

/// Weight of one snapshot in the exponential moving averages.
constexpr double smoothing_factor = 0.08;
constexpr int late_snapshot_threshold = 4;
constexpr std::size_t max_sample_count = 64;

double slew_clock(double current_tick, double elapsed_ticks, double target_tick) {
  const double error_ticks = target_tick - (current_tick + elapsed_ticks);
  if (std::abs(error_ticks) > snap_threshold_ticks) return target_tick;
  const double max_correction = std::min(max_slew_rate * elapsed_ticks, std::abs(error_ticks));
  return current_tick + elapsed_ticks +
         std::clamp(error_ticks * slew_gain * elapsed_ticks, -max_correction, max_correction);
}

}  // namespace

void InterpolationClock::record_snapshot(const protocol::ActorSnapshot& snapshot) {
  const ClockSample sample{snapshot.origin.tick, snapshot.match.world_tick,
                           is_world_running(snapshot.match)};
  samples_.insert(std::ranges::upper_bound(samples_, sample.tick, {}, &ClockSample::tick), sample);
  if (samples_.size() > max_sample_count) samples_.pop_front();
}

void InterpolationClock::synchronize_to_snapshot(Tick tick, double round_trip_ticks) {
  const double arrival_error_ticks = tick - arrival_tick_;
  // Jitter can only delay a snapshot. Therefore, reset `arrival_tick_` after one snapshot that is
  // much earlier than estimated, but only after `late_snapshot_threshold` consecutive late ones.
  late_snapshot_count_ =
      arrival_error_ticks < -snap_threshold_ticks / 2 ? late_snapshot_count_ + 1 : 0;
  if (!is_synchronized_ || arrival_error_ticks > snap_threshold_ticks / 2 ||
      late_snapshot_count_ == late_snapshot_threshold) {
    arrival_tick_ = tick;
    late_snapshot_count_ = 0;
  } else if (late_snapshot_count_ == 0) {
    arrival_tick_ += arrival_error_ticks * smoothing_factor;
  }
  round_trip_ticks_ +=
      (std::min<double>(round_trip_ticks, max_rewind_ticks) - round_trip_ticks_) * smoothing_factor;
  if (!is_synchronized_) render_tick_ = arrival_tick_ - max_delay_ticks;
  is_synchronized_ = true;
}

void InterpolationClock::advance_clocks(double elapsed_ticks, double target_world_tick,
                                        bool is_running) {
  const double delay_ticks = std::clamp(max_rewind_ticks - rewind_margin_ticks - round_trip_ticks_,
                                        min_delay_ticks, max_delay_ticks);
  render_tick_ = slew_clock(render_tick_, elapsed_ticks, arrival_tick_ - delay_ticks);
  if (is_running ||
      std::abs(target_world_tick - predicted_world_tick_) > 2 * snap_threshold_ticks) {
    predicted_world_tick_ = slew_clock(predicted_world_tick_, elapsed_ticks, target_world_tick);
  }
}

double InterpolationClock::get_render_world_tick() const {
  if (samples_.empty()) return 0;
  const auto next_sample = std::ranges::find_if(
      samples_, [&](ClockSample sample) { return sample.tick > render_tick_; });
  const ClockSample& base_sample =
      next_sample == samples_.begin() ? *next_sample : *(next_sample - 1);
  const double extrapolated_tick = base_sample.world_tick + (render_tick_ - base_sample.tick);
  if (next_sample != samples_.end() && next_sample != samples_.begin()) {
    return std::min<double>(extrapolated_tick, next_sample->world_tick);
  }
  return base_sample.is_running ? extrapolated_tick : base_sample.world_tick;
}

}  // namespace fivefold
