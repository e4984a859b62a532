// Tracks, for one client, the unacknowledged changes to a list of rarely changing entities.
#pragma once

#include "server/replication/packet_builder.hpp"

namespace fivefold::replication {

template <class Item>
class ChangeTracker {
 public:
  /// Records the differences between `current_items` (sorted by id) and the previous call's items,
  /// and updates the acknowledgment state of each change.
  void update_entries(std::span<const Item> current_items, Tick world_tick,
                      const AckTracker& ack_tracker) {
    scratch_entries_.clear();
    auto previous_entry = entries_.begin();
    const auto update_and_retain_if_needed = [&](TrackedChange&& entry) {
      entry.update_ack_state(ack_tracker);
      const bool is_removal_complete =
          entry.is_removed && (entry.is_acknowledged || !entry.was_ever_sent);
      if (!is_removal_complete && !protocol::has_expired(entry.item, world_tick)) {
        scratch_entries_.push_back(std::move(entry));
      }
    };
    const auto mark_removed_before_id = [&](std::int64_t id) {
      for (; previous_entry != entries_.end() && previous_entry->item.id < id; ++previous_entry) {
        update_and_retain_if_needed(previous_entry->is_removed
                                        ? std::move(*previous_entry)
                                        : TrackedChange{std::move(previous_entry->item), true,
                                                        previous_entry->was_ever_sent});
      }
    };
    for (const Item& item : current_items) {
      mark_removed_before_id(item.id);
      const bool is_tracked =
          previous_entry != entries_.end() && previous_entry->item.id == item.id;
      const bool is_unchanged =
          is_tracked && !previous_entry->is_removed && previous_entry->item == item;
      update_and_retain_if_needed(
          is_unchanged ? std::move(*previous_entry)
                       : TrackedChange{item, false, is_tracked && previous_entry->was_ever_sent});
      if (is_tracked) ++previous_entry;
    }
    mark_removed_before_id(std::numeric_limits<std::int64_t>::max());
    entries_.swap(scratch_entries_);
  }

  /// Sends the pending changes to items that satisfy `should_send`, until the snapshot reaches
  /// `max_bytes`; the others remain pending. A new or changed item is sent in
  /// `min_send_count` consecutive snapshots.
  template <class Predicate>
  void send_changes(PacketBuilder& builder, std::size_t max_bytes, int min_send_count,
                    Predicate should_send) {
    for (TrackedChange& entry : entries_) {
      const bool is_due =
          !entry.is_acknowledged &&
          (entry.is_lost || entry.send_count < (entry.is_removed ? 1 : min_send_count));
      if (!is_due || !should_send(entry.item)) continue;
      if (builder.get_total_bytes() >= max_bytes) return;
      entry.record_send(entry.is_removed
                            ? builder.add_item(EntityId{entry.item.id}, get_removed_ids)
                            : builder.add_item(entry.item, get_upserted_items));
    }
  }

  void send_changes(PacketBuilder& builder, std::size_t max_bytes) {
    send_changes(builder, max_bytes, 1, [](const Item&) { return true; });
  }

 private:
  /// The latest change to one item.
  struct TrackedChange {
    Item item;
    bool is_removed = false;
    bool was_ever_sent = false;  ///< True if this or any earlier change to the item was sent.
    bool is_acknowledged = false;
    bool is_lost = false;
    int send_count = 0;
    /// The last two packets that carried the change, newest first.
    std::array<PacketSequence, 2> packet_sequences{};

    void record_send(PacketSequence sequence) {
      packet_sequences = {sequence, packet_sequences[0]};
      was_ever_sent = true;
      ++send_count;
    }
    void update_ack_state(const AckTracker& ack_tracker) {
      if (is_acknowledged || send_count == 0) return;
      is_acknowledged = ack_tracker.is_acknowledged(packet_sequences[0]) ||
                        ack_tracker.is_acknowledged(packet_sequences[1]);
      is_lost = ack_tracker.is_lost(packet_sequences[0]);
    }
  };

  static std::vector<Item>& get_upserted_items(protocol::SnapshotPacket& packet) {
    return packet.get_change_set<Item>().upserted_items;
  }
  static std::vector<EntityId>& get_removed_ids(protocol::SnapshotPacket& packet) {
    return packet.get_change_set<Item>().removed_ids;
  }

  std::vector<TrackedChange> entries_;          ///< Sorted by id.
  std::vector<TrackedChange> scratch_entries_;  ///< Reused to avoid allocations.
};

}  // namespace fivefold::replication
