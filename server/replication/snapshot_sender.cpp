#include "server/replication/snapshot_sender.hpp"

namespace fivefold::replication {
namespace {

using protocol::ActorSnapshot;
using protocol::InputQueueReport;
using protocol::MinimapRow;

/// Update interval of the minimap and kill counts, which change continuously but have low priority.
constexpr Tick low_rate_interval_ticks = ticks_per_second / 2;

/// Budget per snapshot (1.46 Mbit/s) for high-priority items: hostile projectiles and zones. Items
/// that exceed it are deferred to the next snapshot.
constexpr std::size_t high_priority_budget_bytes = 8 * protocol::max_datagram_bytes;
/// A high-priority item is sent in two consecutive snapshots, so that one lost packet does not
/// delay it by a round trip.
constexpr int high_priority_send_count = 2;

/// Target size of a snapshot excluding the horde (74 kbit/s). Low-priority items share the unused
/// bytes, or `min_low_priority_bytes` if that is more, which prevents starvation. Congestion
/// reduces their share.
constexpr std::size_t snapshot_budget_bytes = 460;
constexpr std::size_t min_low_priority_bytes = 200;

}  // namespace

SnapshotSender::SnapshotSender(std::shared_ptr<const Rules> rules, std::uint8_t epoch,
                               PlayerId player_id)
    : rules_(std::move(rules)),
      epoch_(epoch),
      player_id_(player_id),
      event_queue_(*rules_, player_id),
      horde_sender_(get_horde_phase(player_id)) {}

std::optional<std::span<const InputFrame>> SnapshotSender::receive_input_packet(ByteSpan bytes) {
  auto packet = protocol::decode_input_packet(bytes);
  if (!packet) return std::nullopt;
  if (packet->epoch != epoch_) return std::span<const InputFrame>{};
  if (!ack_tracker_.process_acks(packet->acks, tick_)) return std::nullopt;

  inputs_ = std::move(packet->inputs);
  std::erase_if(inputs_, [&](const InputFrame& input) {
    return input.sequence <= highest_received_input_sequence_;
  });
  if (!inputs_.empty()) highest_received_input_sequence_ = inputs_.back().sequence;
  return inputs_;
}

void SnapshotSender::record_tick(Tick tick, std::span<const GameEvent> events,
                                 const Rect& interest_area) {
  tick_ = tick;
  interest_area_ = interest_area;
  event_queue_.enqueue_events(events, tick, interest_area);
  ack_tracker_.update_congestion_level(tick, horde_sender_.is_bandwidth_limited());
}

std::span<const Bytes> SnapshotSender::build_datagrams(const Snapshot& snapshot,
                                                       std::span<const EnemyState> horde,
                                                       int queued_input_count) {
  datagrams_.clear();
  actor_history_.erase_before_tick(tick_ - protocol::max_baseline_age_ticks);
  update_change_trackers(snapshot);

  const protocol::PacketOrigin origin{tick_, snapshot.match.world_tick,
                                      protocol::quantize_view_center(interest_area_.get_center())};
  PacketBuilder builder({.epoch = epoch_, .origin = origin}, *rules_, actor_history_, ack_tracker_,
                        datagrams_);
  send_actor_snapshots(snapshot, queued_input_count, builder);
  event_queue_.send_reliable_events(builder, ack_tracker_);
  send_changes_and_unreliable_events(builder);
  horde_sender_.send_chunks(horde, builder, ack_tracker_);
  builder.finish_packet();
  return datagrams_;
}

void SnapshotSender::update_change_trackers(const Snapshot& snapshot) {
  if (tick_ >= next_low_rate_update_tick_) {
    next_low_rate_update_tick_ = tick_ + low_rate_interval_ticks;
    for (const PlayerProfile& profile : snapshot.profiles)
      kill_counts_[profile.id] = profile.kill_count;
    minimap_rows_.clear();
    for (const std::uint32_t cell_mask : snapshot.minimap_grid) {
      minimap_rows_.push_back({static_cast<std::uint8_t>(minimap_rows_.size()), cell_mask});
    }
  }
  std::vector<PlayerProfile> profiles = snapshot.profiles;
  for (PlayerProfile& profile : profiles)
    profile.kill_count = std::min(profile.kill_count, kill_counts_[profile.id]);
  std::vector<ProjectileState> projectiles = snapshot.projectiles;
  std::erase_if(projectiles, [&](const ProjectileState& projectile) {
    return projectile.owner_id == player_id_ &&
           is_client_predicted(rules_->abilities[projectile.ability_index]);
  });

  const auto update_tracker = [&]<class Item>(const std::vector<Item>& current_items) {
    get_tracker<Item>().update_entries(current_items, snapshot.match.world_tick, ack_tracker_);
  };
  update_tracker(snapshot.zones);
  update_tracker(projectiles);
  update_tracker(profiles);
  update_tracker(snapshot.crates);
  update_tracker(snapshot.drops);
  update_tracker(minimap_rows_);
}

void SnapshotSender::send_actor_snapshots(const Snapshot& snapshot, int queued_input_count,
                                          PacketBuilder& builder) {
  ActorSnapshot actor_snapshot{
      .input_report = {highest_received_input_sequence_,
                       std::min(queued_input_count, InputQueueReport::max_queued_count)},
      .match = snapshot.match,
      .local_player = snapshot.local_player,
      .players = snapshot.players};
  std::span<const ActorState> remaining_actors = snapshot.actors;
  while (true) {
    actor_snapshot.baseline_sequence = find_baseline_sequence(actor_snapshot.first_actor_id);
    std::size_t actor_count =
        std::min<std::size_t>(remaining_actors.size(), protocol::max_datagram_bytes);
    for (;; actor_count = actor_count * 2 / 3) {
      actor_snapshot.actors.assign(
          remaining_actors.begin(),
          remaining_actors.begin() + static_cast<std::ptrdiff_t>(actor_count));
      actor_snapshot.last_actor_id = actor_count == remaining_actors.size()
                                         ? ActorSnapshot::max_entity_id
                                         : remaining_actors[actor_count].id - 1;
      if (builder.try_set_actor_snapshot(actor_snapshot)) break;
      assert(actor_count > 0);
    }
    actor_history_.add_entry(std::make_shared<const ActorSnapshot>(std::move(actor_snapshot)));
    remaining_actors = remaining_actors.subspan(actor_count);
    if (remaining_actors.empty()) return;
    actor_snapshot = ActorSnapshot{.first_actor_id = remaining_actors.front().id};
    builder.finish_packet();
  }
}

PacketSequence SnapshotSender::find_baseline_sequence(EntityId first_actor_id) const {
  const auto& history = actor_history_.get_entries();
  const auto baseline =
      std::find_if(history.rbegin(), history.rend(), [&](const auto& actor_snapshot) {
        return actor_snapshot->is_id_in_range(first_actor_id) &&
               ack_tracker_.is_acknowledged(actor_snapshot->sequence);
      });
  return baseline == history.rend() ? 0 : (*baseline)->sequence;
}

void SnapshotSender::send_changes_and_unreliable_events(PacketBuilder& builder) {
  const auto is_hostile = [&](const auto& item) {
    return item.owner_id == invalid_player_id || rules_->match.is_free_for_all;
  };
  const auto is_friendly = [&](const auto& item) { return !is_hostile(item); };
  const std::size_t high_priority_byte_limit =
      builder.get_total_bytes() + high_priority_budget_bytes;
  get_tracker<ZoneState>().send_changes(builder, high_priority_byte_limit, high_priority_send_count,
                                        is_hostile);
  get_tracker<ProjectileState>().send_changes(builder, high_priority_byte_limit,
                                              high_priority_send_count, is_hostile);

  // The limits are cumulative, so each category can also use the bytes that earlier categories left
  // unused.
  const std::size_t start_bytes = builder.get_total_bytes();
  const std::size_t low_priority_bytes =
      std::max(snapshot_budget_bytes - std::min(start_bytes, snapshot_budget_bytes),
               min_low_priority_bytes) /
      (1 + ack_tracker_.get_congestion_level());
  const auto get_byte_limit = [&](std::size_t budget_tenths) {
    return std::max(start_bytes + low_priority_bytes * budget_tenths / 10,
                    builder.get_total_bytes() + 1);
  };
  get_tracker<PlayerProfile>().send_changes(builder, get_byte_limit(10));
  get_tracker<CrateState>().send_changes(builder, get_byte_limit(2));
  get_tracker<ZoneState>().send_changes(builder, get_byte_limit(2), 1, is_friendly);
  get_tracker<ProjectileState>().send_changes(builder, get_byte_limit(3), 1, is_friendly);
  get_tracker<DropState>().send_changes(builder, get_byte_limit(5));
  get_tracker<MinimapRow>().send_changes(builder, get_byte_limit(6));
  event_queue_.send_unreliable_events(
      builder, std::max(get_byte_limit(10), builder.get_total_bytes() + low_priority_bytes / 4));
}

}  // namespace fivefold::replication
