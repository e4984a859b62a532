#include "server/admin/match_loader.hpp"

#include <algorithm>
#include <format>
#include <random>

#include "shared/arena/arena.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/navmesh/arena_validation.hpp"

namespace fivefold::server {
namespace {

bool has_no_effect(const CardDefinition& card) {
  const auto is_modified = [&](const StatDescriptor& stat) {
    return card.stats_per_level.*stat.member != 0;
  };
  return !card.ability_index && card.heal_fraction == 0 && card.gold_reward == 0 &&
         std::ranges::none_of(stat_descriptors, is_modified);
}

/// Returns a warning for each definition that is valid but has no effect on a match.
std::vector<std::string> find_unused_definitions(const Rules& rules) {
  std::vector<std::string> warnings;
  for (const CardDefinition& card : rules.cards) {
    if (!card.is_offered || !has_no_effect(card)) continue;
    warnings.push_back(std::format(
        "cards.{} has no effect; check its name, or set per_level, ability, heal or gold",
        card.name));
  }
  for (DefinitionIndex index = 0; const AbilityDefinition& ability : rules.abilities) {
    const bool has_card =
        std::ranges::contains(rules.cards, std::optional(index++), &CardDefinition::ability_index);
    if (ability.is_initially_unlocked || has_card) continue;
    warnings.push_back(std::format(
        "abilities.{} is never used; set it as a card's ability, or set unlocked = true",
        ability.name));
  }
  for (DefinitionIndex index = 0; const auto& enemy : rules.enemies) {
    if (index++ == rules.horde.default_enemy_index || enemy.is_special) continue;
    warnings.push_back(
        std::format("enemies.{} never spawns; set special = true, or set horde.common to its name",
                    enemy.name));
  }
  return warnings;
}

/// Returns a warning for each unused definition that the mode or the rules file adds, typically
/// through a misspelled name or a missing key. Skips those of the base rules, whose cards.haha
/// intentionally has no effect.
std::vector<std::string> find_unused_definitions_in_overrides(const MatchFiles& files) {
  std::vector<std::string> warnings = find_unused_definitions(files.rules);
  for (const std::string& base_warning :
       find_unused_definitions(parse_rules(std::span(files.layers).first(1)))) {
    std::erase(warnings, base_warning);
  }
  return warnings;
}

}  // namespace

MatchFiles read_match_files(const ServerSettings& settings) {
  MatchFiles files{.layers = read_rules_layers(settings.mode, settings.rules_file)};
  files.rules = parse_rules(files.layers);
  if (const Seconds time_limit = files.rules.match.time_limit_seconds;
      time_limit > 0 && settings.practice.start_seconds >= time_limit) {
    throw UserError("--start-at: expected less than the {} time limit of {} s, got {}",
                    settings.mode, format_number(time_limit),
                    format_number(settings.practice.start_seconds));
  }
  files.arena = load_arena(settings.map);
  return files;
}

std::vector<std::string> validate_match_files(const MatchFiles& files) {
  std::vector<std::string> warnings;
  const auto append_warnings = [&](const std::string& prefix,
                                   const std::vector<std::string>& lines) {
    for (const std::string& line : lines) warnings.push_back(std::format("{}: {}", prefix, line));
  };
  const Rules& rules = files.rules;
  const std::string& map_name = files.arena.definition.name;
  append_warnings(files.layers.back().name, find_unused_definitions_in_overrides(files));
  append_warnings(map_name,
                  validate_arena(files.arena, rules.player.radius, rules.boss.body.radius));
  append_warnings(map_name + ": ignored", files.arena.ignored_elements);
  return warnings;
}

LoadedMatch load_match(const ServerSettings& settings) {
  MatchFiles files = read_match_files(settings);
  // Skip validation of bundled content: tests cover it, and it is as slow as the navmesh build.
  const bool is_bundled =
      settings.rules_file.empty() && std::ranges::contains(bundled_arena_names, settings.map);
  std::vector<std::string> warnings =
      is_bundled ? std::vector<std::string>{} : validate_match_files(files);

  simulation::MatchConfig config{
      .rules = std::make_shared<const Rules>(std::move(files.rules)),
      .arena = std::make_shared<const Arena>(std::move(files.arena.definition)),
      .seed = settings.seed.value_or(std::random_device()()),
      .warmup_seconds = settings.warmup_seconds,
      .player_capacity = settings.max_player_count,
      .is_private_solo = settings.is_solo,
      .practice = settings.practice};
  // Clients receive the map's name, but not its path on the server.
  std::string map_name = std::filesystem::path(settings.map).stem().string();
  return {
      HostedMatch(settings.mode, std::move(map_name), std::move(files.layers), std::move(config)),
      std::move(warnings)};
}

}  // namespace fivefold::server
