#include "server/simulation/crowd/agent_storage.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>

namespace fivefold::simulation {
namespace {

template <class Item>
void apply_permutation(std::vector<Item>& items, const std::vector<int>& permutation,
                       std::vector<Item>& scratch) {
  scratch.resize(items.size());
  std::ranges::transform(permutation, scratch.begin(),
                         [source = items.data()](int index) { return source[index]; });
  items.swap(scratch);
}

}  // namespace

AgentStorage::AgentStorage(Vec2 arena_size)
    : cells_{{arena_size, cell_size}},
      cell_offsets_(cells_.get_column_count() * (cells_.grid.get_row_count() + 2) + 1) {
  resize_arrays(0);
}

void AgentStorage::add_agent(EnemySlot slot, Vec2 position, float speed) {
  const int index = size();
  resize_arrays(index + 1);
  x[index] = position.x;
  y[index] = position.y;
  slots[index] = slot;
  if (slot >= states.size()) {
    states.resize(slot + 1);
    index_by_slot_.resize(slot + 1);
  }
  states[slot] = {.speed = speed};
  index_by_slot_[slot] = index;
}

void AgentStorage::remove_agent(EnemySlot slot) {
  x[get_index(slot)] = tombstone_coordinate;
  remaining_steps[get_index(slot)] = std::numeric_limits<std::uint8_t>::max();
}

void AgentStorage::apply_impulses() {
  for (const auto& [index, velocity] : pending_impulses_) {
    if (is_tombstone(index)) continue;
    velocity_x[index] += velocity.x;
    velocity_y[index] += velocity.y;
    remaining_steps[index] = 0;
  }
  pending_impulses_.clear();
}

void AgentStorage::sort_by_cell() {
  assert(pending_impulses_.empty());
  const int count = size();
  const PaddedGrid cells = cells_;
  cell_by_index_.resize(count);
  // Tombstones are assigned to cell 0, which is outside the arena, and then discarded.
  for (int index = 0; index < count; ++index) {
    const int cell = cells.get_cell_index(get_position(index));
    cell_by_index_[index] = is_tombstone(index) ? 0 : cell;
  }
  // Counting sort. Filling each cell from its end turns the prefix sums into start offsets.
  std::ranges::fill(cell_offsets_, 0);
  for (const int cell : cell_by_index_) ++cell_offsets_[cell];
  cell_offsets_[0] = 0;
  std::partial_sum(cell_offsets_.begin(), cell_offsets_.end(), cell_offsets_.begin());
  permutation_.resize(get_sorted_count());
  for (int index = count - 1; index >= 0; --index) {
    if (cell_by_index_[index] != 0) permutation_[--cell_offsets_[cell_by_index_[index]]] = index;
  }
  for (auto* values : {&x, &y, &velocity_x, &velocity_y})
    apply_permutation(*values, permutation_, scratch_floats_);
  apply_permutation(remaining_steps, permutation_, scratch_bytes_);
  apply_permutation(slots, permutation_, scratch_slots_);
  resize_arrays(get_sorted_count());
  for (int index = 0; index < size(); ++index) index_by_slot_[slots[index]] = index;
}

void AgentStorage::integrate_positions() {
  for (int index = 0; index < size(); ++index) {
    x[index] += velocity_x[index] * tick_seconds;
    y[index] += velocity_y[index] * tick_seconds;
  }
}

int AgentStorage::count_neighbors(Vec2 point) const {
  int count = 0;
  for (const int row_offset : {-cells_.get_column_count(), 0, cells_.get_column_count()}) {
    const int cell = cells_.get_cell_index(point) + row_offset;
    count += cell_offsets_[cell + 2] - cell_offsets_[cell - 1];
  }
  return count;
}

void AgentStorage::resize_arrays(int count) {
  for (auto* values : {&x, &y}) values->resize(count + simd_padding);
  for (auto* values : {&velocity_x, &velocity_y}) values->resize(count);
  remaining_steps.resize(count);
  slots.resize(count);
}

}  // namespace fivefold::simulation
