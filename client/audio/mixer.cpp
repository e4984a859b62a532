#include "client/audio/mixer.hpp"

#include <algorithm>
#include <utility>

namespace fivefold::audio {
namespace {

/// Returns the gain for a slider `position` in [0, 1]. The exponent maps 0.5 to -10 dB, which is
/// perceived as half as loud.
float slider_to_gain(float position) {
  return position > 0 ? std::pow(std::min(position, 1.0F), 1.66F) : 0;
}

/// Returns the gain that keeps the total power of low-priority sounds constant when `voice_count`
/// is high, so that high-priority sounds and music remain audible.
float compute_polyphony_gain(const SoundDefinition& sound, std::size_t voice_count) {
  constexpr int min_exempt_priority = 5;
  constexpr float full_gain_voice_count = 6;
  if (sound.priority >= min_exempt_priority) return 1;
  return std::sqrt(full_gain_voice_count /
                   std::max(static_cast<float>(voice_count), full_gain_voice_count));
}

void apply_smoothed_gain(StereoBlock& block, float& gain, float target_gain,
                         float time_constant_seconds) {
  const float next_gain = smooth_toward(gain, target_gain, time_constant_seconds);
  apply_gain_ramp(block, std::exchange(gain, next_gain), next_gain);
}

}  // namespace

Mixer::Mixer(const ClipCache& clip_cache)
    : clip_cache_(&clip_cache),
      last_starts_(clip_cache.get_definitions().sounds.size()),
      sequencer_(clip_cache) {}

void Mixer::play_sound(const PlayRequest& request) {
  // A much louder request bypasses the minimum interval, so that a distant shot does not suppress
  // the local player's.
  constexpr float retrigger_gain_ratio = 1.6F;
  const SoundDefinition& definition = get_definition(request.sound_id);
  SoundStartRecord& last_start = last_starts_[request.sound_id];
  if (time_seconds_ < last_start.time_seconds + definition.min_interval_seconds &&
      request.gain <= last_start.gain * retrigger_gain_ratio)
    return;
  if (!try_reserve_voice(request.sound_id)) return;
  last_start = {time_seconds_, request.gain};

  const AudioClip& clip = clip_cache_->get_clip(request.sound_id);
  const float semitones = request.semitones + random_.next_float(-definition.pitch_variation,
                                                                 definition.pitch_variation);
  effects_bus_.voices.push_back(
      {.clip = &clip,
       .playback_rate = semitones_to_ratio(semitones),
       .gain = request.gain * compute_polyphony_gain(definition, effects_bus_.voices.size()),
       .pan = request.pan,
       .reverb_send = definition.patch.reverb_send,
       .sound_id = request.sound_id});
  // Duck the music for the first half of the clip only; the second half is its decay.
  const double ducking_seconds = static_cast<double>(clip.size()) / sample_rate / 2;
  if (definition.should_duck_music)
    ducking_end_seconds_ = std::max(ducking_end_seconds_, time_seconds_ + ducking_seconds);
}

bool Mixer::try_reserve_voice(SoundId id) {
  const std::vector<SoundId> active_sounds = get_active_sounds();
  SoundId stolen_sound_id = id;
  if (std::ranges::count(active_sounds, id) < max_voices_per_sound) {
    if (active_sounds.size() < max_voice_count) return true;
    stolen_sound_id = std::ranges::min(
        active_sounds, {}, [&](SoundId other_id) { return get_definition(other_id).priority; });
    if (get_definition(stolen_sound_id).priority > get_definition(id).priority) return false;
  }
  std::ranges::find_if(effects_bus_.voices, [&](const Voice& voice) {
    return voice.sound_id == stolen_sound_id && !voice.is_fading();
  })->start_fade_out(0.01F);
  return true;
}

std::vector<SoundId> Mixer::get_active_sounds() const {
  std::vector<SoundId> active_sounds;
  for (const Voice& voice : effects_bus_.voices) {
    if (!voice.is_fading()) active_sounds.push_back(voice.sound_id);
  }
  return active_sounds;
}

StereoBlock Mixer::mix_music() {
  StereoBlock music = sequencer_.mix_block(music_state_);
  lowpass_amount_ = smooth_toward(lowpass_amount_, music_state_.is_muffled ? 1 : 0, 0.15F);
  for (std::size_t channel = 0; channel < music.size(); ++channel) {
    lowpass_filters_[channel].set_cutoff(20000 * std::pow(600.0F / 20000, lowpass_amount_));
    for (float& sample : music[channel])
      sample = lowpass_filters_[channel].process_sample(sample + denormal_offset).lowpass;
  }
  const float ducking_gain =
      time_seconds_ < ducking_end_seconds_ && volumes_.effects > 0 ? 0.45F : 1;
  apply_smoothed_gain(music, music_gain_,
                      ducking_gain * slider_to_gain(volumes_.master * volumes_.music), 0.15F);
  return music;
}

StereoBlock Mixer::mix_block() {
  StereoBlock output = effects_bus_.mix_block();
  apply_smoothed_gain(output, effects_gain_, slider_to_gain(volumes_.master * volumes_.effects),
                      0.01F);
  const StereoBlock music = mix_music();
  for (std::size_t channel = 0; channel < output.size(); ++channel) {
    for (int i = 0; i < samples_per_block; ++i) output[channel][i] += music[channel][i];
  }
  time_seconds_ += block_seconds;
  return limiter_.process_block(output);
}

}  // namespace fivefold::audio
