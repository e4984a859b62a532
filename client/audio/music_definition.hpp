// Music data and its notation parser. assets/audio/music.toml documents the notation.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "client/audio/synth_patch.hpp"

namespace fivefold::audio {

/// A step is a sixteenth note.
inline constexpr int steps_per_bar = 16;

/// A MIDI note number; A4 is 69.
using MidiPitch = int;

struct InstrumentDefinition {
  SynthPatch patch;
  /// Fade-out time after a note ends. If 0, every note plays to the end of its clip.
  float release_seconds = 0;
};

/// The instrument, mix settings and intensity range of a pattern.
struct MusicPart {
  std::size_t instrument_index = 0;
  float gain = 1;
  float pan = 0;
  float echo_gain = 0;      ///< Relative gain of each note's repeat, a dotted eighth note later.
  float min_intensity = 0;  ///< The part plays from `min_intensity` to `max_intensity`.
  float max_intensity = 1;
};

struct MusicNote {
  MusicPart part;
  int start_step = 0;
  int step_count = 0;
  std::optional<MidiPitch> pitch;  ///< std::nullopt for percussion.
};

struct MusicSection {
  int step_count = 0;
  std::vector<MusicNote> notes;
};

struct MusicPiece {
  float tempo_bpm = 0;                 ///< Quarter notes per minute.
  std::vector<MusicSection> sections;  ///< Played in order, in a loop.
  /// In semitones. Each repetition of `sections` uses the next entry, cyclically.
  std::vector<int> transpositions;
};

enum class MusicTheme : std::uint8_t { menu, match, boss };
inline constexpr std::array<std::string_view, 3> theme_names{"menu", "match", "boss"};

struct MusicDefinition {
  std::vector<InstrumentDefinition> instruments;
  std::array<MusicPiece, theme_names.size()> pieces;  ///< Indexed by MusicTheme.
};

/// Chord tones in semitones above C, root first.
using Chord = std::vector<int>;

/// A line of notation, which repeats to fill its section.
struct NotePattern {
  MusicPart part;
  std::string_view text;
  int steps_per_token = 1;
  MidiPitch lowest_pitch = 0;  ///< Chords are voiced in the octave that starts at this pitch.
};

// These functions throw a UserError that names the invalid token or bar.

/// Parses a note name with an octave, such as "F#4".
MidiPitch parse_pitch(std::string_view token);
/// Parses whitespace-separated chord symbols, such as "Dm Bbmaj7 F Asus4".
std::vector<Chord> parse_chords(std::string_view text);
/// Returns the notes of `pattern` repeated over `chords`, with one chord per bar.
std::vector<MusicNote> expand_pattern(const NotePattern& pattern, std::span<const Chord> chords);

}  // namespace fivefold::audio
