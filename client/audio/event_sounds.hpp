// Maps game events to sound effects.
#pragma once

#include "client/audio/spatial_sound_batch.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::audio {

/// Adds the sounds for `event` to `batch`. The sound of the local player collecting a gem (an
/// experience drop) is transposed up by `gem_semitones`.
void add_event_sounds(SpatialSoundBatch& batch, const Frame& frame, const GameEvent& event,
                      float gem_semitones);

}  // namespace fivefold::audio
