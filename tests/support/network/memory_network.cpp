// In-memory implementation of TestNetwork.
#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "tests/support/network/test_network.hpp"

namespace fivefold::test {
namespace {

using namespace std::chrono_literals;
using net::PeerId;
using net::TransportChannel;
using net::TransportEventKind;

constexpr net::SocketAddress memory_server_address{net::IpAddress::from_ipv4(0x0A000001),
                                                   net::default_port};
constexpr std::size_t enet_header_bytes = 12;

class MemoryTransport;

/// State shared by all transports of one network.
struct MemoryNetworkState {
  const LinkImpairments& impairments;
  Random random;
  Time now{};
  std::map<net::SocketAddress, MemoryTransport*> transports;
  PeerId connection_count = 0;
  std::uint32_t last_ipv4 = 0x0A000001;

  net::SocketAddress allocate_address() { return {net::IpAddress::from_ipv4(++last_ipv4), 50000}; }
};

class MemoryTransport final : public net::Transport {
 public:
  MemoryTransport(MemoryNetworkState& network, net::SocketAddress address)
      : network_(network), address_(address) {
    network_.transports[address_] = this;
  }
  ~MemoryTransport() override { network_.transports.erase(address_); }

  void change_address() {
    network_.transports.erase(std::exchange(address_, network_.allocate_address()));
    network_.transports[address_] = this;
  }

  PeerId connect_to_server(net::SocketAddress address, Time /*now*/) override {
    return add_peer(++network_.connection_count, address);
  }

  std::vector<net::TransportEvent> poll_events(Time now) override {
    std::vector<net::TransportEvent> events;
    while (!receive_queue_.empty() && receive_queue_.begin()->first <= now) {
      net::TransportEvent event =
          std::move(receive_queue_.extract(receive_queue_.begin()).mapped());
      traffic_.received_bytes += event.bytes.size() + enet_header_bytes;
      if (accept_event(event)) events.push_back(std::move(event));
    }
    return events;
  }

  void send_packet(PeerId id, TransportChannel channel, ByteSpan bytes) override {
    const auto peer = peers_.find(id);
    if (peer == peers_.end() || peer->second.close_time) return;
    net::TransportEvent packet{
        TransportEventKind::received, id, {}, channel, {bytes.begin(), bytes.end()}};
    if (channel == TransportChannel::reliable)
      return peer->second.reliable_queue.push_back(std::move(packet));
    for (const Time arrival_time : transmit_packet(peer->second, packet))
      enqueue_at_receiver(peer->second, packet, arrival_time);
  }

  void flush_packets() override {
    for (auto& [id, peer] : peers_) send_reliable_packets(peer);
    std::erase_if(peers_, [&](const auto& entry) {
      const MemoryTransportPeer& peer = entry.second;
      return peer.close_time &&
             (peer.reliable_queue.empty() || network_.now - *peer.close_time > 3s);
    });
  }

  void close_connection(PeerId id) override {
    const auto peer = peers_.find(id);
    if (peer == peers_.end() || peer->second.close_time) return;
    peer->second.reliable_queue.push_back({TransportEventKind::closed, id});
    peer->second.close_time = network_.now;
  }

  bool has_closing_connections() const override {
    return std::ranges::any_of(peers_,
                               [](auto& entry) { return entry.second.close_time.has_value(); });
  }
  Duration get_round_trip_time(PeerId /*peer*/) const override {
    return network_.impairments.round_trip_time;
  }
  std::size_t get_backlog_bytes(PeerId id) const override {
    std::size_t byte_count = 0;
    if (const auto peer = peers_.find(id); peer != peers_.end()) {
      for (const net::TransportEvent& packet : peer->second.reliable_queue)
        byte_count += packet.bytes.size();
    }
    return byte_count;
  }
  net::TrafficCounters get_traffic() const override { return traffic_; }

 private:
  struct MemoryTransportPeer {
    net::SocketAddress address;
    ImpairmentModel impairment_model;
    std::deque<net::TransportEvent> reliable_queue;  ///< Packets not yet transmitted successfully.
    Time resend_time{};
    Time last_arrival_time{};
    bool is_connected = false;
    std::optional<Time> close_time;
  };

  PeerId add_peer(PeerId id, net::SocketAddress remote_address) {
    peers_.emplace(id, MemoryTransportPeer{remote_address,
                                           ImpairmentModel(Random(network_.random.next_uint64())),
                                           {{TransportEventKind::connected, id}}});
    return id;
  }

  /// Updates the connection state for `event`. Returns whether poll_events() reports it.
  bool accept_event(const net::TransportEvent& event) {
    if (event.kind == TransportEventKind::connected && address_ == memory_server_address)
      add_peer(event.peer, event.address);
    const auto it = peers_.find(event.peer);
    if (it == peers_.end()) return false;
    MemoryTransportPeer& peer = it->second;
    peer.is_connected |= event.kind == TransportEventKind::connected;
    const bool is_accepted = peer.is_connected && peer.address == event.address && !peer.close_time;
    if (is_accepted && event.kind == TransportEventKind::closed) peers_.erase(it);
    return is_accepted;
  }

  /// Simulates head-of-line blocking: a lost packet blocks later packets until it is retransmitted.
  void send_reliable_packets(MemoryTransportPeer& peer) {
    while (!peer.reliable_queue.empty() && network_.now >= peer.resend_time) {
      const auto arrival_times = transmit_packet(peer, peer.reliable_queue.front());
      if (arrival_times.empty()) {
        peer.resend_time = network_.now + network_.impairments.round_trip_time * 3 / 2 + 50ms;
        return;
      }
      peer.last_arrival_time = std::max(peer.last_arrival_time, arrival_times.front());
      enqueue_at_receiver(peer, std::move(peer.reliable_queue.front()), peer.last_arrival_time);
      peer.reliable_queue.pop_front();
    }
  }

  /// Counts `packet` as sent, and returns the arrival times to pass to enqueue_at_receiver().
  std::vector<Time> transmit_packet(MemoryTransportPeer& peer, const net::TransportEvent& packet) {
    const std::size_t size = packet.bytes.size() + enet_header_bytes;
    traffic_.sent_bytes += size;
    return peer.impairment_model.sample_arrival_times(
        network_.impairments, std::min(size, net::max_udp_payload_bytes), network_.now);
  }

  void enqueue_at_receiver(const MemoryTransportPeer& peer, net::TransportEvent packet,
                           Time arrival_time) {
    const auto transport = network_.transports.find(peer.address);
    if (transport == network_.transports.end()) return;
    packet.address = address_;
    transport->second->receive_queue_.emplace(arrival_time, std::move(packet));
  }

  MemoryNetworkState& network_;
  net::SocketAddress address_;
  /// A connection has the same id on both endpoints.
  std::map<PeerId, MemoryTransportPeer> peers_;
  std::multimap<Time, net::TransportEvent> receive_queue_;
  net::TrafficCounters traffic_;
};

class MemoryNetwork final : public TestNetwork {
 public:
  explicit MemoryNetwork(std::uint64_t seed) : network_{impairments, Random(seed)} {}

  net::Transport& get_server_transport() override { return server_; }
  net::SocketAddress get_server_address() const override { return memory_server_address; }
  std::unique_ptr<net::Transport> create_client_transport() override {
    return std::make_unique<MemoryTransport>(network_, network_.allocate_address());
  }
  void advance_time(Time now) override { network_.now = now; }
  void change_client_addresses() override {
    for (const auto& [address, transport] : std::map(network_.transports)) {
      if (transport != &server_) transport->change_address();
    }
  }

 private:
  MemoryNetworkState network_;
  MemoryTransport server_{network_, memory_server_address};
};

}  // namespace

std::unique_ptr<TestNetwork> make_memory_network(std::uint64_t seed) {
  return std::make_unique<MemoryNetwork>(seed);
}

}  // namespace fivefold::test
