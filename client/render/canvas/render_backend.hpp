// Submits a canvas to the graphics driver through SFML.
#pragma once

#include <SFML/Graphics/RenderTarget.hpp>
#include <SFML/Graphics/Texture.hpp>

#include "client/render/canvas/canvas.hpp"

namespace fivefold {

/// Owns the atlas texture of one canvas. Requires a display.
class RenderBackend {
 public:
  /// Clears `target` and draws the quads of `canvas` to it. Returns the number of draw calls.
  int submit_frame(Canvas& canvas, sf::RenderTarget& target);

 private:
  sf::Texture texture_;
};

}  // namespace fivefold
