#include "client/audio/audio_output.hpp"

#include <sstream>
#include <utility>

#include <SFML/Audio/SoundStream.hpp>
#include <SFML/System/Err.hpp>

#include "shared/platform/platform.hpp"

namespace fivefold::audio {
namespace {

class AudioOutputStream : public sf::SoundStream {
 public:
  explicit AudioOutputStream(std::function<StereoBlock()> source) : source_(std::move(source)) {
    initialize(2, sample_rate);
  }
  // Join the streaming thread before the members that it uses are destroyed.
  ~AudioOutputStream() override { sf::SoundStream::stop(); }

 private:
  /// SFML queues three buffers and refills them every 10 ms, and OpenAL consumes 1024 samples at a
  /// time. 16 ms is about the shortest buffer that avoids underruns.
  static constexpr int blocks_per_buffer = 6;

  bool onGetData(Chunk& chunk) override {
    auto* output = buffer_.data();
    for (int block_index = 0; block_index < blocks_per_buffer; ++block_index) {
      const StereoBlock block = source_();
      for (int i = 0; i < samples_per_block; ++i) {
        for (const ChannelBlock& channel : block)
          *output++ = static_cast<sf::Int16>(channel[i] * 32767);
      }
    }
    chunk = {buffer_.data(), buffer_.size()};
    return true;
  }
  void onSeek(sf::Time /*offset*/) override {}

  std::function<StereoBlock()> source_;
  std::array<sf::Int16, blocks_per_buffer * samples_per_block * 2> buffer_{};
};

/// Captures SFML's error stream and discards other standard error output for its lifetime. ALSA,
/// JACK and OpenAL each write diagnostics for every device that they probe.
class SfmlErrorCapture {
 public:
  SfmlErrorCapture() = default;
  SfmlErrorCapture(const SfmlErrorCapture&) = delete;
  SfmlErrorCapture& operator=(const SfmlErrorCapture&) = delete;
  ~SfmlErrorCapture() { sf::err().rdbuf(original_buffer_); }

  bool has_errors() const { return !captured_errors_.view().empty(); }

 private:
  ScopedStderrSuppressor stderr_suppressor_;
  std::stringbuf captured_errors_;
  std::streambuf* original_buffer_ = sf::err().rdbuf(&captured_errors_);
};

}  // namespace

std::unique_ptr<sf::SoundStream> open_audio_output(std::function<StereoBlock()> source) {
  const SfmlErrorCapture error_capture;
  auto stream = std::make_unique<AudioOutputStream>(std::move(source));
  // SFML reports a failure to open the device only through its error stream.
  if (error_capture.has_errors()) return nullptr;
  stream->play();
  return stream;
}

}  // namespace fivefold::audio
