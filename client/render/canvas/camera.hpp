// The camera, which maps between world and screen coordinates.
#pragma once

#include "shared/game_state/frame.hpp"

namespace fivefold {

/// A 16:9 window shows 4000 x 2250 units. For any aspect ratio, look-ahead or shake, the visible
/// area stays within the area that the server replicates (`view_half_size`).
class Camera {
 public:
  /// Follows `frame.camera_target`, with look-ahead toward `aim_offset` (in world units, relative
  /// to the player). `shake_strength` (0 to 1) scales the recoil and shake from `frame.events`.
  void update_view(const Frame& frame, Vec2 window_size, Vec2 aim_offset, float shake_strength,
                   float delta_seconds);

  /// Converts to world coordinates, ignoring recoil and shake so that they do not affect aiming.
  Vec2 to_world(Vec2 screen_position) const;
  Vec2 to_screen(Vec2 world_position) const;

  float get_pixels_per_unit() const { return pixels_per_unit_; }
  Rect get_visible_area() const;

 private:
  void apply_recoil_and_shake(const GameEvent& event, const Frame& frame);

  Vec2 window_size_{};
  float pixels_per_unit_ = 1;
  Vec2 unshaken_center_{};
  Vec2 center_{};
  Vec2 look_ahead_offset_{};
  Vec2 recoil_offset_{};
  float shake_amplitude_ = 0;  ///< 0 to 1.
  float shake_phase_ = 0;
};

}  // namespace fivefold
