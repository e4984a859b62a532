#include "tests/bench/subcommand.hpp"

#include <algorithm>
#include <ctime>

#include "shared/navmesh/arena_validation.hpp"
#include "shared/rules/loader.hpp"
#include "tests/support/arenas/arena_generator.hpp"

namespace fivefold::bench {

simulation::MatchConfig make_match_config(const CommonBenchmarkOptions& common_options,
                                          const std::string& rules_path) {
  auto rules =
      std::make_shared<Rules>(parse_rules(read_rules_layers(common_options.mode, rules_path)));
  const bool is_generated = std::ranges::contains(test::generated_arena_kinds, common_options.map);
  LoadedArena loaded_arena =
      is_generated ? LoadedArena{test::generate_arena(common_options.map, common_options.seed,
                                                      common_options.scale)}
                   : load_arena(common_options.map);
  validate_arena(loaded_arena, rules->player.radius, rules->boss.body.radius);
  return {.rules = std::move(rules),
          .arena = std::make_shared<Arena>(std::move(loaded_arena.definition)),
          .seed = common_options.seed,
          .warmup_seconds = 0};
}

double get_cpu_seconds() {
  timespec cpu_time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu_time);
  return static_cast<double>(cpu_time.tv_sec) + static_cast<double>(cpu_time.tv_nsec) / 1e9;
}

}  // namespace fivefold::bench
