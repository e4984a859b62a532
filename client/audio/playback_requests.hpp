// Inputs to the mixer.
#pragma once

#include <optional>

#include "client/audio/sound_definitions.hpp"

namespace fivefold::audio {

struct PlayRequest {
  SoundId sound_id = 0;
  float gain = 1;
  float pan = 0;        ///< From -1 (left) to 1 (right).
  float semitones = 0;  ///< Pitch offset.
};

struct MusicState {
  std::optional<MusicTheme> theme;  ///< std::nullopt stops the music.
  float intensity = 0;              ///< In [0, 1]; higher values enable more instrument parts.
  bool is_muffled = false;          ///< Applies a low-pass filter.
};

}  // namespace fivefold::audio
