// Audio test support: the bundled sounds, test frames and signal measurements.
#pragma once

#include <span>
#include <vector>

#include "client/audio/mixer.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::test {

const audio::ClipCache& get_bundled_clip_cache();
audio::SoundId get_sound_id(std::string_view group, std::string_view name);

/// Returns a frame of a survival match in progress that contains only player 0, with full health,
/// at the camera target.
Frame make_idle_frame();

/// Returns `count` events for enemies killed by player 0, at random positions in the view around
/// `view_center`.
std::vector<GameEvent> make_death_events(Vec2 view_center, int count);

struct StereoRecording {
  std::vector<float> left;
  std::vector<float> right;

  /// Appends `seconds` of output from `mixer`, rounded up to a multiple of the block size.
  StereoRecording& append_output(audio::Mixer& mixer, float seconds);
};

float measure_peak(std::span<const float> samples);
float measure_rms(std::span<const float> samples);
/// Returns the first difference of `samples`, which emphasizes high frequencies and clicks.
std::vector<float> compute_differences(std::span<const float> samples);

}  // namespace fivefold::test
