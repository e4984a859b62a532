// Options shared by the subcommands that run bot matches (`match` and `balance`).
#pragma once

#include "tests/bench/subcommand.hpp"
#include "tests/support/bot_simulation/bot_simulation.hpp"

namespace fivefold::bench {

struct MatchBenchmarkOptions {
  int bot_count = 4;
  double max_minutes = 60;
  std::string skill = "good";
  bool is_invulnerable = false;
  std::string rules_path;

  std::vector<BenchmarkOptionDescriptor> make_option_descriptors() {
    return {{"--bots", "Number of bots", &bot_count, 1, max_player_count},
            {"--minutes", "Maximum match time, in minutes", &max_minutes, 0, 600},
            {"--skill", "Bot skill: idle, casual or good", &skill},
            {"--invulnerable", "Make the bots invulnerable", &is_invulnerable},
            {"--rules", "TOML file that overrides the mode's rules", &rules_path}};
  }

  simulation::MatchConfig make_config(const CommonBenchmarkOptions& common_options) const {
    simulation::MatchConfig config = make_match_config(common_options, rules_path);
    config.practice.is_invulnerable = is_invulnerable;
    return config;
  }

  bool should_continue(const test::BotSimulation& bot_simulation) const {
    return !bot_simulation.is_finished() &&
           bot_simulation.get_match_clock_seconds() < 60 * max_minutes;
  }
};

}  // namespace fivefold::bench
