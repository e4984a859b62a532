// Keyboard, mouse and gamepad state, derived only from window events.
#pragma once

#include <set>
#include <vector>

#include <SFML/Window/Event.hpp>

#include "client/input/bindings.hpp"
#include "shared/core/geometry.hpp"

namespace fivefold::input {

/// Radial dead zone of both sticks, as a fraction of full deflection.
inline constexpr float stick_dead_zone = 0.22F;

/// Either a key press or auto-repeat (`key`), or an entered character (`character`).
struct Keystroke {
  sf::Keyboard::Key key = sf::Keyboard::Unknown;
  bool is_ctrl_down = false;
  char32_t character = 0;
};

/// Merges all gamepads into one state, so that any gamepad works as soon as it is connected.
class InputDeviceState {
 public:
  /// Clears the previous frame's presses, keystrokes and pointer motion flag.
  void begin_frame();
  void handle_event(const sf::Event& event);

  /// Returns whether `control` is down, or was pressed and released within this frame.
  bool is_down(InputControl control) const {
    return down_controls_.contains(control) || was_pressed(control);
  }
  bool was_pressed(InputControl control) const;
  bool is_down(const BindingSlots& slots) const;
  bool was_pressed(const BindingSlots& slots) const;
  const std::vector<InputControl>& get_presses() const { return presses_; }

  /// Returns whether `key` was pressed or auto-repeated in this frame.
  bool was_pressed_or_repeated(sf::Keyboard::Key key) const;

  /// Returns the stick deflection, with a length of at most 1, or zero within `stick_dead_zone`.
  Vec2 get_move_stick() const;
  Vec2 get_aim_stick() const;

  Vec2 get_pointer_position() const { return pointer_position_; }  ///< In pixels.
  bool has_pointer_moved() const { return has_pointer_moved_; }
  /// Returns this frame's keystrokes in event order.
  const std::vector<Keystroke>& get_keystrokes() const { return keystrokes_; }

  /// Returns whether the most recently used device is a gamepad.
  bool is_gamepad_active() const { return is_gamepad_active_; }
  bool has_focus() const { return has_focus_; }

 private:
  void set_control_state(InputControl control, bool is_control_down);
  void handle_gamepad_event(const sf::Event& event);
  void handle_axis_motion(sf::Joystick::Axis axis, float position);
  void reset_gamepad_state();

  std::set<InputControl> down_controls_;
  std::vector<InputControl> presses_;
  std::vector<Keystroke> keystrokes_;
  Vec2 left_stick_{};
  Vec2 right_stick_{};
  Vec2 pointer_position_{};
  bool has_pointer_moved_ = false;
  bool is_gamepad_active_ = false;
  bool has_focus_ = true;
};

}  // namespace fivefold::input
