// A SnapshotSender and a SnapshotReceiver connected by simulated links.
#pragma once

#include <map>

#include "server/replication/snapshot_sender.hpp"
#include "shared/protocol/received_updates.hpp"
#include "shared/protocol/snapshot_receiver.hpp"
#include "tests/shared/protocol/random_snapshot_generator.hpp"
#include "tests/support/link/simulated_link.hpp"

namespace fivefold::test {

struct ReplicationFixture {
  static constexpr std::uint8_t epoch = 7;

  explicit ReplicationFixture(const EntityCounts& counts, const LinkImpairments& impairments = {},
                              std::uint64_t seed = 1);

  /// Replicates the current tick of `generator`.
  void replicate_tick();
  void run_ticks(Tick tick_count);
  /// Removes all impairments except latency and runs idle ticks, so that the client converges.
  void run_lossless_idle_ticks(Tick tick_count = 4 * ticks_per_second);

  RandomSnapshotGenerator generator;
  replication::SnapshotSender sender{get_bundled_rules(), epoch, 0};
  protocol::SnapshotReceiver receiver{get_bundled_rules(), epoch};
  SimulatedLink downlink;
  SimulatedLink uplink;

  std::vector<Bytes> sent_datagrams;  ///< Sent by the last replicate_tick().
  std::size_t largest_datagram_bytes = 0;
  int malformed_count = 0;
  // Decoded contents of every packet that `receiver` accepted.
  std::map<protocol::PacketSequence, std::shared_ptr<const protocol::ActorSnapshot>>
      actor_snapshots;
  std::map<protocol::PacketSequence, std::shared_ptr<const protocol::HordeSnapshot>>
      horde_snapshots;
  std::vector<protocol::TimedEvent> events;
};

}  // namespace fivefold::test
