// Dead reckoning for the horde. Each enemy steers toward its most recently received linear
// trajectory, which turns quantized, low-rate updates into smooth motion.
#pragma once

#include <vector>

#include "shared/protocol/horde_codec.hpp"

namespace fivefold {

class HordeInterpolator {
 public:
  /// Merges `snapshot`, which covers one range of slots; snapshots may arrive in any order. Appends
  /// to `inferred_deaths` an event for each enemy that disappeared without an `enemy_died` event,
  /// unless it was near the view's edge. The event is missing if it was lost or exceeded the
  /// server's event budget.
  void apply_horde_snapshot(const protocol::HordeSnapshot& snapshot,
                            std::vector<GameEvent>& inferred_deaths);

  /// Removes the enemy immediately and sets `death_event.position` to its rendered position.
  /// Returns false if this death is a duplicate of an earlier event or inferred death.
  bool remove_dead_enemy(GameEvent& death_event, Tick tick);

  /// Advances the enemies to `world_tick` and replaces the contents of `visible_enemies`.
  void interpolate_enemies(double world_tick, std::vector<EnemyState>& visible_enemies);

 private:
  struct TrackedEnemy {
    EnemyState state;
    Vec2 reference_position{};  ///< Position on the trajectory at `reference_tick`.
    Vec2 velocity_per_tick{};
    Tick reference_tick = 0;      ///< A world tick.
    Tick last_received_tick = 0;  ///< A server tick.
    bool has_render_position = false;
    bool is_dead = false;

    Vec2 extrapolate_position(double world_tick) const;
  };

  static bool is_same_enemy(const TrackedEnemy& previous_enemy, const TrackedEnemy& received_enemy);
  void infer_death(const TrackedEnemy& enemy, const protocol::PacketOrigin& packet_origin,
                   std::vector<GameEvent>& inferred_deaths);
  void smooth_positions(double start_tick, float step_ticks);

  std::vector<TrackedEnemy> enemies_;       ///< Sorted by slot.
  std::vector<TrackedEnemy> merge_buffer_;  ///< A member so that its allocation is reused.
  /// Per slot: the server tick of the last death. For an inferred death, it is an upper bound.
  std::vector<Tick> death_ticks_ = std::vector<Tick>(max_enemy_slot_count, -1);
  /// Per slot: the number of enemies that have occupied it, modulo 256.
  std::vector<std::uint8_t> generations_ = std::vector<std::uint8_t>(max_enemy_slot_count);
  double interpolated_tick_ = 0;
};

}  // namespace fivefold
