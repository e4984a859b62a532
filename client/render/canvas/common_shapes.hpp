// Icons and shapes used by both the world renderer and the UI.
#pragma once

#include <array>
#include <string_view>

#include "client/render/canvas/canvas.hpp"
#include "shared/game_state/entities.hpp"

namespace fivefold {

/// Returns the element's icon: precolored, with a dark outline, about 20 sprite units wide.
const Sprite& get_element_icon(const TextureAtlas& atlas, Element element);

/// Returns the orb role's icon: white for tinting, with a dark outline, about 20 sprite units wide.
const Sprite& get_orb_icon(const TextureAtlas& atlas, OrbRole role);

/// Draws a player's head, 30 units wide, centered on `transform.position`.
void draw_player_icon(Canvas& canvas, const Transform2D& transform, Color player_color);

/// Returns the vertices of `area` with each corner chamfered by `chamfer_size`.
std::array<Vec2, 8> make_chamfered_rect(const Rect& area, float chamfer_size);

}  // namespace fivefold
