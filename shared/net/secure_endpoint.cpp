#include "shared/net/secure_endpoint.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "shared/core/text.hpp"

namespace fivefold::net {
namespace {

using namespace std::chrono_literals;

constexpr Duration keep_alive_interval = 500ms;
/// Limits on concurrent handshakes, in total and per subscriber prefix. At either limit, a new
/// connection evicts the oldest handshake.
constexpr std::ptrdiff_t max_handshake_count = 96;
constexpr std::ptrdiff_t max_handshakes_per_ip = 32;

// Preface layout: magic, protocol version (2 bytes, little-endian), release length (1 byte),
// release. The magic and the protocol version form the Noise prologue.
constexpr std::string_view preface_magic = "FIVE";
constexpr std::size_t prologue_bytes = preface_magic.size() + 2;
constexpr std::size_t max_release_bytes = 32;

Bytes encode_preface(const PeerVersion& version) {
  Bytes preface(preface_magic.begin(), preface_magic.end());
  for (const std::size_t byte : {std::size_t{version.protocol}, std::size_t{version.protocol} >> 8,
                                 version.release.size()}) {
    preface.push_back(static_cast<std::uint8_t>(byte));
  }
  preface.insert(preface.end(), version.release.begin(), version.release.end());
  return preface;
}

/// Parses the preface and removes it from the front of `packet`. Returns std::nullopt if it is
/// malformed.
std::optional<PeerVersion> consume_preface(ByteSpan& packet) {
  if (packet.size() <= prologue_bytes ||
      !std::ranges::equal(packet.first(preface_magic.size()), preface_magic)) {
    return std::nullopt;
  }
  const auto protocol = static_cast<std::uint16_t>(packet[4] | packet[5] << 8);
  const std::size_t release_length = packet[prologue_bytes];
  packet = packet.subspan(prologue_bytes + 1);
  if (release_length > packet.size()) return std::nullopt;
  const std::string release(packet.begin(), packet.begin() + release_length);
  packet = packet.subspan(release_length);
  return PeerVersion{protocol, sanitize_text(release, max_release_bytes)};
}

}  // namespace

// Handshakes are rate-limited because each costs the server four X25519 operations.
SecureEndpoint::SecureEndpoint(Transport& transport, EndpointRole role, const Identity& identity,
                               PeerVersion version)
    : transport_(transport),
      role_(role),
      identity_(identity),
      version_(std::move(version)),
      per_ip_handshake_limiter_({32, 100ms}),
      global_handshake_limiter_(48, 10ms) {
  assert(version_.release.size() <= max_release_bytes);
}

PeerId SecureEndpoint::connect_to_server(SocketAddress server_address, Time now,
                                         const std::optional<CryptoKey>& expected_key) {
  assert(role_ == EndpointRole::client);
  const PeerId peer = transport_.connect_to_server(server_address, now);
  connections_[peer].expected_key = expected_key;
  connections_[peer].address = server_address;
  connections_[peer].last_received_time = now;
  return peer;
}

std::vector<ConnectionEvent> SecureEndpoint::poll_events(Time now) {
  now_ = now;
  for (const TransportEvent& event : transport_.poll_events(now)) {
    if (event.kind == TransportEventKind::connected) {
      on_connected(event);
    } else if (const auto connection = connections_.find(event.peer);
               connection == connections_.end()) {
      continue;
    } else if (event.kind == TransportEventKind::received) {
      on_packet(event, connection->second);
    } else {
      terminate_connection(event.peer, ConnectionEventKind::closed);
    }
  }
  update_connections();
  return std::exchange(events_, {});
}

void SecureEndpoint::send_packet(PeerId peer, TransportChannel channel, ByteSpan bytes) {
  assert(channel == TransportChannel::reliable || bytes.size() <= max_unreliable_plaintext_bytes);
  const auto connection = connections_.find(peer);
  if (connection == connections_.end()) return;
  assert(connection->second.cipher);
  transport_.send_packet(peer, channel, connection->second.cipher->encrypt_packet(channel, bytes));
  connection->second.last_sent_time = now_;
}

void SecureEndpoint::close_connection(PeerId peer) {
  transport_.close_connection(peer);
  connections_.erase(peer);
}

ConnectionQuality SecureEndpoint::get_quality(PeerId peer) const {
  const auto connection = connections_.find(peer);
  if (connection == connections_.end()) return {};
  return {transport_.get_round_trip_time(peer), now_ - connection->second.last_received_time,
          transport_.get_backlog_bytes(peer)};
}

bool SecureEndpoint::is_handshake_in_progress(PeerId peer) const {
  const auto connection = connections_.find(peer);
  return connection != connections_.end() && connection->second.handshake;
}

void SecureEndpoint::on_connected(const TransportEvent& event) {
  if (role_ == EndpointRole::client) {
    const auto connection = connections_.find(event.peer);
    if (connection == connections_.end()) return;
    Bytes first_packet = encode_preface(version_);
    NoiseHandshake& handshake =
        connection->second.handshake.emplace(role_, identity_, Identity::generate_random(),
                                             ByteSpan(first_packet).first(prologue_bytes));
    first_packet.append_range(*handshake.write_message({}));
    transport_.send_packet(event.peer, TransportChannel::reliable, first_packet);
    connection->second.last_received_time = now_;
    return;
  }
  enforce_handshake_limit(max_handshakes_per_ip, event.address.ip);
  enforce_handshake_limit(max_handshake_count, std::nullopt);
  connections_[event.peer].address = event.address;
  connections_[event.peer].last_received_time = now_;
}

void SecureEndpoint::enforce_handshake_limit(std::ptrdiff_t max_count,
                                             std::optional<IpAddress> source_ip) {
  const auto is_matching_handshake = [&](const auto& entry) {
    return !entry.second.cipher && (!source_ip || get_subscriber_prefix(entry.second.address.ip) ==
                                                      get_subscriber_prefix(*source_ip));
  };
  if (std::ranges::count_if(connections_, is_matching_handshake) < max_count) return;
  terminate_connection(std::ranges::find_if(connections_, is_matching_handshake)->first,
                       ConnectionEventKind::timed_out);
}

void SecureEndpoint::on_packet(const TransportEvent& event, SecureConnection& connection) {
  // An invalid unreliable packet must not terminate the connection: anyone who observes the traffic
  // can forge one, and an authentic one can arrive before the last handshake message.
  const bool is_reliable = event.channel == TransportChannel::reliable;
  if (!connection.cipher) {
    if (is_reliable && connection.has_received_preface)
      on_handshake(event.peer, connection, event.bytes, {});
    else if (is_reliable)
      on_preface(event.peer, connection, event.bytes);
    return;
  }
  auto plaintext = connection.cipher->decrypt_packet(event.channel, event.bytes);
  if (!plaintext) {
    if (is_reliable) terminate_connection(event.peer, ConnectionEventKind::authentication_failed);
    return;
  }
  connection.last_received_time = now_;
  if (plaintext->empty()) return;
  events_.push_back({.kind = ConnectionEventKind::received,
                     .peer = event.peer,
                     .address = connection.address,
                     .channel = event.channel,
                     .bytes = std::move(*plaintext)});
}

void SecureEndpoint::on_preface(PeerId peer, SecureConnection& connection, ByteSpan packet) {
  const auto peer_version = consume_preface(packet);
  if (!peer_version) return terminate_connection(peer, ConnectionEventKind::authentication_failed);
  const Bytes response = role_ == EndpointRole::server ? encode_preface(version_) : Bytes{};
  if (peer_version->protocol != version_.protocol) {
    if (role_ == EndpointRole::server)
      transport_.send_packet(peer, TransportChannel::reliable, response);
    return terminate_connection(peer, ConnectionEventKind::version_mismatch,
                                {.version = *peer_version});
  }
  if (role_ == EndpointRole::server) {
    if (!per_ip_handshake_limiter_[connection.address.ip].try_acquire(now_) ||
        !global_handshake_limiter_.try_acquire(now_)) {
      return terminate_connection(peer, ConnectionEventKind::closed);
    }
    connection.handshake.emplace(role_, identity_, Identity::generate_random(),
                                 ByteSpan(response).first(prologue_bytes));
  }
  connection.has_received_preface = true;
  on_handshake(peer, connection, packet, response);
}

void SecureEndpoint::on_handshake(PeerId peer, SecureConnection& connection, ByteSpan message,
                                  Bytes response) {
  assert(connection.handshake);
  NoiseHandshake& handshake = *connection.handshake;
  if (!handshake.read_message(message))
    return terminate_connection(peer, ConnectionEventKind::authentication_failed);
  if (connection.expected_key && connection.expected_key != handshake.get_remote_static_key()) {
    return terminate_connection(peer, ConnectionEventKind::key_mismatch,
                                {.public_key = handshake.get_remote_static_key()});
  }
  if (!handshake.is_complete()) {
    const auto next_message = handshake.write_message({});
    if (!next_message)
      return terminate_connection(peer, ConnectionEventKind::authentication_failed);
    response.append_range(*next_message);
    transport_.send_packet(peer, TransportChannel::reliable, response);
  }
  if (!handshake.is_complete()) return;
  events_.push_back({.kind = ConnectionEventKind::established,
                     .peer = peer,
                     .address = connection.address,
                     .public_key = handshake.get_remote_static_key(),
                     .handshake_hash = handshake.get_handshake_hash()});
  connection.cipher.emplace(handshake.derive_session_keys());
  connection.handshake.reset();
  connection.last_received_time = connection.last_sent_time = now_;
}

void SecureEndpoint::update_connections() {
  const Duration timeout =
      role_ == EndpointRole::server ? server_idle_timeout : client_idle_timeout;
  for (auto it = connections_.begin(); it != connections_.end();) {
    const auto& [peer, connection] = *it++;
    if (now_ - connection.last_received_time > timeout) {
      terminate_connection(peer, ConnectionEventKind::timed_out);
    } else if (connection.cipher && now_ - connection.last_sent_time >= keep_alive_interval) {
      send_packet(peer, TransportChannel::unreliable, {});
    }
  }
}

void SecureEndpoint::terminate_connection(PeerId peer, ConnectionEventKind reason,
                                          ConnectionEvent event) {
  event.kind = reason;
  event.peer = peer;
  event.address = connections_.at(peer).address;
  events_.push_back(std::move(event));
  close_connection(peer);
}

}  // namespace fivefold::net
