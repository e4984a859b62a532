#include "client/render/canvas/camera.hpp"

namespace fivefold {
namespace {

constexpr Vec2 reference_view_size{4000, 2250};
constexpr Vec2 max_view_size = (view_half_size - max_camera_offset) * 2.0F;
constexpr float look_ahead_factor = 0.12F;
constexpr float max_shake_offset = 34;  ///< In world units.
/// Desired distance in world units between the lock-on aim point and the window edge. Leaves space
/// for the HUD, and for a moving lock-on target, which is behind the aim point.
constexpr float lock_on_margin = 450;

/// Returns the zoom, in pixels per unit, at which the view has the same area as
/// `reference_view_size`. The zoom is higher if the view would otherwise exceed `max_view_size`.
float compute_zoom(Vec2 window_size) {
  const float equal_area_zoom =
      std::sqrt(window_size.x * window_size.y / (reference_view_size.x * reference_view_size.y));
  return std::max(
      {equal_area_zoom, window_size.x / max_view_size.x, window_size.y / max_view_size.y});
}

/// Returns the desired view center relative to the player, in world units.
Vec2 compute_look_ahead(const Frame& frame, Vec2 aim_offset, Vec2 visible_half_size) {
  const Vec2 look_ahead = clamp_length(aim_offset * look_ahead_factor, max_camera_offset);
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (local_player == nullptr || !local_player->is_locked_on) return look_ahead;
  const Vec2 max_aim_point_offset =
      Rect{{}, visible_half_size}.clamp_point(visible_half_size - lock_on_margin);
  // If the window cannot show both the player and the lock-on target, keep the player visible.
  return Rect::from_center({}, visible_half_size * 0.75F)
      .clamp_point(Rect::from_center(aim_offset, max_aim_point_offset).clamp_point(look_ahead));
}

}  // namespace

void Camera::update_view(const Frame& frame, Vec2 window_size, Vec2 aim_offset,
                         float shake_strength, float delta_seconds) {
  window_size_ = {std::max(window_size.x, 1.0F), std::max(window_size.y, 1.0F)};
  pixels_per_unit_ = compute_zoom(window_size_);

  const Vec2 visible_half_size = window_size_ / (2 * pixels_per_unit_);
  const Rect offset_bounds = Rect::from_center({}, view_half_size - visible_half_size);
  look_ahead_offset_ =
      offset_bounds.clamp_point(lerp_point(compute_look_ahead(frame, aim_offset, visible_half_size),
                                           look_ahead_offset_, std::exp(-5 * delta_seconds)));
  recoil_offset_ *= std::exp(-16 * delta_seconds);
  shake_amplitude_ = std::max(shake_amplitude_ - 2.2F * delta_seconds, 0.0F);
  shake_phase_ = std::fmod(shake_phase_ + delta_seconds, two_pi);
  for (const GameEvent& event : frame.events) apply_recoil_and_shake(event, frame);

  const Vec2 shake_offset = Vec2(std::sin(shake_phase_ * 71), std::sin(shake_phase_ * 59)) *
                            compute_square(shake_amplitude_);
  unshaken_center_ = frame.camera_target + look_ahead_offset_;
  center_ =
      frame.camera_target +
      offset_bounds.clamp_point(
          look_ahead_offset_ + (recoil_offset_ + shake_offset * max_shake_offset) * shake_strength);
}

void Camera::apply_recoil_and_shake(const GameEvent& event, const Frame& frame) {
  const bool is_local_player = event.player_id == frame.local_player.id;
  const auto add_shake = [&](float amplitude) {
    const float attenuation =
        1 - distance(event.position, frame.camera_target) / reference_view_size.y;
    shake_amplitude_ = std::max(shake_amplitude_, amplitude * attenuation);
  };
  if (event.kind == EventKind::ability_used && is_local_player) {
    const AbilityDelivery delivery = frame.rules->abilities[event.definition_index].delivery;
    const float recoil_distance = delivery == AbilityDelivery::bullet   ? 28
                                  : delivery == AbilityDelivery::weapon ? 9
                                                                        : 0;
    recoil_offset_ = clamp_length(
        recoil_offset_ - normalize_or(event.end_position - event.position) * recoil_distance, 40);
  } else if (event.kind == EventKind::player_damaged && is_local_player) {
    add_shake(0.7F);
  } else if (event.kind == EventKind::actor_attacked) {
    add_shake(static_cast<ActorPose>(event.definition_index) == ActorPose::slam ? 1 : 0.6F);
  } else if (event.kind == EventKind::boss_died || event.kind == EventKind::boss_spawned) {
    add_shake(1);
  }
}

Vec2 Camera::to_world(Vec2 screen_position) const {
  return unshaken_center_ + (screen_position - window_size_ / 2.0F) / pixels_per_unit_;
}

Vec2 Camera::to_screen(Vec2 world_position) const {
  return window_size_ / 2.0F + (world_position - center_) * pixels_per_unit_;
}

Rect Camera::get_visible_area() const {
  return Rect::from_center(center_, window_size_ / (2 * pixels_per_unit_));
}

}  // namespace fivefold
