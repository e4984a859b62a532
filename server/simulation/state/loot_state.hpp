// The state of drops and weapon crates, which systems/loot updates.
#pragma once

#include <cstdint>

#include "shared/game_state/entities.hpp"

namespace fivefold::simulation {

struct Drop {
  EntityId id = 0;
  DropKind kind{};
  Vec2 position{};
  float value = 0;  ///< Experience, gold, or the number of merged ammunition drops.
  /// Kind and grid cell. A new drop merges into one with an equal key.
  std::uint64_t cell_key = 0;
};

struct Crate : CrateState {
  Tick restock_tick = 0;
  bool should_spawn_sentries = false;  ///< Set on restocking; cleared by spawn_crate_sentries().
};

}  // namespace fivefold::simulation
