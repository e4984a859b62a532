#include "client/audio/reverb.hpp"

namespace fivefold::audio {

Reverb::Reverb(float decay_seconds) {
  // Prime lengths, in samples, keep the resonances of the delay lines from coinciding.
  constexpr std::array<int, 8> delay_lengths{1087, 1429, 1777, 2213, 2687, 3203, 3761, 4391};
  for (std::size_t i = 0; i < delay_lines_.size(); ++i) {
    delay_lines_[i].samples.resize(delay_lengths[i]);
    delay_lines_[i].feedback =
        decibels_to_gain(-60 * static_cast<float>(delay_lengths[i]) / sample_rate / decay_seconds);
  }
  highpass_filter_.set_cutoff(220);
}

void Reverb::process_block(const ChannelBlock& input, StereoBlock& output) {
  constexpr float lowpass_coefficient = 0.5F;
  constexpr float return_gain = 0.35F;
  for (int i = 0; i < samples_per_block; ++i) {
    const float filtered_input =
        highpass_filter_.process_sample(input[i] + denormal_offset).highpass + denormal_offset;
    float sum = 0;
    for (ReverbDelayLine& line : delay_lines_) {
      line.lowpass_state +=
          (line.samples[line.index] * line.feedback - line.lowpass_state) * lowpass_coefficient;
      sum += line.lowpass_state;
    }
    // The Householder feedback matrix mixes every line into every other and preserves energy.
    const float householder_term = sum * 2 / static_cast<float>(delay_lines_.size());
    for (std::size_t line_index = 0; line_index < delay_lines_.size(); ++line_index) {
      ReverbDelayLine& line = delay_lines_[line_index];
      output[line_index % 2][i] +=
          line.lowpass_state * (line_index % 4 < 2 ? return_gain : -return_gain);
      line.samples[line.index] = filtered_input + line.lowpass_state - householder_term;
      if (++line.index == line.samples.size()) line.index = 0;
    }
  }
}

}  // namespace fivefold::audio
