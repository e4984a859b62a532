// Random player inputs for property tests.
#pragma once

#include "shared/core/random.hpp"
#include "shared/game_state/input.hpp"

namespace fivefold::test {

/// Returns a random valid input, biased toward zero and the extreme axis values.
inline InputFrame make_random_input(Random& random) {
  const auto generate_axis_value = [&](int max_magnitude) {
    return random.next_bool(0.5F) ? random.next_int(-1, 1) * max_magnitude
                                  : random.next_int(-max_magnitude, max_magnitude);
  };
  return {.move_x = static_cast<std::int8_t>(generate_axis_value(InputFrame::max_move_axis)),
          .move_y = static_cast<std::int8_t>(generate_axis_value(InputFrame::max_move_axis)),
          .aim_x = static_cast<std::int16_t>(generate_axis_value(InputFrame::max_aim_offset)),
          .aim_y = static_cast<std::int16_t>(generate_axis_value(InputFrame::max_aim_offset)),
          .buttons = {.fire = random.next_bool(0.7F),
                      .ability_e = random.next_bool(0.3F),
                      .ability_q = random.next_bool(0.3F),
                      .dash = random.next_bool(0.2F),
                      .reload = random.next_bool(0.1F),
                      .interact = random.next_bool(0.3F),
                      .is_locked_on = random.next_bool(0.3F)}};
}

}  // namespace fivefold::test
