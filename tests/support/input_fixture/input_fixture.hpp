// Factories for synthetic window events and `Frame` objects.
#pragma once

#include <string_view>

#include "client/input/input_device_state.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::test {

/// Returns the window event for pressing or releasing `control`.
sf::Event make_control_event(input::InputControl control, bool is_down);
/// Returns a gamepad axis event. `position` is from -1 to 1.
sf::Event make_axis_event(sf::Joystick::Axis axis, float position);
sf::Event make_pointer_event(Vec2 screen_position);

/// Returns a frame of a match in progress, in an arena without walls, with the players 150 units
/// apart along x and at 50 of 100 health. The first is the local player. `rules_toml` overrides
/// the rules of `mode`.
Frame make_frame(const std::vector<std::string>& player_names, std::string_view mode = "survival",
                 const std::string& rules_toml = "");

/// Returns the index of the definition called `name`, or `definitions.size()` if there is none.
template <class Definition>
DefinitionIndex find_definition_index(const std::vector<Definition>& definitions,
                                      std::string_view name) {
  return static_cast<DefinitionIndex>(std::ranges::find(definitions, name, &Definition::name) -
                                      definitions.begin());
}

}  // namespace fivefold::test
