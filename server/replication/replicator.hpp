// Server side of one client's unreliable channel: receives inputs and sends snapshots.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "shared/game_state/input.hpp"
#include "shared/protocol/packet_limits.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold {

namespace simulation {
class Simulation;
}

/// Replicates the simulation to one player. Create one per JoinAcceptedMessage.
class Replicator {
 public:
  Replicator(std::shared_ptr<const Rules> rules, std::uint8_t epoch, PlayerId player_id);
  ~Replicator();

  /// Returns the inputs in `datagram` that are newer than all previous inputs, in order, or
  /// std::nullopt if it is malformed. Sequence numbers can have gaps after an outage. The span is
  /// valid until the next call.
  std::optional<std::span<const InputFrame>> receive_input_packet(ByteSpan datagram);

  /// Returns the datagrams to send, which are valid until the next call. Call after every
  /// simulation tick. `queued_input_count` is the number of the player's inputs that are not yet
  /// applied.
  std::span<const Bytes> replicate_tick(const simulation::Simulation& simulation,
                                        int queued_input_count);

  /// Returns whether the unacknowledged reliable events have reached their limit, in which case the
  /// client must be disconnected.
  bool has_event_backlog_overflow() const;
  /// Returns the fraction of recent datagrams that did not reach the client.
  float get_loss_fraction() const;

 private:
  struct ReplicatorState;
  std::unique_ptr<ReplicatorState> state_;
};

}  // namespace fivefold
