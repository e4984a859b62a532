// Title screen artwork.
#pragma once

#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

/// Draws the logo and element icons. Returns the top-left corner of the area reserved for the menu.
Vec2 draw_title_art(UiContext& ui);

}  // namespace fivefold::ui
