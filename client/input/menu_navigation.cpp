#include "client/input/menu_navigation.hpp"

namespace fivefold::input {
namespace {

constexpr float repeat_delay_seconds = 0.4F;
constexpr float repeat_interval_seconds = 0.11F;
constexpr float min_stick_deflection = 0.5F;

/// Returns the unit vector of the dominant axis of the left stick and D-pad, or zero if their
/// deflection is below `min_stick_deflection`.
Vec2 get_gamepad_direction(const InputDeviceState& devices) {
  const Vec2 deflection =
      devices.get_move_stick() +
      Vec2(int{devices.is_down(GamepadButton::right)} - int{devices.is_down(GamepadButton::left)},
           int{devices.is_down(GamepadButton::down)} - int{devices.is_down(GamepadButton::up)});
  if (length(deflection) < min_stick_deflection) return {};
  if (std::abs(deflection.x) > std::abs(deflection.y))
    return {std::copysign(1.0F, deflection.x), 0};
  return {0, std::copysign(1.0F, deflection.y)};
}

}  // namespace

MenuInput MenuInputReader::read_input(const InputDeviceState& devices, float delta_seconds) {
  MenuInput menu_input{.x = int{devices.was_pressed_or_repeated(sf::Keyboard::Right)} -
                            int{devices.was_pressed_or_repeated(sf::Keyboard::Left)},
                       .y = int{devices.was_pressed_or_repeated(sf::Keyboard::Down)} -
                            int{devices.was_pressed_or_repeated(sf::Keyboard::Up)},
                       .is_accept_pressed = devices.was_pressed(sf::Keyboard::Enter) ||
                                            devices.was_pressed(GamepadButton::a),
                       .is_back_pressed = devices.was_pressed(sf::Keyboard::Escape) ||
                                          devices.was_pressed(GamepadButton::b)};
  if (devices.was_pressed_or_repeated(sf::Keyboard::Tab))
    menu_input.tab_step =
        devices.is_down(sf::Keyboard::LShift) || devices.is_down(sf::Keyboard::RShift) ? -1 : 1;

  const Vec2 direction = get_gamepad_direction(devices);
  seconds_until_repeat_ -= delta_seconds;
  if (direction != Vec2{} && (direction != previous_direction_ || seconds_until_repeat_ <= 0)) {
    seconds_until_repeat_ =
        direction == previous_direction_ ? repeat_interval_seconds : repeat_delay_seconds;
    menu_input.x = static_cast<int>(direction.x);
    menu_input.y = static_cast<int>(direction.y);
  }
  previous_direction_ = direction;
  return menu_input;
}

}  // namespace fivefold::input
