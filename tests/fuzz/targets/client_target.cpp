#include "client/connection/server_connection.hpp"
#include "client/prediction/frame_builder.hpp"
#include "shared/core/error.hpp"
#include "tests/fuzz/targets/packet_sequence.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace fivefold::fuzz {
namespace {

const HostedMatch& get_cached_match() {
  static const HostedMatch match = make_small_match();
  return match;
}

/// Client state after a JoinAcceptedMessage.
struct FuzzClient {
  FuzzClient(const std::shared_ptr<const Rules>& rules, std::shared_ptr<const Arena> arena,
             std::uint8_t epoch)
      : receiver(rules, epoch), frame_builder(rules, std::move(arena), receiver, stats) {}

  std::optional<Bytes> build_next_frame() {
    now += std::chrono::milliseconds(25);
    return frame_builder.build_frame(now, {{1, 0}, {200, 100}, {true, true, true, true}});
  }

  protocol::SnapshotReceiver receiver;
  FrameBuilderStatistics stats;
  FrameBuilder frame_builder;
  Time now{};
};

/// Returns false if the message is invalid.
bool handle_server_message(ByteSpan bytes, CredentialProver& prover) {
  const auto message = protocol::decode_server_message(bytes);
  if (!message) return false;
  if (const auto* disconnect_message = std::get_if<protocol::DisconnectMessage>(&*message))
    ConnectionError::from_disconnect_message(*disconnect_message);
  if (const auto* proof = std::get_if<protocol::CredentialProofMessage>(&*message))
    prover.verify_server(*proof);
  const auto* challenge = std::get_if<protocol::CredentialChallengeMessage>(&*message);
  if (challenge == nullptr) return true;
  prover.make_join_request("Ana", {});
  return prover.compute_proof(*challenge).has_value();
}

/// Returns false if the description is invalid. A valid one replaces `client`.
bool handle_match_description(ByteSpan bytes, std::optional<FuzzClient>& client) {
  // A fuzzer cannot usefully mutate compressed data, so the uncompressed form is accepted too.
  auto description = protocol::decompress_match_description(bytes);
  if (!description) description = protocol::decode_match_description(bytes);
  if (!description) return false;
  try {
    const JoinedMatch joined_match({.epoch = 1}, std::move(*description));
    client.emplace(joined_match.rules, joined_match.arena, 1);
    return true;
  } catch (const UserError&) {
    return false;
  }
}

bool run_client_target(ByteSpan input) {
  const std::vector<FuzzPacket> packets = parse_packet_sequence(input);
  feed_handshake_packets(net::EndpointRole::client, packets);
  std::optional<FuzzClient> client(std::in_place, get_cached_match().config.rules,
                                   get_cached_match().config.arena, 1);
  CredentialProver prover(protocol::CredentialKind::password, as_byte_span("password"));
  bool is_valid = true;
  for (const FuzzPacket& packet : packets) {
    if (packet.kind == FuzzPacketKind::message) {
      is_valid &= handle_server_message(packet.bytes, prover);
    } else if (packet.kind == FuzzPacketKind::description) {
      is_valid &= handle_match_description(packet.bytes, client);
    } else if (packet.kind == FuzzPacketKind::status) {
      is_valid &= protocol::decode_status(packet.bytes).has_value();
    } else if (packet.kind == FuzzPacketKind::datagram) {
      is_valid &=
          client->receiver.receive_packet(packet.bytes) == protocol::ReceiveResult::accepted;
      client->build_next_frame();
    }
  }
  return is_valid;
}

/// Returns `sequence` followed by the datagrams that a real server sends to the first of two
/// players during `tick_count` ticks.
Bytes append_snapshots(Bytes sequence, int tick_count) {
  const HostedMatch match = make_small_match();
  simulation::Simulation& simulation = *match.simulation;
  for (const char* name : {"Ana", "Ben"}) {
    simulation.execute_command(simulation.add_player(name, name).value(), command::SetReady{});
  }
  Replicator replicator(match.config.rules, 1, 0);
  FuzzClient client(match.config.rules, match.config.arena, 1);
  for (int tick = 0; tick < tick_count; ++tick) {
    const InputFrame input{
        static_cast<std::uint32_t>(tick + 1), 0, 60, 300, 0, {true, true, true}, tick};
    simulation.run_tick(std::vector<simulation::PlayerInput>{{0, input}, {1, input}});
    for (const Bytes& datagram : replicator.replicate_tick(simulation, 0)) {
      append_packet(sequence, FuzzPacketKind::datagram, datagram);
      client.receiver.receive_packet(datagram);
      replicator.receive_input_packet(client.receiver.make_input_packet({}));
    }
  }
  return sequence;
}

std::vector<Bytes> make_client_seeds() {
  const auto encode_as_sequence = [](protocol::ServerMessage message) {
    Bytes sequence;
    append_packet(sequence, FuzzPacketKind::message, protocol::encode_message(std::move(message)));
    return sequence;
  };
  ArenaDefinition arena_definition = get_cached_match().config.arena->get_definition();
  arena_definition.walls.push_back({{100, 100}, {300, 100}, {200, 300}});
  const protocol::MatchDescription description{.rules_layers = get_cached_match().layers,
                                               .arena = arena_definition};
  Bytes description_sequence;
  append_packet(description_sequence, FuzzPacketKind::description,
                protocol::encode_match_description(description));
  Bytes compressed_sequence;
  append_packet(compressed_sequence, FuzzPacketKind::description,
                protocol::compress_match_description(description));
  const net::CpaceExchange exchange(net::EndpointRole::server, {}, net::CryptoKey{1});
  const protocol::MatchResultsMessage match_results{{.players = {{.profile = {.name = "Ana"}}}},
                                                    {{.player_names = {"Ana", "Ben"}}}};
  Bytes status_sequence;
  append_packet(status_sequence, FuzzPacketKind::status,
                protocol::encode_message(
                    protocol::ServerStatusMessage{.name = "Server", .max_player_count = 4}));
  return {
      make_handshake_sequence(),
      status_sequence,
      encode_as_sequence(protocol::DisconnectMessage{protocol::DisconnectReason::kicked, "idle"}),
      encode_as_sequence(protocol::ChatMessage{0, "Ana", "héllo"}),
      encode_as_sequence(match_results),
      encode_as_sequence(
          protocol::JoinAcceptedMessage{.server_name = "Server", .description_bytes = 9}),
      encode_as_sequence(protocol::DescriptionChunkMessage{Bytes(9)}),
      encode_as_sequence(protocol::CredentialChallengeMessage{exchange.get_share()}),
      compressed_sequence,
      append_snapshots(description_sequence, 12),
      append_snapshots({}, 4),
      append_snapshots({}, 20),
      append_snapshots({}, 90)};
}

}  // namespace

const FuzzTarget client_target{"client", run_client_target, make_client_seeds};

}  // namespace fivefold::fuzz
