#include "tests/support/client_server_fixture/client_server_fixture.hpp"

#include <stdexcept>
#include <utility>

#include "tests/support/network/test_identity.hpp"

namespace fivefold::test {
namespace {

GameServerOptions apply_fixture_defaults(GameServerOptions options) {
  if (options.identity.public_key == net::CryptoKey{}) {
    options.identity = make_test_identity("test server");
  }
  return options;
}

}  // namespace

HostedMatch make_hosted_match(const TestMatchOptions& options) {
  auto layers = read_rules_layers(options.mode);
  if (!options.rules.empty()) layers.push_back({"test", options.rules});
  const simulation::MatchConfig config{.rules = std::make_shared<const Rules>(parse_rules(layers)),
                                       .arena = std::make_shared<const Arena>(options.arena),
                                       .seed = options.seed,
                                       .warmup_seconds = options.warmup_seconds,
                                       .player_capacity = options.player_capacity,
                                       .practice = options.practice};
  return {options.mode, options.arena.name, std::move(layers), config};
}

TestClient::TestClient(JoinOptions options, std::unique_ptr<net::Transport> transport)
    : session(std::move(options), std::move(transport)) {
  session.send_command(command::SetReady{});
}

bool TestClient::is_spawned_and_connected() const {
  if (session.get_state() != ConnectionState::joined || session.get_frame() == nullptr)
    return false;
  const PlayerState* local_player = find_by_id(get_frame().players, get_player_id());
  return local_player != nullptr && local_player->state >= CharacterState::alive &&
         !local_player->is_disconnected;
}

const Frame& TestClient::get_frame() const {
  if (session.get_frame() == nullptr)
    throw std::runtime_error("the client has no frame. " + session.get_error().message);
  return *session.get_frame();
}

ClientServerFixture::ClientServerFixture(const TestMatchOptions& match_options,
                                         GameServerOptions server_options,
                                         std::unique_ptr<TestNetwork> test_network)
    : network(std::move(test_network)),
      server(network->get_server_transport(), apply_fixture_defaults(std::move(server_options)),
             make_hosted_match(match_options)) {
  network->advance_time(now_);
}

JoinOptions ClientServerFixture::make_join_options(const std::string& name) const {
  return {.address = net::to_string(network->get_server_address()),
          .name = name,
          .identity = make_test_identity(name)};
}

TestClient& ClientServerFixture::add_client(JoinOptions options) {
  return clients.emplace_back(std::move(options), network->create_client_transport());
}

TestClient& ClientServerFixture::join_match(const std::string& name) {
  TestClient& client = add_client(make_join_options(name));
  if (!run_until([&] {
        return client.is_spawned_and_connected() &&
               client.get_frame().match.phase == MatchPhase::in_progress;
      })) {
    throw std::runtime_error(name + " did not join the run before the timeout. " +
                             client.session.get_error().message);
  }
  return client;
}

void ClientServerFixture::step_frame() {
  // Update the network several times per frame; otherwise each hop would add a frame of latency.
  constexpr int substep_count = 3;
  const Time start_time = now_;
  for (int substep = 1; substep <= substep_count; ++substep) {
    now_ = start_time + frame_duration * substep / substep_count;
    network->advance_time(now_);
    if (is_server_suspended) continue;
    const std::uint64_t previous_tick_count = server.get_counters().tick_count;
    server.update_server(now_);
    if (on_tick && server.get_counters().tick_count != previous_tick_count) on_tick();
  }
  for (TestClient& client : clients) {
    if (!client.is_suspended) client.session.update_session(now_, client.input_state);
  }
  if (on_frame) on_frame();
}

void ClientServerFixture::run_for(Duration duration) {
  run_until([] { return false; }, duration);
}

ConnectionError ClientServerFixture::run_until_error(const TestClient& client, Duration timeout) {
  if (!run_until([&] { return client.has_connection_ended(); }, timeout))
    throw std::runtime_error("the connection did not end before the timeout");
  return client.session.get_error();
}

bool ClientServerFixture::run_until_playing(const TestClient& client, Duration timeout) {
  run_until([&] { return client.is_spawned_and_connected() || client.has_connection_ended(); },
            timeout);
  return client.is_spawned_and_connected();
}

bool ClientServerFixture::run_until(const std::function<bool()>& condition, Duration timeout) {
  for (const Time deadline = now_ + timeout; !condition(); step_frame()) {
    if (now_ >= deadline) return false;
  }
  return true;
}

}  // namespace fivefold::test
