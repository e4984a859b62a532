// Distance attenuation, panning and merging of one frame's sounds.
#pragma once

#include <string_view>
#include <vector>

#include "client/audio/playback_requests.hpp"
#include "shared/core/geometry.hpp"

namespace fivefold::audio {

/// The gain and pan of a sound source relative to the listener.
struct Spatialization {
  float gain = 1;
  float pan = 0;

  Spatialization scale_gain(float factor) const { return {gain * factor, pan}; }
};

/// Merges all instances of a sound into one request, with a slightly higher gain than the loudest
/// instance and the energy-weighted mean pan.
class SpatialSoundBatch {
 public:
  SpatialSoundBatch(const AudioDefinitions& definitions, Vec2 listener_position)
      : definitions_(&definitions), listener_position_(listener_position) {}

  /// Returns the pan and distance attenuation for a source at `position`.
  Spatialization spatialize_position(Vec2 position) const;
  /// Like spatialize_position(), but with a gain of at least 0.75 and the pan scaled by 0.7, for
  /// sounds that must be audible at any distance.
  Spatialization spatialize_with_min_gain(Vec2 position) const;

  bool has_sound(std::string_view group, std::string_view name) const {
    return definitions_->find_sound_id(group, name).has_value();
  }
  void add_sound(std::string_view group, std::string_view name, Spatialization spatialization = {},
                 float semitones = 0);

  std::vector<PlayRequest> make_play_requests() const;

 private:
  struct MergedSound {
    PlayRequest loudest_request;
    float total_energy = 0;  ///< Sum of the squared gains.
    float weighted_pan_sum = 0;
  };

  const AudioDefinitions* definitions_;
  Vec2 listener_position_;
  std::vector<MergedSound> merged_sounds_;
};

}  // namespace fivefold::audio
