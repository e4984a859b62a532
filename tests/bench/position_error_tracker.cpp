#include "tests/bench/position_error_tracker.hpp"

namespace fivefold::bench {

void DistanceHistogram::add_sample(float sample_distance) {
  ++samples_per_bin_[std::min(static_cast<std::size_t>(sample_distance * bins_per_unit),
                              samples_per_bin_.size() - 1)];
  ++sample_count_;
}

double DistanceHistogram::compute_p99() const {
  std::size_t summed_bin_count = 0;
  for (std::uint64_t cumulative_count = 0; cumulative_count * 100 < sample_count_ * 99;
       ++summed_bin_count)
    cumulative_count += samples_per_bin_[summed_bin_count];
  return static_cast<double>(summed_bin_count) / bins_per_unit;
}

void PositionErrorTracker::record_ground_truth(const simulation::SimulationState& state) {
  latest_tick_ = state.context.now;
  std::vector<GroundTruthSample>& samples = history_[latest_tick_ % history_tick_count];
  samples.assign(state.enemies.records.size(), {});
  state.enemies.crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
    samples[slot] = {position, state.enemies.records[slot].generation};
  });
}

PositionErrorTracker::GroundTruthSample PositionErrorTracker::get_ground_truth(
    Tick world_tick, EnemySlot slot) const {
  const std::vector<GroundTruthSample>& samples =
      history_[std::clamp(world_tick, 0, latest_tick_) % history_tick_count];
  return slot < samples.size() ? samples[slot] : GroundTruthSample{};
}

void PositionErrorTracker::measure_frame_error(const Frame& frame) {
  constexpr float near_radius = 800;
  ++frame_count_;
  const auto tick = static_cast<Tick>(frame.render_world_tick);
  const auto alpha = static_cast<float>(frame.render_world_tick - tick);
  for (const EnemyState& enemy : frame.horde) {
    const GroundTruthSample from = get_ground_truth(tick, enemy.slot);
    const GroundTruthSample to = get_ground_truth(tick + 1, enemy.slot);
    // Received updates are newer than the render tick, so a slot reused since that tick may contain
    // either enemy. Skip it, because its ground truth is ambiguous.
    const int latest_generation = get_ground_truth(latest_tick_, enemy.slot).generation;
    if (from.generation < 0 || to.generation != from.generation ||
        (latest_generation >= 0 && latest_generation != from.generation))
      continue;

    const Vec2 position = lerp_point(from.position, to.position, alpha);
    const Vec2 error = enemy.position - position;
    (is_within_distance(position, frame.camera_target, near_radius) ? near_errors : far_errors)
        .add_sample(length(error));
    RenderedErrorSample& previous_sample = previous_errors_[enemy.slot];
    if (previous_sample.frame_index == frame_count_ - 1 &&
        previous_sample.generation == enemy.generation)
      error_deltas.add_sample(distance(error, previous_sample.error));
    previous_sample = {error, frame_count_, enemy.generation};
  }
}

}  // namespace fivefold::bench
