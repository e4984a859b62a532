// Loads the sound, instrument and music definitions in assets/audio.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/audio/music_definition.hpp"
#include "client/audio/synth_patch.hpp"

namespace fivefold::audio {

/// An index into `AudioDefinitions::sounds`.
using SoundId = std::size_t;

struct SoundDefinition {
  std::string name;  ///< "group.name"
  SynthPatch patch;
  int priority = 0;                ///< The voice with the lowest priority is stolen first.
  float min_interval_seconds = 0;  ///< Minimum time between two starts of this sound.
  float pitch_variation = 0;       ///< Maximum random pitch offset per start, in semitones.
  bool should_duck_music = false;  ///< Attenuates the music when this sound plays.
};

struct AudioDefinitions {
  template <class Value>
  using StringKeyedMap = std::map<std::string, Value, std::less<>>;

  std::vector<SoundDefinition> sounds;
  StringKeyedMap<StringKeyedMap<SoundId>> groups;  ///< Sound ids, keyed by group and then by name.
  MusicDefinition music;

  std::optional<SoundId> find_sound_id(std::string_view group, std::string_view name) const;
  /// Returns the id of a required sound. Throws a UserError if it is not defined.
  SoundId get_sound_id(std::string_view group, std::string_view name) const;
};

/// Reads sounds.toml, instruments.toml and music.toml from `directory`. Throws a UserError that
/// names the file and line of an invalid entry.
AudioDefinitions load_audio_definitions(const std::filesystem::path& directory);

}  // namespace fivefold::audio
