#include "shared/protocol/snapshot_receiver.hpp"

#include <utility>

#include "shared/protocol/input_packet.hpp"
#include "shared/protocol/received_updates.hpp"
#include "shared/protocol/replicated_list.hpp"
#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold::protocol {
namespace {

constexpr std::size_t max_unread_snapshot_count = 256;
constexpr std::size_t max_unread_event_count = 16384;
/// Baselines are retained this long beyond `max_baseline_age_ticks`, to decode delayed packets.
constexpr Tick baseline_grace_ticks = ticks_per_second / 2;

template <class Item>
void push_bounded(std::deque<Item>& queue, Item item, std::size_t max_size) {
  if (queue.size() == max_size) queue.pop_front();
  queue.push_back(std::move(item));
}

}  // namespace

struct SnapshotReceiver::SnapshotReceiverState {
  std::shared_ptr<const Rules> rules;
  std::uint8_t epoch = 0;

  AckWindow acks;
  BaselineHistory<ActorSnapshot> actor_history;
  BaselineHistory<HordeSnapshot> horde_history;
  PacketOrigin latest_origin;
  Tick latest_actor_tick = 0;
  std::uint64_t next_reliable_event_index = 0;
  ReceivedUpdates updates;

  bool has_snapshot = false;
  Snapshot snapshot;
  std::vector<MinimapRow> minimap_rows;
  std::tuple<ReplicatedList<ZoneState>, ReplicatedList<ProjectileState>,
             ReplicatedList<PlayerProfile>, ReplicatedList<CrateState>, ReplicatedList<DropState>,
             ReplicatedList<MinimapRow>>
      replicated_lists{snapshot.zones,  snapshot.projectiles, snapshot.profiles,
                       snapshot.crates, snapshot.drops,       minimap_rows};

  /// Calls `visitor(list, changes)` for each entity type.
  template <class Visitor>
  void for_each_list(SnapshotPacket& packet, Visitor visitor) {
    std::apply(
        [&]<class... Item>(ReplicatedList<Item>&... list) {
          (visitor(list, packet.get_change_set<Item>()), ...);
        },
        replicated_lists);
  }

  /// Returns false if `packet` would exceed a list's capacity or skip a reliable event.
  bool can_apply_packet(SnapshotPacket& packet) {
    bool has_capacity = snapshot.actors.size() < max_replicated_item_count;
    for_each_list(packet, [&](auto& list, auto& changes) {
      has_capacity = has_capacity && list.has_capacity_for(changes);
    });
    return has_capacity && packet.first_reliable_event_index <= next_reliable_event_index;
  }

  void apply_actor_snapshot(ActorSnapshot&& received_snapshot) {
    const auto actor_snapshot = std::make_shared<const ActorSnapshot>(std::move(received_snapshot));
    actor_history.add_entry(actor_snapshot);
    push_bounded(updates.actor_snapshots, actor_snapshot, max_unread_snapshot_count);
    if (actor_snapshot->is_first_part() && actor_snapshot->origin.tick >= snapshot.tick) {
      has_snapshot = true;
      snapshot.tick = actor_snapshot->origin.tick;
      snapshot.match = actor_snapshot->match;
      snapshot.local_player = actor_snapshot->local_player;
      snapshot.players = actor_snapshot->players;
    }
    if (actor_snapshot->origin.tick < latest_actor_tick) return;
    latest_actor_tick = actor_snapshot->origin.tick;
    auto& actors = snapshot.actors;
    std::erase_if(
        actors, [&](const ActorState& actor) { return actor_snapshot->is_id_in_range(actor.id); });
    actors.insert(
        std::ranges::lower_bound(actors, actor_snapshot->first_actor_id, {}, &ActorState::id),
        actor_snapshot->actors.begin(), actor_snapshot->actors.end());
  }

  void apply_horde_snapshot(HordeSnapshot&& received_snapshot, PacketSequence sequence) {
    received_snapshot.sequence = sequence;
    const auto horde_snapshot = std::make_shared<const HordeSnapshot>(std::move(received_snapshot));
    horde_history.add_entry(horde_snapshot);
    push_bounded(updates.horde_snapshots, horde_snapshot, max_unread_snapshot_count);
  }

  void apply_events(const SnapshotPacket& packet) {
    std::uint64_t event_index = packet.first_reliable_event_index;
    for (const TimedEvent& event : packet.reliable_events) {
      if (event_index++ < next_reliable_event_index) continue;
      next_reliable_event_index = event_index;
      push_bounded(updates.events, event, max_unread_event_count);
    }
    // If the client stops polling, drop unreliable events so that they do not evict reliable ones.
    if (updates.events.size() > max_unread_event_count / 2) return;
    updates.events.append_range(packet.unreliable_events);
  }

  void apply_packet(SnapshotPacket& packet) {
    acks.mark_received(packet.sequence);
    if (packet.sequence == acks.latest_sequence) latest_origin = packet.origin;
    if (packet.actor_snapshot) apply_actor_snapshot(std::move(*packet.actor_snapshot));
    apply_events(packet);
    for_each_list(packet, [&](auto& list, auto& changes) {
      list.apply_changes(changes, packet.sequence, latest_origin.world_tick);
    });
    for (const MinimapRow& row : minimap_rows) snapshot.minimap_grid[row.id] = row.cell_mask;
    actor_history.erase_before_tick(latest_origin.tick - max_baseline_age_ticks -
                                    baseline_grace_ticks);
    horde_history.erase_before_tick(latest_origin.tick - max_baseline_age_ticks -
                                    baseline_grace_ticks);
  }
};

SnapshotReceiver::SnapshotReceiver(std::shared_ptr<const Rules> rules, std::uint8_t epoch)
    : state_(std::make_unique<SnapshotReceiverState>()) {
  state_->rules = std::move(rules);
  state_->epoch = epoch;
}

SnapshotReceiver::~SnapshotReceiver() = default;

ReceiveResult SnapshotReceiver::receive_packet(ByteSpan bytes) {
  SnapshotReceiverState& state = *state_;
  if (bytes.empty() || bytes.size() > max_datagram_bytes) return ReceiveResult::malformed;
  // Check the epoch first: a valid packet encoded with another epoch's rules can appear malformed.
  if (bytes.front() != state.epoch) return ReceiveResult::ignored;

  BitStream reader(bytes);
  SnapshotPacket packet;
  if (!serialize_snapshot_packet(reader, packet, state.actor_history, *state.rules))
    return ReceiveResult::ignored;
  if (!reader.get_read_result()) return ReceiveResult::malformed;
  if (state.acks.is_received_or_stale(packet.sequence)) return ReceiveResult::ignored;
  if (!state.can_apply_packet(packet)) return ReceiveResult::malformed;

  if (packet.horde_chunk) {
    for (const HordeSlotRange& slot_range : packet.horde_chunk->slot_ranges) {
      if (slot_range.baseline_sequence != 0 &&
          !state.horde_history.find(slot_range.baseline_sequence))
        return ReceiveResult::ignored;
    }
    auto horde_snapshot =
        decode_horde_chunk(*packet.horde_chunk, state.horde_history, {*state.rules, packet.origin});
    if (!horde_snapshot) return ReceiveResult::malformed;
    state.apply_horde_snapshot(std::move(*horde_snapshot), packet.sequence);
  }
  state.apply_packet(packet);
  return ReceiveResult::accepted;
}

const Snapshot* SnapshotReceiver::get_snapshot() const {
  return state_->has_snapshot ? &state_->snapshot : nullptr;
}

ReceivedUpdates SnapshotReceiver::take_updates() { return std::exchange(state_->updates, {}); }

float SnapshotReceiver::get_loss_fraction() const { return state_->acks.get_loss_fraction(); }

Bytes SnapshotReceiver::make_input_packet(std::span<const InputFrame> inputs) const {
  return encode_message(InputPacket{state_->epoch, state_->acks, {inputs.begin(), inputs.end()}});
}

}  // namespace fivefold::protocol
