#include <algorithm>

#include "shared/net/packet_filter.hpp"
#include "shared/net/status_query.hpp"
#include "shared/protocol/input_packet.hpp"
#include "tests/fuzz/targets/packet_sequence.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/network/test_identity.hpp"
#include "tests/support/network/test_network.hpp"

namespace fivefold::fuzz {
namespace {

/// Returns true for a valid `message` or `datagram` packet. Passes the other kinds to the
/// connectionless parsers, only for coverage, and returns false.
bool can_parse_packet(const FuzzPacket& packet) {
  switch (packet.kind) {
    case FuzzPacketKind::message:
      return protocol::decode_client_message(packet.bytes).has_value();
    case FuzzPacketKind::datagram:
      return packet.bytes.size() <= net::max_unreliable_plaintext_bytes &&
             protocol::decode_input_packet(packet.bytes).has_value();
    default:
      if (net::is_status_request(packet.bytes)) net::make_status_response(packet.bytes, {});
      if (net::is_datagram_allowed(packet.bytes)) net::is_from_unconnected_peer(packet.bytes);
      return false;
  }
}

/// Sends `packets` to an in-memory GameServer, which has a password if the first packet is a join
/// request with a credential. Returns true if afterward the client has a player slot, or,
/// because no input can contain a valid proof, if it has none on a server with a password.
bool replay_on_server(std::span<const FuzzPacket> packets) {
  const net::Identity identity = test::make_test_identity("fuzz");
  const auto network = test::make_memory_network(1);
  const auto first_message = protocol::decode_client_message(packets.front().bytes).value();
  const auto* request = std::get_if<protocol::JoinRequestMessage>(&first_message);
  const bool has_credential =
      request != nullptr && request->credential != protocol::CredentialKind::none;
  GameServer server(
      network->get_server_transport(),
      {.access = {has_credential ? "password" : "", net::InviteToken{}}, .identity = identity},
      make_small_match());
  const auto transport = network->create_client_transport();
  net::SecureEndpoint client(*transport, net::EndpointRole::client, identity,
                             {protocol::protocol_version, ""});
  Time now{};
  const auto run_tick = [&] {
    transport->flush_packets();
    network->advance_time(now += TickScheduler::tick_period);
    server.update_server(now);
    return client.poll_events(now);
  };
  const net::PeerId peer = client.connect_to_server(network->get_server_address(), now);
  while (run_tick().empty()) continue;

  for (const FuzzPacket& packet : packets) {
    const bool is_reliable = packet.kind == FuzzPacketKind::message;
    client.send_packet(
        peer, is_reliable ? net::TransportChannel::reliable : net::TransportChannel::unreliable,
        packet.bytes);
    run_tick();
  }
  return server.get_players().size() == (has_credential ? 0 : 1);
}

bool run_server_target(ByteSpan input) {
  const std::vector<FuzzPacket> packets = parse_packet_sequence(input);
  const bool is_handshake_pending = feed_handshake_packets(net::EndpointRole::server, packets);
  // Creating a match is much slower than parsing a packet, and the server does not process a
  // malformed packet further, so replay only sequences in which every packet parses.
  const bool can_replay = std::ranges::count_if(packets, can_parse_packet) == std::ssize(packets) &&
                          !packets.empty() && packets.front().kind == FuzzPacketKind::message;
  return can_replay ? replay_on_server(packets) : is_handshake_pending;
}

std::vector<Bytes> make_server_seeds() {
  Bytes packet_sequence;
  const auto append_message = [&](protocol::ClientMessage message) {
    append_packet(packet_sequence, FuzzPacketKind::message,
                  protocol::encode_message(std::move(message)));
  };
  append_message(protocol::JoinRequestMessage{"Ana"});
  append_message(PlayerCommand{command::SetReady{}});
  std::vector<Bytes> seeds{make_handshake_sequence(), packet_sequence};

  protocol::InputPacket input_packet{.epoch = 1};
  for (std::uint32_t sequence = 1; sequence <= 12; ++sequence) {
    input_packet.inputs.push_back(
        {sequence, 127, -20, 300, 40, {true, true, true, sequence == 6}, 2});
    input_packet.acks.latest_sequence = sequence / 8;
    append_packet(packet_sequence, FuzzPacketKind::datagram,
                  protocol::encode_message(input_packet));
  }
  seeds.push_back(packet_sequence);
  append_message(protocol::ChatRequestMessage{"héllo 안녕"});
  for (const PlayerCommand& command : std::vector<PlayerCommand>{
           command::VoteToStart{}, command::PickCard{1, 2}, command::RerollOffer{1},
           command::SetPaused{true}, command::SpectateNext{}}) {
    append_message(command);
  }
  seeds.push_back(packet_sequence);
  packet_sequence.clear();
  const net::CpaceExchange exchange(net::EndpointRole::client, {}, net::CryptoKey{1});
  append_message(protocol::JoinRequestMessage{"Ana", protocol::CredentialKind::password,
                                              exchange.get_share()});
  append_message(protocol::CredentialProofMessage{});
  seeds.push_back(packet_sequence);
  // An ENet datagram with a truncated SEND_RELIABLE command, for the packet filter.
  append_packet(seeds.front(), FuzzPacketKind::status,
                Bytes{0x80, 0, 0, 0, 6, 0, 0, 1, 0, 8, 1, 2, 3});
  return seeds;
}

}  // namespace

const FuzzTarget server_target{"server", run_server_target, make_server_seeds};

}  // namespace fivefold::fuzz
