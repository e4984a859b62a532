// Renders the walls and the arena boundary, each with a top face, side faces and a drop shadow.
#pragma once

#include "client/render/world/render_context.hpp"
#include "client/render/world/wall_tessellation.hpp"

namespace fivefold::world {

class WallRenderer {
 public:
  WallRenderer(const TextureAtlas& atlas, const ArenaDefinition& definition);

  /// Draws the shadows, and the rubble and grass at the base of the walls.
  void draw_shadows_and_rubble(const RenderContext& context) const;
  void draw_walls(const RenderContext& context) const;

 private:
  struct WallFootprint {
    Polygon outline;  ///< Clockwise.
    Rect bounds;
  };

  void draw_side_faces(Canvas& canvas, const WallBlock& block, Vec2 top_offset,
                       const Rect& culling_bounds) const;
  void draw_top_face(Canvas& canvas, const WallBlock& block, Vec2 top_offset,
                     const Rect& culling_bounds) const;

  std::vector<const Sprite*> top_sprites_;
  std::vector<const Sprite*> broken_top_sprites_;
  std::vector<const Sprite*> side_sprites_;
  std::vector<WallFootprint> footprints_;
  std::vector<WallBlock> blocks_;
};

}  // namespace fivefold::world
