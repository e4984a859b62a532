#include "server/simulation/crowd/slot_allocator.hpp"

#include <bit>
#include <cassert>

namespace fivefold::simulation {

EnemySlot SlotAllocator::allocate_slot() {
  assert(allocated_count_ < max_enemy_slot_count);
  if (group_masks_.empty() || ~group_masks_[current_group_] == 0) current_group_ = select_group();
  const int bit_index = std::countr_one(group_masks_[current_group_]);
  group_masks_[current_group_] |= 1U << bit_index;
  ++allocated_count_;
  return static_cast<EnemySlot>(current_group_ * group_size + bit_index);
}

void SlotAllocator::free_slot(EnemySlot slot) {
  assert(is_allocated(slot));
  group_masks_[slot / group_size] &= ~(1U << (slot % group_size));
  --allocated_count_;
}

/// Returns the lowest group that is at least half empty, or else a new group. Once the capacity is
/// `max_enemy_slot_count`, returns the lowest group with any free slot.
std::size_t SlotAllocator::select_group() {
  const int max_allocated_count =
      get_capacity() < max_enemy_slot_count ? group_size / 2 : group_size - 1;
  for (std::size_t group = 0; group < group_masks_.size(); ++group) {
    if (std::popcount(group_masks_[group]) <= max_allocated_count) return group;
  }
  group_masks_.push_back(0);
  return group_masks_.size() - 1;
}

}  // namespace fivefold::simulation
