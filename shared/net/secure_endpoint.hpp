// Encrypted, authenticated connections over a Transport, for both client and server.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/net/cipher.hpp"
#include "shared/net/rate_limiter.hpp"

namespace fivefold::net {

/// Time without an authentic packet after which a connection times out. The client times out first,
/// and then reconnects.
inline constexpr Duration client_idle_timeout = std::chrono::seconds(5);
inline constexpr Duration server_idle_timeout = std::chrono::seconds(8);

/// Sent in the preface of each endpoint's first packet. Its encoding must never change.
struct PeerVersion {
  std::uint16_t protocol = 0;  ///< Must be equal on both endpoints.
  std::string release;         ///< For display only.
};

enum class ConnectionEventKind : std::uint8_t {
  established,
  received,
  // The following kinds are terminal: the peer has no further events.
  closed,
  timed_out,
  version_mismatch,
  authentication_failed,
  key_mismatch,  ///< The server's key is not the expected one.
};

struct ConnectionEvent {
  ConnectionEventKind kind{};
  PeerId peer = 0;
  SocketAddress address;
  /// For `established` and `key_mismatch`: the peer's authenticated static key.
  CryptoKey public_key{};
  /// For `established`: equal on both endpoints, and different for every other connection.
  CryptoKey handshake_hash{};
  TransportChannel channel{};  ///< For `received`.
  Bytes bytes;                 ///< For `received`: the plaintext.
  PeerVersion version;         ///< For `version_mismatch`: the peer's version.
};

struct ConnectionQuality {
  Duration round_trip_time{};
  Duration idle_duration{};       ///< Time since the last authentic packet.
  std::size_t backlog_bytes = 0;  ///< The size of the queued and unacknowledged packets.
};

/// Calls with the PeerId of a closed connection have no effect.
class SecureEndpoint {
 public:
  SecureEndpoint(Transport& transport, EndpointRole role, const Identity& identity,
                 PeerVersion version);

  /// Starts connecting. If the server's key is not `expected_key`, the connection ends before the
  /// client sends its own key.
  PeerId connect_to_server(SocketAddress server_address, Time now,
                           const std::optional<CryptoKey>& expected_key = std::nullopt);
  /// Returns the events since the last call. Also queues handshake and keep-alive packets for the
  /// transport's next flush.
  std::vector<ConnectionEvent> poll_events(Time now);
  /// Encrypts and queues `bytes` for an established connection. `bytes` must not be empty (an empty
  /// packet is a keep-alive), and on the unreliable channel must not exceed
  /// `max_unreliable_plaintext_bytes`.
  void send_packet(PeerId peer, TransportChannel channel, ByteSpan bytes);
  /// Closes the connection. Later polls report no event for `peer`.
  void close_connection(PeerId peer);

  ConnectionQuality get_quality(PeerId peer) const;
  /// Returns true if the transport has connected to `peer` and the handshake is incomplete.
  bool is_handshake_in_progress(PeerId peer) const;

 private:
  struct SecureConnection {
    SocketAddress address;
    /// Arrival time of the last authentic packet; initially the connection's start time.
    Time last_received_time{};
    Time last_sent_time{};
    std::optional<CryptoKey> expected_key;
    std::optional<NoiseHandshake> handshake;
    bool has_received_preface = false;
    std::optional<PacketCipher> cipher;
  };

  void on_connected(const TransportEvent& event);
  void enforce_handshake_limit(std::ptrdiff_t max_count, std::optional<IpAddress> source_ip);
  void on_packet(const TransportEvent& event, SecureConnection& connection);
  void on_preface(PeerId peer, SecureConnection& connection, ByteSpan packet);
  /// Reads `message`. If the handshake continues, appends the next message to `response` and sends
  /// it.
  void on_handshake(PeerId peer, SecureConnection& connection, ByteSpan message, Bytes response);
  void update_connections();
  /// Reports `reason`, with the remaining fields from `event`, and closes the connection.
  void terminate_connection(PeerId peer, ConnectionEventKind reason, ConnectionEvent event = {});

  Transport& transport_;
  EndpointRole role_;
  Identity identity_;
  PeerVersion version_;
  Time now_{};
  std::map<PeerId, SecureConnection> connections_;  ///< Oldest first.
  std::vector<ConnectionEvent> events_;
  PerIpRateLimiter per_ip_handshake_limiter_;
  RateLimiter global_handshake_limiter_;
};

}  // namespace fivefold::net
