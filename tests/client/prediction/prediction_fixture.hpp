// An in-process server and client, with waves and crates disabled so that each test controls the
// entities.
#pragma once

#include "server/simulation/state/simulation_state.hpp"
#include "tests/support/client_server_fixture/client_server_fixture.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {

using namespace std::chrono_literals;

inline const LinkImpairments lossy_link{
    .round_trip_time = 150ms, .jitter = 10ms, .loss_probability = 0.05F};

struct PredictionFixture : ClientServerFixture {
  explicit PredictionFixture(const LinkImpairments& impairments,
                             const std::string& rules_overlay = "",
                             ArenaDefinition arena_definition = make_empty_arena(8000))
      : ClientServerFixture({.rules = "waves.schedule.first = 3000\nwaves.opening_pack = 0\n"
                                      "crates.enabled = false\n" +
                                      rules_overlay,
                             .arena = std::move(arena_definition)}),
        client((network->impairments = impairments, join_match("Ada"))) {
    run_for(4s);  // Wait for clock synchronization and for spawn invulnerability to expire.
  }

  simulation::Player& get_server_player() {
    return *get_simulation_state().player_registry.find(client.get_player_id());
  }
  const PlayerRenderState& get_predicted_player() const {
    return *find_by_id(client.get_frame().players, client.get_player_id());
  }

  EnemySlot spawn_enemy(std::string_view enemy_name, Vec2 offset, float health_multiplier = 1) {
    return get_simulation_state().enemies.spawn_enemy(
        get_simulation_state().context,
        {get_definition_index(get_simulation_state().context.rules.enemies, enemy_name),
         get_server_player().get_position() + offset,
         {.health = health_multiplier}});
  }

  TestClient& client;
  Random random{1};
};

/// Randomly sets the movement direction and the dash button of `client`. Directions are biased
/// toward the arena's center. Call once per frame.
inline void apply_random_movement(TestClient& client, Random& random) {
  const Vec2 offset_to_center =
      client.get_frame().arena->get_bounds().get_center() - client.get_frame().camera_target;
  if (random.next_bool(0.04F))
    client.input_state.movement =
        normalize_or(random.next_point_in_disc(1500) + offset_to_center * 0.5F);
  client.input_state.buttons.dash = random.next_bool(0.01F);
}

template <class Events>
int count_events(const Events& events, EventKind kind) {
  return static_cast<int>(std::ranges::count(events, kind, &GameEvent::kind));
}

}  // namespace fivefold::test
