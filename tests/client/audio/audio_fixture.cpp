#include "tests/client/audio/audio_fixture.hpp"

#include <numeric>

#include "shared/platform/file_io.hpp"
#include "shared/rules/loader.hpp"

namespace fivefold::test {

const audio::ClipCache& get_bundled_clip_cache() {
  static const audio::ClipCache clip_cache(audio::load_audio_definitions(get_asset_path("audio")));
  return clip_cache;
}

audio::SoundId get_sound_id(std::string_view group, std::string_view name) {
  return get_bundled_clip_cache().get_definitions().get_sound_id(group, name);
}

Frame make_idle_frame() {
  static const auto rules = std::make_shared<Rules>(parse_rules(read_rules_layers("survival")));
  Frame frame;
  frame.rules = rules;
  frame.match.phase = MatchPhase::in_progress;
  frame.world_tick = 1000;
  frame.camera_target = {5000, 5000};
  frame.local_player.id = 0;
  frame.loadout = compute_loadout({}, *rules);
  frame.players.push_back({{.id = 0,
                            .state = CharacterState::alive,
                            .position = frame.camera_target,
                            .health = frame.loadout.stats.max_health}});
  return frame;
}

std::vector<GameEvent> make_death_events(Vec2 view_center, int count) {
  Random random(count);
  std::vector<GameEvent> events(count, {.kind = EventKind::enemy_died, .player_id = 0});
  for (GameEvent& event : events)
    event.position = random.next_point_in_rect(Rect::from_center(view_center, view_half_size));
  return events;
}

StereoRecording& StereoRecording::append_output(audio::Mixer& mixer, float seconds) {
  for (int sample_count = 0; sample_count < audio::to_samples(seconds);
       sample_count += audio::samples_per_block) {
    const audio::StereoBlock block = mixer.mix_block();
    left.append_range(block[0]);
    right.append_range(block[1]);
  }
  return *this;
}

float measure_peak(std::span<const float> samples) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  return peak;
}

float measure_rms(std::span<const float> samples) {
  const double energy = std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0);
  return static_cast<float>(std::sqrt(energy / static_cast<double>(samples.size())));
}

std::vector<float> compute_differences(std::span<const float> samples) {
  std::vector<float> differences(samples.size() - 1);
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = samples[i + 1] - samples[i];
  return differences;
}

}  // namespace fivefold::test
