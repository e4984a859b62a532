// Crowd simulation of the horde: agent movement, pursuit and spatial queries.
#pragma once

#include <cassert>
#include <memory>
#include <span>

#include "server/simulation/crowd/agent_position_history.hpp"
#include "server/simulation/crowd/slot_allocator.hpp"
#include "server/simulation/crowd/steering.hpp"

namespace fivefold::simulation {

class CrowdSimulation {
 public:
  /// `mesh` must be built for `horde_agent_radius` and must outlive this object.
  CrowdSimulation(const Arena& arena, const Navmesh& mesh, float sight_range,
                  SimdMode simd_mode = SimdMode::widest);

  /// Adds an agent at the walkable position nearest to `desired_position`, which may be any point.
  /// `speed` is clamped to `max_agent_speed`. size() must be below `max_enemy_slot_count`.
  EnemySlot spawn_agent(Vec2 desired_position, float speed);
  /// Returns `desired_position` unless it is crowded. Otherwise returns a position at the edge of
  /// that crowd, in a random direction that does not approach a player within sight range, or
  /// failing that, a less crowded position outside every player's view. Prevents agents from
  /// overlapping where they spawn faster than they can leave.
  Vec2 find_uncrowded_position(Vec2 desired_position, Random& random) const;
  void remove_agent(EnemySlot slot);
  void clear();
  /// Adds `velocity` to the agent's velocity, which displaces it by about `velocity` * 0.1 s.
  void apply_impulse(EnemySlot slot, Vec2 velocity) { agents_.queue_impulse(slot, velocity); }
  /// Stops the agent's pursuit for `duration_ticks`. Neighbors can still push it.
  void halt_agent(EnemySlot slot, Tick duration_ticks);
  void set_offscreen_min_speed(float speed) { target_selector_.set_offscreen_min_speed(speed); }
  void run_tick(std::span<const PursuitTarget> pursuit_targets);

  int size() const { return slot_allocator_.get_allocated_count(); }
  bool is_alive(EnemySlot slot) const { return slot_allocator_.is_allocated(slot); }
  Vec2 get_position(EnemySlot slot) const { return agents_.get_position(get_index(slot)); }
  Vec2 get_velocity(EnemySlot slot) const {
    return {agents_.velocity_x[get_index(slot)], agents_.velocity_y[get_index(slot)]};
  }
  /// Returns the player that the agent sees, or `invalid_player_id`. The result is approximate and
  /// a few ticks old, so confirm it with Arena::has_line_of_sight() before an attack.
  PlayerId get_visible_player(EnemySlot slot) const {
    return target_selector_.get_visible_player(agents_.states[slot], now_);
  }

  /// The for_each functions call `visit(EnemySlot, Vec2 position)`, which may call any member
  /// except spawn_agent(), clear() and run_tick().
  template <class Visitor>
  void for_each_agent(Visitor visit) const {
    for (int index = 0; index < agents_.size(); ++index) {
      if (!agents_.is_tombstone(index)) visit(agents_.slots[index], agents_.get_position(index));
    }
  }

  template <class Visitor>
  void for_each_agent_in(const Rect& area, Visitor visit) const {
    agents_.for_each_candidate(area.expand_by(compute_max_drift(0)), [&](int index) {
      const Vec2 position = agents_.get_position(index);
      if (area.contains(position) && !agents_.is_tombstone(index)) {
        visit(agents_.slots[index], position);
      }
    });
  }

  /// Visits the agents that were in `area` `rewind_ticks` ago (at most `max_rewind_ticks`), passing
  /// their positions at that tick.
  template <class Visitor>
  void for_each_agent_in(const Rect& area, Tick rewind_ticks, Visitor visit) const {
    if (rewind_ticks == 0) return for_each_agent_in(area, visit);
    const AgentPositionHistory::RewindSampler sampler = make_rewind_sampler(rewind_ticks);
    agents_.for_each_candidate(area.expand_by(compute_max_drift(rewind_ticks)), [&](int index) {
      if (agents_.is_tombstone(index)) return;
      const EnemySlot slot = agents_.slots[index];
      const Vec2 position = sampler.get_position(slot, agents_.get_position(index));
      if (area.contains(position)) visit(slot, position);
    });
  }

 private:
  void finish_steering_step();
  int get_index(EnemySlot slot) const {
    assert(is_alive(slot));
    return agents_.get_index(slot);
  }
  AgentPositionHistory::RewindSampler make_rewind_sampler(Tick rewind_ticks) const {
    assert(rewind_ticks > 0 && rewind_ticks <= max_rewind_ticks);
    return position_history_.make_sampler(now_, rewind_ticks);
  }
  /// Returns an upper bound on the distance between an agent's position `rewind_ticks` ago and its
  /// position at the last sort. Includes one extra tick for rounding errors.
  float compute_max_drift(Tick rewind_ticks) const {
    const Tick elapsed_ticks = std::abs(now_ - rewind_ticks - last_sort_tick_) + 1;
    return max_agent_speed * tick_seconds * static_cast<float>(elapsed_ticks);
  }

  std::unique_ptr<const NavigationData> navigation_data_;
  SimdMode simd_mode_;
  SlotAllocator slot_allocator_;
  AgentStorage agents_;
  TargetSelector target_selector_;
  AgentPositionHistory position_history_;
  /// Tick counter. Starts at `max_rewind_ticks`, so that a rewound tick is never negative.
  Tick now_ = max_rewind_ticks;
  Tick last_sort_tick_ = now_;
  int steered_agent_count_ = 0;  ///< Agents below this index are already steered for the next step.
};

}  // namespace fivefold::simulation
