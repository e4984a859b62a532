// Setup and inspection helpers for the network tests.
#pragma once

#include <optional>
#include <string>

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/progression/experience.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"

namespace fivefold::test {

using namespace std::chrono_literals;

/// Rules with a constant experience cost per level and enough card levels for 500 picks.
inline const std::string many_picks_rules = R"(
  progression.level_growth = 1
  cards.maxhp.max_level = 100
  cards.heal.max_level = 100
  cards.attack.max_level = 100
  cards.e.max_level = 100
  cards.tesla.max_level = 100
  cards.shield.max_level = 100
)";

inline simulation::Player& get_server_player(ClientServerFixture& fixture,
                                             const TestClient& client) {
  return *fixture.get_simulation_state().player_registry.find(client.get_player_id());
}

inline void level_up_team(ClientServerFixture& fixture) {
  simulation::SimulationState& state = fixture.get_simulation_state();
  ++state.player_registry.team_progress.level;
  simulation::apply_team_progress(state.context, state.player_registry);
}

/// Returns the number of ticks by which the client's latest snapshot lags the server.
inline Tick get_snapshot_age_ticks(ClientServerFixture& fixture, const TestClient& client) {
  return fixture.server.get_simulation().get_match().world_tick -
         client.get_frame().match.world_tick;
}

/// Sends one pick per offer and never retries, so that a lost pick blocks all later offers.
struct SingleAttemptCardPicker {
  void pick_offered_card(TestClient& client) {
    if (!client.is_spawned_and_connected()) return;
    const CardOffer& offer = client.get_frame().local_player.offer;
    if (offer.cards.empty() || offer.id == last_offer_id) return;
    last_offer_id = offer.id;
    client.session.send_command(command::PickCard{offer.id, 0});
    ++pick_count;
  }

  std::optional<std::uint16_t> last_offer_id;
  std::uint32_t pick_count = 0;
};

}  // namespace fivefold::test
