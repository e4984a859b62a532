#include "client/ui/hud/minimap.hpp"

#include "client/ui/toolkit/shapes.hpp"

namespace fivefold::ui {
namespace {

constexpr Vec2 max_minimap_size{212, 180};

void draw_enemy_grid(Canvas& canvas, const MinimapGrid& grid, const Rect& map_area) {
  constexpr int grid_size = std::tuple_size_v<MinimapGrid>;
  const Vec2 cell_size = map_area.size() / float{grid_size};
  for (int y = 0; y < grid_size; ++y) {
    for (int x = 0; x < grid_size; ++x) {
      if ((grid[y] >> x & 1U) != 0)
        canvas.draw_glow(map_area.min + (Vec2(x, y) + 0.5F) * cell_size, cell_size * 1.5F,
                         apply_opacity(lighten_color(palette::horde_violet, 0.15F), 0.6F));
    }
  }
}

}  // namespace

void Minimap::draw_minimap(UiContext& ui, const Frame& frame, const Camera& camera) {
  if (arena_ != frame.arena) {
    arena_ = frame.arena;
    thumbnail_.emplace(*arena_);
  }
  Canvas& canvas = ui.canvas;
  const Vec2 size = thumbnail_->compute_fitted_size(max_minimap_size);
  const Rect map_area = make_rect({ui.get_size().x - 30 - size.x, 40}, size);
  const auto to_map_position = [&](Vec2 point) {
    return thumbnail_->to_map_position(point, map_area);
  };

  draw_panel(canvas, map_area.expand_by(10));
  thumbnail_->draw_thumbnail(canvas, map_area);
  draw_enemy_grid(canvas, frame.minimap_grid, map_area);
  const Rect viewport_area{to_map_position(camera.get_visible_area().min),
                           to_map_position(camera.get_visible_area().max)};
  canvas.draw_outline(make_chamfered_rect(viewport_area, 0.5F), 1,
                      apply_opacity(palette::white, 0.4F));
  for (const CrateState& crate : frame.crates) {
    if (crate.is_stocked)
      canvas.draw_rect(Rect::from_center(to_map_position(crate.position), {3, 2.5F}),
                       palette::brass);
  }
  for (const ActorState& actor : frame.actors) {
    if (actor.kind != ActorKind::boss || actor.pose == ActorPose::dead) continue;
    canvas.draw_sprite("icon/skull", {to_map_position(actor.position), 0.7F}, palette::danger);
  }
  for (const PlayerRenderState& player : frame.players) {
    if (player.id == frame.local_player.id || player.state < CharacterState::alive) continue;
    canvas.draw_disc(to_map_position(player.position), 4.6F, palette::near_black);
    canvas.draw_disc(to_map_position(player.position), 3.4F,
                     get_player_color(player.id, frame.local_player.id));
  }
  if (const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id)) {
    canvas.draw_glow(to_map_position(local_player->position), 16, palette::local_player);
    canvas.draw_sprite("ui/pointer",
                       {to_map_position(local_player->position), 0.9F, local_player->aim_angle});
  }
}

}  // namespace fivefold::ui
