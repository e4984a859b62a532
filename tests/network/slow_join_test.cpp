// Joining over links that are slow or lose many datagrams.
#include "tests/network/network_scenarios.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

/// Returns a match whose description is a 1 MB arena with random coordinates, which compress
/// poorly. The simulation runs on an empty arena, to skip building that navmesh.
HostedMatch make_match_with_large_description() {
  HostedMatch match = make_hosted_match({});
  ArenaDefinition arena = match.config.arena->get_definition();
  Random random(1);
  arena.walls.resize(max_wall_count);
  for (Polygon& wall : arena.walls) {
    const Vec2 center = random.next_point_in_rect({{100, 100}, {5900, 2000}});
    constexpr int vertex_count = max_arena_vertex_count / max_wall_count;
    for (int index = 0; index < vertex_count; ++index) {
      const float angle = two_pi * static_cast<float>(index) / vertex_count;
      wall.push_back(center + Vec2(std::cos(angle), std::sin(angle)) * random.next_float(8, 12));
    }
  }
  match.compressed_description = std::make_shared<const Bytes>(
      protocol::compress_match_description({match.mode, match.map, false, match.layers, arena}));
  return match;
}

}  // namespace

TEST_CASE("A 1 MB arena downloads at 128 kbit/s with steady progress and few retransmissions") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  fixture.server.replace_match(make_match_with_large_description());
  const auto description_bytes =
      static_cast<double>(fixture.server.get_hosted_match().compressed_description->size());
  // At 64 kbit/s, the download outlasts the join timeout.
  fixture.network->impairments =
      GENERATE(LinkImpairments{.round_trip_time = 2ms, .bits_per_second = 128'000},
               LinkImpairments{.round_trip_time = 200ms, .bits_per_second = 128'000},
               LinkImpairments{.round_trip_time = 200ms, .bits_per_second = 64'000});
  TestClient& ana = fixture.add_client(fixture.make_join_options("Ana"));
  std::vector<float> progress_samples;
  const Time start_time = fixture.get_time();
  while (ana.session.get_state() == ConnectionState::joining) {
    fixture.run_for(3s);
    if (const auto progress = ana.session.get_download_progress())
      progress_samples.push_back(*progress);
  }
  REQUIRE(ana.session.get_state() == ConnectionState::joined);
  CHECK(progress_samples.size() > 10);
  CHECK(std::ranges::adjacent_find(progress_samples, std::greater_equal()) ==
        progress_samples.end());
  // Both ratios are in simulated time and bytes, so they do not depend on the machine.
  const double link_seconds = description_bytes * 8 / fixture.network->impairments.bits_per_second;
  CHECK(std::chrono::duration<double>(fixture.get_time() - start_time).count() <
        1.25 * link_seconds);
  CHECK(static_cast<double>(fixture.server.get_counters().traffic.sent_bytes) <
        1.2 * description_bytes);
  CHECK(fixture.server.get_counters().join_count == 1);
}

TEST_CASE("The bundled rules and a small arena compress to less than half") {
  const HostedMatch match = make_hosted_match({});
  std::size_t text_bytes = 0;
  for (const RulesLayer& layer : match.layers) text_bytes += layer.text.size();
  CHECK(match.compressed_description->size() < text_bytes / 2);
}

TEST_CASE("Every join with a password succeeds at 30% loss in each direction") {
  ClientServerFixture fixture({}, {.access = {"secret"}},
                              make_socket_network(GENERATE(range(1, 5))));
  fixture.network->impairments = {.round_trip_time = 150ms, .loss_probability = 0.3F};
  for (int number = 0; number < max_player_count; ++number) {
    JoinOptions options = fixture.make_join_options(std::to_string(number));
    options.password = "secret";
    fixture.add_client(options);
  }
  for (const TestClient& client : fixture.clients) {
    INFO(client.session.get_error().message);
    CHECK(fixture.run_until_playing(client, 90s));
  }
}

TEST_CASE("A join whose download stops making progress times out") {
  ClientServerFixture fixture({}, {}, make_socket_network(1));
  // Keep-alives and handshakes pass, but no chunk does.
  fixture.network->impairments.max_datagram_bytes = 500;
  CHECK(fixture.run_until_error(fixture.add_client(fixture.make_join_options("Ana")), 70s).kind ==
        ConnectionErrorKind::no_response);
}

}  // namespace fivefold::test
