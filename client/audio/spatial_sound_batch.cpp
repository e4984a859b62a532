#include "client/audio/spatial_sound_batch.hpp"

#include <algorithm>

#include "shared/game_state/snapshot.hpp"

namespace fivefold::audio {

Spatialization SpatialSoundBatch::spatialize_position(Vec2 position) const {
  constexpr float half_gain_distance = 1400;
  // Below 1, because a hard-panned sound is uncomfortable on headphones.
  constexpr float max_pan = 0.85F;
  const Vec2 offset = position - listener_position_;
  return {1 / (1 + compute_length_squared(offset) / compute_square(half_gain_distance)),
          max_pan * std::tanh(2 * offset.x / view_half_size.x)};
}

Spatialization SpatialSoundBatch::spatialize_with_min_gain(Vec2 position) const {
  const Spatialization spatialization = spatialize_position(position);
  return {std::max(spatialization.gain, 0.75F), spatialization.pan * 0.7F};
}

void SpatialSoundBatch::add_sound(std::string_view group, std::string_view name,
                                  Spatialization spatialization, float semitones) {
  constexpr float min_audible_gain = 0.03F;
  if (!(spatialization.gain >= min_audible_gain)) return;
  const PlayRequest request{definitions_->get_sound_id(group, name), spatialization.gain,
                            spatialization.pan, semitones};
  auto merged_sound =
      std::ranges::find(merged_sounds_, request.sound_id,
                        [](const MergedSound& entry) { return entry.loudest_request.sound_id; });
  if (merged_sound == merged_sounds_.end())
    merged_sound = merged_sounds_.insert(merged_sound, {request});
  if (request.gain > merged_sound->loudest_request.gain) merged_sound->loudest_request = request;
  merged_sound->total_energy += compute_square(request.gain);
  merged_sound->weighted_pan_sum += compute_square(request.gain) * request.pan;
}

std::vector<PlayRequest> SpatialSoundBatch::make_play_requests() const {
  constexpr float max_gain_boost = 1.5F;
  std::vector<PlayRequest> requests;
  for (const MergedSound& merged_sound : merged_sounds_) {
    PlayRequest& request = requests.emplace_back(merged_sound.loudest_request);
    request.gain *= std::min(
        std::pow(merged_sound.total_energy / compute_square(request.gain), 0.15F), max_gain_boost);
    request.pan = merged_sound.weighted_pan_sum / merged_sound.total_energy;
  }
  return requests;
}

}  // namespace fivefold::audio
