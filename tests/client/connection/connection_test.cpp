#include "client/connection/known_servers.hpp"
#include "client/connection/lan_discovery.hpp"
#include "shared/net/enet_transport.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {

using namespace std::chrono_literals;
using protocol::DisconnectReason;

TEST_CASE("ConnectionError::from_user_error formats the cause and the hint as sentences") {
  const UserError user_error("port {} is in use", 27555);

  SECTION("with a hint") {
    const ConnectionError error = ConnectionError::from_user_error(
        ConnectionErrorKind::invalid_address, user_error.with_hint("choose another port"));
    CHECK(error.kind == ConnectionErrorKind::invalid_address);
    CHECK(error.message == "Port 27555 is in use.");
    CHECK(error.hint == "Choose another port.");
  }
  SECTION("without a hint") {
    const ConnectionError error =
        ConnectionError::from_user_error(ConnectionErrorKind::rejected, user_error);
    CHECK(error.kind == ConnectionErrorKind::rejected);
    CHECK(error.message == "Port 27555 is in use.");
    CHECK(error.hint.empty());
  }
  SECTION("with a semicolon in the cause") {
    const ConnectionError error = ConnectionError::from_user_error(
        ConnectionErrorKind::invalid_address, UserError("invalid address 'a; b'"));
    CHECK(error.message == "Invalid address 'a; b'.");
    CHECK(error.hint.empty());
  }
}

TEST_CASE("An invalid address ends the join with an error that quotes the address") {
  ClientServerFixture fixture;
  const ConnectionError error =
      fixture.run_until_error(fixture.add_client({.address = "10.0.0.1:port"}));
  CHECK(error.kind == ConnectionErrorKind::invalid_address);
  CHECK_THAT(error.message, contains_text("10.0.0.1:port"));
}

TEST_CASE("The hint for a join timeout names the UDP port") {
  ClientServerFixture fixture;
  fixture.network->impairments.loss_probability = 1;
  const ConnectionError error =
      fixture.run_until_error(fixture.add_client(fixture.make_join_options("Ana")), 11s);
  CHECK(error.kind == ConnectionErrorKind::no_response);
  CHECK_THAT(error.hint, contains_text("UDP port 27555"));
}

TEST_CASE("Joining a full server fails with a server_full error that states the player capacity") {
  ClientServerFixture fixture({.player_capacity = 1});
  fixture.join_match("Ana");
  const ConnectionError error =
      fixture.run_until_error(fixture.add_client(fixture.make_join_options("Ben")));
  CHECK(error.kind == ConnectionErrorKind::server_full);
  CHECK_THAT(error.message, contains_text("1 of 1"));
}

TEST_CASE("A banned player receives the ban reason") {
  const net::CryptoKey banned_key = make_test_identity("Ben").public_key;
  ClientServerFixture fixture(
      {}, {.find_ban_reason = [&](const net::CryptoKey& key, net::IpAddress /*ip*/) {
        return key == banned_key ? std::optional<std::string>("griefing") : std::nullopt;
      }});
  fixture.join_match("Ana");
  const ConnectionError error =
      fixture.run_until_error(fixture.add_client(fixture.make_join_options("Ben")));
  CHECK(error.kind == ConnectionErrorKind::banned);
  CHECK_THAT(error.message, contains_text("griefing"));
}

TEST_CASE("A kicked player receives the reason and does not reconnect") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  fixture.server.remove_player(ana.get_player_id(), DisconnectReason::kicked, "idle");
  const ConnectionError error = fixture.run_until_error(ana);
  CHECK(error.kind == ConnectionErrorKind::kicked);
  CHECK_THAT(error.message, contains_text("idle"));
  fixture.run_for(20s);
  CHECK(fixture.server.get_players().empty());
}

TEST_CASE("A changed server key is reported, and no message is sent until trust_new_key") {
  const TemporaryDirectory directory;
  const auto old_identity = make_test_identity("old");
  const auto new_identity = make_test_identity("new");
  const auto add_ana = [&](ClientServerFixture& fixture) -> TestClient& {
    JoinOptions options = fixture.make_join_options("Ana");
    options.password = "secret";
    options.known_servers_file = directory.get_path() / "known_servers";
    return fixture.add_client(options);
  };
  ClientServerFixture old_key_fixture({}, {.access = {"secret"}, .identity = old_identity});
  REQUIRE(old_key_fixture.run_until_playing(add_ana(old_key_fixture)));

  // The server calls `find_ban_reason` for each message of a client that has not joined.
  int join_request_count = 0;
  const auto count_join_request = [&](const net::CryptoKey& /*key*/, net::IpAddress /*ip*/) {
    ++join_request_count;
    return std::optional<std::string>();
  };
  ClientServerFixture new_key_fixture(
      {}, {.access = {"secret"}, .identity = new_identity, .find_ban_reason = count_join_request});
  TestClient& ana = add_ana(new_key_fixture);
  const ConnectionError error = new_key_fixture.run_until_error(ana);
  new_key_fixture.run_for(5s);
  REQUIRE(error.kind == ConnectionErrorKind::key_changed);
  CHECK_THAT(error.message, contains_text(net::format_fingerprint(old_identity.public_key)) &&
                                contains_text(net::format_fingerprint(new_identity.public_key)));
  CHECK(join_request_count == 0);

  ana.session.trust_new_key();
  CHECK(new_key_fixture.run_until_playing(ana));
  CHECK(new_key_fixture.run_until_playing(add_ana(new_key_fixture)));
}

TEST_CASE("The known-servers file stores one key per host and port, and errors name the line") {
  const TemporaryDirectory directory;
  const net::CryptoKey key{1};
  const auto file = directory.write_file("known",
                                         "\xEF\xBB\xBF"
                                         "fivefold-known-servers 1\r\n# Comment\r\nA.test\t" +
                                             net::to_hex(key) + "\r\n");
  save_known_key(file, {"a.test", 4000}, net::CryptoKey{2});
  CHECK(find_known_key(file, {"a.test"}) == key);
  CHECK(find_known_key(file, {"a.test", 4000}) == net::CryptoKey{2});
  CHECK_FALSE(find_known_key(file, {"b.test"}));

  ClientServerFixture fixture;
  JoinOptions options = fixture.make_join_options("Ana");
  options.known_servers_file =
      directory.write_file("malformed", "fivefold-known-servers 1\n\na.test:1 f00\n");
  CHECK_THAT(fixture.run_until_error(fixture.add_client(options)).message,
             contains_text("malformed:3"));
}

TEST_CASE("A client rejects invalid rules from the server") {
  ClientServerFixture fixture;
  HostedMatch valid_match = make_hosted_match({});
  valid_match.layers.push_back({"invalid", "[player]\nradius = nan"});
  fixture.server.replace_match(
      {valid_match.mode, valid_match.map, valid_match.layers, valid_match.config});
  const ConnectionError error =
      fixture.run_until_error(fixture.add_client(fixture.make_join_options("Ana")));
  CHECK(error.kind == ConnectionErrorKind::protocol_violation);
  CHECK_THAT(error.message, contains_text("radius"));
}

TEST_CASE("A client reconnects automatically after an outage and after an address change") {
  const auto make_network = GENERATE(&make_memory_network, &make_socket_network);
  ClientServerFixture fixture({}, {}, make_network(1));
  TestClient& ana = fixture.join_match("Ana");
  fixture.network->impairments.loss_probability = 1;
  fixture.run_for(40s);
  CHECK(ana.session.get_state() == ConnectionState::reconnecting);
  fixture.network->impairments.loss_probability = 0;
  CHECK(fixture.run_until([&] { return ana.is_spawned_and_connected(); }, 2s));

  fixture.network->change_client_addresses();
  CHECK(fixture.run_until(
      [&] { return ana.session.get_join_count() == 3 && ana.is_spawned_and_connected(); }, 7s));
  CHECK(ana.session.get_statistics().outage_count == 2);
  CHECK(fixture.server.get_players().size() == 1);
}

TEST_CASE("A client ends with connection_lost when the reconnect timeout expires") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  fixture.is_server_suspended = true;
  CHECK(fixture.run_until_error(ana, 130s).kind == ConnectionErrorKind::connection_lost);
}

TEST_CASE("LanDiscovery lists each server once and finishes automatically") {
  const auto server = net::open_server_transport({net::loopback_ip, 0});
  server->status_provider = [] {
    return protocol::encode_message(
        protocol::ServerStatusMessage{.name = "Attic", .max_player_count = 4});
  };
  LanDiscovery discovery({net::loopback_ip, server->get_port()});
  for (Time now(1h); !discovery.is_finished(); now += 100ms) {
    discovery.update_discovery(now);
    server->wait_for_datagram(1ms);
    server->poll_events(now);
  }
  REQUIRE(discovery.get_servers().size() == 1);
  CHECK(discovery.get_servers()[0].status.name == "Attic");
  CHECK(discovery.get_servers()[0].address.port == server->get_port());
}

}  // namespace fivefold::test
