// Streams mixed audio to the output device through SFML.
#pragma once

#include <functional>
#include <memory>

#include "client/audio/sample_block.hpp"

namespace sf {
class SoundStream;
}

namespace fivefold::audio {

/// Starts a stream that plays the blocks returned by `source`, which it calls on its own thread
/// until the stream is destroyed. Returns null, without writing to standard error, if there is no
/// sound device.
std::unique_ptr<sf::SoundStream> open_audio_output(std::function<StereoBlock()> source);

}  // namespace fivefold::audio
