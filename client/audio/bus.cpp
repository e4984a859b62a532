#include "client/audio/bus.hpp"

#include <algorithm>

namespace fivefold::audio {
namespace {

/// Returns the Catmull-Rom interpolation of `samples[0..3]` at fraction `t` between `samples[1]`
/// and `samples[2]`.
float interpolate_cubic(const float* samples, float t) {
  const float slope = (samples[2] - samples[0]) / 2;
  const float cubic_coefficient = (samples[3] - samples[0]) / 2 + 1.5F * (samples[1] - samples[2]);
  const float quadratic_coefficient = samples[2] - samples[1] - slope - cubic_coefficient;
  return samples[1] + t * (slope + t * (quadratic_coefficient + t * cubic_coefficient));
}

/// Returns the number of output samples that `voice` can produce before the end of its clip.
int get_remaining_sample_count(const Voice& voice) {
  constexpr double interpolation_margin_samples = 5;
  return static_cast<int>(
      (static_cast<double>(voice.clip->size()) - interpolation_margin_samples - voice.position) /
      voice.playback_rate);
}

ChannelBlock render_voice(Voice& voice) {
  ChannelBlock samples{};
  const int first_index = std::min(voice.delay_samples, samples_per_block);
  const int sample_count =
      std::clamp(get_remaining_sample_count(voice), 0, samples_per_block - first_index);
  voice.delay_samples -= first_index;

  const float fade_step = voice.is_fading() ? 1 / static_cast<float>(voice.release_samples) : 0;
  const auto base_index = static_cast<std::size_t>(voice.position);
  const auto fraction = static_cast<float>(voice.position - static_cast<double>(base_index));
  const float* source = voice.clip->data() + base_index;
  for (int i = 0; i < sample_count; ++i) {
    const float position = fraction + voice.playback_rate * static_cast<float>(i);
    const int index = static_cast<int>(position);
    const float fade_level = std::max(voice.fade_level - fade_step * static_cast<float>(i), 0.0F);
    samples[first_index + i] =
        interpolate_cubic(source + index, position - static_cast<float>(index)) * fade_level *
        fade_level;
  }
  voice.position += static_cast<double>(voice.playback_rate) * sample_count;
  voice.fade_level -= fade_step * static_cast<float>(sample_count);
  voice.hold_samples -= sample_count;
  return samples;
}

void add_scaled_samples(ChannelBlock& sum, const ChannelBlock& samples, float gain) {
  for (int i = 0; i < samples_per_block; ++i) sum[i] += samples[i] * gain;
}

}  // namespace

StereoBlock MixBus::mix_block() {
  StereoBlock output{};
  ChannelBlock reverb_input{};
  for (Voice& voice : voices) {
    const ChannelBlock samples = render_voice(voice);
    // Constant-power panning.
    add_scaled_samples(output[0], samples, voice.gain * std::sqrt(1 - voice.pan));
    add_scaled_samples(output[1], samples, voice.gain * std::sqrt(1 + voice.pan));
    add_scaled_samples(reverb_input, samples, voice.gain * voice.reverb_send);
  }
  std::erase_if(voices, [](const Voice& voice) {
    return voice.fade_level <= 0 || get_remaining_sample_count(voice) <= 0;
  });
  reverb_.process_block(reverb_input, output);
  return output;
}

}  // namespace fivefold::audio
