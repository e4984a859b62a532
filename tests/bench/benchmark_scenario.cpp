#include "tests/bench/benchmark_scenario.hpp"

#include <string>

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/progression/card_offers.hpp"
#include "shared/core/error.hpp"

namespace fivefold::bench {
namespace {

constexpr float aim_range = 1200;
constexpr float waypoint_arrival_radius = 60;
constexpr Tick dash_interval_ticks = 4 * ticks_per_second;

simulation::MatchConfig make_fixed_horde_config(simulation::MatchConfig config, int enemy_count) {
  auto rules = std::make_shared<Rules>(*config.rules);
  // Prevents waves from raising the number of enemies above `enemy_count`.
  rules->horde.max_alive_count = enemy_count;
  rules->match.time_limit_seconds = 0;
  config.rules = std::move(rules);
  config.practice.start_seconds = BenchmarkScenario::start_time;
  config.practice.is_invulnerable = true;
  config.practice.maintained_enemy_count = enemy_count;
  return config;
}

}  // namespace

BenchmarkScenario::BenchmarkScenario(simulation::MatchConfig config, int enemy_count,
                                     int player_count)
    : simulation_(make_fixed_horde_config(std::move(config), enemy_count)),
      random_(simulation_.get_state().config.seed),
      paths_(player_count) {
  for (int player_index = 0; player_index < player_count; ++player_index) {
    const std::string name = "Player " + std::to_string(player_index + 1);
    const PlayerId player = simulation_.add_player(name, name).value();
    simulation_.execute_command(player, command::SetReady{});
    inputs_.push_back({.player_id = player});
  }
  while (simulation_.get_match().phase != MatchPhase::in_progress) simulation_.run_tick({});
  for (const simulation::PlayerInput& player_input : inputs_)
    grant_max_level_cards(player_input.player_id);
  while (simulation_.get_state().enemies.crowd.size() < enemy_count) simulation_.run_tick({});
}

std::span<const simulation::PlayerInput> BenchmarkScenario::generate_inputs() {
  if (simulation_.get_match().phase != MatchPhase::in_progress) {
    throw UserError("the match ended before the benchmark finished")
        .with_hint("specify a shorter duration");
  }
  for (simulation::PlayerInput& player_input : inputs_)
    player_input.input = generate_player_input(player_input.player_id);
  return inputs_;
}

/// Assigns the four non-physical elements to the abilities round-robin. The first element depends
/// on `player`, so that players use different elements for the same ability.
void BenchmarkScenario::grant_max_level_cards(PlayerId player) {
  constexpr std::array elements{Element::fire, Element::lightning, Element::ice, Element::wind};
  simulation::SimulationState& state = simulation_.get_state();
  const std::vector<CardDefinition>& cards = state.config.rules->cards;
  for (std::size_t card_index = 0; card_index < cards.size(); ++card_index) {
    const Element element =
        elements[(player + cards[card_index].ability_index.value_or(0)) % elements.size()];
    for (int level = 0; level < cards[card_index].max_level; ++level) {
      grant_card(state.context, *state.player_registry.find(player),
                 {static_cast<DefinitionIndex>(card_index), element});
    }
  }
}

InputFrame BenchmarkScenario::generate_player_input(PlayerId player) {
  const simulation::SimulationState& state = simulation_.get_state();
  const Vec2 position = state.player_registry.find(player)->get_position();

  std::vector<Vec2>& path = paths_[player];
  if (path.empty())
    path = state.horde_mesh.find_path(position, state.horde_mesh.sample_random_point(random_));
  const Vec2 heading = path.empty() ? Vec2() : normalize_or(path.front() - position);
  if (!path.empty() && is_within_distance(position, path.front(), waypoint_arrival_radius))
    path.erase(path.begin());
  // A dash can move the player off the path and behind a wall, so repath 1 s after each dash.
  const bool should_dash = (state.tick + 7 * player) % dash_interval_ticks == 0;
  if (!path.empty() && (state.tick + 7 * player) % dash_interval_ticks == dash_interval_ticks / 4) {
    path = state.horde_mesh.find_path(position, path.back());
  }

  Vec2 aim_offset = heading * aim_range;
  state.enemies.crowd.for_each_agent_in(
      Rect::from_center(position, Vec2(aim_range)), [&](EnemySlot, Vec2 enemy_position) {
        if (compute_length_squared(enemy_position - position) < compute_length_squared(aim_offset))
          aim_offset = enemy_position - position;
      });

  return {.sequence = inputs_[player].input.sequence + 1,
          .move_x = static_cast<std::int8_t>(heading.x * InputFrame::max_move_axis),
          .move_y = static_cast<std::int8_t>(heading.y * InputFrame::max_move_axis),
          .aim_x = static_cast<std::int16_t>(aim_offset.x),
          .aim_y = static_cast<std::int16_t>(aim_offset.y),
          .buttons = {.fire = true, .ability_e = true, .ability_q = true, .dash = should_dash},
          .render_tick = std::max(0, state.tick - render_delay_ticks)};
}

}  // namespace fivefold::bench
