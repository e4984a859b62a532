// The server's unreliable packet. Each decodes independently of the other packets of its tick.
#pragma once

#include <tuple>

#include "shared/protocol/actor_snapshot.hpp"
#include "shared/protocol/horde_codec.hpp"

namespace fivefold::protocol {

/// Interval between snapshots (20 Hz).
inline constexpr Tick snapshot_interval_ticks = 3;

/// Changes to a list of rarely changing entities. A lost change is resent until it is acknowledged.
template <class Item>
struct ChangeSet {
  std::vector<Item> upserted_items;  ///< New or changed.
  std::vector<EntityId> removed_ids;
  bool operator==(const ChangeSet&) const = default;
};

struct SnapshotPacket {
  std::uint8_t epoch = 0;  ///< Identifies the JoinAcceptedMessage that this packet follows.
  PacketSequence sequence = 0;
  PacketOrigin origin;

  std::optional<ActorSnapshot> actor_snapshot;
  /// Index of `reliable_events.front()`. Reliable events are numbered from 0 and resent until
  /// acknowledged; a packet holds consecutive events, starting at the oldest unacknowledged one.
  std::uint32_t first_reliable_event_index = 0;
  std::vector<TimedEvent> reliable_events;
  std::vector<TimedEvent> unreliable_events;  ///< Sent once.
  std::tuple<ChangeSet<ZoneState>, ChangeSet<ProjectileState>, ChangeSet<PlayerProfile>,
             ChangeSet<CrateState>, ChangeSet<DropState>, ChangeSet<MinimapRow>>
      change_sets;
  std::optional<HordeChunk> horde_chunk;

  template <class Item>
  ChangeSet<Item>& get_change_set() {
    return std::get<ChangeSet<Item>>(change_sets);
  }
  bool operator==(const SnapshotPacket&) const = default;
};

/// Returns `center` rounded to the precision of the packet header.
Vec2 quantize_view_center(Vec2 center);

/// Returns false, leaving `packet` partially read, if the actor snapshot's baseline is not in
/// `actor_history`.
bool serialize_snapshot_packet(BitStream& stream, SnapshotPacket& packet,
                               const BaselineHistory<ActorSnapshot>& actor_history,
                               const Rules& rules);

}  // namespace fivefold::protocol
