#include "shared/net/cipher.hpp"

#include <algorithm>

namespace fivefold::net {
namespace {

/// Separates the nonce spaces of the two channels, which share a key.
constexpr std::uint64_t unreliable_nonce_bit = std::uint64_t{1} << 63;

}  // namespace

Bytes PacketCipher::encrypt_packet(TransportChannel channel, ByteSpan plaintext) {
  Bytes packet;
  packet.reserve(packet_number_bytes + plaintext.size() + auth_tag_bytes);
  if (channel == TransportChannel::reliable) {
    encrypt_aead(keys_.send_key, reliable_send_nonce_++, {}, plaintext, packet);
  } else {
    const std::uint64_t packet_number = next_packet_number_++;
    packet.push_back(static_cast<std::uint8_t>(packet_number));
    packet.push_back(static_cast<std::uint8_t>(packet_number >> 8));
    encrypt_aead(keys_.send_key, packet_number | unreliable_nonce_bit, {}, plaintext, packet);
  }
  return packet;
}

std::optional<Bytes> PacketCipher::decrypt_packet(TransportChannel channel, ByteSpan packet) {
  if (channel == TransportChannel::unreliable) return decrypt_unreliable_packet(packet);
  auto plaintext = decrypt_aead(keys_.receive_key, reliable_receive_nonce_, {}, packet);
  if (plaintext) ++reliable_receive_nonce_;
  return plaintext;
}

std::optional<Bytes> PacketCipher::decrypt_unreliable_packet(ByteSpan packet) {
  if (packet.size() < packet_number_bytes) return std::nullopt;
  const int number_delta =
      static_cast<std::int16_t>((packet[0] | packet[1] << 8) - highest_received_number_);
  const std::int64_t packet_number = highest_received_number_ + number_delta;
  const auto age = static_cast<std::size_t>(std::max(0, -number_delta));
  if (packet_number < 0 || age >= replay_window_size || (number_delta <= 0 && received_mask_[age]))
    return std::nullopt;

  auto plaintext = decrypt_aead(keys_.receive_key, packet_number | unreliable_nonce_bit, {},
                                packet.subspan(packet_number_bytes));
  if (!plaintext) return std::nullopt;
  if (number_delta > 0) {
    received_mask_ <<= number_delta;
    highest_received_number_ = packet_number;
  }
  received_mask_.set(age);
  return plaintext;
}

}  // namespace fivefold::net
