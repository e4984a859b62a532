// Wire format of actors, projectiles, zones, drops, crates, player profiles, minimap rows and
// events.
#pragma once

#include "shared/game_state/entities.hpp"
#include "shared/game_state/event.hpp"
#include "shared/game_state/player.hpp"
#include "shared/protocol/quantization.hpp"

namespace fivefold::protocol {

/// A packet's reference ticks and position. Ticks and positions in the packet are encoded relative
/// to them.
struct PacketOrigin {
  Tick tick = 0;
  Tick world_tick = 0;
  Vec2 view_center{};  ///< Quantized center of the client's view.
  bool operator==(const PacketOrigin&) const = default;
};

struct CodecContext {
  const Rules& rules;
  PacketOrigin origin;
};

struct TimedEvent {
  Tick tick = 0;  ///< Server tick at which `event` occurred.
  GameEvent event;
  bool operator==(const TimedEvent&) const = default;
};

struct MinimapRow {
  std::uint8_t id = 0;  ///< Row index.
  std::uint32_t cell_mask = 0;
  bool operator==(const MinimapRow&) const = default;
};

/// Serializes `actor` except its id. `baseline` is the same actor in the baseline snapshot, or
/// nullptr.
void serialize_actor(BitStream& stream, ActorState& actor, const ActorState* baseline,
                     const CodecContext& context);

/// Serializes one list entry. Except for profiles and minimap rows, it is delta-compressed against
/// the `previous` entry.
void serialize_entry(BitStream& stream, ProjectileState& projectile,
                     const ProjectileState& previous, const CodecContext& context);
void serialize_entry(BitStream& stream, ZoneState& zone, const ZoneState& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, DropState& drop, const DropState& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, CrateState& crate, const CrateState& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, PlayerProfile& profile, const PlayerProfile& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, MinimapRow& row, const MinimapRow& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, TimedEvent& timed_event, const TimedEvent& previous,
                     const CodecContext& context);
void serialize_entry(BitStream& stream, EntityId& id, const EntityId& previous,
                     const CodecContext& context);

/// Returns whether `item` has an `end_tick` that `world_tick` has reached. Both endpoints erase
/// expired projectiles and zones, so no removal is sent.
template <class Item>
bool has_expired(const Item& item, Tick world_tick) {
  if constexpr (requires { item.end_tick; }) return item.end_tick <= world_tick;
  return false;
}

}  // namespace fivefold::protocol
