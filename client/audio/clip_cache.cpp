#include "client/audio/clip_cache.hpp"

namespace fivefold::audio {

ClipCache::ClipCache(AudioDefinitions definitions) : definitions_(std::move(definitions)) {
  for (const SoundDefinition& sound : definitions_.sounds)
    sound_clips_.push_back(synthesize_clip(sound.patch));
  for (const MusicPiece& piece : definitions_.music.pieces) {
    for (const MusicSection& section : piece.sections) {
      for (const MusicNote& note : section.notes) {
        for (const int transposition : piece.transpositions)
          cache_instrument_clip(get_nearest_clip_key(note, transposition));
      }
    }
  }
}

ClipCache::PitchedClip ClipCache::get_note_clip(const MusicNote& note, int transposition) const {
  const InstrumentClipKey clip_key = get_nearest_clip_key(note, transposition);
  const int shift_semitones = note.pitch ? *note.pitch + transposition - *clip_key.second : 0;
  return {&instrument_clips_.at(clip_key), semitones_to_ratio(static_cast<float>(shift_semitones))};
}

ClipCache::InstrumentClipKey ClipCache::get_nearest_clip_key(const MusicNote& note,
                                                             int transposition) {
  // Resampling by up to two semitones preserves the timbre, so one clip covers five pitches.
  constexpr int spacing_semitones = 5;
  if (!note.pitch) return {note.part.instrument_index, std::nullopt};
  return {note.part.instrument_index, (*note.pitch + transposition + spacing_semitones / 2) /
                                          spacing_semitones * spacing_semitones};
}

void ClipCache::cache_instrument_clip(const InstrumentClipKey& clip_key) {
  if (instrument_clips_.contains(clip_key)) return;
  const auto [instrument_index, pitch] = clip_key;
  const float frequency_hz = pitch ? 440 * semitones_to_ratio(static_cast<float>(*pitch - 69)) : 1;
  instrument_clips_[clip_key] =
      synthesize_clip(definitions_.music.instruments[instrument_index].patch, frequency_hz);
}

}  // namespace fivefold::audio
