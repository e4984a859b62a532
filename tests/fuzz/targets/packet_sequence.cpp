#include "tests/fuzz/targets/packet_sequence.hpp"

#include <algorithm>

#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::fuzz {

std::vector<FuzzPacket> parse_packet_sequence(ByteSpan sequence) {
  constexpr std::size_t header_size = 3;
  constexpr std::size_t max_packet_count = 200;
  std::vector<FuzzPacket> packets;
  while (sequence.size() > header_size && packets.size() < max_packet_count) {
    const auto kind =
        static_cast<FuzzPacketKind>(sequence[0] % static_cast<int>(FuzzPacketKind::count));
    const auto length =
        std::clamp<std::size_t>(sequence[1] | sequence[2] << 8, 1, sequence.size() - header_size);
    packets.push_back({kind, sequence.subspan(header_size, length)});
    sequence = sequence.subspan(header_size + length);
  }
  return packets;
}

void append_packet(Bytes& sequence, FuzzPacketKind kind, ByteSpan bytes) {
  sequence.push_back(static_cast<std::uint8_t>(kind));
  sequence.push_back(static_cast<std::uint8_t>(bytes.size()));
  sequence.push_back(static_cast<std::uint8_t>(bytes.size() >> 8));
  sequence.append_range(bytes);
}

bool feed_handshake_packets(net::EndpointRole role, std::span<const FuzzPacket> packets) {
  if (!std::ranges::contains(packets, FuzzPacketKind::raw, &FuzzPacket::kind)) return true;
  const Time now{};
  const auto network = test::make_memory_network(1);
  const auto client = network->create_client_transport();
  const bool is_server = role == net::EndpointRole::server;
  net::Transport& local_transport = is_server ? network->get_server_transport() : *client;
  net::Transport& remote_transport = is_server ? *client : network->get_server_transport();
  net::SecureEndpoint endpoint(local_transport, role, test::make_test_identity("fuzz"),
                               {protocol::protocol_version, ""});
  const net::PeerId peer = is_server
                               ? client->connect_to_server(network->get_server_address(), now)
                               : endpoint.connect_to_server(network->get_server_address(), now);

  bool is_handshake_pending = true;
  const auto exchange_packets = [&] {
    local_transport.flush_packets();
    remote_transport.poll_events(now);
    remote_transport.flush_packets();
    if (!endpoint.poll_events(now).empty()) is_handshake_pending = false;
  };
  exchange_packets();
  for (const FuzzPacket& packet : packets) {
    if (packet.kind != FuzzPacketKind::raw) continue;
    remote_transport.send_packet(peer, net::TransportChannel::reliable, packet.bytes);
    exchange_packets();
  }
  return is_handshake_pending;
}

Bytes make_handshake_sequence() {
  Bytes packet{
      'F', 'I', 'V', 'E', protocol::protocol_version & 255, protocol::protocol_version >> 8,
      1,   '0'};
  packet.append_range(test::make_test_identity("ephemeral").public_key);
  Bytes sequence;
  append_packet(sequence, FuzzPacketKind::raw, packet);
  return sequence;
}

HostedMatch make_small_match() {
  static const HostedMatch cached_match = test::make_hosted_match(
      {.rules = "match.transition_time = 0.02",
       .arena = test::make_empty_arena(1400),
       .practice = {.start_seconds = 479.9F, .maintained_enemy_count = 12}});
  return {cached_match.mode, cached_match.map, cached_match.layers, cached_match.config};
}

}  // namespace fivefold::fuzz
