#include "tests/shared/protocol/replication_fixture.hpp"

namespace fivefold::test {

ReplicationFixture::ReplicationFixture(const EntityCounts& counts,
                                       const LinkImpairments& impairments, std::uint64_t seed)
    : generator(counts, seed),
      downlink(impairments, seed + 1000),
      uplink(impairments, seed + 2000) {}

void ReplicationFixture::replicate_tick() {
  const Tick tick = generator.snapshot.tick;
  const Time now = tick_to_time(tick);
  for (const auto& bytes : uplink.receive_datagrams(now))
    malformed_count += sender.receive_input_packet(bytes) ? 0 : 1;
  sender.record_tick(tick, generator.events,
                     Rect::from_center(RandomSnapshotGenerator::center, view_half_size));
  sent_datagrams.clear();
  if (sender.is_snapshot_due()) {
    std::vector<EnemyState> enemies = generator.horde;
    std::ranges::sort(enemies, {}, &EnemyState::slot);
    const auto datagrams = sender.build_datagrams(generator.snapshot, enemies, 0);
    sent_datagrams.assign(datagrams.begin(), datagrams.end());
  }
  for (const auto& bytes : sent_datagrams) {
    largest_datagram_bytes = std::max(largest_datagram_bytes, bytes.size());
    downlink.send_datagram(bytes, now);
  }

  for (const auto& bytes : downlink.receive_datagrams(now)) {
    malformed_count += receiver.receive_packet(bytes) == protocol::ReceiveResult::malformed ? 1 : 0;
  }
  const protocol::ReceivedUpdates updates = receiver.take_updates();
  for (const auto& actor_snapshot : updates.actor_snapshots)
    actor_snapshots[actor_snapshot->sequence] = actor_snapshot;
  for (const auto& horde_snapshot : updates.horde_snapshots)
    horde_snapshots[horde_snapshot->sequence] = horde_snapshot;
  events.append_range(updates.events);
  if (tick % 2 == 0) uplink.send_datagram(receiver.make_input_packet({}), now);
}

void ReplicationFixture::run_ticks(Tick tick_count) {
  for (Tick tick = 0; tick < tick_count; ++tick) {
    generator.advance_randomly();
    replicate_tick();
  }
}

void ReplicationFixture::run_lossless_idle_ticks(Tick tick_count) {
  downlink.impairments =
      uplink.impairments = {.round_trip_time = downlink.impairments.round_trip_time};
  for (Tick tick = 0; tick < tick_count; ++tick) {
    generator.advance_idle();
    replicate_tick();
  }
}

}  // namespace fivefold::test
