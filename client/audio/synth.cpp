#include "client/audio/synth.hpp"

#include <algorithm>

#include "client/audio/filter.hpp"
#include "shared/core/random.hpp"

namespace fivefold::audio {
namespace {

/// Sweeps and envelopes are evaluated once per this many samples (the control rate).
constexpr int control_period_samples = 16;

float evaluate_sweep(const FrequencySweep& sweep, float time) {
  if (time >= sweep.duration_seconds) return sweep.to;
  return sweep.to *
         std::pow(sweep.from / sweep.to, compute_square(1 - time / sweep.duration_seconds));
}

float evaluate_lfo(const Modulation& modulation, float time) {
  return modulation.depth == 0 ? 0 : std::sin(two_pi * modulation.rate * time);
}

/// Returns the attack-hold-decay envelope at `time`. The decay is exponential over 40 dB, tapered
/// to end at exactly 0.
float evaluate_envelope(const SynthLayer& layer, float time) {
  if (time < layer.attack_seconds)
    return compute_square(std::sin(time / layer.attack_seconds * pi / 2));
  const float decay_fraction = std::clamp(
      (time - layer.attack_seconds - layer.hold_seconds) / layer.decay_seconds, 0.0F, 1.0F);
  return std::exp(-4.6F * decay_fraction) * (1 - compute_square(compute_square(decay_fraction)));
}

float wrap_phase(float phase) { return phase >= 1 ? phase - 1 : phase; }

/// Returns a sawtooth sample. PolyBLEP smooths the discontinuity over two samples to reduce
/// aliasing.
float evaluate_saw(float phase, float phase_increment) {
  const float ramp = 2 * phase - 1;
  if (phase < phase_increment) return ramp + compute_square(1 - phase / phase_increment);
  if (phase > 1 - phase_increment) return ramp - compute_square(1 + (phase - 1) / phase_increment);
  return ramp;
}

struct Oscillator {
  float detune_ratio = 1;
  float phase = 0;  ///< In cycles, as are `modulator_phase` and `phase_increment`.
  float modulator_phase = 0;

  float generate_sample(const SynthLayer& layer, float phase_increment, float fm_envelope,
                        Random& random) {
    phase_increment = std::min(phase_increment * detune_ratio, 0.45F);
    phase = wrap_phase(phase + phase_increment);
    switch (layer.waveform) {
      case Waveform::sine:
        if (layer.fm.depth == 0) return std::sin(two_pi * phase);
        modulator_phase =
            wrap_phase(modulator_phase + std::min(phase_increment * layer.fm.rate, 0.45F));
        return std::sin(two_pi * phase +
                        layer.fm.depth * fm_envelope * std::sin(two_pi * modulator_phase));
      case Waveform::triangle:
        return 4 * std::abs(phase - 0.5F) - 1;
      case Waveform::saw:
        return evaluate_saw(phase, phase_increment);
      case Waveform::square:
        return evaluate_saw(phase, phase_increment) -
               evaluate_saw(wrap_phase(phase + 0.5F), phase_increment);
      case Waveform::noise:
        return random.next_float(-1, 1);
      case Waveform::crackle:
        return random.next_bool(phase_increment) ? random.next_float(-1, 1) : 0;
    }
    return 0;
  }
};

/// Filters `samples` in place, keeping the output selected by `band`. Does nothing if `cutoff.from`
/// is 0.
void apply_filter(AudioClip& samples, const FrequencySweep& cutoff, float resonance,
                  float FilterOutput::* band) {
  if (cutoff.from == 0) return;
  StateVariableFilter filter;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (i % control_period_samples == 0) {
      filter.set_cutoff(evaluate_sweep(cutoff, static_cast<float>(i) / sample_rate), resonance);
    }
    samples[i] = filter.process_sample(samples[i] + denormal_offset).*band;
  }
}

AudioClip render_oscillators(const SynthLayer& layer, float pitch_scale, Random& random) {
  std::vector<Oscillator> oscillators(1);
  if (layer.unison_semitones > 0) {
    // Asymmetric detuning gives each pair of oscillators a different beat frequency.
    oscillators.push_back({semitones_to_ratio(layer.unison_semitones), random.next_float()});
    oscillators.push_back(
        {semitones_to_ratio(-0.8F * layer.unison_semitones), random.next_float()});
  }
  AudioClip samples(to_samples(layer.get_duration_seconds()));
  float phase_increment = 0;
  float fm_envelope = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (i % control_period_samples == 0) {
      const float time = static_cast<float>(i) / sample_rate;
      const float vibrato_ratio =
          semitones_to_ratio(layer.vibrato.depth * evaluate_lfo(layer.vibrato, time));
      phase_increment =
          evaluate_sweep(layer.pitch, time) * pitch_scale * vibrato_ratio / sample_rate;
      // The FM envelope omits the attack phase: it is updated only once per control period, so a
      // fast rise would cause audible clicks.
      fm_envelope = evaluate_envelope(layer, std::max(time, layer.attack_seconds));
    }
    float sum = 0;
    for (Oscillator& oscillator : oscillators)
      sum += oscillator.generate_sample(layer, phase_increment, fm_envelope, random);
    samples[i] = layer.drive > 0 ? std::tanh(sum * layer.drive) : sum;
  }
  return samples;
}

void apply_envelope(AudioClip& samples, const SynthLayer& layer) {
  float gain = 0;
  float slope = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (i % control_period_samples == 0) {
      const float time = static_cast<float>(i + control_period_samples) / sample_rate;
      const float tremolo_attenuation =
          layer.tremolo.depth * (1 - evaluate_lfo(layer.tremolo, time)) / 2;
      slope = (evaluate_envelope(layer, time) * (1 - tremolo_attenuation) - gain) /
              control_period_samples;
    }
    samples[i] *= gain;
    gain += slope;
  }
}

void add_layer(AudioClip& clip, const SynthLayer& layer, float pitch_scale, Random& random) {
  float start_seconds = layer.start_seconds;
  for (const float semitones : layer.note_offsets) {
    AudioClip samples =
        render_oscillators(layer, pitch_scale * semitones_to_ratio(semitones), random);
    apply_filter(samples, layer.lowpass, layer.resonance, &FilterOutput::lowpass);
    apply_filter(samples, layer.bandpass, layer.resonance, &FilterOutput::bandpass);
    apply_filter(samples, layer.highpass, layer.resonance, &FilterOutput::highpass);
    apply_envelope(samples, layer);

    float peak = 1e-6F;
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    const float scale = layer.gain / peak;
    const std::size_t offset = to_samples(start_seconds);
    clip.resize(std::max(clip.size(), offset + samples.size()));
    for (std::size_t i = 0; i < samples.size(); ++i) clip[offset + i] += samples[i] * scale;
    start_seconds += layer.note_interval_seconds;
  }
}

/// Removes DC offset and subsonic content, which waste headroom, and content above 12 kHz.
/// Then fades out the last 5 ms.
void band_limit_and_fade_out(AudioClip& clip) {
  apply_filter(clip, {28, 28}, StateVariableFilter::butterworth_q, &FilterOutput::highpass);
  apply_filter(clip, {12000, 12000}, StateVariableFilter::butterworth_q, &FilterOutput::lowpass);
  const std::size_t fade_sample_count = std::min<std::size_t>(clip.size(), to_samples(0.005F));
  for (std::size_t i = 0; i < fade_sample_count; ++i) {
    clip[clip.size() - 1 - i] *= static_cast<float>(i) / static_cast<float>(fade_sample_count);
  }
}

}  // namespace

float measure_loudness(std::span<const float> samples) {
  constexpr std::size_t window_samples = sample_rate / 10;
  AudioClip weighted_samples(samples.begin(), samples.end());
  apply_filter(weighted_samples, {90, 90}, 0.5F, &FilterOutput::highpass);
  double energy = 0;
  double max_energy = 0;
  for (std::size_t i = 0; i < weighted_samples.size(); ++i) {
    energy += compute_square(weighted_samples[i]) -
              (i >= window_samples ? compute_square(weighted_samples[i - window_samples]) : 0);
    max_energy = std::max(max_energy, energy);
  }
  return static_cast<float>(std::sqrt(max_energy / window_samples));
}

AudioClip synthesize_clip(const SynthPatch& patch, float pitch_scale) {
  Random random(static_cast<std::uint64_t>(pitch_scale));
  AudioClip clip;
  for (const SynthLayer& layer : patch.layers) add_layer(clip, layer, pitch_scale, random);
  band_limit_and_fade_out(clip);
  const float scale = decibels_to_gain(patch.level_db) / std::max(measure_loudness(clip), 1e-6F);
  for (float& sample : clip) sample *= scale;
  return clip;
}

}  // namespace fivefold::audio
