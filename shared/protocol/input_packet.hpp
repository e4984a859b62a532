// The client's unreliable packet: recent inputs and acknowledgments of snapshot packets.
#pragma once

#include <expected>

#include "shared/game_state/input.hpp"
#include "shared/protocol/baseline_history.hpp"
#include "shared/protocol/decode_error.hpp"
#include "shared/protocol/packet_limits.hpp"

namespace fivefold::protocol {

/// An input is resent until the server acknowledges it or this many newer inputs exist.
inline constexpr std::size_t max_inputs_per_packet = 16;

/// Sliding window of received snapshot packets, sent as a selective acknowledgment.
struct AckWindow {
  /// The client ignores a packet that is at least this far behind `latest_sequence`.
  static constexpr PacketSequence window_size = 64;

  PacketSequence latest_sequence = 0;
  std::uint64_t missing_mask = 0;  ///< Bit n is set if packet `latest_sequence - n` is missing.

  /// Returns whether `sequence` has been received, or is older than the window.
  bool is_received_or_stale(PacketSequence sequence) const;
  void mark_received(PacketSequence sequence);
  /// Returns the fraction of the window that is missing.
  float get_loss_fraction() const;
  bool operator==(const AckWindow&) const = default;
};

struct InputPacket {
  std::uint8_t epoch = 0;  ///< Copied from the latest JoinAcceptedMessage.
  AckWindow acks;
  std::vector<InputFrame> inputs;  ///< Sequence numbers are consecutive.
  bool operator==(const InputPacket&) const = default;
};

Bytes encode_message(InputPacket packet);
std::expected<InputPacket, DecodeError> decode_input_packet(ByteSpan bytes);

}  // namespace fivefold::protocol
