// The context passed to every system: rules, arena, random generator, world tick and event sink.
#pragma once

#include <vector>

#include "shared/arena/arena.hpp"
#include "shared/core/random.hpp"
#include "shared/core/time.hpp"
#include "shared/game_state/event.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold::simulation {

struct SimulationContext {
  const Rules& rules;
  const Arena& arena;
  Random random;
  Tick now = 0;  ///< The world tick, which does not advance during a pause.
  EntityId last_entity_id = 0;
  std::vector<GameEvent> events;

  EntityId allocate_entity_id() { return ++last_entity_id; }
  Tick compute_deadline(Seconds duration_seconds) const { return now + to_ticks(duration_seconds); }
  bool has_elapsed(Seconds duration_seconds, Tick start_tick) const {
    return now - start_tick >= to_ticks(duration_seconds);
  }
  bool is_visible(Vec2 origin, Vec2 point, float range) const {
    return is_within_distance(origin, point, range) && arena.has_line_of_sight(origin, point);
  }
  void emit_event(const GameEvent& event) { events.push_back(event); }
};

/// Multipliers applied to an enemy's base stats.
struct StatMultipliers {
  float health = 1;
  float damage = 1;
  float speed = 1;
};

}  // namespace fivefold::simulation
