// Synthesizer parameters. assets/audio/sounds.toml documents the corresponding TOML keys.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

namespace fivefold::audio {

inline constexpr int sample_rate = 48000;

constexpr int to_samples(float seconds) { return static_cast<int>(seconds * sample_rate); }
inline float decibels_to_gain(float decibels) { return std::pow(10.0F, decibels / 20); }
inline float semitones_to_ratio(float semitones) { return std::exp2(semitones / 12); }

/// `crackle` is random impulses; its pitch is the mean number of impulses per second.
enum class Waveform : std::uint8_t { sine, triangle, saw, square, noise, crackle };
inline constexpr std::array<std::string_view, 6> waveform_names{"sine",   "triangle", "saw",
                                                                "square", "noise",    "crackle"};

/// A frequency glide that starts fast and decelerates. It is disabled if `from` is 0.
struct FrequencySweep {
  float from = 0;
  float to = 0;
  float duration_seconds = 0;
};

struct Modulation {
  float rate = 0;
  float depth = 0;
};

/// One oscillator, followed by filters and an amplitude envelope.
struct SynthLayer {
  Waveform waveform{};
  float gain = 1;              ///< Peak amplitude relative to the other layers.
  FrequencySweep pitch;        ///< In Hz; for a pitched note, a ratio to its frequency.
  float unison_semitones = 0;  ///< Detuning of two more oscillators; 0 disables them.
  Modulation fm;               ///< Rate as a ratio to `pitch`; peak depth in radians.
  Modulation vibrato;          ///< Rate in Hz; depth in semitones.
  Modulation tremolo;          ///< Rate in Hz; depth in [0, 1].
  float drive = 0;             ///< Saturation before the filters.
  FrequencySweep lowpass;
  FrequencySweep bandpass;
  FrequencySweep highpass;
  float resonance = 0;  ///< The filters' Q.
  float attack_seconds = 0;
  float hold_seconds = 0;
  float decay_seconds = 0;
  float start_seconds = 0;
  std::vector<float> note_offsets;  ///< In semitones; the layer plays once per offset.
  float note_interval_seconds = 0;  ///< Time between the starts of consecutive notes.

  float get_duration_seconds() const { return attack_seconds + hold_seconds + decay_seconds; }
};

struct SynthPatch {
  std::vector<SynthLayer> layers;
  float level_db = 0;     ///< Level of the loudest 100 ms window, in dBFS.
  float reverb_send = 0;  ///< Fraction of the signal that is sent to the reverb.
};

}  // namespace fivefold::audio
