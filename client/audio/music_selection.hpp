// Selects the music theme and intensity from the game state.
#pragma once

#include "client/audio/playback_requests.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::audio {

/// Returns the music state for `frame`, or the menu theme if `frame` is null.
MusicState select_music_state(const Frame* frame);

}  // namespace fivefold::audio
