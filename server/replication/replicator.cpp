#include "server/replication/replicator.hpp"

#include "server/replication/snapshot_builder.hpp"
#include "server/replication/snapshot_sender.hpp"
#include "server/simulation/simulation.hpp"

namespace fivefold {

struct Replicator::ReplicatorState {
  PlayerId player_id;
  replication::SnapshotSender sender;
  // Reused to avoid allocations.
  Snapshot snapshot;
  std::vector<EnemyState> horde;
};

Replicator::Replicator(std::shared_ptr<const Rules> rules, std::uint8_t epoch, PlayerId player_id)
    : state_(std::make_unique<ReplicatorState>(
          ReplicatorState{player_id, {std::move(rules), epoch, player_id}})) {}

Replicator::~Replicator() = default;

std::optional<std::span<const InputFrame>> Replicator::receive_input_packet(ByteSpan datagram) {
  return state_->sender.receive_input_packet(datagram);
}

std::span<const Bytes> Replicator::replicate_tick(const simulation::Simulation& simulation,
                                                  int queued_input_count) {
  auto& [player_id, sender, snapshot, horde] = *state_;
  const Rect interest_area = compute_interest_area(simulation.get_state(), player_id);
  sender.record_tick(simulation.get_tick(), simulation.get_events(), interest_area);
  if (!sender.is_snapshot_due()) return {};
  build_snapshot(simulation.get_state(), player_id, snapshot);
  if (sender.is_horde_snapshot_due())
    collect_horde_in_area(simulation.get_state(), interest_area, horde);
  return sender.build_datagrams(snapshot, horde, queued_input_count);
}

bool Replicator::has_event_backlog_overflow() const {
  return state_->sender.has_event_backlog_overflow();
}
float Replicator::get_loss_fraction() const {
  return state_->sender.get_ack_tracker().get_loss_fraction();
}

}  // namespace fivefold
