// HUD elements that are anchored to world positions.
#pragma once

#include "client/render/canvas/camera.hpp"
#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

/// Draws arrows near the screen edge that point to off-screen bosses and, except in a
/// free-for-all, to off-screen teammates.
void draw_offscreen_indicators(UiContext& ui, const Frame& frame, const Camera& camera);

/// Draws an arrow with an icon that points to the world position `target`, if it is off-screen.
void draw_offscreen_indicator(UiContext& ui, const Camera& camera, Vec2 target,
                              std::string_view icon_name, Color color);

/// Draws the weapon and purchase prompt of the first stocked crate within interaction range.
void draw_crate_prompt(UiContext& ui, const Frame& frame, const Camera& camera);

/// Draws the crosshair at the mouse pointer or, with a gamepad, at `aim_offset` (world units) from
/// the camera target. A ring around it shows the reload progress.
void draw_crosshair(UiContext& ui, const Frame& frame, const Camera& camera, Vec2 aim_offset);

}  // namespace fivefold::ui
