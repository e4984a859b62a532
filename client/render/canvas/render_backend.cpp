#include "client/render/canvas/render_backend.hpp"

#include <cstddef>

#include <SFML/Graphics/Vertex.hpp>

#include "shared/core/error.hpp"

namespace fivefold {

// CanvasVertex is passed to SFML without conversion, so the layouts must match.
static_assert(sizeof(CanvasVertex) == sizeof(sf::Vertex) &&
              offsetof(CanvasVertex, color) == offsetof(sf::Vertex, color) &&
              offsetof(CanvasVertex, uv) == offsetof(sf::Vertex, texCoords));

int RenderBackend::submit_frame(Canvas& canvas, sf::RenderTarget& target) {
  TextureAtlas& atlas = canvas.get_atlas();
  if (texture_.getSize().x == 0) {
    if (!texture_.create(atlas.get_width(), atlas.get_height())) {
      throw UserError("the graphics driver cannot create a texture of {} x {} pixels",
                      atlas.get_width(), atlas.get_height())
          .with_hint("update the graphics driver");
    }
    texture_.setSmooth(true);
  }
  for (const TextureUpload& upload : atlas.take_pending_uploads()) {
    texture_.update(&upload.pixels.front().r, upload.width, upload.height, upload.x, upload.y);
  }

  const Vec2 size = canvas.get_window_size();
  target.setView(sf::View({0, 0, size.x, size.y}));
  const Color background = canvas.get_clear_color();
  target.clear({background.r, background.g, background.b});
  const std::span<const CanvasVertex> vertices = canvas.get_vertices();
  if (vertices.empty()) return 0;
  sf::RenderStates states(&texture_);
  states.blendMode = {sf::BlendMode::One, sf::BlendMode::OneMinusSrcAlpha};
  target.draw(reinterpret_cast<const sf::Vertex*>(vertices.data()), vertices.size(), sf::Quads,
              states);
  return 1;
}

}  // namespace fivefold
