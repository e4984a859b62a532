// Renders the scenery outside the arena.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// Draws the trees and fireflies around the boundary wall.
void draw_border_scenery(const RenderContext& context);

}  // namespace fivefold::world
