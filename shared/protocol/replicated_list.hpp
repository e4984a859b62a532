// The client's copy of a list of rarely changing entities.
#pragma once

#include <map>

#include "shared/protocol/input_packet.hpp"
#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold::protocol {

/// Limit per entity type in one client's view. Far more than a match produces.
inline constexpr std::size_t max_replicated_item_count = 65536;

/// Applies the server's change sets to a list sorted by id. Tolerates reordered packets: for each
/// id, the change with the highest packet sequence takes precedence.
template <class Item>
class ReplicatedList {
 public:
  explicit ReplicatedList(std::vector<Item>& items) : items_(items) {}

  bool has_capacity_for(const ChangeSet<Item>& changes) const {
    return items_.size() + changes.upserted_items.size() <= max_replicated_item_count;
  }

  void apply_changes(const ChangeSet<Item>& changes, PacketSequence sequence, Tick world_tick) {
    for (const Item& item : changes.upserted_items) {
      if (!try_update_sequence(item.id, sequence)) continue;
      const auto it = find_lower_bound(item.id);
      if (it != items_.end() && it->id == item.id) {
        *it = item;
      } else {
        items_.insert(it, item);
      }
    }
    for (const EntityId id : changes.removed_ids) {
      const auto it = find_lower_bound(id);
      if (try_update_sequence(id, sequence) && it != items_.end() && it->id == id) items_.erase(it);
    }
    std::erase_if(items_, [&](const Item& item) { return has_expired(item, world_tick); });
    if (sequence % (AckWindow::window_size / 4) == 0 ||
        change_sequence_by_id_.size() > max_replicated_item_count) {
      std::erase_if(change_sequence_by_id_, [&](const auto& entry) {
        return std::uint64_t{entry.second} + AckWindow::window_size < sequence;
      });
    }
  }

 private:
  auto find_lower_bound(EntityId id) { return std::ranges::lower_bound(items_, id, {}, &Item::id); }

  bool try_update_sequence(EntityId id, PacketSequence sequence) {
    PacketSequence& latest_sequence = change_sequence_by_id_[id];
    latest_sequence = std::max(latest_sequence, sequence);
    return latest_sequence == sequence;
  }

  std::vector<Item>& items_;
  /// Sequence of the newest change to each id, retained while an older packet can still be
  /// accepted.
  std::map<EntityId, PacketSequence> change_sequence_by_id_;
};

}  // namespace fivefold::protocol
