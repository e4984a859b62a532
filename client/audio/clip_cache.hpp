// Synthesized clips for all sound effects and instruments.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "client/audio/sound_definitions.hpp"
#include "client/audio/synth.hpp"

namespace fivefold::audio {

/// The constructor synthesizes every clip, which is too slow for the main thread.
class ClipCache {
 public:
  struct PitchedClip {
    const AudioClip* clip;
    float playback_rate;  ///< The rate at which `clip` has the requested pitch.
  };

  explicit ClipCache(AudioDefinitions definitions);

  const AudioDefinitions& get_definitions() const { return definitions_; }
  const AudioClip& get_clip(SoundId sound_id) const { return sound_clips_[sound_id]; }

  /// Returns the clip for `note`. `note` must belong to a piece in the definitions, and
  /// `transposition` must be one of that piece's transpositions.
  PitchedClip get_note_clip(const MusicNote& note, int transposition) const;

 private:
  /// An instrument index and the pitch at which its clip is synthesized.
  using InstrumentClipKey = std::pair<std::size_t, std::optional<MidiPitch>>;

  static InstrumentClipKey get_nearest_clip_key(const MusicNote& note, int transposition);
  void cache_instrument_clip(const InstrumentClipKey& clip_key);

  AudioDefinitions definitions_;
  std::vector<AudioClip> sound_clips_;
  std::map<InstrumentClipKey, AudioClip> instrument_clips_;
};

}  // namespace fivefold::audio
