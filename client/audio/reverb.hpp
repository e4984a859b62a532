// Reverb effect for a mix bus.
#pragma once

#include <array>
#include <vector>

#include "client/audio/filter.hpp"
#include "client/audio/sample_block.hpp"

namespace fivefold::audio {

/// A feedback delay network with eight delay lines, each damped by a low-pass filter.
class Reverb {
 public:
  /// `decay_seconds` is the time to decay by 60 dB (RT60).
  explicit Reverb(float decay_seconds);

  /// Adds the wet signal for `input` to `output`.
  void process_block(const ChannelBlock& input, StereoBlock& output);

 private:
  struct ReverbDelayLine {
    std::vector<float> samples;
    std::size_t index = 0;
    float feedback = 0;
    float lowpass_state = 0;
  };

  std::array<ReverbDelayLine, 8> delay_lines_;
  StateVariableFilter highpass_filter_;
};

}  // namespace fivefold::audio
