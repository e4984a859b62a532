// Voices and the mix bus that sums them.
#pragma once

#include <limits>
#include <vector>

#include "client/audio/reverb.hpp"
#include "client/audio/sample_block.hpp"
#include "client/audio/sound_definitions.hpp"
#include "client/audio/synth.hpp"

namespace fivefold::audio {

/// Playback state of one clip.
struct Voice {
  const AudioClip* clip = nullptr;
  float playback_rate = 1;
  float gain = 1;
  float pan = 0;  ///< From -1 (left) to 1 (right).
  float reverb_send = 0;
  int delay_samples = 0;                               ///< Remaining time until playback starts.
  int hold_samples = std::numeric_limits<int>::max();  ///< Remaining time until the fade-out.
  int release_samples = 1;                             ///< Duration of the fade-out.
  SoundId sound_id = 0;                                ///< Unused for music.
  double position = 0;                                 ///< Fractional sample index into `clip`.
  /// Falls linearly from 1 to 0 during the fade-out. Samples are multiplied by its square.
  float fade_level = 1;

  bool is_fading() const { return hold_samples <= 0; }
  void start_fade_out(float duration_seconds) {
    hold_samples = 0;
    release_samples = to_samples(duration_seconds);
  }
};

/// Sums voices that share one reverb.
class MixBus {
 public:
  explicit MixBus(float reverb_seconds) : reverb_(reverb_seconds) {}

  /// Returns the next block and removes the voices that have finished.
  StereoBlock mix_block();

  std::vector<Voice> voices;

 private:
  Reverb reverb_;
};

}  // namespace fivefold::audio
