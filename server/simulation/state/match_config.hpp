// The construction parameters of a Simulation.
#pragma once

#include <cstdint>
#include <memory>

#include "shared/core/time.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold {
class Arena;
}

namespace fivefold::simulation {

/// Practice mode options. A run with any non-default value is not listed in the best runs.
struct PracticeConfig {
  Seconds start_seconds = 0;  ///< The initial value of the match clock.
  bool is_invulnerable = false;
  int maintained_enemy_count = 0;  ///< Enemies spawn whenever fewer than this are alive.
  bool operator==(const PracticeConfig&) const = default;
};

struct MatchConfig {
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const Arena> arena;
  std::uint64_t seed = 0;
  Seconds warmup_seconds = 15;
  int player_capacity = max_player_count;
  bool is_private_solo = false;  ///< If set, card offers and the pause menu pause the world.
  PracticeConfig practice;
};

}  // namespace fivefold::simulation
