#include "client/input/player_controller.hpp"

namespace fivefold::input {
namespace {

/// Aim distances at minimum and full stick deflection, in units. A bomb lands at the aim point.
constexpr float min_stick_aim_distance = 300;
constexpr float max_stick_aim_distance = 800;

/// Returns the estimated point at which a projectile of the equipped weapon intercepts `target`,
/// relative to the player, in units.
Vec2 compute_lead_offset(const AimTarget& target, const Frame& frame) {
  const Vec2 offset = target.position - frame.camera_target;
  const float projectile_speed =
      frame.rules->weapons[frame.local_player.motion.weapon_index].projectile.speed;
  return projectile_speed > 0 ? offset + target.velocity * (length(offset) / projectile_speed)
                              : offset;
}

}  // namespace

InputState PlayerController::compute_input(const InputDeviceState& devices,
                                           const InputBindings& bindings,
                                           const AimAssistOptions& aim_assist, const Frame& frame,
                                           Vec2 pointer_world_position) {
  const auto is_action_down = [&](InputAction action) { return devices.is_down(bindings[action]); };
  const Vec2 key_direction(
      int{is_action_down(InputAction::move_right)} - int{is_action_down(InputAction::move_left)},
      int{is_action_down(InputAction::move_down)} - int{is_action_down(InputAction::move_up)});
  const Vec2 movement = clamp_length(key_direction + devices.get_move_stick(), 1);

  const Vec2 aim_stick = devices.get_aim_stick();
  if (!devices.is_gamepad_active()) {
    aim_offset_ = pointer_world_position - frame.camera_target;
  } else if (aim_stick != Vec2{}) {
    aim_offset_ = normalize_or(aim_stick) *
                  std::lerp(min_stick_aim_distance, max_stick_aim_distance, length(aim_stick));
  }

  update_locked_target(frame);
  if (devices.was_pressed(bindings[InputAction::lock_on])) {
    locked_target_ = locked_target_
                         ? std::nullopt
                         : find_highest_priority_target(frame, frame.camera_target + aim_offset_);
  }
  std::optional<AimTarget> target = locked_target_;
  if (!target && (aim_assist.is_auto_aim_enabled || aim_assist.is_auto_fire_enabled))
    target = find_nearest_target(frame);
  // With a mouse, holding the fire control overrides auto-aim, but only if auto-fire is enabled.
  const bool is_aiming_manually =
      devices.is_gamepad_active()
          ? aim_stick != Vec2{}
          : aim_assist.is_auto_fire_enabled && is_action_down(InputAction::fire);
  if (locked_target_ || (target && aim_assist.is_auto_aim_enabled && !is_aiming_manually))
    aim_offset_ = compute_lead_offset(*target, frame);

  return {movement,
          aim_offset_,
          {.fire = is_action_down(InputAction::fire) || (aim_assist.is_auto_fire_enabled && target),
           .ability_e = is_action_down(InputAction::ability_e),
           .ability_q = is_action_down(InputAction::ability_q),
           .dash = is_action_down(InputAction::dash),
           .reload = is_action_down(InputAction::reload),
           .interact = is_action_down(InputAction::interact),
           .is_locked_on = locked_target_.has_value()}};
}

InputState PlayerController::compute_idle_input(const Frame& frame) {
  update_locked_target(frame);
  return {.aim_offset = aim_offset_};
}

void PlayerController::update_locked_target(const Frame& frame) {
  if (!locked_target_) return;
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (local_player == nullptr || local_player->state != CharacterState::alive) {
    locked_target_.reset();
    return;
  }
  locked_target_ = find_target_by_id(frame, locked_target_->id);
  if (!locked_target_ || locked_target_->priority == TargetPriority::shielded_boss)
    locked_target_ = find_highest_priority_target(frame, frame.camera_target);
}

}  // namespace fivefold::input
