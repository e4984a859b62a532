// Passwords and invites, against a real server and against an impostor.
#include <algorithm>

#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {
namespace {

using namespace std::literals;

constexpr net::InviteToken invite_token{1, 2, 3};
const net::Identity server_identity = make_test_identity("server");

TestClient& add_client_with_password(ClientServerFixture& fixture, const std::string& password,
                                     const std::string& name = "Ana") {
  JoinOptions options = fixture.make_join_options(name);
  options.password = password;
  return fixture.add_client(options);
}

std::string make_invite(net::SocketAddress address, const net::InviteToken& token = invite_token) {
  return net::format_invite(
      {server_identity.public_key, token, {{net::format_ip(address.ip), address.port}}});
}

TestClient& add_client_with_invite(ClientServerFixture& fixture, const net::InviteToken& token) {
  JoinOptions options = fixture.make_join_options("Guest");
  options.address = make_invite(fixture.network->get_server_address(), token);
  return fixture.add_client(options);
}

/// Answers at the server's address with its own key, and records all that a client reveals.
class ImpostorServer {
 public:
  enum class ImpostorStrategy : std::uint8_t {
    disconnect,
    forge_proof,
    skip_proof,
    challenge_twice
  };

  /// What one connection gives the impostor.
  struct RecordedExchange {
    net::CryptoKey handshake_hash{};
    net::CryptoKey client_share{};
    std::optional<net::CryptoKey> client_tag;
  };

  ImpostorServer(std::string guess, ImpostorStrategy strategy)
      : guess_(std::move(guess)), strategy_(strategy) {}

  net::SocketAddress get_address() const { return network_->get_server_address(); }

  /// Runs a client against the impostor until it gives up, and returns its error.
  ConnectionError run_client(JoinOptions options) {
    options.identity = make_test_identity("Ana");
    ServerConnection client(std::move(options), network_->create_client_transport());
    for (Time now(1h); client.get_state() != ConnectionState::ended && now < Time(2h);
         now += 50ms) {
      network_->advance_time(now);
      for (const net::ConnectionEvent& event : endpoint_.poll_events(now)) handle_event(event);
      network_->get_server_transport().flush_packets();
      client.update_connection(now);
    }
    return client.get_error();
  }

  /// The offline test of a guess: repeats the server's side of `exchange` with `password`.
  bool is_password_confirmed(const RecordedExchange& exchange, std::string_view password) const {
    return make_exchange(exchange, password)
        .compute_result(exchange.client_share)
        ->is_peer_tag_valid(exchange.client_tag.value());
  }

  std::vector<RecordedExchange> exchanges;
  std::string received_plaintext;

 private:
  net::CpaceExchange make_exchange(const RecordedExchange& exchange,
                                   std::string_view password) const {
    return {net::EndpointRole::server,
            {as_byte_span(password), protocol::get_channel_id(protocol::CredentialKind::password),
             exchange.handshake_hash},
            secret_scalar_};
  }

  void handle_event(const net::ConnectionEvent& event) {
    if (event.kind == net::ConnectionEventKind::established)
      exchanges.push_back({event.handshake_hash});
    if (event.kind != net::ConnectionEventKind::received) return;
    received_plaintext.append_range(event.bytes);
    const auto send_message = [&](protocol::ServerMessage message) {
      endpoint_.send_packet(event.peer, net::TransportChannel::reliable,
                            protocol::encode_message(std::move(message)));
    };
    const auto send_challenge = [&] {
      send_message(protocol::CredentialChallengeMessage{
          make_exchange(exchanges.back(), guess_).get_share()});
    };
    const protocol::ClientMessage message = protocol::decode_client_message(event.bytes).value();
    if (const auto* request = std::get_if<protocol::JoinRequestMessage>(&message)) {
      exchanges.back().client_share = request->share;
      return send_challenge();
    }
    const net::CryptoKey tag = std::get<protocol::CredentialProofMessage>(message).tag;
    REQUIRE_FALSE(std::exchange(exchanges.back().client_tag, tag));
    switch (strategy_) {
      case ImpostorStrategy::disconnect:
        return endpoint_.close_connection(event.peer);
      case ImpostorStrategy::forge_proof:
        return send_message(protocol::CredentialProofMessage{tag});
      case ImpostorStrategy::skip_proof:
        return send_message(protocol::JoinAcceptedMessage{.description_bytes = 1});
      case ImpostorStrategy::challenge_twice:
        return send_challenge();
    }
  }

  std::string guess_;
  ImpostorStrategy strategy_;
  net::CryptoKey secret_scalar_ = net::generate_cpace_scalar();
  std::unique_ptr<TestNetwork> network_ = make_memory_network(1);
  net::SecureEndpoint endpoint_{network_->get_server_transport(),
                                net::EndpointRole::server,
                                make_test_identity("impostor"),
                                {protocol::protocol_version, ""}};
};

}  // namespace

TEST_CASE(
    "An impostor cannot confirm the password offline, and gets at most three online guesses") {
  using enum ImpostorServer::ImpostorStrategy;
  const auto strategy = GENERATE(disconnect, forge_proof, skip_proof, challenge_twice);
  const std::string password = "correct horse";
  ImpostorServer impostor("wrong guess", strategy);
  const TemporaryDirectory directory;
  const ConnectionError error =
      impostor.run_client({.address = net::to_string(impostor.get_address()),
                           .password = password,
                           .known_servers_file = directory.get_path() / "known"});
  CHECK(error.kind == (strategy == challenge_twice ? ConnectionErrorKind::protocol_violation
                                                   : ConnectionErrorKind::server_not_authentic));
  CHECK_FALSE(impostor.received_plaintext.contains(password));
  CHECK(impostor.exchanges.size() == (strategy == disconnect ? 3 : 1));
  for (const auto& exchange : impostor.exchanges) {
    CHECK_FALSE(impostor.is_password_confirmed(exchange, password));
    // The share is not a function of the password and public values.
    const net::CpaceExchange replayed_client(
        net::EndpointRole::client,
        {as_byte_span(password), protocol::get_channel_id(protocol::CredentialKind::password),
         exchange.handshake_hash});
    CHECK(replayed_client.get_share() != exchange.client_share);
  }
  CHECK_FALSE(std::filesystem::exists(directory.get_path() / "known"));
}

// Shows that the check in the previous test can succeed.
TEST_CASE("An impostor confirms the password only if it was its one online guess") {
  ImpostorServer impostor("correct horse", ImpostorServer::ImpostorStrategy::forge_proof);
  impostor.run_client(
      {.address = net::to_string(impostor.get_address()), .password = "correct horse"});
  CHECK(impostor.is_password_confirmed(impostor.exchanges.at(0), "correct horse"));
}

TEST_CASE("A server with another key than the invite does not even learn the client's key") {
  ImpostorServer impostor("", ImpostorServer::ImpostorStrategy::disconnect);
  const ConnectionError error =
      impostor.run_client({.address = make_invite(impostor.get_address()), .password = "secret"});
  CHECK(error.kind == ConnectionErrorKind::server_not_authentic);
  CHECK_THAT(error.message, contains_text("different key than the invite"));
  CHECK(impostor.exchanges.empty());
  CHECK(impostor.received_plaintext.empty());
}

TEST_CASE("The server accepts the password under the same rule as the client, and no other") {
  ClientServerFixture fixture({}, {.access = {"sésame ouvre-toi"}});
  for (const std::string& password :
       {""s, "sésame"s, "Sésame ouvre-toi"s, std::string(5000, 'x')}) {
    CHECK(fixture.run_until_error(add_client_with_password(fixture, password)).kind ==
          ConnectionErrorKind::wrong_password);
  }
  CHECK(fixture.server.get_players().empty());
  CHECK(fixture.run_until_playing(add_client_with_password(fixture, " se\u0301same ouvre-toi ")));
}

TEST_CASE("After five wrong passwords, an address is rate-limited, except for an invite's holder") {
  ClientServerFixture fixture({},
                              {.access = {"correct", invite_token}, .identity = server_identity},
                              make_socket_network(1));
  for (int attempt = 0; attempt < AccessControl::password_attempt_burst; ++attempt) {
    CHECK_THAT(fixture.run_until_error(add_client_with_password(fixture, "wrong")).message,
               contains_text("is wrong"));
  }
  CHECK_THAT(fixture.run_until_error(add_client_with_password(fixture, "correct")).message,
             contains_text("Too many"));
  CHECK(fixture.run_until_playing(add_client_with_invite(fixture, invite_token)));
  fixture.run_for(AccessControl::password_attempt_interval);
  CHECK(fixture.run_until_playing(add_client_with_password(fixture, "correct")));
}

TEST_CASE("The password rate limit applies to each address separately") {
  ClientServerFixture fixture({}, {.access = {"correct"}});
  for (int attempt = 0; attempt < 2 * AccessControl::password_attempt_burst; ++attempt)
    fixture.run_until_error(add_client_with_password(fixture, "wrong"));
  CHECK(fixture.run_until_playing(add_client_with_password(fixture, "correct")));
}

TEST_CASE("Sixteen players at one address join with the password at the same time") {
  ClientServerFixture fixture({}, {.access = {"correct"}}, make_socket_network(1));
  fixture.network->impairments.round_trip_time = 100ms;
  for (int number = 0; number < 16; ++number)
    add_client_with_password(fixture, "correct", std::to_string(number));
  for (const TestClient& client : fixture.clients) CHECK(fixture.run_until_playing(client));
}

TEST_CASE("An invite-only server rejects a client without the invite or the password") {
  const std::string password = GENERATE("", "correct");
  ClientServerFixture fixture(
      {}, {.access = {password, invite_token, true}, .identity = server_identity});
  const ConnectionErrorKind expected_kind =
      password.empty() ? ConnectionErrorKind::invite_required : ConnectionErrorKind::wrong_password;
  CHECK(fixture.run_until_error(add_client_with_password(fixture, "")).kind == expected_kind);
  CHECK(fixture.run_until_error(add_client_with_password(fixture, "guess")).kind == expected_kind);
  CHECK_THAT(fixture.run_until_error(add_client_with_invite(fixture, {9})).message,
             contains_text("no longer valid"));
  CHECK(fixture.server.get_players().empty());
  CHECK(fixture.run_until_playing(add_client_with_invite(fixture, invite_token)));
  CHECK(fixture.run_until_playing(add_client_with_password(fixture, password)) ==
        !password.empty());
}

TEST_CASE("A player with an invite reconnects after an outage") {
  ClientServerFixture fixture({},
                              {.access = {"", invite_token, true}, .identity = server_identity});
  TestClient& guest = add_client_with_invite(fixture, invite_token);
  REQUIRE(fixture.run_until_playing(guest));
  for (int join_count = 2; join_count <= 6; ++join_count) {
    fixture.network->change_client_addresses();
    REQUIRE(fixture.run_until([&] { return guest.session.get_join_count() == join_count; }));
  }
}

TEST_CASE("If a server does not request the password, the client warns and does not save its key") {
  ClientServerFixture fixture;
  const TemporaryDirectory directory;
  JoinOptions options = fixture.make_join_options("Ana");
  options.password = "unused";
  options.known_servers_file = directory.get_path() / "known";
  TestClient& ana = fixture.add_client(options);
  REQUIRE(fixture.run_until_playing(ana));
  CHECK_THAT(ana.session.take_chat_messages().at(0).text, contains_text("has no password"));
  CHECK_FALSE(std::filesystem::exists(options.known_servers_file));
}

TEST_CASE("An invite's dead address and an unrelated server do not prevent the join") {
  ClientServerFixture fixture({}, {.access = {"", invite_token, true}, .identity = server_identity},
                              make_socket_network(1));
  fixture.network->impairments.round_trip_time = 300ms;
  ClientServerFixture unrelated_fixture({}, {}, make_socket_network(2));
  fixture.on_frame = [&] { unrelated_fixture.step_frame(); };
  net::Invite invite = net::parse_invite(make_invite(fixture.network->get_server_address()));
  invite.addresses.insert(
      invite.addresses.begin(),
      {{"::1", 9}, {"127.0.0.1", unrelated_fixture.network->get_server_address().port}});
  JoinOptions options = fixture.make_join_options("Guest");
  options.address = net::format_invite(invite);
  CHECK(fixture.run_until_playing(fixture.add_client(options), 4s));
  CHECK(unrelated_fixture.server.get_counters().join_count == 0);
}

}  // namespace fivefold::test
