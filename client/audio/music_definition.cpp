#include "client/audio/music_definition.hpp"

#include <algorithm>
#include <map>

#include "shared/core/error.hpp"

namespace fivefold::audio {
namespace {

constexpr int semitones_per_octave = 12;

std::vector<std::string_view> split_tokens(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n";
  std::vector<std::string_view> tokens;
  std::size_t start = text.find_first_not_of(whitespace);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(whitespace, start);
    tokens.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(whitespace, end);
  }
  return tokens;
}

struct ParsedNoteName {
  int pitch_class = 0;
  std::string_view suffix;
};

ParsedNoteName parse_note_name(std::string_view token) {
  constexpr std::string_view note_letters = "C D EF G A B";
  const std::size_t letter_index =
      token.empty() ? std::string_view::npos : note_letters.find(token.front());
  if (letter_index == std::string_view::npos) {
    throw UserError("'{}' is not a note: expected a letter from A to G as its first character",
                    token);
  }
  const std::string_view suffix = token.substr(1);
  const int accidental = (suffix.starts_with('#') ? 1 : 0) - (suffix.starts_with('b') ? 1 : 0);
  return {static_cast<int>(letter_index) + accidental, suffix.substr(std::abs(accidental))};
}

/// Returns the lowest pitch of `pitch_class` that is at least `lowest_pitch`.
MidiPitch get_pitch_at_or_above(MidiPitch lowest_pitch, int pitch_class) {
  return lowest_pitch +
         ((pitch_class - lowest_pitch) % semitones_per_octave + semitones_per_octave) %
             semitones_per_octave;
}

/// Returns the tokens of `pattern.text` without bar lines. Throws a UserError if a bar line is not
/// on a bar boundary or there are no other tokens.
std::vector<std::string_view> parse_note_tokens(const NotePattern& pattern) {
  std::vector<std::string_view> tokens;
  for (const std::string_view token : split_tokens(pattern.text)) {
    const std::size_t step_count = tokens.size() * pattern.steps_per_token;
    if (token != "|") {
      tokens.push_back(token);
    } else if (step_count % steps_per_bar != 0) {
      throw UserError("bar line within bar {}: expected {} sixteenth notes per bar, got {}",
                      step_count / steps_per_bar + 1, steps_per_bar, step_count % steps_per_bar);
    }
  }
  if (tokens.empty())
    throw UserError("the pattern has no notes: expected at least one note or rest");
  return tokens;
}

void add_token_notes(std::vector<MusicNote>& notes, MusicNote note, std::string_view token,
                     const Chord& chord, MidiPitch lowest_pitch) {
  if (token == "c") {
    // Placing all chord tones in one octave minimizes the pitch changes between consecutive chords.
    constexpr std::array<float, 4> chord_tone_pans{-0.15F, 0.6F, -0.6F, 0.3F};
    for (std::size_t i = 0; i < chord.size(); ++i) {
      note.pitch = get_pitch_at_or_above(lowest_pitch, chord[i]);
      note.part.pan = chord_tone_pans.at(i);
      notes.push_back(note);
    }
    return;
  }
  if (token == "o") {
    note.part.gain *= 0.45F;
  } else if (token.size() == 1 && token >= "1" && token <= "9") {
    const int tone_index = token.front() - '1';
    note.pitch = get_pitch_at_or_above(lowest_pitch, chord[0]) + chord[tone_index % 3] - chord[0] +
                 tone_index / 3 * semitones_per_octave;
  } else if (token != "x") {
    note.pitch = parse_pitch(token);
  }
  notes.push_back(note);
}

}  // namespace

MidiPitch parse_pitch(std::string_view token) {
  const auto [pitch_class, suffix] = parse_note_name(token);
  if (suffix.size() != 1 || suffix < "0" || suffix > "7") {
    throw UserError("'{}' has no octave: expected one digit from 0 to 7 after the note name",
                    token);
  }
  return pitch_class + (suffix.front() - '0' + 1) * semitones_per_octave;
}

std::vector<Chord> parse_chords(std::string_view text) {
  static const std::map<std::string_view, Chord> qualities{
      {"", {0, 4, 7}},       {"m", {0, 3, 7}},        {"sus4", {0, 5, 7}},
      {"m7", {0, 3, 7, 10}}, {"maj7", {0, 4, 7, 11}},
  };
  std::vector<Chord> chords;
  for (const std::string_view token : split_tokens(text)) {
    const auto [root, quality] = parse_note_name(token);
    if (!qualities.contains(quality)) {
      throw UserError(
          "'{}' is not a chord: expected a note name, optionally followed by m, sus4, m7 or maj7",
          token);
    }
    for (int& pitch_class : chords.emplace_back(qualities.at(quality))) pitch_class += root;
  }
  if (chords.empty()) throw UserError("the section has no chords: expected one chord per bar");
  return chords;
}

std::vector<MusicNote> expand_pattern(const NotePattern& pattern, std::span<const Chord> chords) {
  const std::vector<std::string_view> tokens = parse_note_tokens(pattern);
  const int steps_per_token = pattern.steps_per_token;
  const int step_count = static_cast<int>(chords.size()) * steps_per_bar;
  const auto get_token_at = [&](int step) {
    return tokens[step / steps_per_token % tokens.size()];
  };

  std::vector<MusicNote> notes;
  for (int step = 0; step < step_count; step += steps_per_token) {
    const std::string_view token = get_token_at(step);
    if (token == "." || token == "-") continue;
    MusicNote note{pattern.part, step, steps_per_token};
    while (step + note.step_count < step_count && get_token_at(step + note.step_count) == "-")
      note.step_count += steps_per_token;
    add_token_notes(notes, note, token, chords[step / steps_per_bar], pattern.lowest_pitch);
  }
  return notes;
}

}  // namespace fivefold::audio
