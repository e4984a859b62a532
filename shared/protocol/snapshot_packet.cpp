#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold::protocol {
namespace {

constexpr float view_center_precision = 32;
constexpr std::size_t max_entry_count = max_datagram_bytes * 8;

void serialize_view_center(BitStream& stream, Vec2& center) {
  for (const int axis : {0, 1}) {
    stream.serialize_quantized(center[axis], view_center_precision, min_coordinate,
                               max_coordinate + 1 - view_center_precision);
  }
}

/// Serializes `baseline_sequence` as its distance from `sequence`; 0 means no baseline.
void serialize_baseline_sequence(BitStream& stream, PacketSequence& baseline_sequence,
                                 PacketSequence sequence) {
  PacketSequence distance = baseline_sequence == 0 ? 0 : sequence - baseline_sequence;
  stream.serialize_golomb(distance, 3, sequence - 1);
  baseline_sequence = distance == 0 ? 0 : sequence - distance;
}

template <class Item>
void serialize_entries(BitStream& stream, std::vector<Item>& items, const CodecContext& context) {
  if (!stream.serialize_condition(!items.empty())) return;
  Item previous{};
  stream.serialize_list(items, max_entry_count, [&](Item& item) {
    serialize_entry(stream, item, previous, context);
    previous = item;
  });
}

/// Serializes and returns whether `section` is present. When reading, default-constructs a
/// present section.
template <class Section>
bool serialize_presence(BitStream& stream, std::optional<Section>& section) {
  if (stream.serialize_condition(section.has_value()) && !section) section.emplace();
  return section.has_value();
}

void serialize_horde_chunk(BitStream& stream, HordeChunk& chunk, PacketSequence sequence) {
  stream.serialize_bool(chunk.is_near_only);
  stream.serialize_ranged(chunk.congestion_level, 0, max_congestion_level);
  stream.serialize_golomb(chunk.first_slot, 0, max_enemy_slot_count - 1);
  int start_slot = chunk.first_slot;
  stream.serialize_list(
      chunk.slot_ranges, HordeChunk::max_range_count, [&](HordeSlotRange& slot_range) {
        serialize_if_changed(stream, slot_range.end_slot, max_enemy_slot_count, [&] {
          stream.serialize_index(slot_range.end_slot, max_enemy_slot_count);
        });
        serialize_baseline_sequence(stream, slot_range.baseline_sequence, sequence);
        stream.validate_condition(slot_range.end_slot > start_slot);
        start_slot = slot_range.end_slot;
      });
  stream.validate_condition(!chunk.slot_ranges.empty());
  stream.serialize_bytes(chunk.body, max_datagram_bytes);
}

}  // namespace

Vec2 quantize_view_center(Vec2 center) {
  BitStream scratch_stream;
  serialize_view_center(scratch_stream, center);
  return center;
}

bool serialize_snapshot_packet(BitStream& stream, SnapshotPacket& packet,
                               const BaselineHistory<ActorSnapshot>& actor_history,
                               const Rules& rules) {
  PacketOrigin& origin = packet.origin;
  stream.serialize_fixed_width(packet.epoch);
  stream.serialize_golomb(packet.sequence, 14);
  stream.validate_condition(packet.sequence > 0);
  serialize_tick(stream, origin.tick);
  stream.serialize_delta(origin.world_tick, origin.tick, 0, 0, max_tick);
  serialize_view_center(stream, origin.view_center);
  const CodecContext context{rules, origin};

  if (serialize_presence(stream, packet.actor_snapshot)) {
    ActorSnapshot& actor_snapshot = *packet.actor_snapshot;
    actor_snapshot.sequence = packet.sequence;
    actor_snapshot.origin = origin;
    serialize_baseline_sequence(stream, actor_snapshot.baseline_sequence, packet.sequence);
    const ActorSnapshot empty_baseline;
    const ActorSnapshot* baseline = actor_snapshot.baseline_sequence == 0
                                        ? &empty_baseline
                                        : actor_history.find(actor_snapshot.baseline_sequence);
    if (!baseline) return false;
    serialize_actor_snapshot(stream, actor_snapshot, *baseline, context);
  }
  serialize_entries(stream, packet.reliable_events, context);
  if (!packet.reliable_events.empty())
    stream.serialize_golomb(packet.first_reliable_event_index, 8);
  serialize_entries(stream, packet.unreliable_events, context);
  const auto serialize_change_set = [&](auto& changes) {
    serialize_entries(stream, changes.upserted_items, context);
    serialize_entries(stream, changes.removed_ids, context);
  };
  std::apply([&](auto&... changes) { (serialize_change_set(changes), ...); }, packet.change_sets);
  if (serialize_presence(stream, packet.horde_chunk))
    serialize_horde_chunk(stream, *packet.horde_chunk, packet.sequence);
  return true;
}

}  // namespace fivefold::protocol
