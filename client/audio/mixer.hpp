// Mixes sound effects and music to stereo.
#pragma once

#include <array>
#include <vector>

#include "client/audio/bus.hpp"
#include "client/audio/clip_cache.hpp"
#include "client/audio/limiter.hpp"
#include "client/audio/playback_requests.hpp"
#include "client/audio/sequencer.hpp"
#include "client/audio/ui_sound.hpp"
#include "shared/core/random.hpp"

namespace fivefold::audio {

/// Uses no device, thread or clock: time advances by one block per mix_block() call.
/// `clip_cache` must outlive the mixer.
class Mixer {
 public:
  /// Effect polyphony limits, in total and per sound. A stolen voice fades out in 10 ms.
  static constexpr int max_voice_count = 32;
  static constexpr int max_voices_per_sound = 4;

  explicit Mixer(const ClipCache& clip_cache);

  /// Starts a voice for `request`. Does nothing if all voices are in use by sounds of higher
  /// priority, or if the sound last started less than `min_interval_seconds` ago and `request.gain`
  /// is at most 1.6 times the gain of that start.
  void play_sound(const PlayRequest& request);
  void set_music_state(const MusicState& music_state) { music_state_ = music_state; }
  void set_volumes(const VolumeLevels& volumes) { volumes_ = volumes; }

  StereoBlock mix_block();

  /// Returns the sound of each effect voice that is playing and has not been stolen, oldest first.
  std::vector<SoundId> get_active_sounds() const;

 private:
  struct SoundStartRecord {
    double time_seconds = -1e9;
    float gain = 0;
  };

  const SoundDefinition& get_definition(SoundId id) const {
    return clip_cache_->get_definitions().sounds[id];
  }
  /// Returns whether sound `id` may start. At a polyphony limit, steals a voice if possible.
  bool try_reserve_voice(SoundId id);
  StereoBlock mix_music();

  const ClipCache* clip_cache_;
  VolumeLevels volumes_;
  MusicState music_state_;
  double time_seconds_ = 0;
  Random random_{1};

  MixBus effects_bus_{1.2F};
  std::vector<SoundStartRecord> last_starts_;  ///< Indexed by SoundId.
  float effects_gain_ = 0;

  MusicSequencer sequencer_;
  double ducking_end_seconds_ = 0;
  float music_gain_ = 0;
  float lowpass_amount_ = 0;  ///< From 0 (unfiltered) to 1 (fully muffled).
  std::array<StateVariableFilter, 2> lowpass_filters_;

  PeakLimiter limiter_;
};

}  // namespace fivefold::audio
