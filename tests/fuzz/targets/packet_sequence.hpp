// Interprets a fuzzer input as the packet sequence of one connection.
#pragma once

#include <vector>

#include "server/session/game_server.hpp"
#include "shared/net/secure_endpoint.hpp"

namespace fivefold::fuzz {

enum class FuzzPacketKind : std::uint8_t {
  message,      ///< Plaintext of an encrypted reliable packet.
  datagram,     ///< Plaintext of an encrypted unreliable packet.
  raw,          ///< Unencrypted reliable packet, sent as a handshake message.
  status,       ///< Connectionless: a status response to a client, or any datagram to a server.
  description,  ///< A MatchDescription, before or after compression.
  count,
};

/// Encoded as a 1-byte kind, a 2-byte little-endian length and the payload.
struct FuzzPacket {
  FuzzPacketKind kind{};
  ByteSpan bytes;
};

std::vector<FuzzPacket> parse_packet_sequence(ByteSpan sequence);
void append_packet(Bytes& sequence, FuzzPacketKind kind, ByteSpan bytes);

/// Sends the `raw` entries of `packets` to a newly connected SecureEndpoint with `role`. Returns
/// true if the handshake is still pending, meaning that the endpoint emitted no event.
bool feed_handshake_packets(net::EndpointRole role, std::span<const FuzzPacket> packets);
/// Returns a packet sequence that contains a client's first handshake message.
Bytes make_handshake_sequence();

/// Returns a match in a small arena with 12 enemies. It has no warm-up, and starts 0.1 s before
/// the first boss spawns.
HostedMatch make_small_match();

}  // namespace fivefold::fuzz
