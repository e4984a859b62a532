// Bottom HUD: the local player's health, gold, weapon and abilities.
#pragma once

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

class PlayerStatusBar {
 public:
  /// Draws the status bar and returns its bounds.
  Rect draw_status_bar(UiContext& ui, const Frame& frame);

 private:
  void draw_health_panel(UiContext& ui, const Frame& frame);

  /// Decays toward the current health fraction, to display recent damage.
  float trailing_health_fraction_ = 0;
  /// Brightness of the flash that marks the end of a cooldown: 1 during the cooldown, then
  /// decreasing. One entry per ability, followed by one for the dash.
  std::array<float, max_ability_count + 1> ready_flash_intensities_{};
};

}  // namespace fivefold::ui
