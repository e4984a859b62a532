// Step sequencer for the adaptive music.
#pragma once

#include <array>
#include <optional>

#include "client/audio/bus.hpp"
#include "client/audio/clip_cache.hpp"
#include "client/audio/playback_requests.hpp"

namespace fivefold::audio {

/// Smooths changes of intensity, and switches between the match and boss themes only on a
/// bar line, so that the beat is continuous.
class MusicSequencer {
 public:
  explicit MusicSequencer(const ClipCache& clip_cache) : clip_cache_(&clip_cache) {}

  StereoBlock mix_block(const MusicState& music_state);

 private:
  void change_theme(std::optional<MusicTheme> theme);
  void play_step(MusicTheme theme);
  void play_note(const MusicNote& note, int transposition, float samples_per_step);

  const ClipCache* clip_cache_;
  MixBus bus_{2.4F};
  std::optional<MusicTheme> theme_;
  float intensity_ = 0;
  /// Indexed by MusicTheme. A theme resumes at the section where it stopped, so that short runs do
  /// not all play the same sections.
  std::array<std::size_t, theme_names.size()> played_section_counts_{};
  int step_index_ = 0;
  float samples_until_step_ = 0;
};

}  // namespace fivefold::audio
