// Server authority: a client gains no advantage from invalid or excessive messages.
#include <algorithm>

#include "shared/net/enet_transport.hpp"
#include "shared/net/udp_socket.hpp"
#include "shared/protocol/snapshot_packet.hpp"
#include "tests/network/network_scenarios.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {
namespace {

/// A client that joins normally and then sends arbitrary messages and inputs.
struct CheatingClient {
  explicit CheatingClient(ClientServerFixture& client_server_fixture)
      : fixture(client_server_fixture),
        connection(fixture.make_join_options("Cheater"),
                   fixture.network->create_client_transport()) {
    run_until([&] { return connection.get_state() == ConnectionState::joined; });
    connection.send_message(PlayerCommand{command::SetReady{}});
    run_until([&] { return get_player().is_active(); });
  }

  simulation::Player& get_player() {
    return *fixture.get_simulation_state().player_registry.find(
        connection.get_joined_match()->join_accepted.player_id);
  }

  /// Advances one frame and sends `input` `repeat_count` times.
  void step_frame(InputFrame input = {}, int repeat_count = 1) {
    fixture.step_frame();
    connection.update_connection(fixture.get_time());
    if (connection.get_joined_match() == nullptr || repeat_count == 0) return;
    std::vector inputs(repeat_count, input);
    for (InputFrame& repeated_input : inputs) repeated_input.sequence = ++sequence;
    connection.send_datagram(connection.get_joined_match()->receiver.make_input_packet(inputs));
  }

  void run_until(const std::function<bool()>& condition) {
    for (int frame = 0; frame < 600 && !condition(); ++frame) step_frame();
    REQUIRE(condition());
  }

  ClientServerFixture& fixture;
  ServerConnection connection;
  std::uint32_t sequence = 0;
};

/// Returns the first datagram that an ENet client sends when it connects.
Bytes capture_connect_request() {
  const net::UdpSocket listener({net::loopback_ip, 0});
  const auto transport = net::open_client_transport();
  transport->connect_to_server(listener.get_address(), Time(1h));
  transport->flush_packets();
  return listener.receive_datagram(60s).value().bytes;
}

Bytes make_random_bytes(Random& random, int max_bytes) {
  Bytes bytes(random.next_int(1, max_bytes));
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next_uint64());
  return bytes;
}

}  // namespace

TEST_CASE("Sending ten inputs per tick increases neither movement speed nor fire rate") {
  ClientServerFixture fixture({.rules = "[weapons.rifle]\nmagazine = 1000\ninterval = 0.15",
                               .arena = make_empty_arena(16000)});
  fixture.join_match("Ana");
  CheatingClient cheater(fixture);
  const MotionState initial_motion = cheater.get_player().motion;
  const InputFrame move_and_fire_input{
      .move_x = 127, .move_y = 127, .aim_x = 100, .buttons = {.fire = true}};
  for (int frame = 0; frame < 600; ++frame) cheater.step_frame(move_and_fire_input, 10);

  constexpr double walk_speed = 600;
  const double max_seconds = to_seconds(600 + InputQueue::max_token_count);
  const float distance_moved =
      distance(initial_motion.position, cheater.get_player().get_position());
  CHECK(distance_moved > 5900);
  CHECK(distance_moved <= walk_speed * max_seconds + 1);
  const int shot_count = initial_motion.magazine_ammo - cheater.get_player().motion.magazine_ammo;
  CHECK(shot_count > 60);
  CHECK(shot_count <= max_seconds / 0.15 + 1);
}

TEST_CASE(
    "A client cannot pick from an invalid offer, pick twice, pause or act for another player") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  CheatingClient cheater(fixture);
  const auto send_command = [&](const PlayerCommand& command) {
    cheater.connection.send_message(command);
    for (int frame = 0; frame < 5; ++frame) cheater.step_frame({.move_x = 127});
  };
  const Vec2 ana_start_position = get_server_player(fixture, ana).get_position();
  send_command(command::PickCard{cheater.get_player().offer.id, 0});
  level_up_team(fixture);
  level_up_team(fixture);
  send_command(command::SetPaused{true});
  const std::uint16_t offer_id = cheater.get_player().offer.id;
  send_command(command::PickCard{static_cast<std::uint16_t>(offer_id + 1), 0});
  send_command(command::RerollOffer{offer_id});
  CHECK(cheater.get_player().used_pick_count == 0);
  CHECK(cheater.get_player().offer.id == offer_id);

  send_command(command::PickCard{offer_id, 0});
  send_command(command::PickCard{offer_id, 1});
  CHECK(cheater.get_player().used_pick_count == 1);
  CHECK(get_server_player(fixture, ana).used_pick_count == 0);
  CHECK(get_server_player(fixture, ana).get_position() == ana_start_position);
  CHECK_FALSE(fixture.server.get_simulation().get_match().is_paused);
}

TEST_CASE("A client with the same name but a different key joins as a different player") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  ana.is_suspended = true;
  fixture.run_for(10s);
  JoinOptions options = fixture.make_join_options("Ana");
  options.identity = make_test_identity("different key");
  TestClient& same_name_client = fixture.add_client(options);
  REQUIRE(fixture.run_until([&] { return same_name_client.is_spawned_and_connected(); }));
  CHECK(same_name_client.get_player_id() != ana.get_player_id());
}

TEST_CASE("A client that exceeds the rate limit or violates the protocol is rejected and removed") {
  ClientServerFixture fixture;
  TestClient& ana = fixture.join_match("Ana");
  CheatingClient cheater(fixture);
  SECTION("too many commands") {
    for (int count = 0; count < 300; ++count)
      cheater.connection.send_message(PlayerCommand{command::SpectateNext{}});
  }
  SECTION("duplicate join request") {
    cheater.connection.send_message(protocol::JoinRequestMessage{.name = "Ana"});
  }
  SECTION("malformed input packet") { cheater.connection.send_datagram(Bytes(1000, 0xFF)); }
  cheater.run_until([&] { return cheater.connection.get_state() == ConnectionState::ended; });
  CHECK(cheater.connection.get_error().kind == ConnectionErrorKind::rejected);
  CHECK(fixture.server.get_players().size() == 1);
  CHECK(ana.is_spawned_and_connected());
}

TEST_CASE(
    "Players join and receive snapshots despite random datagrams, half-open connections and an "
    "unresponsive client") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  fixture.network->impairments.round_trip_time = 60ms;
  TestClient& ana = fixture.join_match("Ana");
  fixture.join_match("Unresponsive").is_suspended = true;

  const net::SocketAddress server_address{
      net::loopback_ip,
      dynamic_cast<net::UdpTransport&>(fixture.network->get_server_transport()).get_port()};
  const net::UdpSocket unconnected_socket({net::loopback_ip, 0});
  const Bytes connect_request = capture_connect_request();
  constexpr std::size_t connect_id_offset = 44;
  // These transports connect but never start the Noise handshake.
  std::vector<std::unique_ptr<net::Transport>> half_open_transports;
  Random random(1);
  fixture.on_frame = [&] {
    for (int count = 0; count < 10; ++count) {
      unconnected_socket.send_to(server_address,
                                 make_random_bytes(random, count == 0 ? 6000 : 200));
      Bytes request = connect_request;
      for (int byte_index = 0; byte_index < 4; ++byte_index)
        request.at(connect_id_offset + byte_index) = random.next_uint64();
      unconnected_socket.send_to(server_address, request);
      request.at(random.next_uint64() % request.size()) = random.next_uint64();
      unconnected_socket.send_to(server_address, request);
    }
    if (half_open_transports.size() < 100)
      half_open_transports.emplace_back(net::open_client_transport())
          ->connect_to_server(server_address, fixture.get_time());
    for (const auto& transport : half_open_transports) transport->poll_events(fixture.get_time());
  };

  const Time start_time = fixture.get_time();
  const Tick first_tick = fixture.server.get_simulation().get_tick();
  fixture.run_for(3s);
  fixture.join_match("Ben");
  CHECK(fixture.get_time() - start_time < 5s);
  fixture.run_for(7s);
  const auto expected_tick_count = (fixture.get_time() - start_time) / TickScheduler::tick_period;
  CHECK(std::abs(fixture.server.get_simulation().get_tick() - first_tick - expected_tick_count) <
        protocol::snapshot_interval_ticks);
  CHECK(ana.session.get_statistics().packet_loss == 0);
  CHECK(ana.session.get_frame_statistics().max_snapshot_interval < 150ms);
  CHECK(fixture.server.get_players().at(1).is_disconnected);
}

}  // namespace fivefold::test
