// Crowd agent data as a structure of arrays, sorted by grid cell so that agents that are close in
// the arena are close in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "shared/arena/grid.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/time.hpp"

namespace fivefold::simulation {

/// Length of one steering step. An agent keeps its velocity for one or more steps.
inline constexpr Tick steering_interval_ticks = 3;

/// Per-agent AI state. Stored as an array of structures, because neighbor queries do not read it.
struct alignas(32) AgentState {
  Vec2 last_seen_position{};  ///< Position of `target` when there was last a straight path to it.
  Tick sight_end_tick = 0;    ///< `target` counts as visible until this tick.
  /// Until this tick, or until it reaches `last_seen_position`, the agent pursues directly instead
  /// of following the flow field.
  Tick direct_pursuit_end_tick = 0;
  Tick halt_end_tick = 0;
  float speed = 0;           ///< Base movement speed, in units per second.
  int followed_region = -1;  ///< The region whose flow direction the agent follows, or -1.
  PlayerId target = invalid_player_id;
  bool has_straight_path = false;  ///< Whether the line to the visible `target` is walkable.
};

/// An agent's index changes at each sort; its slot is stable. Until the next sort, new agents are
/// appended unsorted, and removed agents remain as tombstones at `tombstone_coordinate`.
class AgentStorage {
 public:
  /// Also the maximum distance at which agents interact.
  static constexpr float cell_size = 80;
  /// Extra elements at the end of `x` and `y`, so that SIMD loads need no bounds checks.
  static constexpr int simd_padding = 16;
  static constexpr float tombstone_coordinate = -1e6F;

  /// A grid with a border of empty cells, so that every occupied cell has eight neighbors.
  struct PaddedGrid {
    Grid grid;

    int get_column_count() const { return grid.get_column_count() + 2; }
    int get_cell_index(int column, int row) const {
      return (row + 1) * get_column_count() + column + 1;
    }
    int get_cell_index(Vec2 point) const {
      return get_cell_index(grid.to_column(point.x), grid.to_row(point.y));
    }
  };

  explicit AgentStorage(Vec2 arena_size);

  void add_agent(EnemySlot slot, Vec2 position, float speed);
  void remove_agent(EnemySlot slot);
  /// Queues a velocity change for the end of the steering step, when it can be checked against
  /// walls.
  void queue_impulse(EnemySlot slot, Vec2 velocity) {
    pending_impulses_.push_back({get_index(slot), velocity});
  }
  /// Applies the queued impulses and makes the affected agents due for steering. Call only between
  /// steering steps.
  void apply_impulses();
  /// Sorts the agents by cell and removes tombstones. No impulse may be pending.
  void sort_by_cell();
  /// Advances every position by one tick.
  void integrate_positions();

  /// Returns the number of entries, including tombstones.
  int size() const { return static_cast<int>(slots.size()); }
  int get_unsorted_count() const { return size() - get_sorted_count(); }
  int get_index(EnemySlot slot) const { return index_by_slot_[slot]; }
  bool is_tombstone(int index) const { return x[index] < tombstone_coordinate / 2; }
  Vec2 get_position(int index) const { return {x[index], y[index]}; }

  const PaddedGrid& get_cells() const { return cells_; }
  /// Returns the first agent index of each cell: cell `c` holds [offsets[c], offsets[c + 1]).
  const std::vector<int>& get_cell_offsets() const { return cell_offsets_; }

  /// Returns the number of agents that the last sort put in the 3x3 cells around `point`.
  int count_neighbors(Vec2 point) const;

  /// Broad phase: calls `visit(index)` for every agent that was in `area` at the last sort and
  /// every agent added since. May also visit other agents and tombstones.
  template <class Visitor>
  void for_each_candidate(const Rect& area, Visitor visit) const {
    cells_.grid.for_each_row_span(area, [&](int row, int first_column, int last_column) {
      const int end_index = cell_offsets_[cells_.get_cell_index(last_column, row) + 1];
      for (int index = cell_offsets_[cells_.get_cell_index(first_column, row)]; index < end_index;
           ++index)
        visit(index);
    });
    for (int index = get_sorted_count(); index < size(); ++index) visit(index);
  }

  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> velocity_x;
  std::vector<float> velocity_y;
  /// Steering steps to skip before each agent's velocity is next updated.
  std::vector<std::uint8_t> remaining_steps;
  std::vector<EnemySlot> slots;
  /// Indexed by slot, because moving these records would dominate the cost of a sort.
  std::vector<AgentState> states;

 private:
  struct PendingImpulse {
    int index;
    Vec2 velocity;
  };

  int get_sorted_count() const { return cell_offsets_.back(); }
  void resize_arrays(int count);

  PaddedGrid cells_;
  std::vector<int> cell_offsets_;
  std::vector<int> index_by_slot_;
  std::vector<PendingImpulse> pending_impulses_;
  // Scratch buffers of sort_by_cell().
  std::vector<int> cell_by_index_;
  std::vector<int> permutation_;
  std::vector<std::uint8_t> scratch_bytes_;
  std::vector<float> scratch_floats_;
  std::vector<EnemySlot> scratch_slots_;
};

}  // namespace fivefold::simulation
