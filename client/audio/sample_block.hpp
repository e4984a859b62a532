// Fixed-size sample buffers and per-block gain smoothing.
#pragma once

#include <array>

#include "client/audio/synth_patch.hpp"

namespace fivefold::audio {

/// The mixing block size, 2.7 ms at `sample_rate`.
inline constexpr int samples_per_block = 128;
inline constexpr float block_seconds = static_cast<float>(samples_per_block) / sample_rate;

using ChannelBlock = std::array<float, samples_per_block>;

/// Index 0 is the left channel and index 1 the right.
using StereoBlock = std::array<ChannelBlock, 2>;

/// Multiplies `block` by a gain that ramps linearly from `from` to `to`; a step change would click.
inline void apply_gain_ramp(StereoBlock& block, float from, float to) {
  for (ChannelBlock& channel : block) {
    for (int i = 0; i < samples_per_block; ++i) {
      channel[i] *= from + (to - from) * static_cast<float>(i + 1) / samples_per_block;
    }
  }
}

/// Returns `value` after one block of exponential smoothing toward `target`.
inline float smooth_toward(float value, float target, float time_constant_seconds) {
  if (std::abs(target - value) < 1e-4F) return target;
  return value + (target - value) * block_seconds / time_constant_seconds;
}

}  // namespace fivefold::audio
