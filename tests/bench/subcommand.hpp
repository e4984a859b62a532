// Descriptors for fivefold-bench subcommands, which avoid including the slow-to-compile CLI11
// header.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "server/simulation/state/match_config.hpp"
#include "shared/arena/tmx_loader.hpp"

namespace fivefold::bench {

/// Options accepted by every subcommand.
struct CommonBenchmarkOptions {
  std::uint64_t seed = 1;
  std::string map{default_arena_name};
  int scale = 1;  ///< Side length multiplier for a generated arena.
  std::string mode = "survival";
};

struct BenchmarkOptionDescriptor {
  std::string name;  ///< Option name, such as "--enemies".
  std::string help;
  /// Points to the default value, and receives the parsed value. A bool option is a flag.
  std::variant<bool*, int*, double*, std::string*> value;
  double min = 0;  ///< Inclusive lower bound of a numeric option.
  double max = 0;  ///< Inclusive upper bound of a numeric option.
};

struct BenchmarkSubcommand {
  std::string name;
  std::string help;
  std::vector<BenchmarkOptionDescriptor> options;
  /// Runs the benchmark and prints JSON. Owns the storage that `options` points to.
  std::function<void(const CommonBenchmarkOptions&)> run_benchmark;
};

BenchmarkSubcommand make_tick_subcommand();
BenchmarkSubcommand make_worst_case_subcommand();
BenchmarkSubcommand make_pathfinding_subcommand();
BenchmarkSubcommand make_snapshot_subcommand();
BenchmarkSubcommand make_frame_subcommand();
BenchmarkSubcommand make_match_subcommand();
BenchmarkSubcommand make_balance_subcommand();
BenchmarkSubcommand make_damage_subcommand();

/// Returns a MatchConfig with the mode, map and seed of `common_options` and no warm-up. `map` may
/// also be one of `generated_arena_kinds`. `rules_path` is an optional TOML file that overrides the
/// mode's rules.
simulation::MatchConfig make_match_config(const CommonBenchmarkOptions& common_options,
                                          const std::string& rules_path = {});

/// Returns the CPU time of the calling thread, which excludes other load on the machine.
double get_cpu_seconds();

}  // namespace fivefold::bench
