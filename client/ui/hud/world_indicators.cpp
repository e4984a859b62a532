#include "client/ui/hud/world_indicators.hpp"

#include <format>

#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

struct OffscreenIndicator {
  Vec2 position{};
  Vec2 direction{};
};

/// Returns the screen position and direction of the indicator, or std::nullopt if `target` is
/// visible.
std::optional<OffscreenIndicator> compute_indicator(const UiContext& ui, const Camera& camera,
                                                    Vec2 target) {
  if (camera.get_visible_area().contains(target)) return std::nullopt;
  const Vec2 direction =
      normalize_or(camera.to_screen(target) / ui.get_pixels_per_point() - ui.get_center());
  // Position indicators on an ellipse, which avoids the HUD panels in the corners.
  const Vec2 radii = ui.get_center() - Vec2(56, 185);
  return OffscreenIndicator{ui.get_center() + direction / length(direction / radii), direction};
}

void draw_indicator_badge(Canvas& canvas, const OffscreenIndicator& indicator, Color color) {
  canvas.draw_sprite(
      "ui/pointer",
      {indicator.position + indicator.direction * 33.0F, 1.7F, to_angle(indicator.direction)},
      color);
  canvas.draw_disc(indicator.position, 22, palette::near_black);
  canvas.draw_ring(indicator.position, 19, 2.5F, color);
}

void draw_living_teammate_indicators(UiContext& ui, const Frame& frame, const Camera& camera) {
  std::vector<Vec2> label_positions;
  for (const PlayerRenderState& player : frame.players) {
    const auto indicator = compute_indicator(ui, camera, player.position);
    if (!indicator || player.id == frame.local_player.id || player.state != CharacterState::alive)
      continue;
    const Color color = get_player_color(player.id, frame.local_player.id);
    draw_indicator_badge(ui.canvas, *indicator, color);
    draw_player_icon(ui.canvas, {indicator->position, 0.8F}, color);
    // Omit a distance label that would overlap an earlier one.
    if (std::ranges::any_of(label_positions, [&](Vec2 other) {
          return is_within_distance(other, indicator->position, 60);
        }))
      continue;
    label_positions.push_back(indicator->position);
    ui.canvas.draw_text(
        std::format("{:.0f} m", distance(player.position, frame.camera_target) / 100),
        indicator->position + Vec2(0, indicator->direction.y < 0 ? 42 : -30),
        make_outlined_style(16, lighten_color(color, 0.5F), TextAlignment::center));
  }
}

}  // namespace

void draw_offscreen_indicator(UiContext& ui, const Camera& camera, Vec2 target,
                              std::string_view icon_name, Color color) {
  const auto indicator = compute_indicator(ui, camera, target);
  if (!indicator) return;
  draw_indicator_badge(ui.canvas, *indicator, color);
  ui.canvas.draw_sprite(icon_name, {indicator->position, 1.1F}, color);
}

void draw_offscreen_indicators(UiContext& ui, const Frame& frame, const Camera& camera) {
  if (!frame.rules->match.is_free_for_all) {
    draw_living_teammate_indicators(ui, frame, camera);
    for (const PlayerRenderState& player : frame.players) {
      if (player.state != CharacterState::dead) continue;
      draw_offscreen_indicator(ui, camera, player.position, "icon/cross",
                               lighten_color(palette::health, ui.compute_pulse(1.5F) * 0.7F));
    }
  }
  for (const ActorState& actor : frame.actors) {
    if (actor.kind != ActorKind::boss || actor.pose == ActorPose::dead) continue;
    draw_offscreen_indicator(ui, camera, actor.position, "icon/skull", palette::danger);
  }
}

void draw_crate_prompt(UiContext& ui, const Frame& frame, const Camera& camera) {
  const CrateRules& rules = frame.rules->crates;
  for (const CrateState& crate : frame.crates) {
    if (!crate.is_stocked ||
        !is_within_distance(crate.position, frame.camera_target, rules.interaction_range))
      continue;
    const Vec2 position =
        camera.to_screen(crate.position) / ui.get_pixels_per_point() + Vec2(0, 96);
    const std::string& weapon_title = frame.rules->weapons[crate.weapon_index].title;
    const std::int64_t missing_gold = std::int64_t{rules.cost} - frame.local_player.gold;
    if (missing_gold > 0) {
      draw_prompt(ui.canvas, position, "",
                  std::format("{}: you need {} more gold", weapon_title, missing_gold),
                  theme::disabled);
    } else {
      draw_prompt(ui.canvas, position, ui.get_binding_label(input::InputAction::interact),
                  std::format("Buy {} for {} gold", weapon_title, rules.cost), palette::brass);
    }
    return;
  }
}

void draw_crosshair(UiContext& ui, const Frame& frame, const Camera& camera, Vec2 aim_offset) {
  const Vec2 position =
      ui.devices.is_gamepad_active()
          ? camera.to_screen(frame.camera_target + aim_offset) / ui.get_pixels_per_point()
          : ui.get_pointer_position();
  ui.canvas.draw_sprite("ui/crosshair", {position, 1.15F});
  const MotionState& motion = frame.local_player.motion;
  if (motion.reload_remaining_ticks == 0) return;
  const Seconds reload_seconds = std::max(frame.rules->weapons[motion.weapon_index].reload_seconds,
                                          to_seconds(motion.reload_remaining_ticks));
  ui.canvas.draw_ring(position, 24, 6, apply_opacity(palette::near_black, 0.7F));
  ui.canvas.draw_arc(
      position, 24, -pi / 2,
      two_pi * static_cast<float>(1 - to_seconds(motion.reload_remaining_ticks) / reload_seconds),
      3, theme::highlight);
}

}  // namespace fivefold::ui
