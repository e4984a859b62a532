// Past positions of a player or an actor, for lag compensation.
#pragma once

#include <array>

#include "shared/game_state/input.hpp"

namespace fivefold::simulation {

/// Ring buffer of the current position and those of the previous `max_rewind_ticks` ticks.
class PositionHistory {
 public:
  PositionHistory() = default;
  explicit PositionHistory(Vec2 initial_position) { positions_.fill(initial_position); }

  /// Appends `position`. Call once per world tick, after the entity has moved.
  void record_position(Vec2 position) {
    newest_index_ = (newest_index_ + 1) % capacity;
    positions_[newest_index_] = position;
  }
  Vec2 get_past_position(Tick rewind_ticks) const {
    return positions_[(newest_index_ + capacity - rewind_ticks) % capacity];
  }

 private:
  static constexpr Tick capacity = max_rewind_ticks + 1;
  std::array<Vec2, capacity> positions_{};
  Tick newest_index_ = 0;
};

}  // namespace fivefold::simulation
