#include "server/replication/packet_builder.hpp"

namespace fivefold::replication {

PacketBuilder::PacketBuilder(
    protocol::SnapshotPacket packet_template, const Rules& rules,
    const protocol::BaselineHistory<protocol::ActorSnapshot>& actor_history,
    AckTracker& ack_tracker, std::vector<Bytes>& output_datagrams)
    : packet_template_(std::move(packet_template)),
      context_{rules, packet_template_.origin},
      actor_history_(actor_history),
      ack_tracker_(ack_tracker),
      output_datagrams_(output_datagrams) {
  begin_packet();
}

std::size_t PacketBuilder::get_remaining_bytes() const {
  return protocol::max_datagram_bytes - (packet_bit_count_ + 7) / 8;
}

bool PacketBuilder::try_set_actor_snapshot(protocol::ActorSnapshot& actor_snapshot) {
  packet_.actor_snapshot = actor_snapshot;
  const std::size_t bit_count = serialize_and_measure_bits();
  if (bit_count > protocol::max_datagram_bytes * 8) {
    packet_.actor_snapshot.reset();
    return false;
  }
  packet_bit_count_ = bit_count;
  actor_snapshot = *packet_.actor_snapshot;
  return true;
}

void PacketBuilder::finish_packet() {
  serialize_and_measure_bits();
  output_datagrams_.push_back(scratch_stream_.to_bytes());
  assert(output_datagrams_.back().size() <= protocol::max_datagram_bytes);
  finished_bytes_ += output_datagrams_.back().size();
  ack_tracker_.record_sent_packet(packet_.origin.tick);
  begin_packet();
}

void PacketBuilder::begin_packet() {
  packet_ = packet_template_;
  packet_.sequence = ack_tracker_.get_next_sequence();
  packet_bit_count_ = serialize_and_measure_bits();
}

std::size_t PacketBuilder::serialize_and_measure_bits() {
  constexpr std::size_t max_event_index_bits = 57;
  scratch_stream_.clear();
  serialize_snapshot_packet(scratch_stream_, packet_, actor_history_, context_.rules);
  return scratch_stream_.get_bit_count() + max_event_index_bits;
}

}  // namespace fivefold::replication
