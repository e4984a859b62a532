// Validates each datagram before ENet parses it.
#pragma once

#include "shared/net/transport.hpp"

namespace fivefold::net {

/// Size of the smallest valid packet: SecureEndpoint's version preface with an empty release
/// string.
inline constexpr std::size_t min_packet_bytes = 7;

/// Returns whether every ENet command in `datagram` has an allowed type, a complete header and a
/// memory cost proportional to its size. ENet limits the payload bytes in a peer's queues, but not
/// their bookkeeping overhead: empty packets do not count toward the limit, and a one-byte packet
/// can declare a million fragments.
bool is_datagram_allowed(ByteSpan datagram);

/// Returns whether `datagram` has no assigned peer id, as in a connection request.
bool is_from_unconnected_peer(ByteSpan datagram);

}  // namespace fivefold::net
