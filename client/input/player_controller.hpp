// Converts device state to the local player's InputState, applying lock-on and aim assist.
#pragma once

#include <optional>

#include "client/input/aim_assist.hpp"
#include "client/input/input_device_state.hpp"

namespace fivefold::input {

struct AimAssistOptions {
  bool is_auto_aim_enabled = false;   ///< Aims at the nearest target unless aiming manually.
  bool is_auto_fire_enabled = false;  ///< Fires while a target is in range and in line of sight.
  bool operator==(const AimAssistOptions&) const = default;
};

class PlayerController {
 public:
  /// Returns this frame's input, and updates the lock-on target and the aim offset.
  InputState compute_input(const InputDeviceState& devices, const InputBindings& bindings,
                           const AimAssistOptions& aim_assist, const Frame& frame,
                           Vec2 pointer_world_position);

  /// Returns an input with the previous aim offset and no movement or buttons, for use while a menu
  /// is open.
  InputState compute_idle_input(const Frame& frame);

  /// Returns the lock-on target, if any. It is replaced with the highest-priority target if it
  /// dies, moves beyond `target_retention_range` or is a boss that becomes shielded.
  const std::optional<AimTarget>& get_locked_target() const { return locked_target_; }

  /// Returns the aim point relative to the player, in units.
  Vec2 get_aim_offset() const { return aim_offset_; }

 private:
  void update_locked_target(const Frame& frame);

  std::optional<AimTarget> locked_target_;
  Vec2 aim_offset_{1, 0};
};

}  // namespace fivefold::input
