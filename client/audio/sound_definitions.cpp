#include "client/audio/sound_definitions.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include <toml++/toml.h>

#include "client/audio/filter.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold::audio {
namespace {

constexpr std::size_t max_definition_file_bytes = 256 * 1024;
constexpr float max_duration_seconds = 10;
constexpr float max_frequency_hz = 20000;

std::string format_source_location(const toml::source_region& source_location) {
  return std::format("{}:{}", *source_location.path, source_location.begin.line);
}

[[noreturn]] void throw_validation_error(const toml::source_region& source_location,
                                         std::string_view reason) {
  throw UserError("{}", reason).with_location(format_source_location(source_location));
}

/// Throws a UserError that names `expected` and the actual value of `node`.
[[noreturn]] void throw_unexpected_value(const toml::node& node, std::string_view expected) {
  constexpr std::size_t max_value_length = 60;
  std::ostringstream actual_value;
  actual_value << toml::node_view(node);
  throw_validation_error(node.source(),
                         std::format("expected {}, got {}", expected,
                                     sanitize_text(actual_value.view(), max_value_length)));
}

toml::table read_toml(const std::filesystem::path& path) {
  try {
    return toml::parse(read_file(path, max_definition_file_bytes), path.string());
  } catch (const toml::parse_error& error) {
    throw_validation_error(error.source(), error.description());
  }
}

template <class Type>
const auto& require_type(const toml::node& node, std::string_view expected_type) {
  const auto* typed_node = node.as<Type>();
  if (typed_node == nullptr) throw_unexpected_value(node, expected_type);
  return *typed_node;
}

const toml::table& require_table(const toml::node& node) {
  return require_type<toml::table>(node, "a table");
}

const toml::array& require_array(const toml::node& node) {
  const toml::array& array = require_type<toml::array>(node, "an array");
  if (array.empty()) throw_unexpected_value(node, "an array with at least one element");
  return array;
}

const std::string& require_string(const toml::node& node) {
  return require_type<std::string>(node, "a quoted string").get();
}

float require_number(const toml::node& node, float min_value, float max_value) {
  const std::optional<double> number = node.value<double>();
  if (number && *number >= min_value && *number <= max_value) return static_cast<float>(*number);
  throw_unexpected_value(node, std::format("a number from {} to {}", format_number(min_value),
                                           format_number(max_value)));
}

/// Returns the index in `choices` of the string in `node`.
std::size_t require_choice(const toml::node& node, const std::vector<std::string>& choices) {
  const std::string& name = require_string(node);
  const auto it = std::ranges::find(choices, name);
  if (it != choices.end()) return it - choices.begin();
  throw UserError("unknown name '{}'", name)
      .with_hint("{}", format_suggestion(name, choices))
      .with_location(format_source_location(node.source()));
}

/// Returns the result of `parser` for the string in `node`. Adds the source location of `node` to
/// any UserError that `parser` throws.
template <class Parser>
auto parse_string_node(const toml::node& node, const Parser& parser) {
  const std::string& text = require_string(node);
  try {
    return parser(text);
  } catch (const UserError& error) {
    throw error.with_location(format_source_location(node.source()));
  }
}

/// Reads a TOML table and records the requested keys, so that all other keys can be rejected.
class AudioTableReader {
 public:
  explicit AudioTableReader(const toml::node& node) : table_(&require_table(node)) {}

  const toml::node* find_node(std::string_view key) {
    known_keys_.emplace_back(key);
    return table_->get(key);
  }

  const toml::node& require_node(std::string_view key) {
    if (const toml::node* node = find_node(key)) return *node;
    throw_validation_error(table_->source(), std::format("required key '{}' is missing", key));
  }

  float read_number(std::string_view key, float default_value, float min_value, float max_value) {
    const toml::node* node = find_node(key);
    return node != nullptr ? require_number(*node, min_value, max_value) : default_value;
  }

  /// Reads an array of numbers. A single number is read as an array with one element.
  std::vector<float> read_numbers(std::string_view key, float default_value, float min_value,
                                  float max_value) {
    const toml::node* node = table_->get(key);
    if (node == nullptr || !node->is_array())
      return {read_number(key, default_value, min_value, max_value)};
    std::vector<float> values;
    for (const toml::node& entry : require_array(require_node(key)))
      values.push_back(require_number(entry, min_value, max_value));
    return values;
  }

  void reject_unknown_keys() const {
    for (const auto& [key, node] : *table_) {
      if (std::ranges::contains(known_keys_, key.str())) continue;
      throw UserError("unknown key '{}'", key.str())
          .with_hint("{}", format_suggestion(key.str(), known_keys_))
          .with_location(format_source_location(node.source()));
    }
  }

 private:
  const toml::table* table_;
  std::vector<std::string> known_keys_;
};

FrequencySweep read_sweep(AudioTableReader& reader, std::string_view key, float default_value,
                          float default_seconds) {
  const std::vector<float> values =
      reader.read_numbers(key, default_value, 0.001F, max_frequency_hz);
  if (values.size() > 3)
    throw_unexpected_value(reader.require_node(key), "a number, [from, to] or [from, to, seconds]");
  return {values[0], values[values.size() > 1 ? 1 : 0],
          values.size() > 2 ? values[2] : default_seconds};
}

Modulation read_modulation(AudioTableReader& reader, std::string_view key) {
  if (reader.find_node(key) == nullptr) return {};
  const std::vector<float> values = reader.read_numbers(key, 0, 0, 100);
  if (values.size() != 2) throw_unexpected_value(reader.require_node(key), "[rate, depth]");
  return {values[0], values[1]};
}

SynthLayer read_layer(const toml::node& node) {
  AudioTableReader reader(node);
  SynthLayer layer;
  layer.waveform = static_cast<Waveform>(
      require_choice(reader.require_node("wave"), {waveform_names.begin(), waveform_names.end()}));
  layer.gain = reader.read_number("gain", 1, 0, 10);
  layer.attack_seconds = reader.read_number("attack", 0.002F, 0.0005F, max_duration_seconds);
  layer.hold_seconds = reader.read_number("hold", 0, 0, max_duration_seconds);
  layer.decay_seconds = require_number(reader.require_node("decay"), 0.005F, max_duration_seconds);
  layer.start_seconds = reader.read_number("start", 0, 0, max_duration_seconds);
  layer.note_offsets = reader.read_numbers("notes", 0, -48, 48);
  layer.note_interval_seconds = reader.read_number("every", 0, 0, 1);
  layer.pitch = read_sweep(reader, "pitch", 1, layer.get_duration_seconds());
  layer.unison_semitones = reader.read_number("unison", 0, 0, 12);
  layer.fm = read_modulation(reader, "fm");
  layer.vibrato = read_modulation(reader, "vibrato");
  layer.tremolo = read_modulation(reader, "tremolo");
  layer.drive = reader.read_number("drive", 0, 0, 20);
  layer.lowpass = read_sweep(reader, "lowpass", 0, layer.get_duration_seconds());
  layer.bandpass = read_sweep(reader, "bandpass", 0, layer.get_duration_seconds());
  layer.highpass = read_sweep(reader, "highpass", 0, layer.get_duration_seconds());
  layer.resonance = reader.read_number("q", StateVariableFilter::butterworth_q, 0.3F, 30);
  reader.reject_unknown_keys();
  return layer;
}

SynthPatch read_patch(AudioTableReader& reader) {
  SynthPatch patch;
  for (const toml::node& layer_node : require_array(reader.require_node("layers"))) {
    patch.layers.push_back(read_layer(layer_node));
  }
  patch.level_db = require_number(reader.require_node("level"), -60, -6);
  patch.reverb_send = reader.read_number("reverb", 0.12F, 0, 1);
  return patch;
}

SoundDefinition read_sound(std::string name, const toml::node& node) {
  AudioTableReader reader(node);
  SoundDefinition sound{std::move(name), read_patch(reader)};
  sound.priority = static_cast<int>(reader.read_number("priority", 2, 0, 9));
  sound.min_interval_seconds = reader.read_number("gap", 0.06F, 0, max_duration_seconds);
  sound.pitch_variation = reader.read_number("variation", 0.8F, 0, 12);
  const toml::node* ducks_node = reader.find_node("ducks");
  sound.should_duck_music =
      ducks_node != nullptr && require_type<bool>(*ducks_node, "a boolean (true or false)").get();
  reader.reject_unknown_keys();
  return sound;
}

InstrumentDefinition read_instrument(const toml::node& node) {
  AudioTableReader reader(node);
  InstrumentDefinition instrument{read_patch(reader),
                                  reader.read_number("release", 0, 0.01F, max_duration_seconds)};
  reader.reject_unknown_keys();
  return instrument;
}

std::vector<std::string> get_keys(const toml::table& table) {
  std::vector<std::string> keys;
  for (const auto& [key, node] : table) keys.emplace_back(key.str());
  return keys;
}

/// Returns the entry of `table` whose key is the string in `name_node`.
const toml::node& resolve_reference(const toml::node& name_node, const toml::table& table) {
  const std::vector<std::string> keys = get_keys(table);
  return table.at(keys[require_choice(name_node, keys)]);
}

/// Reads music.toml, resolving the references from pieces to sections, patterns and tunes.
struct MusicReader {
  std::vector<std::string> instrument_names;
  const toml::table& tunes;
  const toml::table& patterns;
  const toml::table& sections;

  std::vector<MusicNote> read_pattern(const toml::node& node, std::span<const Chord> chords) const {
    AudioTableReader reader(node);
    NotePattern pattern;
    pattern.part = {
        .instrument_index = require_choice(reader.require_node("instrument"), instrument_names),
        .gain = reader.read_number("gain", 1, 0, 4),
        .pan = reader.read_number("pan", 0, -1, 1),
        .echo_gain = reader.read_number("echo", 0, 0, 1),
        .min_intensity = reader.read_number("from", 0, 0, 1),
        .max_intensity = reader.read_number("until", 1, 0, 1)};
    pattern.steps_per_token = static_cast<int>(reader.read_number("step", 1, 1, steps_per_bar));
    const toml::node* lowest_node = reader.find_node("lowest");
    pattern.lowest_pitch =
        lowest_node != nullptr ? parse_string_node(*lowest_node, parse_pitch) : parse_pitch("A3");
    const toml::node* tune_node = reader.find_node("tune");
    const toml::node& notes_node =
        tune_node != nullptr ? resolve_reference(*tune_node, tunes) : reader.require_node("notes");
    reader.reject_unknown_keys();
    return parse_string_node(notes_node, [&](std::string_view text) {
      pattern.text = text;
      return expand_pattern(pattern, chords);
    });
  }

  MusicSection read_section(const toml::node& node) const {
    AudioTableReader reader(node);
    const std::vector<Chord> chords =
        parse_string_node(reader.require_node("chords"), parse_chords);
    MusicSection section{.step_count = static_cast<int>(chords.size()) * steps_per_bar};
    for (const toml::node& name_node : require_array(reader.require_node("play"))) {
      section.notes.append_range(read_pattern(resolve_reference(name_node, patterns), chords));
    }
    reader.reject_unknown_keys();
    return section;
  }

  MusicPiece read_piece(const toml::node& node) const {
    AudioTableReader reader(node);
    MusicPiece piece{.tempo_bpm = require_number(reader.require_node("tempo"), 30, 300)};
    for (const toml::node& name_node : require_array(reader.require_node("form"))) {
      piece.sections.push_back(read_section(resolve_reference(name_node, sections)));
    }
    for (const float transposition : reader.read_numbers("keys", 0, -12, 12)) {
      piece.transpositions.push_back(static_cast<int>(transposition));
    }
    reader.reject_unknown_keys();
    return piece;
  }
};

MusicDefinition read_music_definition(const toml::table& instruments,
                                      const toml::table& music_table) {
  MusicDefinition definition;
  for (const auto& [name, node] : instruments)
    definition.instruments.push_back(read_instrument(node));
  AudioTableReader reader(music_table);
  const MusicReader music_reader{get_keys(instruments), require_table(reader.require_node("tune")),
                                 require_table(reader.require_node("pattern")),
                                 require_table(reader.require_node("section"))};
  for (std::size_t theme_index = 0; theme_index < theme_names.size(); ++theme_index) {
    definition.pieces[theme_index] =
        music_reader.read_piece(reader.require_node(theme_names[theme_index]));
  }
  reader.reject_unknown_keys();
  return definition;
}

}  // namespace

std::optional<SoundId> AudioDefinitions::find_sound_id(std::string_view group,
                                                       std::string_view name) const {
  const auto group_entries = groups.find(group);
  if (group_entries == groups.end()) return std::nullopt;
  const auto entry = group_entries->second.find(name);
  if (entry == group_entries->second.end()) return std::nullopt;
  return entry->second;
}

SoundId AudioDefinitions::get_sound_id(std::string_view group, std::string_view name) const {
  if (const std::optional<SoundId> sound_id = find_sound_id(group, name)) return *sound_id;
  throw UserError("audio/sounds.toml: required table [{}.{}] is missing", group, name);
}

AudioDefinitions load_audio_definitions(const std::filesystem::path& directory) {
  AudioDefinitions definitions;
  for (const auto& [group, group_entries] : read_toml(directory / "sounds.toml")) {
    for (const auto& [name, node] : require_table(group_entries)) {
      definitions.groups[std::string(group.str())][std::string(name.str())] =
          definitions.sounds.size();
      definitions.sounds.push_back(read_sound(std::format("{}.{}", group.str(), name.str()), node));
    }
  }
  definitions.music = read_music_definition(read_toml(directory / "instruments.toml"),
                                            read_toml(directory / "music.toml"));
  return definitions;
}

}  // namespace fivefold::audio
