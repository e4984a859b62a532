// State-variable filter for synthesis, reverb and mixing.
#pragma once

#include <cmath>

#include "client/audio/synth_patch.hpp"
#include "shared/core/geometry.hpp"

namespace fivefold::audio {

struct FilterOutput {
  float lowpass;
  float bandpass;
  float highpass;
};

/// A two-pole state-variable filter (topology-preserving transform). It is stable under arbitrarily
/// fast cutoff modulation.
class StateVariableFilter {
 public:
  /// The highest Q that has no resonant peak at the cutoff frequency.
  static constexpr float butterworth_q = 0.707F;

  void set_cutoff(float frequency_hz, float q_factor = butterworth_q) {
    integrator_gain_ = std::tan(pi * std::min(frequency_hz / sample_rate, 0.45F));
    damping_ = 1 / q_factor;
    normalization_ = 1 / (1 + integrator_gain_ * (integrator_gain_ + damping_));
  }

  FilterOutput process_sample(float input) {
    const float highpass =
        (input - (damping_ + integrator_gain_) * bandpass_state_ - lowpass_state_) * normalization_;
    const float bandpass = bandpass_state_ + integrator_gain_ * highpass;
    const float lowpass = lowpass_state_ + integrator_gain_ * bandpass;
    bandpass_state_ = bandpass + integrator_gain_ * highpass;
    lowpass_state_ = lowpass + integrator_gain_ * bandpass;
    return {lowpass, bandpass, highpass};
  }

 private:
  float integrator_gain_ = 0;
  float damping_ = 1;
  float normalization_ = 1;
  float bandpass_state_ = 0;
  float lowpass_state_ = 0;
};

/// Added to signals that decay toward zero, to avoid slow arithmetic on subnormal numbers.
inline constexpr float denormal_offset = 1e-15F;

}  // namespace fivefold::audio
