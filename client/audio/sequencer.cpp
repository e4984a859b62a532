#include "client/audio/sequencer.hpp"

#include <algorithm>
#include <utility>

namespace fivefold::audio {
namespace {

constexpr float intensity_rise_seconds = 2.5F;
constexpr float intensity_fall_seconds = 10;

bool is_combat_theme(std::optional<MusicTheme> theme) {
  return theme == MusicTheme::match || theme == MusicTheme::boss;
}

/// Returns a gain in [0, 1]: 1 within the intensity range of `part`, fading to 0 just outside it.
float compute_part_gain(const MusicPart& part, float intensity) {
  constexpr float fade_width = 0.08F;
  const float distance_from_range =
      std::max(part.min_intensity - intensity, intensity - part.max_intensity);
  return std::clamp(1 - distance_from_range / fade_width, 0.0F, 1.0F);
}

/// Returns the gain for `step`, which accents notes on the beat.
float get_accent_gain(int step) {
  constexpr std::array<float, 4> accents{1, 0.8F, 0.9F, 0.8F};
  return accents[step % accents.size()];
}

}  // namespace

StereoBlock MusicSequencer::mix_block(const MusicState& music_state) {
  intensity_ = smooth_toward(
      intensity_, music_state.intensity,
      music_state.intensity > intensity_ ? intensity_rise_seconds : intensity_fall_seconds);
  const bool is_step_due = samples_until_step_ < samples_per_block;
  if (music_state.theme != theme_) {
    const bool should_keep_beat = is_combat_theme(theme_) && is_combat_theme(music_state.theme);
    if (!should_keep_beat) {
      samples_until_step_ = 0;
      intensity_ = music_state.intensity;
    }
    if (!should_keep_beat || (is_step_due && step_index_ % steps_per_bar == 0))
      change_theme(music_state.theme);
  }
  if (theme_) {
    if (samples_until_step_ < samples_per_block) play_step(*theme_);
    samples_until_step_ -= samples_per_block;
  }
  return bus_.mix_block();
}

void MusicSequencer::change_theme(std::optional<MusicTheme> theme) {
  for (Voice& voice : bus_.voices) voice.start_fade_out(0.8F);
  theme_ = theme;
  step_index_ = 0;
}

void MusicSequencer::play_step(MusicTheme theme) {
  const MusicPiece& piece = clip_cache_->get_definitions().music.pieces[std::to_underlying(theme)];
  std::size_t& played_section_count = played_section_counts_[std::to_underlying(theme)];
  const MusicSection& section = piece.sections[played_section_count % piece.sections.size()];
  const int transposition = piece.transpositions[played_section_count / piece.sections.size() %
                                                 piece.transpositions.size()];
  const float samples_per_step = sample_rate * 60 / piece.tempo_bpm / 4;
  for (const MusicNote& note : section.notes) {
    if (note.start_step == step_index_) play_note(note, transposition, samples_per_step);
  }
  samples_until_step_ += samples_per_step;
  if (++step_index_ == section.step_count) {
    step_index_ = 0;
    ++played_section_count;
  }
}

void MusicSequencer::play_note(const MusicNote& note, int transposition, float samples_per_step) {
  const MusicPart& part = note.part;
  const float intensity_gain = compute_part_gain(part, intensity_);
  if (intensity_gain == 0) return;
  const InstrumentDefinition& instrument =
      clip_cache_->get_definitions().music.instruments[part.instrument_index];
  const auto [clip, playback_rate] = clip_cache_->get_note_clip(note, transposition);
  Voice voice{.clip = clip,
              .playback_rate = playback_rate,
              .gain = part.gain * intensity_gain * get_accent_gain(note.start_step),
              .pan = part.pan,
              .reverb_send = instrument.patch.reverb_send,
              .delay_samples = static_cast<int>(samples_until_step_)};
  if (instrument.release_seconds > 0) {
    voice.hold_samples = static_cast<int>(samples_per_step * static_cast<float>(note.step_count));
    voice.release_samples = to_samples(instrument.release_seconds);
  }
  bus_.voices.push_back(voice);

  if (part.echo_gain == 0) return;
  voice.gain *= part.echo_gain;
  voice.pan = part.pan > 0 ? -0.7F : 0.7F;
  voice.delay_samples += static_cast<int>(3 * samples_per_step);
  bus_.voices.push_back(voice);
}

}  // namespace fivefold::audio
