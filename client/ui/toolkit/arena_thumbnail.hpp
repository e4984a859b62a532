// Scaled-down image of an arena, for the minimap and the arena selector.
#pragma once

#include <vector>

#include "client/render/canvas/canvas.hpp"
#include "shared/arena/arena.hpp"

namespace fivefold::ui {

/// Samples the walls on a fixed-resolution grid, which bounds the drawing cost regardless of the
/// wall count.
class ArenaThumbnail {
 public:
  explicit ArenaThumbnail(const Arena& arena);

  /// Returns the largest size with the arena's aspect ratio that fits within `max_size`.
  Vec2 compute_fitted_size(Vec2 max_size) const;
  /// Maps the world position `point` into `map_area`, clamping it to the bounds.
  Vec2 to_map_position(Vec2 point, const Rect& map_area) const {
    return map_area.clamp_point(map_area.min + point / arena_size_ * map_area.size());
  }
  void draw_thumbnail(Canvas& canvas, const Rect& map_area) const;

 private:
  Vec2 arena_size_;
  std::vector<Rect> wall_rects_;  ///< Horizontal runs of blocked grid cells, in world units.
  std::vector<Vec2> spawner_positions_;
  std::vector<Vec2> boss_gate_positions_;
};

}  // namespace fivefold::ui
