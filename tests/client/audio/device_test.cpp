// OpenAL reads its configuration once per process, so each test runs this executable as a child
// process with its own configuration.
#include <cstring>
#include <thread>

#include "client/audio/audio_system.hpp"
#include "shared/platform/child_process.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/platform.hpp"
#include "shared/platform/program_entry.hpp"
#include "tests/client/audio/audio_fixture.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_file_bytes = 100'000'000;

TEST_CASE("Child process: plays 1000 enemy deaths per frame on the left until terminated",
          "[.child]") {
  install_stop_signal_handlers();
  Frame frame = make_idle_frame();
  frame.events = make_death_events(frame.camera_target - Vec2{view_half_size.x, 0}, 1000);
  const int exit_code = run_program("audio-tests", [&] {
    AudioSystem audio_system;
    audio_system.set_volumes({.music = 0.5F});
    while (!is_stop_requested()) {
      audio_system.update_audio(&frame);
      audio_system.play_ui_sound(UiSound::hover);
      std::this_thread::sleep_for(16ms);
    }
    return 0;
  });
  CHECK(exit_code == 0);
}

struct AudioChildProcess {
  explicit AudioChildProcess(std::string_view drivers)
      : process(get_executable_directory() / "audio-tests",
                {.arguments = {"[child]"},
                 .environment = {"ALSOFT_DRIVERS=" + std::string(drivers),
                                 "ALSOFT_CONF=" + write_openal_config().string(),
                                 "ALSA_CONFIG_PATH=/dev/null"},
                 .stdout_path = directory.get_path() / "output",
                 .stderr_path = directory.write_file("log", "")}) {}

  /// Writes alsoft.conf and returns its path. OpenAL's limiter is disabled, because it would mask a
  /// defect in PeakLimiter.
  std::filesystem::path write_openal_config() const {
    return directory.write_file("alsoft.conf",
                                "[general]\nchannels=stereo\nsample-type=int16\nfrequency=48000\n"
                                "dither=false\noutput-limiter=false\n[wave]\nfile=" +
                                    directory.write_file("out.wav", "").string() + "\n");
  }

  std::string read_log() const { return read_file(directory.get_path() / "log", max_file_bytes); }

  /// Returns the recorded samples without silence, whose duration depends on the system load.
  StereoRecording read_recording() const {
    const std::string wav_bytes = read_file(directory.get_path() / "out.wav", max_file_bytes);
    const std::size_t data_offset = wav_bytes.find("data");
    StereoRecording recording;
    if (data_offset == std::string::npos) return recording;
    std::array<std::int16_t, 2> stereo_sample{};
    for (std::size_t offset = data_offset + 8; offset + sizeof stereo_sample <= wav_bytes.size();
         offset += sizeof stereo_sample) {
      std::memcpy(stereo_sample.data(), &wav_bytes[offset], sizeof stereo_sample);
      if (stereo_sample[0] == 0 && stereo_sample[1] == 0) continue;
      recording.left.push_back(static_cast<float>(stereo_sample[0]) / 32768);
      recording.right.push_back(static_cast<float>(stereo_sample[1]) / 32768);
    }
    return recording;
  }

  template <class Condition>
  void wait_until(const Condition& condition) {
    const Time deadline = Clock::now() + 180s;
    while (!condition()) {
      REQUIRE_FALSE(process.wait_for_exit(500ms).has_value());
      REQUIRE(Clock::now() < deadline);
    }
  }

  TemporaryDirectory directory;
  ChildProcess process;
};

TEST_CASE("Device output is audible, unclipped and panned toward the sound source") {
  AudioChildProcess child("wave");
  child.wait_until([&] { return child.read_recording().left.size() > 2 * audio::sample_rate; });
  CHECK(child.process.terminate_process() == 0);
  const StereoRecording recording = child.read_recording();
  CHECK(measure_rms(recording.left) > 0.03F);
  CHECK(measure_rms(recording.left) > 1.2F * measure_rms(recording.right));
  CHECK(measure_peak(recording.left) < 0.9F);
}

TEST_CASE("AudioSystem logs one line and keeps running if there is no sound device") {
  AudioChildProcess child("alsa");
  child.wait_until([&] { return !child.read_log().empty(); });
  CHECK_FALSE(child.process.wait_for_exit(200ms).has_value());
  CHECK(child.process.terminate_process() == 0);
  CHECK_THAT(child.read_log(), contains_text("no sound device"));
  CHECK(std::ranges::count(child.read_log(), '\n') == 1);
}

}  // namespace
}  // namespace fivefold::test
