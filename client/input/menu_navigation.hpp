// Menu navigation input. Its controls are fixed, so that no binding can make the menus unusable.
#pragma once

#include "client/input/input_device_state.hpp"

namespace fivefold::input {

struct MenuInput {
  int x = 0;         ///< Horizontal selection step: -1, 0 or 1.
  int y = 0;         ///< Vertical selection step: -1, 0 or 1.
  int tab_step = 0;  ///< Selection step in tab order: -1, 0 or 1.
  bool is_accept_pressed = false;
  bool is_back_pressed = false;
  bool operator==(const MenuInput&) const = default;
};

class MenuInputReader {
 public:
  /// Returns this frame's menu input. The D-pad and the left stick auto-repeat while held, like the
  /// arrow keys and Tab.
  MenuInput read_input(const InputDeviceState& devices, float delta_seconds);

 private:
  Vec2 previous_direction_{};
  float seconds_until_repeat_ = 0;
};

}  // namespace fivefold::input
