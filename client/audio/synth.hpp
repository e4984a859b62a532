// Offline synthesis of audio clips from patches.
#pragma once

#include <span>
#include <vector>

#include "client/audio/synth_patch.hpp"

namespace fivefold::audio {

/// Mono samples that start and end at zero amplitude.
using AudioClip = std::vector<float>;

/// Renders `patch`, normalized to `patch.level_db`, with every pitch multiplied by `pitch_scale`.
/// The output is deterministic.
AudioClip synthesize_clip(const SynthPatch& patch, float pitch_scale = 1);

/// Returns the RMS of the loudest 100 ms window, after a high-pass filter that approximates the
/// ear's low sensitivity to bass.
float measure_loudness(std::span<const float> samples);

}  // namespace fivefold::audio
