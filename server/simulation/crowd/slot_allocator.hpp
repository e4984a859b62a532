// Bitmap allocator of enemy slots, the IDs that are stable for an enemy's lifetime.
#pragma once

#include <cstdint>
#include <vector>

#include "shared/core/ids.hpp"

namespace fivefold::simulation {

/// Allocates numerically close slots to enemies that spawn together, because replication
/// delta-encodes the slots of the enemies that enter a client's view. Slot values stay below about
/// twice the peak enemy count.
class SlotAllocator {
 public:
  EnemySlot allocate_slot();
  void free_slot(EnemySlot slot);

  int get_allocated_count() const { return allocated_count_; }
  /// Returns an exclusive upper bound on every slot allocated so far.
  int get_capacity() const { return static_cast<int>(group_masks_.size()) * group_size; }
  bool is_allocated(EnemySlot slot) const {
    return slot < get_capacity() &&
           ((group_masks_[slot / group_size] >> (slot % group_size)) & 1U) != 0;
  }

 private:
  static constexpr int group_size = 32;

  std::size_t select_group();

  std::vector<std::uint32_t> group_masks_;  ///< One bit per slot, set if it is allocated.
  std::size_t current_group_ = 0;
  int allocated_count_ = 0;
};

}  // namespace fivefold::simulation
