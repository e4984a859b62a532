// The `balance` subcommand: runs bot matches over many seeds and prints one JSON line per run, one
// per minute and one overall summary.
#include <algorithm>
#include <deque>
#include <format>
#include <future>
#include <optional>
#include <print>
#include <thread>
#include <utility>

#include "server/simulation/state/simulation_state.hpp"
#include "tests/bench/match_options.hpp"

namespace fivefold::bench {
namespace {

/// `level` and `enemy_count` are sampled at the end of the minute; the other fields cover the whole
/// minute.
struct MinuteStatistics {
  double level = 0;
  double enemy_count = 0;
  double mean_visible_enemy_count = 0;  ///< Enemies in the first bot's interest area.
  double kill_count = 0;
  double damage_taken = 0;  ///< Mean per bot.
};

struct RunSummary {
  double duration_seconds = 0;
  bool has_ended = false;  ///< False if the benchmark stopped the run before the match ended.
  std::optional<double> first_kill_time;
  std::optional<double> first_level_up_time;
  EntityId first_boss_id = 0;
  std::optional<double> first_orb_destruction_time;
  /// Time from the first orb destruction to the death of the first boss.
  std::optional<double> boss_fight_seconds;
  double peak_enemy_count = 0;
  std::vector<MinuteStatistics> minutes;

  void record_event(const GameEvent& event, double now) {
    const auto set_if_unset = [now](std::optional<double>& timestamp) {
      timestamp = timestamp.value_or(now);
    };
    if (event.kind == EventKind::enemy_died) set_if_unset(first_kill_time);
    if (event.kind == EventKind::leveled_up) set_if_unset(first_level_up_time);
    if (event.kind == EventKind::boss_spawned && first_boss_id == 0)
      first_boss_id = event.subject_id;
    if (event.subject_id != first_boss_id) return;
    if (event.kind == EventKind::orb_destroyed) set_if_unset(first_orb_destruction_time);
    if (event.kind == EventKind::boss_died)
      boss_fight_seconds = now - first_orb_destruction_time.value_or(now);
  }
};

RunSummary simulate_run(const simulation::MatchConfig& config,
                        const MatchBenchmarkOptions& options) {
  constexpr Tick ticks_per_minute = 60 * ticks_per_second;
  test::BotSimulation bot_simulation(config, options.bot_count, bot::parse_skill(options.skill));
  const simulation::Simulation& simulation = bot_simulation.get_simulation();
  RunSummary summary;
  MinuteStatistics minute_statistics;
  while (options.should_continue(bot_simulation)) {
    bot_simulation.update_bots();
    bot_simulation.step_simulation();
    for (const GameEvent& event : simulation.get_events()) {
      summary.record_event(event, bot_simulation.get_match_clock_seconds());
      if (event.kind == EventKind::enemy_died) ++minute_statistics.kill_count;
      if (event.kind == EventKind::player_damaged)
        minute_statistics.damage_taken += event.amount / double(options.bot_count);
    }
    const MatchState& match = simulation.get_match();
    summary.peak_enemy_count = std::max<double>(summary.peak_enemy_count, match.enemy_count);
    if (match.elapsed_ticks % ticks_per_second != 0 || bot_simulation.is_finished()) continue;
    minute_statistics.mean_visible_enemy_count +=
        static_cast<double>(bot_simulation.build_frame(0).horde.size()) / 60;
    if (match.elapsed_ticks % ticks_per_minute != 0) continue;
    minute_statistics.level = simulation.get_state().player_registry.find(0)->progress.level;
    minute_statistics.enemy_count = match.enemy_count;
    summary.minutes.push_back(std::exchange(minute_statistics, {}));
  }
  summary.duration_seconds = bot_simulation.get_match_clock_seconds();
  summary.has_ended = bot_simulation.is_finished();
  return summary;
}

std::string format_number_or_null(std::optional<double> value) {
  return value ? std::format("{:.1f}", *value) : "null";
}

/// Returns the values of `projection` over `items` in ascending order, omitting std::nullopt.
template <class Item, class Projection>
std::vector<double> collect_sorted_values(const std::vector<Item>& items, Projection projection) {
  std::vector<double> values;
  for (const Item& item : items) {
    if (const std::optional<double> value = std::invoke(projection, item)) values.push_back(*value);
  }
  std::ranges::sort(values);
  return values;
}

double compute_median(const std::vector<double>& sorted_values) {
  return (sorted_values[(sorted_values.size() - 1) / 2] + sorted_values[sorted_values.size() / 2]) /
         2;
}

std::string format_distribution(const std::vector<double>& sorted_values) {
  if (sorted_values.empty()) return "null";
  return std::format(R"({{"min": {:.1f}, "median": {:.1f}, "max": {:.1f}}})", sorted_values.front(),
                     compute_median(sorted_values), sorted_values.back());
}

void print_run_summary(std::uint64_t seed, const RunSummary& summary) {
  std::println(R"({{"seed": {}, "length_s": {:.1f}, "ended": {}, "first_level_s": {}, )"
               R"("met_boss": {}, "boss_fight_s": {}, "peak_enemies": {:.0f}}})",
               seed, summary.duration_seconds, summary.has_ended,
               format_number_or_null(summary.first_level_up_time), summary.first_boss_id != 0,
               format_number_or_null(summary.boss_fight_seconds), summary.peak_enemy_count);
  std::fflush(stdout);
}

/// Prints, for each minute, the medians over the runs that completed that minute.
void print_minute_medians(const std::vector<RunSummary>& summaries) {
  for (std::size_t index = 0;; ++index) {
    std::vector<MinuteStatistics> minutes;
    for (const RunSummary& summary : summaries) {
      if (index < summary.minutes.size()) minutes.push_back(summary.minutes[index]);
    }
    if (minutes.empty()) return;
    const auto compute_field_median = [&](double MinuteStatistics::* projection) {
      return compute_median(collect_sorted_values(minutes, projection));
    };
    std::println(R"({{"minute": {}, "runs": {}, "level": {:.0f}, "enemies": {:.0f}, )"
                 R"("in_view": {:.0f}, "kills": {:.0f}, "damage_taken": {:.0f}}})",
                 index + 1, minutes.size(), compute_field_median(&MinuteStatistics::level),
                 compute_field_median(&MinuteStatistics::enemy_count),
                 compute_field_median(&MinuteStatistics::mean_visible_enemy_count),
                 compute_field_median(&MinuteStatistics::kill_count),
                 compute_field_median(&MinuteStatistics::damage_taken));
  }
}

void print_overall_summary(const std::vector<RunSummary>& summaries, const Rules& rules) {
  const auto format_field_distribution = [&](auto projection) {
    return format_distribution(collect_sorted_values(summaries, projection));
  };
  const std::vector<double> boss_fight_durations =
      collect_sorted_values(summaries, &RunSummary::boss_fight_seconds);
  std::println(R"({{"runs": {}, "ended": {}, "length_s": {}, "first_kill_s": {}, )"
               R"("first_level_s": {}, "met_boss": {}, "killed_boss": {}, )"
               R"("killed_boss_in_two_cycles": {}, "boss_fight_s": {}, "peak_enemies": {}}})",
               summaries.size(), std::ranges::count_if(summaries, &RunSummary::has_ended),
               format_field_distribution(&RunSummary::duration_seconds),
               format_field_distribution(&RunSummary::first_kill_time),
               format_field_distribution(&RunSummary::first_level_up_time),
               std::ranges::count_if(summaries, &RunSummary::first_boss_id),
               boss_fight_durations.size(),
               std::ranges::upper_bound(boss_fight_durations, 2 * rules.boss.orb_respawn_seconds) -
                   boss_fight_durations.begin(),
               format_distribution(boss_fight_durations),
               format_field_distribution(&RunSummary::peak_enemy_count));
}

struct BalanceBenchmarkOptions : MatchBenchmarkOptions {
  int run_count = 20;
};

void run_balance_benchmark(const CommonBenchmarkOptions& common_options,
                           const BalanceBenchmarkOptions& options) {
  simulation::MatchConfig config = options.make_config(common_options);
  std::vector<RunSummary> summaries;
  // Runs share no mutable state, so they execute in parallel, one per core.
  const std::size_t core_count = std::max(std::thread::hardware_concurrency(), 1U);
  std::deque<std::future<RunSummary>> pending_runs;
  while (std::ssize(summaries) < options.run_count) {
    while (pending_runs.size() < core_count &&
           std::cmp_less(summaries.size() + pending_runs.size(), options.run_count)) {
      pending_runs.push_back(std::async(std::launch::async, simulate_run, config, options));
      ++config.seed;
    }
    const std::uint64_t seed = common_options.seed + summaries.size();
    print_run_summary(seed, summaries.emplace_back(pending_runs.front().get()));
    pending_runs.pop_front();
  }
  print_minute_medians(summaries);
  print_overall_summary(summaries, *config.rules);
}

}  // namespace

BenchmarkSubcommand make_balance_subcommand() {
  auto options = std::make_shared<BalanceBenchmarkOptions>();
  std::vector<BenchmarkOptionDescriptor> descriptors = options->make_option_descriptors();
  descriptors.push_back(
      {"--runs", "Number of runs, with consecutive seeds", &options->run_count, 1, 10000});
  return {"balance", "Measure bot survival time and run statistics over many seeds", descriptors,
          [options](const CommonBenchmarkOptions& common_options) {
            run_balance_benchmark(common_options, *options);
          }};
}

}  // namespace fivefold::bench
