// Authenticated encryption and replay protection for one connection's packets after the handshake.
#pragma once

#include <bitset>
#include <optional>

#include "shared/net/noise_handshake.hpp"

namespace fivefold::net {

/// An unreliable packet starts with the low 16 bits of its packet number.
inline constexpr std::size_t packet_number_bytes = 2;
/// Largest unreliable plaintext that fits in one UDP datagram after encryption.
inline constexpr std::size_t max_unreliable_plaintext_bytes =
    max_unreliable_packet_bytes - packet_number_bytes - auth_tag_bytes;

class PacketCipher {
 public:
  /// An unreliable packet at least this far behind the highest received number is rejected.
  static constexpr std::size_t replay_window_size = 256;

  explicit PacketCipher(const SessionKeys& keys) : keys_(keys) {}

  Bytes encrypt_packet(TransportChannel channel, ByteSpan plaintext);
  /// Returns std::nullopt, with no state change, if `packet` is not authentic, is replayed or is
  /// older than the replay window.
  std::optional<Bytes> decrypt_packet(TransportChannel channel, ByteSpan packet);

 private:
  std::optional<Bytes> decrypt_unreliable_packet(ByteSpan packet);

  SessionKeys keys_;
  std::uint64_t reliable_send_nonce_ = 0;
  std::uint64_t reliable_receive_nonce_ = 0;
  std::uint64_t next_packet_number_ = 0;
  std::int64_t highest_received_number_ = -1;  ///< -1 before the first unreliable packet.
  /// Bit n is set if packet `highest_received_number_ - n` has been received.
  std::bitset<replay_window_size> received_mask_;
};

}  // namespace fivefold::net
