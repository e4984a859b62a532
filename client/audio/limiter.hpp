// Peak limiter for the final mix.
#pragma once

#include <algorithm>
#include <utility>

#include "client/audio/sample_block.hpp"

namespace fivefold::audio {

/// A look-ahead limiter. It delays the signal by one block and lowers the gain before a peak is
/// output, which keeps every sample within `ceiling` without clipping.
class PeakLimiter {
 public:
  /// -2 dBFS, which leaves headroom for resampling by the device.
  static constexpr float ceiling = 0.8F;

  /// Stores `input` and returns the previous block with the gain applied.
  StereoBlock process_block(const StereoBlock& input) {
    constexpr float release_seconds = 0.2F;
    float peak = ceiling;
    for (const ChannelBlock& channel : input) {
      for (const float sample : channel) peak = std::max(peak, std::abs(sample));
    }
    const float max_gain = ceiling / peak;
    const float gain =
        std::min({smooth_toward(gain_, 1, release_seconds), delayed_max_gain_, max_gain});
    StereoBlock output = std::exchange(delayed_block_, input);
    apply_gain_ramp(output, std::exchange(gain_, gain), gain);
    delayed_max_gain_ = max_gain;
    return output;
  }

 private:
  StereoBlock delayed_block_{};
  float delayed_max_gain_ = 1;
  float gain_ = 1;
};

}  // namespace fivefold::audio
