#include "client/ui/toolkit/arena_thumbnail.hpp"

#include "client/ui/toolkit/shapes.hpp"

namespace fivefold::ui {

ArenaThumbnail::ArenaThumbnail(const Arena& arena)
    : arena_size_(arena.get_definition().size),
      spawner_positions_(arena.get_definition().spawners),
      boss_gate_positions_(arena.get_definition().boss_gates) {
  constexpr float long_side_sample_count = 120;
  const float cell_size = std::max(arena_size_.x, arena_size_.y) / long_side_sample_count;
  const auto column_count = static_cast<int>(arena_size_.x / cell_size);
  const auto row_count = static_cast<int>(arena_size_.y / cell_size);
  for (int y = 0; y < row_count; ++y) {
    bool was_blocked = false;
    for (int x = 0; x < column_count; ++x) {
      const Rect cell = make_rect(Vec2(x, y) * cell_size, Vec2(cell_size));
      const bool is_blocked = arena.is_blocked(cell.get_center(), cell_size * 0.3F);
      if (is_blocked && !was_blocked) wall_rects_.push_back(cell);
      if (is_blocked) wall_rects_.back().max = cell.max;
      was_blocked = is_blocked;
    }
  }
}

Vec2 ArenaThumbnail::compute_fitted_size(Vec2 max_size) const {
  return arena_size_ * std::min(max_size.x / arena_size_.x, max_size.y / arena_size_.y);
}

void ArenaThumbnail::draw_thumbnail(Canvas& canvas, const Rect& map_area) const {
  canvas.draw_rect(map_area.expand_by(1), theme::disabled);
  canvas.draw_rect(map_area, make_color(0x0E1720));
  for (const Rect& wall : wall_rects_)
    canvas.draw_rect({to_map_position(wall.min, map_area), to_map_position(wall.max, map_area)},
                     darken_color(palette::stone, 0.5F));
  // A single level pip serves as the diamond-shaped spawner marker.
  for (const Vec2 spawner : spawner_positions_)
    draw_level_pips(canvas, to_map_position(spawner, map_area),
                    {1, 1, lighten_color(palette::horde_violet), false, 4});
  for (const Vec2 gate : boss_gate_positions_)
    canvas.draw_rect(Rect::from_center(to_map_position(gate, map_area), {7, 2}), palette::danger);
}

}  // namespace fivefold::ui
