#include "client/audio/audio_system.hpp"

#include <mutex>
#include <optional>
#include <utility>

#include <SFML/Audio/SoundStream.hpp>
#include <spdlog/spdlog.h>

#include "client/audio/audio_output.hpp"
#include "client/audio/game_sound_generator.hpp"
#include "client/audio/mixer.hpp"
#include "client/audio/music_selection.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold {

using namespace audio;

struct AudioSystem::AudioSystemImpl {
  /// Bounds `pending_requests` if the device stalls.
  static constexpr std::size_t max_pending_request_count = 256;

  /// Requires `mutex` to be locked.
  void enqueue_request(const PlayRequest& request) {
    if (pending_requests.size() < max_pending_request_count) pending_requests.push_back(request);
  }

  StereoBlock mix_next_block() {
    const bool is_first_block = !mixer;
    if (is_first_block) mixer.emplace(clip_cache.emplace(definitions));
    {
      const std::scoped_lock lock(mutex);
      // Requests queued while `clip_cache` was being built are stale.
      if (is_first_block) pending_requests.clear();
      for (const PlayRequest& request : pending_requests) mixer->play_sound(request);
      pending_requests.clear();
      mixer->set_music_state(music_state);
      mixer->set_volumes(volumes);
    }
    return mixer->mix_block();
  }

  const AudioDefinitions definitions = load_audio_definitions(get_asset_path("audio"));
  GameSoundGenerator sound_generator{definitions};

  // Written by the main thread and read by the audio thread; guarded by `mutex`.
  std::mutex mutex;
  std::vector<PlayRequest> pending_requests;
  MusicState music_state;
  VolumeLevels volumes;

  // Accessed only by the audio thread.
  std::optional<ClipCache> clip_cache;
  std::optional<Mixer> mixer;

  /// Declared last, so that the audio thread starts after the other members are constructed and
  /// stops before they are destroyed.
  std::unique_ptr<sf::SoundStream> output_stream =
      open_audio_output([this] { return mix_next_block(); });
};

AudioSystem::AudioSystem() : impl_(std::make_unique<AudioSystemImpl>()) {
  if (!impl_->output_stream) spdlog::warn("no sound device could be opened; playing without sound");
}

AudioSystem::~AudioSystem() = default;

void AudioSystem::update_audio(const Frame* frame) {
  if (!impl_->output_stream) return;
  const std::vector<PlayRequest> requests = impl_->sound_generator.collect_sounds(frame);
  const MusicState music_state = select_music_state(frame);
  const std::scoped_lock lock(impl_->mutex);
  for (const PlayRequest& request : requests) impl_->enqueue_request(request);
  impl_->music_state = music_state;
}

void AudioSystem::play_ui_sound(UiSound ui_sound) {
  const SoundId sound_id =
      impl_->definitions.get_sound_id("cue", ui_sound_names[std::to_underlying(ui_sound)]);
  const std::scoped_lock lock(impl_->mutex);
  impl_->enqueue_request({sound_id});
}

void AudioSystem::set_volumes(const VolumeLevels& volumes) {
  const std::scoped_lock lock(impl_->mutex);
  impl_->volumes = volumes;
}

}  // namespace fivefold
