// Packet transport interface, implemented with ENet in the game and in memory in tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "shared/core/bytes.hpp"
#include "shared/core/time.hpp"
#include "shared/net/address.hpp"

namespace fivefold::net {

/// Maximum UDP payload size, small enough to pass through tunnels without fragmentation.
inline constexpr std::size_t max_udp_payload_bytes = 1200;
/// ENet fragments a larger packet and delivers the fragments reliably.
inline constexpr std::size_t max_unreliable_packet_bytes = max_udp_payload_bytes - 28;
/// Maximum sizes of reliable packets.
inline constexpr std::size_t max_upstream_packet_bytes = 4096;
inline constexpr std::size_t max_downstream_packet_bytes = 128 * 1024;
/// A connection is closed if its unacknowledged data would exceed this size.
inline constexpr std::size_t max_backlog_bytes = 1 << 20;

/// Identifies one connection of one transport. Ids increase monotonically and are never reused.
using PeerId = std::uint64_t;

enum class TransportChannel : std::uint8_t {
  reliable,    ///< Delivered exactly once, in order.
  unreliable,  ///< May be lost or reordered. Never blocked by the reliable channel.
};

enum class TransportEventKind : std::uint8_t { connected, received, closed };

struct TransportEvent {
  TransportEventKind kind{};
  PeerId peer = 0;
  SocketAddress address;
  TransportChannel channel{};
  Bytes bytes;
};

/// UDP payload bytes since the transport was constructed.
struct TrafficCounters {
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;
};

/// Not thread-safe. Calls with the PeerId of a closed connection have no effect.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Starts connecting. A client transport has at most `max_candidate_count` open connections.
  virtual PeerId connect_to_server(SocketAddress server_address, Time now) = 0;
  /// Returns the events since the last call. The work per call is bounded regardless of incoming
  /// traffic.
  virtual std::vector<TransportEvent> poll_events(Time now) = 0;
  /// Queues a packet for the next flush_packets().
  virtual void send_packet(PeerId peer, TransportChannel channel, ByteSpan bytes) = 0;
  virtual void flush_packets() = 0;
  /// Closes the connection after delivering queued packets, subject to a short timeout. No further
  /// events refer to `peer`.
  virtual void close_connection(PeerId peer) = 0;
  /// Returns whether a closed connection still has unacknowledged packets.
  virtual bool has_closing_connections() const = 0;

  virtual Duration get_round_trip_time(PeerId peer) const = 0;
  /// Returns the size of the packets for `peer` that are queued or unacknowledged.
  virtual std::size_t get_backlog_bytes(PeerId peer) const = 0;
  virtual TrafficCounters get_traffic() const = 0;

  /// Returns the payload of a server's response to a connectionless status query. Called from
  /// poll_events() and flush_packets().
  std::function<Bytes()> status_provider;
};

}  // namespace fivefold::net
