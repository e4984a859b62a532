// The `match` subcommand: runs one bot match and prints one JSON line per event.
#include <format>
#include <print>

#include <sys/resource.h>

#include "server/simulation/state/simulation_state.hpp"
#include "shared/core/text.hpp"
#include "tests/bench/match_options.hpp"

namespace fivefold::bench {
namespace {

/// Prints events as JSON lines. Definition names contain only lowercase letters, digits and
/// underscores, so they need no escaping.
class MatchEventPrinter {
 public:
  explicit MatchEventPrinter(const simulation::SimulationState& state)
      : state_(state), rules_(state.context.rules) {}

  template <class... Args>
  void print_line(std::string_view event_name, std::format_string<Args...> fields_format = "",
                  Args&&... args) const {
    const std::string fields = std::format(fields_format, std::forward<Args>(args)...);
    std::println(R"({{"t": {:.3f}, "event": "{}"{}{}}})",
                 to_seconds(state_.match_flow.match.elapsed_ticks), event_name,
                 fields.empty() ? "" : ", ", fields);
  }

  void print_event(const GameEvent& event) const {
    switch (event.kind) {
      case EventKind::wave_started:
        return print_line("wave");
      case EventKind::boss_spawned:
        return print_line("boss_spawn", R"("boss": {})", event.subject_id);
      case EventKind::boss_died:
        return print_line("boss_down", R"("boss": {})", event.subject_id);
      case EventKind::orb_destroyed:
        return print_line("orb_down", R"("boss": {}, "orb": {})", event.subject_id,
                          event.definition_index);
      case EventKind::orb_respawned:
        return print_line("orb_back", R"("boss": {}, "orb": {})", event.subject_id,
                          event.definition_index);
      case EventKind::pack_spawned:
        return print_line("spawn", R"("kind": "{}", "count": {})",
                          rules_.enemies[event.definition_index].name, event.count);
      case EventKind::sentry_spawned:
        return print_line("spawn", R"("kind": "sentry", "count": 1)");
      case EventKind::formation_spawned:
        return print_line("spawn", R"("kind": "flyer", "count": {}, "pattern": "{}")", event.count,
                          flight_pattern_names[static_cast<int>(
                              rules_.formations[event.definition_index].pattern)]);
      case EventKind::card_offered:
        return print_line("offer", R"("player": {}, "cards": [{}])", event.player_id,
                          format_offer(event.player_id));
      case EventKind::card_picked:
        return print_line("pick", R"("player": {}, {})", event.player_id,
                          format_card({event.definition_index, event.element}));
      case EventKind::player_died:
        return print_line("death", R"("player": {})", event.player_id);
      case EventKind::player_revived:
        return print_line("revive", R"("player": {})", event.player_id);
      default:
        return;
    }
  }

  std::string format_reaction_counts() const {
    std::vector<std::string> counts;
    counts.reserve(rules_.reactions.size());
    for (std::size_t reaction_index = 0; reaction_index < rules_.reactions.size();
         ++reaction_index) {
      counts.push_back(std::format(R"("{}": {})", rules_.reactions[reaction_index].name,
                                   state_.run.statistics.reaction_counts[reaction_index]));
    }
    return std::format("{{{}}}", join_strings(counts, ", "));
  }

 private:
  std::string format_card(const OfferedCard& offered_card) const {
    const CardDefinition& definition = rules_.cards[offered_card.card_index];
    return std::format(
        R"("card": "{}", "element": {})", definition.name,
        definition.ability_index ? std::format(R"("{}")", get_name(offered_card.element)) : "null");
  }

  std::string format_offer(PlayerId id) const {
    const simulation::Player& player = *state_.player_registry.find(id);
    std::vector<std::string> cards;
    cards.reserve(player.offer.cards.size());
    for (const OfferedCard& offered_card : player.offer.cards) {
      cards.push_back(std::format(R"({{{}, "level": {}}})", format_card(offered_card),
                                  player.inventory.card_levels[offered_card.card_index]));
    }
    return join_strings(cards, ", ");
  }

  const simulation::SimulationState& state_;
  const Rules& rules_;
};

std::string_view get_outcome_name(MatchOutcome outcome) {
  if (outcome == MatchOutcome::undecided) return "unfinished";
  return outcome == MatchOutcome::defeat ? "defeat" : "victory";
}

long get_peak_memory_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

void run_match_benchmark(const CommonBenchmarkOptions& common_options,
                         const MatchBenchmarkOptions& options) {
  test::BotSimulation bot_simulation(options.make_config(common_options), options.bot_count,
                                     bot::parse_skill(options.skill));
  const simulation::Simulation& simulation = bot_simulation.get_simulation();
  const simulation::SimulationState& state = simulation.get_state();
  const MatchEventPrinter printer(state);

  // The last tick of the warm-up is also the first tick of the run, so print its events.
  for (const GameEvent& event : simulation.get_events()) printer.print_event(event);
  std::uint32_t peak_enemy_count = simulation.get_match().enemy_count;
  double total_tick_seconds = 0;
  double max_tick_seconds = 0;
  while (options.should_continue(bot_simulation)) {
    bot_simulation.update_bots();
    const double start_cpu_seconds = get_cpu_seconds();
    bot_simulation.step_simulation();
    const double tick_cpu_seconds = get_cpu_seconds() - start_cpu_seconds;
    total_tick_seconds += tick_cpu_seconds;
    max_tick_seconds = std::max(max_tick_seconds, tick_cpu_seconds);
    peak_enemy_count = std::max(peak_enemy_count, simulation.get_match().enemy_count);
    for (const GameEvent& event : simulation.get_events()) printer.print_event(event);
  }

  std::uint32_t max_level = 0;
  for (const simulation::Player& player : state.player_registry.players)
    max_level = std::max(max_level, player.progress.level);
  printer.print_line("end",
                     R"("outcome": "{}", "length_s": {:.1f}, "level": {}, "peak_enemies": {}, )"
                     R"("kills": {}, "reactions": {}, "state_hash": "{:016x}", "tick_ms": {:.4f}, )"
                     R"("tick_max_ms": {:.2f}, "peak_memory_mb": {})",
                     get_outcome_name(simulation.get_match().outcome),
                     bot_simulation.get_match_clock_seconds(), max_level, peak_enemy_count,
                     state.run.statistics.kill_count, printer.format_reaction_counts(),
                     simulation.compute_state_hash(),
                     1000 * total_tick_seconds / simulation.get_match().elapsed_ticks,
                     1000 * max_tick_seconds, get_peak_memory_mb());
}

}  // namespace

BenchmarkSubcommand make_match_subcommand() {
  auto options = std::make_shared<MatchBenchmarkOptions>();
  return {"match", "Run one bot match and print one JSON line per event",
          options->make_option_descriptors(),
          [options](const CommonBenchmarkOptions& common_options) {
            run_match_benchmark(common_options, *options);
          }};
}

}  // namespace fivefold::bench
