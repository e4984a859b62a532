// Contents of recent packets, stored by both endpoints as baselines for delta compression.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>

#include "shared/core/time.hpp"

namespace fivefold::protocol {

/// Sequence number of a snapshot packet to one client. Restarts at 1 after each
/// JoinAcceptedMessage; 0 means no packet.
using PacketSequence = std::uint32_t;

/// Maximum age of a baseline that the server references.
inline constexpr Tick max_baseline_age_ticks = 4 * ticks_per_second;

/// `Entry` must have the `sequence` and `origin` of the packet that carried it.
template <class Entry>
class BaselineHistory {
 public:
  using BaselineDeque = std::deque<std::shared_ptr<const Entry>>;

  /// Exceeds the number of packets that a server sends in `max_baseline_age_ticks`.
  static constexpr std::size_t max_entry_count = 1024;

  void add_entry(std::shared_ptr<const Entry> entry) {
    const auto it = std::ranges::upper_bound(entries_, entry->sequence, {}, get_sequence);
    entries_.insert(it, std::move(entry));
    if (entries_.size() > max_entry_count) entries_.pop_front();
  }

  const Entry* find(PacketSequence sequence) const {
    const auto it = std::ranges::lower_bound(entries_, sequence, {}, get_sequence);
    return it != entries_.end() && (*it)->sequence == sequence ? it->get() : nullptr;
  }

  void erase_before_tick(Tick tick) {
    while (!entries_.empty() && entries_.front()->origin.tick < tick) entries_.pop_front();
  }

  /// Returns the entries in ascending sequence order.
  const BaselineDeque& get_entries() const { return entries_; }

 private:
  static PacketSequence get_sequence(const std::shared_ptr<const Entry>& entry) {
    return entry->sequence;
  }

  BaselineDeque entries_;
};

}  // namespace fivefold::protocol
