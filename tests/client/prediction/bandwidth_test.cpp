#include "server/simulation/systems/progression/card_offers.hpp"
#include "tests/client/prediction/prediction_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

TEST_CASE(
    "Each client in a four-player match receives at most 86 kbit/s plus 37 bit/s per visible "
    "enemy") {
  const int enemy_count = GENERATE(100, 3000);
  ClientServerFixture fixture({.rules = "horde.max_alive = " + std::to_string(enemy_count),
                               .practice = {.start_seconds = 900,
                                            .is_invulnerable = true,
                                            .maintained_enemy_count = enemy_count}},
                              {}, make_socket_network(1));
  fixture.network->impairments = {.round_trip_time = 100ms};
  simulation::SimulationState& state = fixture.get_simulation_state();
  for (const char* name : {"Ada", "Bo", "Cy", "Di"}) {
    simulation::Player& server_player =
        *state.player_registry.find(fixture.join_match(name).get_player_id());
    for (std::size_t card_index = 0; card_index < state.context.rules.cards.size(); ++card_index) {
      const auto element = static_cast<Element>((card_index + server_player.id) % element_count);
      grant_card(state.context, server_player, {static_cast<DefinitionIndex>(card_index), element});
    }
  }

  Random random(1);
  double total_visible_count = 0;
  int sample_count = 0;
  fixture.on_frame = [&] {
    for (TestClient& client : fixture.clients) {
      apply_random_movement(client, random);
      client.input_state.aim_offset = to_direction(static_cast<float>(state.tick) / 30) * 600.0F;
      client.input_state.buttons.fire = client.input_state.buttons.ability_e =
          client.input_state.buttons.ability_q = true;
      total_visible_count += static_cast<double>(client.get_frame().horde.size());
      ++sample_count;
    }
  };
  fixture.run_for(5s);
  total_visible_count = sample_count = 0;
  const std::uint64_t initial_sent_bytes = fixture.server.get_counters().traffic.sent_bytes;
  fixture.run_for(10s);

  const auto bits_per_client =
      static_cast<double>(fixture.server.get_counters().traffic.sent_bytes - initial_sent_bytes) *
      8 / 4;
  CAPTURE(total_visible_count / sample_count);
  CHECK(total_visible_count / sample_count > enemy_count / 5.0);
  CHECK(bits_per_client / 10 <= 86'000 + 37 * total_visible_count / sample_count);
}

}  // namespace
}  // namespace fivefold::test
