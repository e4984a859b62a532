// Renders the floor: tiles, static decals, landmarks and lighting.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// Tiles `visible_area`, in world units. Tiles outside `arena_bounds` are tinted dark green.
void draw_floor_tiles(Canvas& canvas, const Rect& visible_area, const Rect& arena_bounds);

/// The low-quality alternative to draw_floor_tiles(). Draws only the lines between the tiles over
/// the clear color, which avoids filling the whole window with sprites.
void draw_floor_grid(Canvas& canvas, const Rect& visible_area, const Rect& arena_bounds);

/// Draws moss, grass, rocks and bones.
void draw_floor_decals(Canvas& canvas, const Rect& visible_area);

/// Draws the spawners, the boss gates, and a circular floor ornament (the sprite "floor/seal") at
/// the player start area and under each crate.
void draw_landmarks(const RenderContext& context);

/// Draws floor lights around players and bosses. The local player's is the largest.
void draw_character_lights(const RenderContext& context);

/// Darkens `visible_area` toward its corners.
void draw_vignette(Canvas& canvas, const Rect& visible_area);

}  // namespace fivefold::world
