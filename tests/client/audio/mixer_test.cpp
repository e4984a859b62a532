#include "client/audio/game_sound_generator.hpp"
#include "tests/client/audio/audio_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

using audio::Mixer;
using audio::MusicTheme;

constexpr float max_allowed_peak = audio::PeakLimiter::ceiling + 1e-4F;
constexpr float silence_threshold = 1e-4F;

/// Records one second of `request`, after the mixer's gains have converged to `volumes`.
StereoRecording record_effect(const audio::PlayRequest& request, const VolumeLevels& volumes = {}) {
  Mixer mixer(get_bundled_clip_cache());
  mixer.set_volumes(volumes);
  StereoRecording().append_output(mixer, 0.2F);
  mixer.play_sound(request);
  return StereoRecording().append_output(mixer, 1);
}

std::vector<float> record_music(const audio::MusicState& music_state, float seconds,
                                const VolumeLevels& volumes = {}) {
  Mixer mixer(get_bundled_clip_cache());
  mixer.set_music_state(music_state);
  mixer.set_volumes(volumes);
  return StereoRecording().append_output(mixer, seconds).left;
}

TEST_CASE("Panning changes the channel balance and preserves the total power") {
  const StereoRecording center_recording = record_effect({get_sound_id("cue", "error")});
  const StereoRecording left_recording =
      record_effect({.sound_id = get_sound_id("cue", "error"), .pan = -0.85F});
  CHECK(measure_rms(center_recording.left) ==
        Approx(measure_rms(center_recording.right)).epsilon(0.05));
  CHECK(measure_rms(left_recording.left) > 3 * measure_rms(left_recording.right));
  CHECK(std::hypot(measure_rms(left_recording.left), measure_rms(left_recording.right)) ==
        Approx(std::hypot(measure_rms(center_recording.left), measure_rms(center_recording.right)))
            .epsilon(0.05));
}

TEST_CASE("The music and effects volumes are independent, and the master volume affects both") {
  const audio::PlayRequest click_request{get_sound_id("cue", "click")};
  const float full_volume_rms = measure_rms(record_effect(click_request).left);
  CHECK(measure_rms(record_effect(click_request, {.music = 0}).left) == Approx(full_volume_rms));
  CHECK(measure_rms(record_effect(click_request, {.master = 0.5F}).left) ==
        Approx(full_volume_rms / 3.16).epsilon(0.01));
  CHECK(measure_peak(record_effect(click_request, {.effects = 0}).left) < silence_threshold);
  CHECK(measure_rms(record_music({MusicTheme::menu}, 1, {.effects = 0})) > 0.01F);
  CHECK(measure_peak(record_music({MusicTheme::menu}, 1, {.music = 0})) < silence_threshold);
  CHECK(measure_peak(record_music({MusicTheme::menu}, 1, {.master = 0})) < silence_threshold);
}

TEST_CASE("The mix of 1000 enemy deaths per frame is audible and unclipped") {
  Frame frame = make_idle_frame();
  frame.events = make_death_events(frame.camera_target, 1000);
  audio::GameSoundGenerator sound_generator(get_bundled_clip_cache().get_definitions());
  Mixer mixer(get_bundled_clip_cache());
  StereoRecording recording;
  for (int i = 0; i < 60; ++i) {
    for (const audio::PlayRequest& request : sound_generator.collect_sounds(&frame))
      mixer.play_sound(request);
    recording.append_output(mixer, tick_seconds);
  }
  CHECK(measure_rms(recording.left) > 0.03F);
  CHECK(measure_peak(recording.left) < max_allowed_peak);
}

TEST_CASE(
    "Mixer limits the voice count and the peak level when all sounds play at excessive gain") {
  Mixer mixer(get_bundled_clip_cache());
  mixer.set_music_state({MusicTheme::boss, 1});
  Random random(3);
  StereoRecording recording;
  for (int i = 0; i < 120; ++i) {
    for (audio::SoundId id = 0; id < get_bundled_clip_cache().get_definitions().sounds.size();
         ++id) {
      mixer.play_sound(
          {id, random.next_float(0, 10), random.next_float(-1, 1), random.next_float(-24, 24)});
    }
    REQUIRE(mixer.get_active_sounds().size() == Mixer::max_voice_count);
    recording.append_output(mixer, tick_seconds);
  }
  CHECK(measure_rms(recording.left) > 0.1F);
  CHECK(measure_peak(recording.left) <= max_allowed_peak);
  CHECK(measure_peak(recording.right) <= max_allowed_peak);
  // Clipping would produce consecutive equal samples near the ceiling.
  const auto is_clipped_pair = [](float a, float b) { return a == b && std::abs(a) > 0.7F; };
  CHECK((std::ranges::adjacent_find(recording.left, is_clipped_pair) == recording.left.end()));
}

TEST_CASE("Mixer enforces the minimum interval and the voice limit of each sound") {
  Mixer mixer(get_bundled_clip_cache());
  const audio::SoundId explosion_id = get_sound_id("impact", "explosion");
  mixer.play_sound({explosion_id, 0.3F});
  mixer.play_sound({explosion_id, 0.3F});
  CHECK(mixer.get_active_sounds().size() == 1);
  mixer.play_sound({explosion_id, 1});  // A much higher gain bypasses the minimum interval.
  CHECK(mixer.get_active_sounds().size() == 2);
  for (int i = 0; i < 5; ++i) {
    StereoRecording().append_output(mixer, 0.13F);
    mixer.play_sound({explosion_id});
  }
  CHECK(mixer.get_active_sounds().size() == Mixer::max_voices_per_sound);
  StereoRecording().append_output(mixer, 1.5F);
  CHECK(mixer.get_active_sounds().empty());
}

TEST_CASE("At the voice limit, a sound cannot steal a voice of higher priority") {
  Mixer mixer(get_bundled_clip_cache());
  const auto& sounds = get_bundled_clip_cache().get_definitions().sounds;
  for (audio::SoundId id = 0; id < sounds.size(); ++id) {
    if (sounds[id].priority >= 3 && sounds[id].priority < 8) mixer.play_sound({id});
  }
  REQUIRE(mixer.get_active_sounds().size() == Mixer::max_voice_count);
  const auto try_play_sound = [&](audio::SoundId id) {
    mixer.play_sound({id});
    return mixer.get_active_sounds().back() == id;
  };
  CHECK_FALSE(try_play_sound(get_sound_id("impact", "wall")));
  CHECK(try_play_sound(get_sound_id("player", "hurt")));
}

TEST_CASE("A high voice count attenuates a low-priority sound but not a high-priority sound") {
  const auto measure_polyphony_gain = [](audio::SoundId id) {
    Mixer mixer(get_bundled_clip_cache());
    StereoRecording().append_output(mixer, 0.2F);
    for (audio::SoundId other_id = 0, added_count = 0; added_count < 24; ++other_id) {
      if (other_id == id) continue;
      mixer.play_sound({.sound_id = other_id, .gain = 0});
      ++added_count;
    }
    mixer.play_sound({id});
    return measure_rms(StereoRecording().append_output(mixer, 1).left) /
           measure_rms(record_effect({id}).left);
  };
  CHECK(measure_polyphony_gain(get_sound_id("pickup", "gem")) == Approx(0.5).epsilon(0.05));
  CHECK(measure_polyphony_gain(get_sound_id("enemy", "mark")) == Approx(1).epsilon(0.05));
}

TEST_CASE("Music treble increases with intensity and decreases when muffled") {
  float previous_treble_rms = 0;
  for (const float intensity : {0.0F, 0.3F, 0.6F, 1.0F}) {
    const std::vector<float> samples = record_music({MusicTheme::match, intensity}, 4);
    CAPTURE(intensity);
    CHECK(measure_rms(samples) > 0.015F);
    CHECK(measure_rms(compute_differences(samples)) > previous_treble_rms * 1.1F);
    previous_treble_rms = measure_rms(compute_differences(samples));
  }
  CHECK(measure_rms(compute_differences(record_music({MusicTheme::match, 1, true}, 4))) <
        previous_treble_rms / 2);
}

TEST_CASE("The switch to the boss theme is deferred to the next bar line") {
  const float tempo_bpm = get_bundled_clip_cache().get_definitions().music.pieces[1].tempo_bpm;
  const std::vector<float> reference_samples = record_music({MusicTheme::match, 0.5F}, 3);
  Mixer mixer(get_bundled_clip_cache());
  mixer.set_music_state({MusicTheme::match, 0.5F});
  StereoRecording recording;
  recording.append_output(mixer, 0.5F);
  mixer.set_music_state({MusicTheme::boss, 0.5F});
  recording.append_output(mixer, 2.5F);
  const auto matching_sample_count =
      std::ranges::mismatch(reference_samples, recording.left).in1 - reference_samples.begin();
  CHECK(static_cast<float>(matching_sample_count) / audio::sample_rate ==
        Approx(4 * 60 / tempo_bpm).margin(0.01));
}

TEST_CASE("Stopping the music fades it to silence without a click") {
  Mixer mixer(get_bundled_clip_cache());
  mixer.set_music_state({MusicTheme::menu});
  const StereoRecording music_recording = StereoRecording().append_output(mixer, 1.9F);
  mixer.set_music_state({});
  CHECK(measure_peak(compute_differences(StereoRecording().append_output(mixer, 4).left)) <=
        measure_peak(compute_differences(music_recording.left)));
  CHECK(measure_peak(StereoRecording().append_output(mixer, 1).left) < silence_threshold);
}

TEST_CASE("Each piece plays for six minutes without silence and below the limiter's ceiling",
          "[.soak]") {
  for (const MusicTheme theme : {MusicTheme::menu, MusicTheme::match, MusicTheme::boss}) {
    Mixer mixer(get_bundled_clip_cache());
    for (int second = 0; second < 360; ++second) {
      mixer.set_music_state({theme, std::min(static_cast<float>(second % 100) / 70, 1.0F)});
      const StereoRecording recording = StereoRecording().append_output(mixer, 1);
      REQUIRE(measure_rms(recording.left) > 0.01F);
      REQUIRE(measure_peak(recording.left) < 0.7F);
    }
  }
}

}  // namespace
}  // namespace fivefold::test
