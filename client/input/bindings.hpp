// Maps keys, mouse buttons and gamepad buttons to input actions.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <SFML/Window/Keyboard.hpp>
#include <SFML/Window/Mouse.hpp>

namespace fivefold::input {

/// Xbox gamepad buttons in Linux index order, followed by the axes that are treated as buttons.
enum class GamepadButton : std::uint8_t {
  a,
  b,
  x,
  y,
  left_bumper,
  right_bumper,
  back,
  start,
  guide,
  left_stick,
  right_stick,
  left_trigger,
  right_trigger,
  up,
  down,
  left,
  right,
};

enum class InputDeviceKind : std::uint8_t { none, keyboard, mouse, gamepad };

/// A digital control: a key, a mouse button or a gamepad button. The default value means unbound.
struct InputControl {
  constexpr InputControl() = default;
  constexpr InputControl(sf::Keyboard::Key key) : device(InputDeviceKind::keyboard), code(key) {}
  constexpr InputControl(sf::Mouse::Button button) : device(InputDeviceKind::mouse), code(button) {}
  constexpr InputControl(GamepadButton button)
      : device(InputDeviceKind::gamepad), code(static_cast<int>(button)) {}
  auto operator<=>(const InputControl&) const = default;

  InputDeviceKind device = InputDeviceKind::none;
  int code = 0;
};

/// Returns the name used in on-screen hints and in the settings file, such as "Space", "LMB" or
/// "Pad RT". Returns an empty string if `control` is unbound.
std::string get_control_name(InputControl control);
/// Parses a result of get_control_name(), ignoring case and surrounding whitespace. Returns
/// std::nullopt if `name` is unknown.
std::optional<InputControl> parse_control_name(std::string_view name);

enum class InputAction : std::uint8_t {
  move_up,
  move_down,
  move_left,
  move_right,
  fire,
  ability_e,
  ability_q,
  dash,
  reload,
  lock_on,
  interact,
  pick_card_1,
  pick_card_2,
  pick_card_3,
  reroll,
  vote,
  scoreboard,
  chat,
  menu,
  network_statistics,
  fullscreen,
};
inline constexpr std::size_t action_count = std::to_underlying(InputAction::fullscreen) + 1;

/// Two keyboard or mouse controls, followed by one gamepad control.
using BindingSlots = std::array<InputControl, 3>;
inline constexpr std::size_t gamepad_slot_index = 2;

struct InputActionDefinition {
  InputAction action;
  std::string_view settings_key;  ///< The TOML key in the settings file.
  std::string_view title;
  BindingSlots default_bindings;
};
extern const std::array<InputActionDefinition, action_count> action_definitions;

class InputBindings {
 public:
  InputBindings();

  const BindingSlots& operator[](InputAction action) const {
    return slots_[std::to_underlying(action)];
  }

  /// Returns whether `control` is unbound or belongs to a device that `slot_index` accepts.
  static bool is_valid_for_slot(std::size_t slot_index, InputControl control);

  /// Assigns `control` to a slot of `action`. If another slot has `control`, the two slots swap
  /// controls, so that no control is bound twice.
  void bind_control(InputAction action, std::size_t slot_index, InputControl control);

  /// Returns the on-screen label of the control bound to `action`, or "?" if there is none.
  std::string get_control_label(InputAction action, bool is_gamepad_active) const;

  bool operator==(const InputBindings&) const = default;

 private:
  std::array<BindingSlots, action_count> slots_;
};

}  // namespace fivefold::input
