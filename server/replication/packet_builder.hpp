// Splits one snapshot into packets of at most `max_datagram_bytes`.
#pragma once

#include "server/replication/ack_tracker.hpp"
#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold::replication {

class PacketBuilder {
 public:
  /// Appends finished packets to `output_datagrams`. Every packet has the epoch and origin of
  /// `packet_template`.
  PacketBuilder(protocol::SnapshotPacket packet_template, const Rules& rules,
                const protocol::BaselineHistory<protocol::ActorSnapshot>& actor_history,
                AckTracker& ack_tracker, std::vector<Bytes>& output_datagrams);

  /// Returns the packet under construction.
  protocol::SnapshotPacket& get_packet() { return packet_; }
  const protocol::CodecContext& get_context() const { return context_; }
  /// Returns the remaining capacity of the packet under construction.
  std::size_t get_remaining_bytes() const;
  /// Returns the size of the snapshot so far, including finished packets.
  std::size_t get_total_bytes() const { return finished_bytes_ + packet_bit_count_ / 8; }

  /// Adds `actor_snapshot` to the packet and quantizes it in place to what the client will decode.
  /// Returns false if it does not fit.
  bool try_set_actor_snapshot(protocol::ActorSnapshot& actor_snapshot);

  /// Appends `item` to the list `get_list(packet)`. Returns false if it does not fit.
  template <class Item, class ListGetter>
  bool try_add_item(Item item, ListGetter get_list) {
    std::vector<Item>& list = get_list(packet_);
    scratch_stream_.clear();
    serialize_entry(scratch_stream_, item, list.empty() ? Item{} : list.back(), context_);
    const std::size_t item_bit_count =
        scratch_stream_.get_bit_count() + (list.empty() ? max_list_header_bits : 0);
    if (packet_bit_count_ + item_bit_count > protocol::max_datagram_bytes * 8) return false;
    packet_bit_count_ += item_bit_count;
    list.push_back(std::move(item));
    return true;
  }

  /// Appends `item` like try_add_item, starting a new packet if necessary. Returns the sequence
  /// number of the packet that contains it.
  template <class Item, class ListGetter>
  PacketSequence add_item(const Item& item, ListGetter get_list) {
    while (!try_add_item(item, get_list)) finish_packet();
    return packet_.sequence;
  }

  /// Serializes the packet to the output and starts a new one.
  void finish_packet();

 private:
  /// Upper bound on the serialized size of a list's item count.
  static constexpr std::size_t max_list_header_bits = 26;

  void begin_packet();
  /// Serializes `packet_` into `scratch_stream_`. Returns its size in bits, plus the maximum size
  /// of `first_reliable_event_index`, which try_add_item does not count.
  std::size_t serialize_and_measure_bits();

  protocol::SnapshotPacket packet_template_;
  protocol::CodecContext context_;
  const protocol::BaselineHistory<protocol::ActorSnapshot>& actor_history_;
  AckTracker& ack_tracker_;
  std::vector<Bytes>& output_datagrams_;

  protocol::SnapshotPacket packet_;
  std::size_t packet_bit_count_ = 0;  ///< Upper bound on the serialized size of `packet_`.
  std::size_t finished_bytes_ = 0;
  protocol::BitStream scratch_stream_;
};

}  // namespace fivefold::replication
