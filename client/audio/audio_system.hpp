// The audio library's interface to the application.
#pragma once

#include <memory>

#include "client/audio/ui_sound.hpp"

namespace fivefold {

struct Frame;

/// Opens the sound device and plays effects and music. If there is no device, logs one warning and
/// produces no output. Synthesis and mixing run on the audio thread, so no method blocks on them.
class AudioSystem {
 public:
  AudioSystem();
  AudioSystem(const AudioSystem&) = delete;
  AudioSystem& operator=(const AudioSystem&) = delete;
  ~AudioSystem();

  /// Plays the sounds for the events and state changes in `frame`, and selects the music. Call once
  /// per rendered frame; `frame` is null in the menus.
  void update_audio(const Frame* frame);

  void play_ui_sound(UiSound ui_sound);
  void set_volumes(const VolumeLevels& volumes);

 private:
  struct AudioSystemImpl;
  std::unique_ptr<AudioSystemImpl> impl_;
};

}  // namespace fivefold
