// Tests of Transport and SecureEndpoint, over loopback sockets and over the in-memory network.
#include <algorithm>
#include <functional>

#include <enet/enet.h>

#include "shared/net/enet_host.hpp"
#include "shared/net/enet_transport.hpp"
#include "shared/net/packet_filter.hpp"
#include "shared/net/secure_endpoint.hpp"
#include "shared/net/status_query.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"
#include "tests/support/network/test_network.hpp"

namespace fivefold::net {
namespace {

using namespace std::chrono_literals;

/// A client endpoint that is connecting to a server endpoint, with the events that each has
/// reported.
struct EndpointPairFixture {
  explicit EndpointPairFixture(std::unique_ptr<test::TestNetwork> test_network,
                               std::uint16_t client_protocol_version = 7)
      : network(std::move(test_network)),
        client(*client_transport, EndpointRole::client, test::make_test_identity("client"),
               {client_protocol_version, "1.0"}) {
    network->advance_time(now);
    server_peer = client.connect_to_server(network->get_server_address(), now);
  }

  void run_for(Duration duration) {
    for (const Time end_time = now + duration; now < end_time;) {
      network->advance_time(now += 5ms);
      std::ranges::move(server.poll_events(now), std::back_inserter(server_events));
      network->get_server_transport().flush_packets();
      if (!should_poll_client) continue;
      std::ranges::move(client.poll_events(now), std::back_inserter(client_events));
      client_transport->flush_packets();
    }
  }

  /// Runs until the connection is established, and returns the server's PeerId for the client.
  PeerId complete_handshake() {
    for (int attempt = 0; attempt < 40 && server_events.empty(); ++attempt) run_for(100ms);
    REQUIRE(server_events.at(0).kind == ConnectionEventKind::established);
    const PeerId peer = server_events[0].peer;
    server_events.clear();
    client_events.clear();
    return peer;
  }

  std::unique_ptr<test::TestNetwork> network;
  std::unique_ptr<Transport> client_transport = network->create_client_transport();
  SecureEndpoint server{network->get_server_transport(),
                        EndpointRole::server,
                        test::make_test_identity("server"),
                        {7, "2.0"}};
  SecureEndpoint client;
  Time now{1h};
  PeerId server_peer = 0;
  bool should_poll_client = true;
  std::vector<ConnectionEvent> server_events;
  std::vector<ConnectionEvent> client_events;
};

AddressResolver make_resolver(SocketAddress address) {
  return AddressResolver({{format_ip(address.ip), address.port}});
}

/// A server transport without a SecureEndpoint.
struct TransportOnlyServer {
  TransportOnlyServer() {
    transport->status_provider = [] { return Bytes(max_status_payload_bytes, 5); };
  }
  SocketAddress get_address() const { return {loopback_ip, transport->get_port()}; }

  /// Polls the transport until `is_done()` returns true. Returns false after a 60 s timeout.
  bool poll_until(const std::function<bool()>& is_done) {
    for (const Time deadline = Clock::now() + 60s; Clock::now() < deadline;
         transport->wait_for_datagram(1ms)) {
      std::ranges::move(transport->poll_events(Time(1h)), std::back_inserter(events));
      if (is_done()) return true;
    }
    return false;
  }

  std::unique_ptr<UdpTransport> transport = open_server_transport({loopback_ip, 0});
  std::vector<TransportEvent> events;
};

}  // namespace

TEST_CASE("The handshake reports the peer's public key to each endpoint") {
  const auto make_network = GENERATE(&test::make_memory_network, &test::make_socket_network);
  EndpointPairFixture fixture(make_network(1));
  fixture.run_for(200ms);
  CHECK(fixture.server_events.at(0).public_key == test::make_test_identity("client").public_key);
  CHECK(fixture.client_events.at(0).public_key == test::make_test_identity("server").public_key);
}

TEST_CASE("Endpoints with different protocol versions report only version_mismatch") {
  const auto make_network = GENERATE(&test::make_memory_network, &test::make_socket_network);
  EndpointPairFixture fixture(make_network(1), 8);
  fixture.run_for(1s);
  REQUIRE(fixture.server_events.size() == 1);
  REQUIRE(fixture.client_events.size() == 1);
  CHECK(fixture.server_events[0].kind == ConnectionEventKind::version_mismatch);
  CHECK(fixture.server_events[0].version.protocol == 8);
  CHECK(fixture.server_events[0].version.release == "1.0");
  CHECK(fixture.client_events[0].kind == ConnectionEventKind::version_mismatch);
  CHECK(fixture.client_events[0].version.protocol == 7);
  CHECK(fixture.client_events[0].version.release == "2.0");
}

TEST_CASE(
    "Reliable packets arrive once and in order on an impaired link, before the closed event") {
  const auto make_network = GENERATE(&test::make_memory_network, &test::make_socket_network);
  EndpointPairFixture fixture(make_network(2));
  const PeerId peer = fixture.complete_handshake();
  fixture.network->impairments = test::make_severe_impairments();
  for (std::uint8_t packet_index = 0; packet_index < 100; ++packet_index) {
    fixture.server.send_packet(peer, TransportChannel::reliable,
                               Bytes(1 + packet_index * 40, packet_index));
    fixture.run_for(300ms);
  }
  fixture.run_for(10s);
  fixture.network->impairments = {};
  fixture.server.send_packet(peer, TransportChannel::reliable, Bytes(1 + 100 * 40, 100));
  fixture.server.close_connection(peer);
  fixture.run_for(1s);
  REQUIRE(fixture.client_events.size() == 102);
  for (std::uint8_t packet_index = 0; packet_index <= 100; ++packet_index) {
    CHECK(fixture.client_events[packet_index].bytes == Bytes(1 + packet_index * 40, packet_index));
  }
  CHECK(fixture.client_events.back().kind == ConnectionEventKind::closed);
  CHECK_FALSE(fixture.network->get_server_transport().has_closing_connections());
}

TEST_CASE("Maximum-size packets arrive over a link that drops datagrams above 1200 bytes") {
  EndpointPairFixture fixture(test::make_socket_network(1));
  fixture.network->impairments.max_datagram_bytes = 1200;
  const PeerId peer = fixture.complete_handshake();
  fixture.server.send_packet(peer, TransportChannel::reliable,
                             Bytes(max_downstream_packet_bytes - auth_tag_bytes, 1));
  fixture.server.send_packet(peer, TransportChannel::unreliable,
                             Bytes(max_unreliable_plaintext_bytes, 2));
  fixture.client.send_packet(fixture.server_peer, TransportChannel::reliable,
                             Bytes(max_upstream_packet_bytes - auth_tag_bytes, 3));
  fixture.client.send_packet(fixture.server_peer, TransportChannel::unreliable,
                             Bytes(max_unreliable_plaintext_bytes, 4));
  for (int attempt = 0; attempt < 60 && fixture.client_events.size() < 2; ++attempt)
    fixture.run_for(1s);
  CHECK(fixture.client_events.size() == 2);
  CHECK(fixture.server_events.size() == 2);
}

TEST_CASE("Unreliable packets are neither retransmitted nor blocked by a lost reliable packet") {
  EndpointPairFixture fixture(test::make_socket_network(1));
  const PeerId peer = fixture.complete_handshake();
  fixture.network->impairments.loss_probability = 1;
  fixture.server.send_packet(peer, TransportChannel::reliable, Bytes(1000, 1));
  fixture.server.send_packet(peer, TransportChannel::unreliable,
                             Bytes(max_unreliable_plaintext_bytes, 2));
  fixture.run_for(20ms);
  fixture.network->impairments = {.max_datagram_bytes = 500};
  fixture.server.send_packet(peer, TransportChannel::unreliable, Bytes{3});
  fixture.run_for(50ms);
  fixture.network->impairments = {};
  fixture.run_for(4s);
  REQUIRE(fixture.client_events.size() == 2);
  CHECK(fixture.client_events[0].bytes == Bytes{3});
  CHECK(fixture.client_events[1].channel == TransportChannel::reliable);
}

TEST_CASE(
    "A reliable packet that is lost for 25 s or more arrives within 1.2 s after the loss ends") {
  const Duration outage_duration = GENERATE(range(0, 4)) * 500ms + 25s;
  EndpointPairFixture fixture(test::make_socket_network(1));
  const PeerId peer = fixture.complete_handshake();
  fixture.network->impairments.max_datagram_bytes = 500;
  fixture.server.send_packet(peer, TransportChannel::reliable, Bytes(1000, 1));
  fixture.run_for(outage_duration);
  fixture.network->impairments = {};
  fixture.run_for(1200ms);
  REQUIRE(fixture.client_events.size() == 1);
  CHECK(fixture.client_events[0].kind == ConnectionEventKind::received);
}

TEST_CASE("No unreliable packet is dropped when the round-trip time rises from 50 to 150 ms") {
  EndpointPairFixture fixture(test::make_socket_network(1));
  fixture.network->impairments.round_trip_time = 50ms;
  const PeerId peer = fixture.complete_handshake();
  for (int packet_index = 0; packet_index < 600; ++packet_index) {
    if (packet_index == 300) fixture.network->impairments.round_trip_time = 150ms;
    fixture.server.send_packet(peer, TransportChannel::unreliable, Bytes{1});
    fixture.run_for(50ms);
  }
  fixture.run_for(1s);
  CHECK(fixture.client_events.size() == 600);
}

TEST_CASE("An idle connection stays open, and both endpoints time out during an outage") {
  const auto make_network = GENERATE(&test::make_memory_network, &test::make_socket_network);
  EndpointPairFixture fixture(make_network(1));
  fixture.complete_handshake();
  fixture.run_for(30s);
  CHECK(fixture.client_events.size() + fixture.server_events.size() == 0);
  fixture.network->impairments.loss_probability = 1;
  fixture.run_for(server_idle_timeout + 100ms);
  CHECK(fixture.client_events.at(0).kind == ConnectionEventKind::timed_out);
  CHECK(fixture.server_events.at(0).kind == ConnectionEventKind::timed_out);
}

TEST_CASE("A forged unreliable packet is ignored, and a forged reliable one ends the connection") {
  EndpointPairFixture fixture(test::make_memory_network(1));
  fixture.complete_handshake();
  fixture.client_transport->send_packet(fixture.server_peer, TransportChannel::unreliable,
                                        Bytes(40, 9));
  fixture.run_for(100ms);
  CHECK(fixture.server_events.empty());
  fixture.client_transport->send_packet(fixture.server_peer, TransportChannel::reliable,
                                        Bytes(40, 9));
  fixture.run_for(100ms);
  CHECK(fixture.server_events.at(0).kind == ConnectionEventKind::authentication_failed);
}

TEST_CASE("A connection is closed when its backlog would exceed max_backlog_bytes") {
  EndpointPairFixture fixture(test::make_socket_network(1));
  const PeerId peer = fixture.complete_handshake();
  fixture.should_poll_client = false;
  const Bytes large_payload(max_backlog_bytes / 16 + 1);
  for (std::size_t queued_bytes = 0; queued_bytes <= max_backlog_bytes;
       queued_bytes += large_payload.size()) {
    CHECK(fixture.server_events.empty());
    fixture.server.send_packet(peer, TransportChannel::reliable, large_payload);
    fixture.run_for(5ms);
  }
  CHECK(fixture.server_events.at(0).kind == ConnectionEventKind::closed);
}

TEST_CASE("The server disconnects a client that requests too few channels or too small an MTU") {
  const bool has_one_channel = GENERATE(false, true);
  TransportOnlyServer server;
  EnetHost host(std::nullopt, 1, 0);
  // ENet 1.3.17 requests the MTU of the ENetPeer, and 1.3.18 that of the ENetHost.
  if (!has_one_channel) host->mtu = host->peers[0].mtu = 600;
  const ENetAddress address = host.to_enet_address({server.get_address()});
  enet_host_connect(host.get(), &address, has_one_channel ? 1 : 2, 0);
  CHECK(server.poll_until([&] {
    ENetEvent event{};
    return enet_host_service(host.get(), &event, 0) > 0 && event.type == ENET_EVENT_TYPE_DISCONNECT;
  }));
  CHECK(server.events.empty());
}

TEST_CASE("is_datagram_allowed rejects ENet commands with a high memory cost for their size") {
  // Each datagram has a valid acknowledgment command before the command under test.
  const auto is_command_allowed = [](std::uint8_t command_type, Bytes fields,
                                     std::size_t payload_size) {
    Bytes datagram{0, 0, ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 0, 0, 0, 0, 0, 0, 0, command_type, 0,
                   0, 1};
    std::ranges::copy(fields, std::back_inserter(datagram));
    datagram.resize(datagram.size() + payload_size);
    return is_datagram_allowed(datagram);
  };
  CHECK(is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, {0, 16}, 16));
  CHECK_FALSE(is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, {0, 0}, 0));
  CHECK_FALSE(is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, {0}, 0));
  CHECK_FALSE(is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, {0, 1, 0, 16}, 16));
  // Fields: start sequence, data length, fragment count, fragment number, total length, offset.
  const auto make_fragment_fields = [](std::uint8_t count_high_byte, std::uint8_t count_low_byte) {
    return Bytes{0, 1, 0, 1, 0, 0, count_high_byte, count_low_byte, 0, 0, 0, 0, 0, 0,
                 8, 0, 0, 0, 0, 0};
  };
  CHECK(is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, make_fragment_fields(0, 2), 1));
  CHECK_FALSE(
      is_command_allowed(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, make_fragment_fields(200, 2), 1));
}

TEST_CASE("A handshake completes despite a flood of incomplete handshakes from another address") {
  EndpointPairFixture fixture(test::make_memory_network(1));
  fixture.network->impairments.round_trip_time = 400ms;
  const auto flooding_client = fixture.network->create_client_transport();
  for (int connection_index = 0; connection_index < 2000; ++connection_index) {
    flooding_client->connect_to_server(fixture.network->get_server_address(), fixture.now);
    flooding_client->flush_packets();
    if (connection_index % 5 == 0) fixture.run_for(5ms);
  }
  CHECK(std::ranges::count(fixture.server_events, ConnectionEventKind::established,
                           &ConnectionEvent::kind) == 1);
  CHECK(fixture.server_events.size() > 1000);
}

TEST_CASE("open_server_transport reports the address and a hint when the port is in use") {
  const TransportOnlyServer server;
  CHECK_THROWS_WITH(
      open_server_transport(server.get_address()),
      contains_text(to_string(server.get_address())) && contains_text("choose another port"));
}

TEST_CASE("The server responds to a status query after receiving an oversized datagram") {
  TransportOnlyServer server;
  UdpSocket({loopback_ip, 0}).send_to(server.get_address(), Bytes(9000));
  auto response =
      std::async(std::launch::async, query_server_status, make_resolver(server.get_address()), 60s);
  REQUIRE(server.poll_until([&] { return response.wait_for(0s) == std::future_status::ready; }));
  CHECK(response.get() == Bytes(max_status_payload_bytes, 5));
}

TEST_CASE("Status responses are rate-limited and no larger than their requests") {
  const UdpSocket client_socket({loopback_ip, 0});
  StatusQuery().send_request(client_socket.get_address());
  const Bytes request = client_socket.receive_datagram(60s).value().bytes;

  TransportOnlyServer server;
  std::size_t client_sent_bytes = 0;
  const auto send_request = [&](ByteSpan bytes) {
    client_socket.send_to(server.get_address(), bytes);
    client_sent_bytes += bytes.size();
    REQUIRE(server.poll_until(
        [&] { return server.transport->get_traffic().received_bytes == client_sent_bytes; }));
  };
  send_request(ByteSpan(request).first(request.size() - 1));
  CHECK(server.transport->get_traffic().sent_bytes == 0);
  send_request(request);
  CHECK(client_socket.receive_datagram(60s).value().bytes.size() <= request.size());
  for (int count = 0; count < 100; ++count) send_request(request);
  CHECK(server.transport->get_traffic().sent_bytes == 40 * request.size());
}

TEST_CASE("query_server_status times out when no server responds") {
  const UdpSocket unresponsive_socket({loopback_ip, 0});
  CHECK_FALSE(query_server_status(make_resolver(unresponsive_socket.get_address()), 50ms));
}

}  // namespace fivefold::net
