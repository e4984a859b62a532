// Client side of replication: decodes snapshot packets into state and produces acknowledgments.
#pragma once

#include <memory>

#include "shared/game_state/input.hpp"
#include "shared/game_state/snapshot.hpp"
#include "shared/protocol/packet_limits.hpp"

namespace fivefold::protocol {

struct ReceivedUpdates;

enum class ReceiveResult : std::uint8_t {
  accepted,
  ignored,  ///< Duplicate, too old, from another epoch, or with an unknown baseline.
  malformed,
};

/// Create one per JoinAcceptedMessage.
class SnapshotReceiver {
 public:
  SnapshotReceiver(std::shared_ptr<const Rules> rules, std::uint8_t epoch);
  ~SnapshotReceiver();

  /// Decodes and applies one packet. The state changes only if the result is `accepted`.
  ReceiveResult receive_packet(ByteSpan bytes);

  /// Returns the latest known state, or nullptr before the first snapshot arrives.
  const Snapshot* get_snapshot() const;
  /// Returns the updates received since the last call. The queues are bounded and drop their oldest
  /// entries when full.
  ReceivedUpdates take_updates();
  /// Returns the fraction of recent packets that are missing.
  float get_loss_fraction() const;

  /// Encodes an InputPacket with the current acknowledgments and `inputs`, which must be
  /// consecutive and number at most `max_inputs_per_packet`.
  Bytes make_input_packet(std::span<const InputFrame> inputs) const;

 private:
  struct SnapshotReceiverState;
  std::unique_ptr<SnapshotReceiverState> state_;
};

}  // namespace fivefold::protocol
