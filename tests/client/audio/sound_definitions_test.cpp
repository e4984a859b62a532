#include <numeric>

#include "shared/platform/file_io.hpp"
#include "tests/client/audio/audio_fixture.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::test {
namespace {

/// Loads the bundled definitions with the contents of `file_name` replaced by `text`.
audio::AudioDefinitions load_with_replaced_file(std::string_view file_name, std::string_view text) {
  const TemporaryDirectory directory;
  std::filesystem::copy(get_asset_path("audio"), directory.get_path());
  directory.write_file(file_name, text);
  return audio::load_audio_definitions(directory.get_path());
}

std::vector<audio::MusicNote> parse_notes(std::string_view text, std::string_view chords) {
  return audio::expand_pattern(
      {.text = text, .steps_per_token = 4, .lowest_pitch = audio::parse_pitch("A3")},
      audio::parse_chords(chords));
}

std::vector<int> parse_pitches(std::string_view text, std::string_view chords) {
  std::vector<int> pitches;
  for (const audio::MusicNote& note : parse_notes(text, chords))
    pitches.push_back(note.pitch.value_or(0));
  return pitches;
}

/// Returns the magnitude of the Fourier transform of `clip` at `frequency_hz`.
float measure_amplitude(const audio::AudioClip& clip, double frequency_hz) {
  double in_phase = 0;
  double quadrature = 0;
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const double angle =
        2 * std::numbers::pi * frequency_hz * static_cast<double>(i) / audio::sample_rate;
    in_phase += clip[i] * std::cos(angle);
    quadrature += clip[i] * std::sin(angle);
  }
  return static_cast<float>(std::hypot(in_phase, quadrature));
}

TEST_CASE(
    "Every bundled sound has its configured level, headroom, no DC offset and first and last "
    "samples of zero") {
  const auto& sounds = get_bundled_clip_cache().get_definitions().sounds;
  for (audio::SoundId id = 0; id < sounds.size(); ++id) {
    const audio::AudioClip& clip = get_bundled_clip_cache().get_clip(id);
    CAPTURE(sounds[id].name);
    CHECK(audio::measure_loudness(clip) ==
          Approx(audio::decibels_to_gain(sounds[id].patch.level_db)));
    CHECK(measure_peak(clip) < audio::PeakLimiter::ceiling);
    CHECK(std::abs(std::reduce(clip.begin(), clip.end())) / static_cast<float>(clip.size()) <
          1e-3F);
    CHECK(std::abs(clip.front()) + std::abs(clip.back()) < 1e-4F);
  }
  for (const std::string_view sound_name : ui_sound_names)
    CHECK_NOTHROW(get_sound_id("cue", sound_name));
}

TEST_CASE("A 1760 Hz sawtooth has the correct pitch, and its alias at 4 kHz is below -60 dB") {
  const audio::SynthLayer saw_layer{.waveform = audio::Waveform::saw,
                                    .pitch = {1, 1},
                                    .attack_seconds = 0.05F,
                                    .decay_seconds = 0.3F,
                                    .note_offsets = {0}};
  const audio::AudioClip clip = audio::synthesize_clip({{saw_layer}, -20}, 1760);
  const float fundamental_amplitude = measure_amplitude(clip, 1760);
  CHECK(measure_amplitude(clip, 1760 * audio::semitones_to_ratio(0.25F)) <
        fundamental_amplitude / 5);
  // The 25th harmonic aliases to 4 kHz. Its level in a naive sawtooth is -28 dB.
  CHECK(measure_amplitude(clip, audio::sample_rate - 25 * 1760) <
        fundamental_amplitude * audio::decibels_to_gain(-60));
}

TEST_CASE(
    "expand_pattern converts notation to pitches and durations, and rejects invalid notation") {
  CHECK(parse_pitches("A4 C#5 Bb3 x", "C") == std::vector{69, 73, 58, 0});
  CHECK(parse_pitches("1 2 3 4", "Dm Bb") == std::vector{62, 65, 69, 74, 58, 62, 65, 70});
  CHECK(parse_pitches("c - - -", "Gm7") == std::vector{67, 58, 62, 65});

  const std::vector<audio::MusicNote> notes = parse_notes(". A4 - - | - . B4 .", "C C");
  REQUIRE(notes.size() == 2);
  CHECK(std::pair(notes[0].start_step, notes[0].step_count) == std::pair(4, 16));
  CHECK(std::pair(notes[1].start_step, notes[1].step_count) == std::pair(24, 4));

  CHECK_THROWS_WITH(parse_notes("A4 A4 | A4", "C"), contains_text("within bar 1"));
  CHECK_THROWS_WITH(parse_notes("H4", "C"), contains_text("'H4' is not a note"));
  CHECK_THROWS_WITH(parse_notes("A", "C"), contains_text("no octave"));
  CHECK_THROWS_WITH(parse_notes("A4", "Cfunk"), contains_text("not a chord"));
  CHECK_THROWS_WITH(parse_notes(" ", "C"), contains_text("no notes"));
}

TEST_CASE("An invalid audio definition is reported with its file name and line number") {
  const auto load_layer = [](const std::string& fields) {
    return load_with_replaced_file("sounds.toml",
                                   "[cue.click]\nlevel = -20\nlayers = [{ " + fields + " }]\n");
  };
  CHECK_THROWS_WITH(load_layer("wave = 'saw', decay = 1, pich = 9"),
                    contains_text("sounds.toml:3: unknown key 'pich'; did you mean 'pitch'"));
  CHECK_THROWS_WITH(load_layer("wave = 'sin', decay = 1"), contains_text("did you mean 'sine'"));
  CHECK_THROWS_WITH(load_layer("wave = 'saw'"),
                    contains_text(":3: required key 'decay' is missing"));
  CHECK_THROWS_WITH(load_layer("wave = 'saw', decay = nan"),
                    contains_text(":3: expected a number from 0.005 to 10, got nan"));
  CHECK_THROWS_WITH(load_layer("wave = 'saw', decay = 1, fm = 2"),
                    contains_text("expected [rate, depth], got 2"));
  CHECK_THROWS_WITH(load_layer("wave = "), contains_text("sounds.toml:3: "));
  CHECK_THROWS_WITH(load_with_replaced_file("music.toml", ""), contains_text("'tune' is missing"));
  CHECK_THROWS_WITH(load_with_replaced_file("instruments.toml", ""), contains_text("music.toml:"));
}

TEST_CASE(
    "A definition file with a byte order mark and CRLF line endings yields the same note count") {
  std::string text = "\xEF\xBB\xBF";
  for (const char character : read_file(get_asset_path("audio/music.toml"), 1 << 20)) {
    text += character == '\n' ? "\r\n" : std::string(1, character);
  }
  const auto count_notes = [](const audio::AudioDefinitions& definitions) {
    std::size_t count = 0;
    for (const auto& section : definitions.music.pieces[1].sections) count += section.notes.size();
    return count;
  };
  CHECK(count_notes(load_with_replaced_file("music.toml", text)) ==
        count_notes(get_bundled_clip_cache().get_definitions()));
}

}  // namespace
}  // namespace fivefold::test
