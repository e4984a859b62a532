// Entry point of fivefold-bench, which benchmarks the production code and prints JSON.

#include <format>

#include "shared/core/text.hpp"
#include "shared/platform/command_line.hpp"
#include "tests/bench/subcommand.hpp"
#include "tests/support/arenas/arena_generator.hpp"

namespace fivefold::bench {
namespace {

void add_option(CLI::App& app, const BenchmarkOptionDescriptor& option) {
  std::visit(
      [&]<class Value>(Value* value) {
        if constexpr (std::is_same_v<Value, bool>) {
          app.add_flag(option.name, *value, option.help);
        } else if constexpr (std::is_same_v<Value, std::string>) {
          app.add_option(option.name, *value, option.help);
        } else {
          app.add_option(option.name, *value, option.help)
              ->check(CLI::Range(static_cast<Value>(option.min), static_cast<Value>(option.max)))
              ->each([](const std::string& text) {
                if (std::isnan(std::strtod(text.c_str(), nullptr)))
                  throw CLI::ValidationError(std::format("expected a number, got '{}'", text));
              });
        }
      },
      option.value);
}

int run_benchmark_cli(int argc, const char* const* argv) {
  std::vector<BenchmarkSubcommand> descriptors;
  descriptors.push_back(make_tick_subcommand());
  descriptors.push_back(make_worst_case_subcommand());
  descriptors.push_back(make_pathfinding_subcommand());
  descriptors.push_back(make_match_subcommand());
  descriptors.push_back(make_balance_subcommand());
  descriptors.push_back(make_damage_subcommand());
  descriptors.push_back(make_snapshot_subcommand());
#ifdef FIVEFOLD_CLIENT
  descriptors.push_back(make_frame_subcommand());
#endif

  CLI::App app("Runs a Fivefold benchmark and prints the results as JSON.", "fivefold-bench");
  app.require_subcommand(0, 1);
  app.option_defaults()->always_capture_default();
  CommonBenchmarkOptions common_options;
  for (const BenchmarkSubcommand& descriptor : descriptors) {
    CLI::App& subcommand = *app.add_subcommand(descriptor.name, descriptor.help);
    for (const BenchmarkOptionDescriptor& option : descriptor.options)
      add_option(subcommand, option);
    subcommand.add_option("--seed", common_options.seed,
                          "Random seed for the match and for a generated arena");
    subcommand.add_option("--map", common_options.map,
                          std::format("Bundled arena name, .tmx path, or generated arena kind: {}",
                                      join_strings(test::generated_arena_kinds, ", ")));
    add_option(subcommand, {"--scale", "Side length multiplier for a generated arena",
                            &common_options.scale, 1, 4});
    subcommand.add_option("--mode", common_options.mode, "Game mode whose rules are used");
  }
  if (!parse_command_line(app, argc, argv)) return 0;
  if (app.get_subcommands().empty())
    throw UserError("expected a subcommand, such as tick").with_hint("see --help");
  for (const BenchmarkSubcommand& descriptor : descriptors) {
    if (app.got_subcommand(descriptor.name)) descriptor.run_benchmark(common_options);
  }
  return 0;
}

}  // namespace
}  // namespace fivefold::bench

int main(int argc, char** argv) {
  return fivefold::run_program("fivefold-bench",
                               [&] { return fivefold::bench::run_benchmark_cli(argc, argv); });
}
