#include <algorithm>
#include <set>

#include "shared/core/random.hpp"
#include "shared/net/cipher.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::net {
namespace {

Bytes to_bytes(std::string_view text) { return {text.begin(), text.end()}; }
Identity parse_identity(std::string_view hex) {
  return Identity::from_secret_key(parse_key(hex).value());
}

/// Formats the last 32 bytes of `message`. In an encrypted message they include the authentication
/// tag, which depends on all preceding data.
std::string format_suffix_hex(const Bytes& message) {
  CryptoKey suffix{};
  std::copy(message.end() - suffix.size(), message.end(), suffix.begin());
  return to_hex(suffix);
}

struct HandshakePair {
  NoiseHandshake client{
      EndpointRole::client, test::make_test_identity("c"), test::make_test_identity("ce"), {}};
  NoiseHandshake server{
      EndpointRole::server, test::make_test_identity("s"), test::make_test_identity("se"), {}};

  NoiseHandshake& get_writer(int message_index) { return message_index == 1 ? server : client; }
  NoiseHandshake& get_reader(int message_index) { return message_index == 1 ? client : server; }
};

struct CipherPair {
  PacketCipher sender{{CryptoKey{1}, CryptoKey{2}}};
  PacketCipher receiver{{CryptoKey{2}, CryptoKey{1}}};
};

}  // namespace

// The keys and expected values are from the Cacophony test vectors for
// Noise_XX_25519_ChaChaPoly_SHA256.
TEST_CASE("NoiseHandshake matches the published test vector") {
  const Bytes prologue = to_bytes("John Galt");
  const Identity client_identity =
      parse_identity("e61ef9919cde45dd5f82166404bd08e38bceb5dfdfded0a34c8df7ed542214d1");
  const Identity server_identity =
      parse_identity("4a3acbfdb163dec651dfa3194dece676d437029c62a408b4c5ea9114246e4893");
  NoiseHandshake client(
      EndpointRole::client, client_identity,
      parse_identity("893e28b9dc6ca8d611ab664754b8ceb7bac5117349a4439a6b0569da977c464a"), prologue);
  NoiseHandshake server(
      EndpointRole::server, server_identity,
      parse_identity("bbdb4cdbd309f1a1f2e1456967fe288cadd6f712d65dc7b7793d5e63da6b375b"), prologue);

  const auto exchange_message = [](NoiseHandshake& writer, NoiseHandshake& reader,
                                   std::string_view payload) {
    const Bytes message = writer.write_message(to_bytes(payload)).value();
    CHECK(reader.read_message(message) == to_bytes(payload));
    return format_suffix_hex(message);
  };
  CHECK(exchange_message(client, server, "Ludwig von Mises") ==
        "6bc4c75dbb07a61f879f8e3afa4c79444c756477696720766f6e204d69736573");
  CHECK(exchange_message(server, client, "Murray Rothbard") ==
        "815528f8982ffe09be9b5c412f8a0db50f8814c7194e83f23dbd8d162c9326ad");
  CHECK(exchange_message(client, server, "F. A. Hayek") ==
        "be0865b57f58c9fea0d4ec82a286427402f113e4b6ae769a1d95941d49b25030");
  CHECK(client.get_remote_static_key() == server_identity.public_key);
  CHECK(server.get_remote_static_key() == client_identity.public_key);

  CHECK(format_suffix_hex(
            PacketCipher(client.derive_session_keys())
                .encrypt_packet(TransportChannel::reliable, to_bytes("Jean-Baptiste Say"))) ==
        "40f15f6f3a46ae446b253bf8b1d9ffb6ed9b174d272328ff91a7e2e5c79c07f5");
  CHECK(client.derive_session_keys().receive_key == server.derive_session_keys().send_key);
  CHECK(client.derive_session_keys().send_key == server.derive_session_keys().receive_key);
}

TEST_CASE(
    "NoiseHandshake rejects its second or third message if corrupted or truncated at any offset") {
  const int corrupted_message_index = GENERATE(1, 2);
  const bool should_truncate = GENERATE(false, true);
  for (std::size_t offset = 0; offset < (corrupted_message_index == 1 ? 96U : 64U); ++offset) {
    HandshakePair peers;
    for (int message_index = 0; message_index < corrupted_message_index; ++message_index) {
      REQUIRE(peers.get_reader(message_index)
                  .read_message(peers.get_writer(message_index).write_message({}).value()));
    }
    Bytes message = peers.get_writer(corrupted_message_index).write_message({}).value();
    message.at(offset) ^= 1;
    if (should_truncate) message.resize(offset);
    CHECK_FALSE(peers.get_reader(corrupted_message_index).read_message(message));
  }
}

TEST_CASE("NoiseHandshake rejects a low-order public key") {
  HandshakePair peers;
  REQUIRE(peers.server.read_message(CryptoKey{}));
  CHECK_FALSE(peers.server.write_message({}));
}

TEST_CASE("PacketCipher rejects corrupted, reflected, replayed and cross-channel packets") {
  const TransportChannel channel =
      GENERATE(TransportChannel::reliable, TransportChannel::unreliable);
  const TransportChannel other_channel = channel == TransportChannel::reliable
                                             ? TransportChannel::unreliable
                                             : TransportChannel::reliable;
  CipherPair peers;
  const Bytes packet = peers.sender.encrypt_packet(channel, to_bytes("dash"));
  for (std::size_t offset = 0; offset < packet.size(); ++offset) {
    Bytes corrupted_packet = packet;
    corrupted_packet[offset] ^= 0x10;
    CHECK_FALSE(peers.receiver.decrypt_packet(channel, corrupted_packet));
    CHECK_FALSE(peers.receiver.decrypt_packet(channel, ByteSpan(packet).first(offset)));
  }
  CHECK_FALSE(peers.receiver.decrypt_packet(other_channel, packet));
  CHECK_FALSE(peers.sender.decrypt_packet(channel, packet));
  CHECK(peers.receiver.decrypt_packet(channel, packet) == to_bytes("dash"));
  CHECK_FALSE(peers.receiver.decrypt_packet(channel, packet));
}

TEST_CASE("PacketCipher accepts each reordered packet within the replay window exactly once") {
  Random random(3);
  CipherPair peers;
  std::vector<Bytes> sent_packets;
  std::set<int> accepted_numbers;
  int mismatch_count = 0;
  // 70,000 packets make the transmitted 16-bit packet number wrap around.
  for (int packet_number = 0; packet_number < 70'000; ++packet_number) {
    sent_packets.push_back(peers.sender.encrypt_packet(TransportChannel::unreliable, {}));
    const int delivered_number = random.next_bool(0.7F)
                                     ? packet_number
                                     : std::max(0, packet_number - random.next_int(0, 400));
    const int distance_from_newest =
        accepted_numbers.empty() ? 0 : *accepted_numbers.rbegin() - delivered_number;
    const bool is_accept_expected = distance_from_newest < int{PacketCipher::replay_window_size} &&
                                    accepted_numbers.insert(delivered_number).second;
    if (peers.receiver.decrypt_packet(TransportChannel::unreliable, sent_packets[delivered_number])
            .has_value() != is_accept_expected)
      ++mismatch_count;
  }
  CHECK(mismatch_count == 0);
}

}  // namespace fivefold::net
