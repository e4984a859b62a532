#include "shared/net/enet_transport.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include <enet/time.h>

#include "shared/net/address_resolver.hpp"
#include "shared/net/enet_host.hpp"
#include "shared/net/network_interfaces.hpp"
#include "shared/net/packet_filter.hpp"
#include "shared/net/status_query.hpp"
#include "shared/net/status_responder.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::net {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t channel_count = 2;
/// Far exceeds the player limit, because a connection request occupies a peer slot before it is
/// authenticated.
constexpr std::size_t server_slot_count = 256;
/// Timeout for an unassigned peer, which is one without a PeerId: it is half-open, or closed and
/// awaiting the acknowledgment.
constexpr Duration unassigned_slot_timeout = 3s;
/// Timeout for the acknowledgment of a reliable packet. SecureEndpoint's idle timeout detects an
/// unresponsive peer sooner.
constexpr enet_uint32 ack_timeout_ms = 60'000;
/// Determines the retransmission timeout of a connection request. ENet's default is 500.
constexpr enet_uint32 initial_round_trip_time_ms = 250;
/// Limit on the enet_host_service calls per poll. Each call reads up to 256 datagrams.
constexpr int max_service_calls_per_poll = 1024;
/// Limit on the calls that fail, which ENet reports after reading 256 datagrams without an event.
constexpr int max_errors_per_poll = 64;

/// Transport state for the ENetPeer at the same index in ENet's peer array.
struct EnetPeerSlot {
  PeerId id = 0;  ///< 0 if the slot is unassigned: the caller has no PeerId for it.
  SocketAddress address;
  std::size_t backlog_bytes = 0;
  std::optional<Time> unassigned_start_time;
  /// ENet's id of the connection attempt that `unassigned_start_time` refers to.
  enet_uint32 connect_id = 0;
};

/// Caps the retransmission timeout. ENet's exponential backoff is unbounded, and can stall the
/// reliable channel for many seconds under packet loss.
void clamp_retransmission_timeout(ENetPeer& peer) {
  const enet_uint32 max_timeout_ms = std::max<enet_uint32>(1000, 2 * peer.roundTripTime);
  ENetList* sent_commands = &peer.sentReliableCommands;
  for (auto* node = enet_list_begin(sent_commands); node != enet_list_end(sent_commands);
       node = node->next) {
    auto* command = reinterpret_cast<ENetOutgoingCommand*>(node);
    command->roundTripTimeout = std::min(command->roundTripTimeout, max_timeout_ms);
    const enet_uint32 resend_time_ms = command->sentTime + command->roundTripTimeout;
    if (ENET_TIME_LESS(resend_time_ms, peer.nextTimeout)) peer.nextTimeout = resend_time_ms;
  }
}

class EnetTransport final : public UdpTransport {
 public:
  /// Constructs a server transport if `listen_address` is set, otherwise a client transport.
  EnetTransport(std::optional<SocketAddress> listen_address, Ipv6Sources ipv6_sources)
      : slots_(listen_address ? server_slot_count : max_candidate_count),
        host_(listen_address, slots_.size(), channel_count),
        max_incoming_packet_bytes_(listen_address ? max_upstream_packet_bytes
                                                  : max_downstream_packet_bytes),
        ipv6_sources_(ipv6_sources) {
    host_->mtu = max_udp_payload_bytes;
    host_->maximumPacketSize = max_incoming_packet_bytes_;
    host_->maximumWaitingData = listen_address ? 4 * max_incoming_packet_bytes_ : max_backlog_bytes;
    host_->intercept = [](ENetHost*, ENetEvent*) {
      return int{active_transport->intercept_datagram()};
    };
    if (!listen_address) host_->duplicatePeers = 0;  // Rejects every connection request.
  }

  PeerId connect_to_server(SocketAddress server_address, Time now) override {
    now_ = now;
    free_peer_slot(server_address.ip);
    // A reset copies `host_->mtu`, which the connection request advertises.
    for (ENetPeer& peer : get_peers()) {
      if (peer.state == ENET_PEER_STATE_DISCONNECTED) enet_peer_reset(&peer);
    }
    const ENetAddress address = host_.to_enet_address({server_address});
    ENetPeer* peer = enet_host_connect(host_.get(), &address, channel_count, 0);
    assert(peer != nullptr);
    peer->roundTripTime = initial_round_trip_time_ms;
    has_unflushed_packets_ = true;
    return assign_peer_id(*peer);
  }

  std::vector<TransportEvent> poll_events(Time now) override {
    now_ = now;
    service_host();
    if (now >= next_timeout_update_time_) {
      update_peer_timeouts();
      status_responder_.poll_broadcasts(now);
    }
    return std::exchange(events_, {});
  }

  void send_packet(PeerId id, TransportChannel channel, ByteSpan bytes) override {
    assert(bytes.size() >= min_packet_bytes);
    assert(channel == TransportChannel::reliable || bytes.size() <= max_unreliable_packet_bytes);
    ENetPeer* peer = find_peer(id);
    if (peer == nullptr) return;
    EnetPeerSlot& slot = get_slot(*peer);
    if (slot.backlog_bytes + bytes.size() > max_backlog_bytes) {
      report_closed(slot);
      enet_peer_disconnect_now(peer, 0);
      return;
    }
    const bool is_reliable = channel == TransportChannel::reliable;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(),
                           is_reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    slot.backlog_bytes += bytes.size();
    packet->userData = &slot;
    packet->freeCallback = [](ENetPacket* freed_packet) {
      static_cast<EnetPeerSlot*>(freed_packet->userData)->backlog_bytes -= freed_packet->dataLength;
    };
    // ENet applies `maximumPacketSize` to both directions, so override it while sending.
    host_->maximumPacketSize = bytes.size();
    if (enet_peer_send(peer, static_cast<enet_uint8>(channel), packet) != 0) {
      enet_packet_destroy(packet);
    }
    host_->maximumPacketSize = max_incoming_packet_bytes_;
    has_unflushed_packets_ = true;
  }

  void flush_packets() override {
    if (has_unflushed_packets_) service_host();
  }

  void close_connection(PeerId id) override {
    ENetPeer* peer = find_peer(id);
    if (peer == nullptr) return;
    get_slot(*peer).id = 0;
    enet_peer_disconnect_later(peer, 0);
    has_unflushed_packets_ = true;
  }

  bool has_closing_connections() const override {
    return std::ranges::any_of(get_peers(), [](const ENetPeer& peer) {
      return peer.state == ENET_PEER_STATE_DISCONNECT_LATER;
    });
  }

  Duration get_round_trip_time(PeerId id) const override {
    const ENetPeer* peer = find_peer(id);
    return std::chrono::milliseconds(peer != nullptr ? peer->roundTripTime : 0);
  }

  std::size_t get_backlog_bytes(PeerId id) const override {
    const ENetPeer* peer = find_peer(id);
    return peer != nullptr ? slots_[peer->incomingPeerID].backlog_bytes : 0;
  }

  TrafficCounters get_traffic() const override {
    return {traffic_.sent_bytes + status_responder_.get_sent_bytes(), traffic_.received_bytes};
  }

  SocketAddress get_address() const override { return host_.get_socket().get_address(); }

  void wait_for_datagram(Duration timeout) override {
    if (!events_.empty()) return;
    wait_until_readable(host_->socket, timeout);
  }

 private:
  std::span<ENetPeer> get_peers() const { return {host_->peers, host_->peerCount}; }
  EnetPeerSlot& get_slot(const ENetPeer& peer) { return slots_[peer.incomingPeerID]; }

  // A PeerId is `assigned_id_count_ * slots_.size() + slot index`, so it is unique and identifies
  // its slot.
  PeerId assign_peer_id(const ENetPeer& peer) {
    EnetPeerSlot& slot = get_slot(peer);
    slot.address = host_.get_path(peer.address).remote_address;
    slot.unassigned_start_time.reset();
    return slot.id = ++assigned_id_count_ * slots_.size() + peer.incomingPeerID;
  }

  ENetPeer* find_peer(PeerId id) const {
    const std::size_t index = id % slots_.size();
    return id != 0 && slots_[index].id == id ? &host_->peers[index] : nullptr;
  }

  void report_closed(EnetPeerSlot& slot) {
    if (slot.id == 0) return;
    events_.push_back({TransportEventKind::closed, std::exchange(slot.id, 0), slot.address});
  }

  /// Sends queued packets and receives datagrams.
  void service_host() {
    active_transport = this;
    EnetHost::set_time(now_);
    has_unflushed_packets_ = false;
    for (int event_count = 0, error_count = 0;
         event_count < max_service_calls_per_poll && error_count < max_errors_per_poll;) {
      ENetEvent event{};
      const int result = enet_host_service(host_.get(), &event, 0);
      if (result == 0) break;
      ++(result < 0 ? error_count : event_count);
      if (event.type == ENET_EVENT_TYPE_CONNECT) on_connect(*event.peer);
      if (event.type == ENET_EVENT_TYPE_RECEIVE) on_receive(event);
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) report_closed(get_slot(*event.peer));
    }
    traffic_.sent_bytes += std::exchange(host_->totalSentData, 0);
    traffic_.received_bytes += std::exchange(host_->totalReceivedData, 0);
  }

  void on_connect(ENetPeer& peer) {
    EnetPeerSlot& slot = get_slot(peer);
    if (peer.channelCount < channel_count || peer.mtu < max_udp_payload_bytes) {
      report_closed(slot);
      enet_peer_disconnect_now(&peer, 0);
      return;
    }
    peer.mtu = max_udp_payload_bytes;
    // Disable ENet's throttle, which drops unreliable packets whenever the round-trip time
    // increases.
    peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    enet_peer_throttle_configure(&peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    enet_peer_timeout(&peer, 0, ack_timeout_ms, ack_timeout_ms);
    if (slot.id == 0) assign_peer_id(peer);
    events_.push_back({TransportEventKind::connected, slot.id, slot.address});
  }

  void on_receive(const ENetEvent& event) {
    const EnetPeerSlot& slot = get_slot(*event.peer);
    const ByteSpan bytes(event.packet->data, event.packet->dataLength);
    if (slot.id != 0) {
      events_.push_back({TransportEventKind::received, slot.id, slot.address,
                         static_cast<TransportChannel>(event.channelID),
                         Bytes(bytes.begin(), bytes.end())});
    }
    enet_packet_destroy(event.packet);
  }

  /// Inspects each datagram before ENet parses it. Returns true if ENet must skip the datagram.
  bool intercept_datagram() {
    const ByteSpan datagram(host_->receivedData, host_->receivedDataLength);
    const UdpPath& path = host_.get_path(host_->receivedAddress);
    if (is_status_request(datagram)) {
      if (is_source_allowed(path.remote_address.ip))
        status_responder_.handle_request(datagram, path, now_);
      return true;
    }
    if (!is_datagram_allowed(datagram)) return true;
    if (!is_from_unconnected_peer(datagram)) return false;
    if (!is_source_allowed(path.remote_address.ip)) return true;
    free_peer_slot(path.remote_address.ip);
    return false;
  }

  bool is_source_allowed(IpAddress ip) {
    if (ipv6_sources_ == Ipv6Sources::any || ip.is_ipv4()) return true;
    if (now_ >= next_interface_refresh_time_) {
      next_interface_refresh_time_ = now_ + 2s;
      interfaces_ = list_interface_addresses();
    }
    return is_on_local_network(ip, interfaces_);
  }

  /// Frees a slot if all are in use, since ENet would otherwise ignore the connection request.
  /// Evicts an unassigned peer, preferably one from `new_peer_ip`, so that a connection flood
  /// evicts its own peers first. Round-robin eviction maximizes the time that each peer has to
  /// finish connecting.
  void free_peer_slot(IpAddress new_peer_ip) {
    host_->peerCount = slots_.size();
    if (std::ranges::contains(get_peers(), ENET_PEER_STATE_DISCONNECTED, &ENetPeer::state)) return;
    for (std::size_t attempt = 0; attempt < 2 * slots_.size(); ++attempt) {
      ENetPeer& peer = get_peers()[next_eviction_index_++ % slots_.size()];
      const bool is_eligible =
          get_subscriber_prefix(host_.get_path(peer.address).remote_address.ip) ==
              get_subscriber_prefix(new_peer_ip) ||
          attempt >= slots_.size();
      if (is_eligible && get_slot(peer).id == 0) return enet_peer_reset(&peer);
    }
  }

  void update_peer_timeouts() {
    next_timeout_update_time_ = now_ + 100ms;
    for (ENetPeer& peer : get_peers()) {
      if (peer.state == ENET_PEER_STATE_DISCONNECTED) continue;
      EnetPeerSlot& slot = get_slot(peer);
      if (slot.id != 0) {
        clamp_retransmission_timeout(peer);
      } else if (!slot.unassigned_start_time || slot.connect_id != peer.connectID) {
        slot.unassigned_start_time = now_;
        slot.connect_id = peer.connectID;
      } else if (now_ - *slot.unassigned_start_time > unassigned_slot_timeout) {
        slot.unassigned_start_time.reset();
        enet_peer_reset(&peer);
      }
    }
    // ENet iterates over all peers several times per service call, so exclude the trailing free
    // slots. free_peer_slot restores `peerCount` for a new connection.
    while (host_->peerCount > 1 && get_peers().back().state == ENET_PEER_STATE_DISCONNECTED) {
      --host_->peerCount;
    }
  }

  /// The transport being serviced. ENet's intercept callback has no user data parameter.
  static inline thread_local EnetTransport* active_transport = nullptr;

  std::vector<EnetPeerSlot> slots_;  ///< Must outlive `host_`, whose packets point into it.
  EnetHost host_;
  StatusResponder status_responder_{host_.get_socket(), status_provider};
  std::size_t max_incoming_packet_bytes_;
  Ipv6Sources ipv6_sources_;
  std::vector<InterfaceAddress> interfaces_;
  Time next_interface_refresh_time_{};
  Time now_{};
  Time next_timeout_update_time_{};
  bool has_unflushed_packets_ = false;
  std::uint64_t assigned_id_count_ = 0;
  std::size_t next_eviction_index_ = 0;
  std::vector<TransportEvent> events_;
  TrafficCounters traffic_;
};

}  // namespace

std::unique_ptr<UdpTransport> open_server_transport(SocketAddress address,
                                                    Ipv6Sources ipv6_sources) {
  return std::make_unique<EnetTransport>(address, ipv6_sources);
}

std::unique_ptr<UdpTransport> open_client_transport() {
  return std::make_unique<EnetTransport>(std::nullopt, Ipv6Sources::any);
}

}  // namespace fivefold::net
