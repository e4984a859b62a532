// Heads-up display (HUD) for a match in progress.
#pragma once

#include <optional>

#include "client/connection/server_connection.hpp"
#include "client/ui/hud/minimap.hpp"
#include "client/ui/hud/player_status_bar.hpp"

namespace fivefold::ui {

class Hud {
 public:
  /// Draws the HUD and returns the bottom-right corner for a card offer of width `offer_width`:
  /// beside the player status bar if it fits, otherwise above it.
  Vec2 draw_hud(UiContext& ui, const Frame& frame, const Camera& camera, float offer_width);

  /// Draws round-trip time, packet loss, bandwidth, frame rate and enemy count below the minimap.
  void draw_network_overlay(UiContext& ui, const Frame& frame,
                            const ConnectionStatistics& connection_statistics);

 private:
  PlayerStatusBar player_status_bar_;
  Minimap minimap_;
  float smoothed_frame_seconds_ = 1.0F / 60;  ///< Exponential moving average.
};

}  // namespace fivefold::ui
