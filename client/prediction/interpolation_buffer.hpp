// Entity interpolation: buffers recent player or actor states and blends between two of them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shared/game_state/frame.hpp"

namespace fivefold {

template <class State>
class InterpolationBuffer {
 public:
  /// Records `states`, sorted by id, at `tick`. Their ids must be in [`first_id`, `last_id`].
  /// Every other entity with an id in that range is recorded as absent.
  void add_samples(Tick tick, const std::vector<State>& states, EntityId first_id,
                   EntityId last_id) {
    for (const State& state : states) {
      if (tracks_.size() < max_track_count) tracks_.try_emplace(state.id);
    }
    for (auto it = tracks_.lower_bound(first_id); it != tracks_.upper_bound(last_id); ++it) {
      const auto state_it = std::ranges::lower_bound(states, it->first, {}, &State::id);
      InterpolationSample sample{tick};
      if (state_it != states.end() && state_it->id == it->first) sample.state = *state_it;
      InterpolationTrack& track = it->second;
      const auto insert_position =
          std::ranges::lower_bound(track, tick, {}, &InterpolationSample::tick);
      if (insert_position == track.end() || insert_position->tick != tick)
        track.insert(insert_position, sample);
      if (track.size() > max_sample_count) track.erase(track.begin());
    }
  }

  /// Calls `callback(state, velocity)` for each entity present at `tick`, in id order, and discards
  /// older samples. `velocity` is in units per second.
  template <class Callback>
  void for_each_interpolated(double tick, Callback callback) {
    for (auto it = tracks_.begin(); it != tracks_.end();) {
      InterpolationTrack& track = it->second;
      while (track.size() > 2 && track[1].tick <= tick) track.erase(track.begin());
      // The first two samples bracket `tick`, unless `tick` precedes or follows all samples.
      const InterpolationSample& first_sample = track[0];
      const InterpolationSample& second_sample = track[track.size() > 1 ? 1 : 0];
      const InterpolationSample& current_sample =
          second_sample.tick <= tick ? second_sample : first_sample;
      if (current_sample.state)
        interpolate_samples(first_sample, second_sample, *current_sample.state, tick, callback);
      it = current_sample.state || second_sample.state || track.size() > 2 ? std::next(it)
                                                                           : tracks_.erase(it);
    }
  }

 private:
  struct InterpolationSample {
    Tick tick = 0;
    std::optional<State> state;  ///< std::nullopt if the entity is absent at `tick`.
  };
  /// The samples of one entity, sorted by tick.
  using InterpolationTrack = std::vector<InterpolationSample>;

  static constexpr std::size_t max_track_count = 4096;
  static constexpr std::size_t max_sample_count = 32;
  /// When snapshots are late, an entity is extrapolated for this many ticks and then stops.
  static constexpr double max_extrapolation_ticks = 6;
  /// In units per tick. A faster displacement is a teleport and is not interpolated.
  static constexpr float teleport_speed = 150;

  template <class Callback>
  static void interpolate_samples(const InterpolationSample& first_sample,
                                  const InterpolationSample& second_sample, State state,
                                  double tick, Callback callback) {
    const auto interval_ticks = static_cast<float>(second_sample.tick - first_sample.tick);
    if (!first_sample.state || !second_sample.state || interval_ticks == 0 ||
        !is_within_distance(first_sample.state->position, second_sample.state->position,
                            teleport_speed * interval_ticks)) {
      callback(state, Vec2{});
      return;
    }
    const State& from = *first_sample.state;
    const State& to = *second_sample.state;
    const float alpha = static_cast<float>(std::clamp(tick - first_sample.tick, 0.0,
                                                      interval_ticks + max_extrapolation_ticks)) /
                        interval_ticks;
    const auto interpolate_angle = [&](float start_angle, float end_angle) {
      return wrap_angle(start_angle + wrap_angle(end_angle - start_angle) * std::min(alpha, 1.0F));
    };
    state.position = lerp_point(from.position, to.position, alpha);
    state.facing_angle = interpolate_angle(from.facing_angle, to.facing_angle);
    if constexpr (requires { state.aim_angle; })
      state.aim_angle = interpolate_angle(from.aim_angle, to.aim_angle);
    const bool has_stopped = tick > second_sample.tick + max_extrapolation_ticks;
    callback(state, has_stopped ? Vec2{}
                                : (to.position - from.position) / (interval_ticks * tick_seconds));
  }

  std::map<EntityId, InterpolationTrack> tracks_;
};

}  // namespace fivefold
