// Tests bots in the full simulation with the bundled rules.
#include "tests/support/bot_simulation/bot_simulation.hpp"

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/players/player_lifecycle.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "tests/support/arenas/arena_generator.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

using bot::BotSkill;

simulation::MatchConfig make_default_config(std::uint64_t seed,
                                            std::string_view mode = "survival") {
  return {.rules = std::make_shared<Rules>(load_test_rules("", mode)),
          .arena = std::make_shared<Arena>(load_arena(std::string(default_arena_name)).definition),
          .seed = seed,
          .warmup_seconds = 0};
}

/// Returns a configuration with a small, empty arena, which reduces travel time.
simulation::MatchConfig make_small_arena_config(const std::string& rules_overlay,
                                                std::string_view mode = "survival") {
  return {.rules = std::make_shared<Rules>(load_test_rules(rules_overlay, mode)),
          .arena = std::make_shared<Arena>(make_empty_arena(6000)),
          .warmup_seconds = 0};
}

simulation::Player& get_player(BotSimulation& bot_simulation, PlayerId id) {
  return *bot_simulation.get_simulation().get_state().player_registry.find(id);
}

TEST_CASE("An idle bot dies within two minutes") {
  BotSimulation bot_simulation(make_default_config(1, GENERATE("survival", "classic")), 1,
                               BotSkill::idle);
  bot_simulation.run_for(120);
  CHECK(bot_simulation.get_simulation().get_match().outcome == MatchOutcome::defeat);
}

TEST_CASE("A bot with skill 'good' picks a card within 30 seconds") {
  BotSimulation bot_simulation(make_default_config(GENERATE(1, 2)), GENERATE(1, 4), BotSkill::good);
  bot_simulation.run_for(30);
  CHECK_FALSE(bot_simulation.is_finished());
  CHECK(get_player(bot_simulation, 0).used_pick_count > 0);
}

TEST_CASE(
    "Bot runs have equal state hashes for the same seed and different hashes for different seeds") {
  const auto compute_final_hash = [](std::uint64_t seed) {
    BotSimulation bot_simulation(make_default_config(seed), 2, BotSkill::casual);
    bot_simulation.run_for(20);
    return bot_simulation.get_simulation().compute_state_hash();
  };
  const std::uint64_t expected_hash = compute_final_hash(3);
  CHECK(compute_final_hash(3) == expected_hash);
  CHECK(compute_final_hash(4) != expected_hash);
}

TEST_CASE("A bot kills the boss within 60 seconds when there is no horde") {
  BotSimulation bot_simulation(
      make_small_arena_config("[horde]\nmax_alive = 0\n[boss]\nschedule = { first = 1 }"), 1,
      BotSkill::good);
  bot_simulation.run_for(60);
  CHECK_FALSE(bot_simulation.is_finished());
  CHECK(bot_simulation.get_simulation().get_state().run.statistics.boss_kill_count > 0);
}

TEST_CASE("A bot navigates a maze to revive a teammate") {
  simulation::MatchConfig config =
      make_small_arena_config("[horde]\nmax_alive = 0\n[flyer]\nmax_alive = 0");
  config.arena = std::make_shared<Arena>(generate_arena("maze", GENERATE(1, 2)));
  BotSimulation bot_simulation(config, 2, BotSkill::good);
  simulation::SimulationState& state = bot_simulation.get_simulation().get_state();
  get_player(bot_simulation, 1).motion.position = config.arena->get_definition().spawners.front();
  simulation::kill_player(state.context, state.player_registry, get_player(bot_simulation, 1),
                          invalid_player_id);
  while (get_player(bot_simulation, 1).is_dead() && bot_simulation.get_match_clock_seconds() < 180)
    bot_simulation.run_for(1);
  CHECK(get_player(bot_simulation, 0).statistics.revive_count == 1);
}

TEST_CASE("In versus mode, three bots score at least one elimination within 90 seconds") {
  BotSimulation bot_simulation(make_small_arena_config("", "versus"), 3, BotSkill::good);
  bot_simulation.run_for(90);
  std::uint32_t elimination_count = 0;
  for (PlayerId id = 0; id < 3; ++id)
    elimination_count += get_player(bot_simulation, id).statistics.elimination_count;
  CHECK(elimination_count > 0);
}

}  // namespace
}  // namespace fivefold::test
