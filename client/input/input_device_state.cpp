#include "client/input/input_device_state.hpp"

#include <algorithm>

namespace fivefold::input {
namespace {

/// Axis position above which a trigger or D-pad direction counts as pressed. A trigger ranges from
/// -1 (released) to 1, but some report 0 until first pressed, so the threshold must be positive.
constexpr float axis_press_threshold = 0.15F;

Vec2 apply_dead_zone(Vec2 stick) {
  const float magnitude =
      std::clamp((length(stick) - stick_dead_zone) / (1 - stick_dead_zone), 0.0F, 1.0F);
  return normalize_or(stick) * magnitude;
}

}  // namespace

void InputDeviceState::begin_frame() {
  presses_.clear();
  keystrokes_.clear();
  has_pointer_moved_ = false;
}

void InputDeviceState::handle_event(const sf::Event& event) {
  switch (event.type) {
    case sf::Event::KeyPressed:
      keystrokes_.push_back({event.key.code, event.key.control});
      [[fallthrough]];
    case sf::Event::KeyReleased:
      if (event.key.code != sf::Keyboard::Unknown)
        set_control_state(event.key.code, event.type == sf::Event::KeyPressed);
      break;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      pointer_position_ = {event.mouseButton.x, event.mouseButton.y};
      set_control_state(event.mouseButton.button, event.type == sf::Event::MouseButtonPressed);
      break;
    case sf::Event::MouseMoved:
      pointer_position_ = {event.mouseMove.x, event.mouseMove.y};
      has_pointer_moved_ = true;
      is_gamepad_active_ = false;
      break;
    case sf::Event::TextEntered:
      keystrokes_.push_back({.character = event.text.unicode});
      break;
    case sf::Event::LostFocus:
      // An unfocused window receives no release events, so release all controls.
      has_focus_ = false;
      down_controls_.clear();
      presses_.clear();
      reset_gamepad_state();
      break;
    case sf::Event::GainedFocus:
      has_focus_ = true;
      break;
    default:
      // Unlike keyboard events, gamepad events are also delivered to unfocused windows.
      if (has_focus_) handle_gamepad_event(event);
  }
}

void InputDeviceState::handle_gamepad_event(const sf::Event& event) {
  if (event.type == sf::Event::JoystickDisconnected) {
    reset_gamepad_state();
  } else if (event.type == sf::Event::JoystickMoved) {
    handle_axis_motion(event.joystickMove.axis, event.joystickMove.position / 100);
  } else if (event.type == sf::Event::JoystickButtonPressed ||
             event.type == sf::Event::JoystickButtonReleased) {
    // GamepadButton values from `left_trigger` upward represent axes, not physical buttons.
    if (event.joystickButton.button >= static_cast<unsigned>(GamepadButton::left_trigger)) return;
    set_control_state(static_cast<GamepadButton>(event.joystickButton.button),
                      event.type == sf::Event::JoystickButtonPressed);
  }
}

void InputDeviceState::handle_axis_motion(sf::Joystick::Axis axis, float position) {
  switch (axis) {
    case sf::Joystick::X:
      left_stick_.x = position;
      break;
    case sf::Joystick::Y:
      left_stick_.y = position;
      break;
    case sf::Joystick::U:
      right_stick_.x = position;
      break;
    case sf::Joystick::V:
      right_stick_.y = position;
      break;
    case sf::Joystick::Z:
      set_control_state(GamepadButton::left_trigger, position > axis_press_threshold);
      break;
    case sf::Joystick::R:
      set_control_state(GamepadButton::right_trigger, position > axis_press_threshold);
      break;
    case sf::Joystick::PovX:
      set_control_state(GamepadButton::left, position < -axis_press_threshold);
      set_control_state(GamepadButton::right, position > axis_press_threshold);
      break;
    case sf::Joystick::PovY:
      set_control_state(GamepadButton::up, position < -axis_press_threshold);
      set_control_state(GamepadButton::down, position > axis_press_threshold);
      break;
  }
  if (get_move_stick() != Vec2{} || get_aim_stick() != Vec2{}) is_gamepad_active_ = true;
}

void InputDeviceState::set_control_state(InputControl control, bool is_control_down) {
  if (!is_control_down) {
    down_controls_.erase(control);
  } else if (down_controls_.insert(control).second) {
    presses_.push_back(control);
    is_gamepad_active_ = control.device == InputDeviceKind::gamepad;
  }
}

void InputDeviceState::reset_gamepad_state() {
  const auto is_gamepad_control = [](InputControl control) {
    return control.device == InputDeviceKind::gamepad;
  };
  std::erase_if(down_controls_, is_gamepad_control);
  left_stick_ = right_stick_ = {};
  is_gamepad_active_ = false;
}

bool InputDeviceState::was_pressed(InputControl control) const {
  return std::ranges::contains(presses_, control);
}

bool InputDeviceState::is_down(const BindingSlots& slots) const {
  return std::ranges::any_of(slots, [&](InputControl control) { return is_down(control); });
}

bool InputDeviceState::was_pressed(const BindingSlots& slots) const {
  return std::ranges::any_of(slots, [&](InputControl control) { return was_pressed(control); });
}

bool InputDeviceState::was_pressed_or_repeated(sf::Keyboard::Key key) const {
  return std::ranges::contains(keystrokes_, key, &Keystroke::key);
}

Vec2 InputDeviceState::get_move_stick() const { return apply_dead_zone(left_stick_); }
Vec2 InputDeviceState::get_aim_stick() const { return apply_dead_zone(right_stick_); }

}  // namespace fivefold::input
