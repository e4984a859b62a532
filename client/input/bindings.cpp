#include "client/input/bindings.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "shared/core/text.hpp"

namespace fivefold::input {
namespace {

using sf::Keyboard;

constexpr std::string_view gamepad_prefix = "Pad ";

std::map<InputControl, std::string> build_control_names() {
  std::map<InputControl, std::string> names{{InputControl{}, ""}};
  const auto assign_names = [&](InputControl control, std::initializer_list<const char*> base_names,
                                std::string_view prefix = {}) {
    for (const char* name : base_names) {
      names[control] = std::string(prefix) + name;
      ++control.code;
    }
  };
  const auto assign_numbered_names = [&](InputControl control, const std::string& prefix, int first,
                                         int last) {
    for (int number = first; number <= last; ++number, ++control.code) {
      names[control] = prefix + std::to_string(number);
    }
  };
  for (int letter = Keyboard::A; letter <= Keyboard::Z; ++letter) {
    names[static_cast<Keyboard::Key>(letter)] = std::string(1, static_cast<char>('A' + letter));
  }
  assign_numbered_names(Keyboard::Num0, "", 0, 9);
  assign_numbered_names(Keyboard::Numpad0, "Num ", 0, 9);
  assign_numbered_names(Keyboard::F1, "F", 1, 15);
  assign_names(Keyboard::Escape,
               {"Esc",     "Ctrl",  "Shift", "Alt",  "Super", "R Ctrl", "R Shift", "R Alt",
                "R Super", "Menu",  "[",     "]",    ";",     ",",      ".",       "'",
                "/",       "\\",    "~",     "=",    "-",     "Space",  "Enter",   "Backspace",
                "Tab",     "PgUp",  "PgDn",  "End",  "Home",  "Insert", "Delete",  "Num +",
                "Num -",   "Num *", "Num /", "Left", "Right", "Up",     "Down"});
  names[Keyboard::Pause] = "Pause";
  assign_names(sf::Mouse::Left, {"LMB", "RMB", "MMB", "Mouse 4", "Mouse 5"});
  assign_names(GamepadButton::a,
               {"A", "B", "X", "Y", "LB", "RB", "Back", "Start", "Guide", "LS", "RS", "LT", "RT",
                "Up", "Down", "Left", "Right"},
               gamepad_prefix);
  return names;
}

const std::map<InputControl, std::string> control_names = build_control_names();

}  // namespace

const std::array<InputActionDefinition, action_count> action_definitions{{
    {InputAction::move_up, "up", "Move up", {Keyboard::W, Keyboard::Up, {}}},
    {InputAction::move_down, "down", "Move down", {Keyboard::S, Keyboard::Down, {}}},
    {InputAction::move_left, "left", "Move left", {Keyboard::A, Keyboard::Left, {}}},
    {InputAction::move_right, "right", "Move right", {Keyboard::D, Keyboard::Right, {}}},
    {InputAction::fire, "fire", "Fire", {sf::Mouse::Left, {}, GamepadButton::right_trigger}},
    {InputAction::ability_e, "e", "E ability", {Keyboard::E, {}, GamepadButton::right_bumper}},
    {InputAction::ability_q, "q", "Q ability", {Keyboard::Q, {}, GamepadButton::left_bumper}},
    {InputAction::dash, "dash", "Dash", {Keyboard::Space, {}, GamepadButton::left_trigger}},
    {InputAction::reload, "reload", "Reload", {Keyboard::R, {}, GamepadButton::x}},
    {InputAction::lock_on, "lock_on", "Lock on", {Keyboard::Tab, {}, GamepadButton::right_stick}},
    {InputAction::interact, "interact", "Interact", {Keyboard::F, {}, GamepadButton::a}},
    {InputAction::pick_card_1, "pick_1", "First card", {Keyboard::Num1, {}, GamepadButton::left}},
    {InputAction::pick_card_2, "pick_2", "Second card", {Keyboard::Num2, {}, GamepadButton::up}},
    {InputAction::pick_card_3, "pick_3", "Third card", {Keyboard::Num3, {}, GamepadButton::right}},
    {InputAction::reroll, "reroll", "Reroll cards", {Keyboard::Num4, {}, GamepadButton::down}},
    {InputAction::vote, "vote", "Vote to start", {Keyboard::V, {}, GamepadButton::y}},
    {InputAction::scoreboard, "scoreboard", "Scoreboard", {Keyboard::C, {}, GamepadButton::back}},
    {InputAction::chat, "chat", "Chat", {Keyboard::Enter, {}, GamepadButton::left_stick}},
    {InputAction::menu, "menu", "Menu", {Keyboard::Escape, {}, GamepadButton::start}},
    {InputAction::network_statistics, "network", "Network figures", {Keyboard::F3, {}, {}}},
    {InputAction::fullscreen, "fullscreen", "Fullscreen", {Keyboard::F11, {}, {}}},
}};

std::string get_control_name(InputControl control) {
  const auto it = control_names.find(control);
  return it != control_names.end() ? it->second : "";
}

std::optional<InputControl> parse_control_name(std::string_view name) {
  for (const auto& [control, control_name] : control_names) {
    if (to_lowercase(control_name) == to_lowercase(trim_whitespace(name))) return control;
  }
  return std::nullopt;
}

InputBindings::InputBindings() {
  for (const InputActionDefinition& definition : action_definitions)
    slots_[std::to_underlying(definition.action)] = definition.default_bindings;
}

bool InputBindings::is_valid_for_slot(std::size_t slot_index, InputControl control) {
  return control == InputControl{} ||
         (slot_index == gamepad_slot_index) == (control.device == InputDeviceKind::gamepad);
}

void InputBindings::bind_control(InputAction action, std::size_t slot_index, InputControl control) {
  assert(is_valid_for_slot(slot_index, control));
  InputControl& target_slot = slots_[std::to_underlying(action)].at(slot_index);
  const InputControl previous_control = target_slot;
  if (control != InputControl{}) {
    for (BindingSlots& slots : slots_) std::ranges::replace(slots, control, previous_control);
  }
  target_slot = control;
}

std::string InputBindings::get_control_label(InputAction action, bool is_gamepad_active) const {
  const BindingSlots& slots = (*this)[action];
  if (is_gamepad_active && slots[gamepad_slot_index] != InputControl{})
    return get_control_name(slots[gamepad_slot_index]).substr(gamepad_prefix.size());
  const InputControl displayed_control = slots[0] != InputControl{} ? slots[0] : slots[1];
  return displayed_control != InputControl{} ? get_control_name(displayed_control) : "?";
}

}  // namespace fivefold::input
