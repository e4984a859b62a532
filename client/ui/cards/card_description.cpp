#include "client/ui/cards/card_description.hpp"

#include <algorithm>
#include <format>

namespace fivefold::ui {
namespace {

float round_to_hundredths(float value) { return std::round(value * 100) / 100; }

void add_ability_changes(CardDescription& description, const Loadout& current_loadout,
                         const Loadout& new_loadout, const Rules& rules) {
  const DefinitionIndex ability_index = *description.definition->ability_index;
  const float current_damage_multiplier =
      compute_damage_multiplier(current_loadout, ability_index, rules);
  const float new_damage_multiplier = compute_damage_multiplier(new_loadout, ability_index, rules);
  if (!current_loadout.is_ability_unlocked[ability_index]) {
    description.changes.push_back(
        {"", "Locked", std::format("×{:.1f} damage", new_damage_multiplier)});
    description.summary = "Unlock: " + std::string(get_name(*description.element));
    return;
  }
  description.changes.push_back({"Damage", std::format("×{:.1f}", current_damage_multiplier),
                                 std::format("×{:.1f}", new_damage_multiplier)});
  if (current_damage_multiplier > 0)
    description.summary = std::format(
        "{:+.0f}% damage", (new_damage_multiplier / current_damage_multiplier - 1) * 100);
}

void add_stat_changes(CardDescription& description, const CharacterStats& current_stats,
                      const CharacterStats& new_stats, const CharacterStats& max_level_stats) {
  for (const StatDescriptor& stat : stat_descriptors) {
    const float increment = description.definition->stats_per_level.*stat.member;
    if (increment == 0) continue;
    const auto format_stat = [&](const CharacterStats& stats) {
      return std::format("{}{:g}{}", stat.prefix,
                         round_to_hundredths(stats.*stat.member * stat.scale), stat.unit);
    };
    description.changes.push_back({std::string(stat.title), format_stat(current_stats),
                                   format_stat(new_stats), format_stat(max_level_stats)});
    // Summarize walk speed as a percentage, because cm/s is not meaningful to players.
    if (description.summary.empty() && stat.member == &CharacterStats::walk_speed &&
        current_stats.walk_speed > 0)
      description.summary =
          std::format("{} {:+.0f}%", stat.title, increment / current_stats.walk_speed * 100);
    if (description.summary.empty())
      description.summary = std::format("{} {:+g}{}", stat.title,
                                        round_to_hundredths(increment * stat.scale), stat.unit);
  }
}

void add_instant_effects(CardDescription& description, const Frame& frame, float max_health) {
  const auto add_change = [&](const std::string& label, double current_value, double new_value,
                              const std::string& summary) {
    description.changes.push_back({label, std::format("{:.0f}", std::ceil(current_value)),
                                   std::format("{:.0f}", std::ceil(new_value))});
    if (description.summary.empty()) description.summary = summary;
  };
  const CardDefinition& card = *description.definition;
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (card.heal_fraction > 0 && local_player != nullptr) {
    add_change("Health", local_player->health,
               std::min(max_health, local_player->health + card.heal_fraction * max_health),
               local_player->health < max_health
                   ? std::format("+{:.0f}% health", card.heal_fraction * 100)
                   : "Health is full");
  }
  const double gold = frame.local_player.gold;
  if (card.gold_reward > 0)
    add_change("Gold", gold, gold + card.gold_reward, std::format("+{} gold", card.gold_reward));
}

void add_reactions(CardDescription& description, const Frame& frame, const Loadout& loadout) {
  const Rules& rules = *frame.rules;
  const Element element = *description.element;
  const bool is_card_element_new = !std::ranges::contains(
      collect_unlocked_elements(frame.local_player.inventory, rules), element);
  const auto add_reaction = [&](Element other_element, const std::string& provider_name) {
    const auto reaction_index = find_reaction_for_pair(rules, element, other_element);
    if (!reaction_index ||
        std::ranges::contains(description.reactions, other_element, &CardReaction::other_element))
      return;
    description.reactions.push_back(
        {*reaction_index, other_element, provider_name, is_card_element_new});
  };
  for (std::size_t ability_index = 0; ability_index < rules.abilities.size(); ++ability_index) {
    if (ability_index == description.definition->ability_index ||
        !loadout.is_ability_unlocked[ability_index])
      continue;
    add_reaction(frame.local_player.inventory.ability_elements[ability_index],
                 rules.abilities[ability_index].title);
  }
  for (int index = 0; index < element_count; ++index) {
    const auto other_element = static_cast<Element>(index);
    if (const auto reaction_index = find_reaction_for_pair(rules, element, other_element))
      description.potential_reactions.push_back({*reaction_index, other_element});
  }
  if (rules.match.is_free_for_all) return;
  for (const PlayerProfile& teammate : frame.profiles) {
    if (teammate.id == frame.local_player.id) continue;
    for (const Element other_element : collect_unlocked_elements(teammate.inventory, rules))
      add_reaction(other_element, teammate.name);
  }
}

}  // namespace

CardDescription make_card_description(const OfferedCard& offered_card, const Frame& frame) {
  const Rules& rules = *frame.rules;
  CardDescription description{&rules.cards[offered_card.card_index],
                              frame.local_player.inventory.card_levels[offered_card.card_index]};
  CardInventory new_inventory = frame.local_player.inventory;
  if (description.definition->max_level > 0) ++new_inventory.card_levels[offered_card.card_index];
  const Loadout current_loadout = compute_loadout(frame.local_player.inventory, rules);
  const Loadout new_loadout = compute_loadout(new_inventory, rules);

  if (description.definition->ability_index) {
    description.element = offered_card.element;
    add_ability_changes(description, current_loadout, new_loadout, rules);
    add_reactions(description, frame, current_loadout);
  }
  CardInventory max_level_inventory = frame.local_player.inventory;
  max_level_inventory.card_levels[offered_card.card_index] =
      static_cast<std::uint8_t>(description.definition->max_level);
  add_stat_changes(description, current_loadout.stats, new_loadout.stats,
                   compute_loadout(max_level_inventory, rules).stats);
  add_instant_effects(description, frame, new_loadout.stats.max_health);
  if (!description.reactions.empty() && description.reactions.front().is_card_element_new) {
    // A longer title gets a shorter prefix, so that the summary fits on the compact card.
    constexpr std::size_t max_short_title_length = 9;
    const std::string& title = rules.reactions[description.reactions.front().reaction_index].title;
    description.summary = (title.size() > max_short_title_length ? "+ " : "Opens ") + title;
  }
  if (description.summary.empty()) description.summary = description.definition->description;
  return description;
}

std::optional<DefinitionIndex> find_reaction_for_pair(const Rules& rules, Element first_element,
                                                      Element second_element) {
  return find_reaction(rules, second_element, first_element).or_else([&] {
    return find_reaction(rules, first_element, second_element);
  });
}

std::vector<Element> collect_unlocked_elements(const CardInventory& inventory, const Rules& rules) {
  const Loadout loadout = compute_loadout(inventory, rules);
  std::vector<Element> elements;
  for (std::size_t ability_index = 0; ability_index < rules.abilities.size(); ++ability_index) {
    const Element element = inventory.ability_elements[ability_index];
    if (loadout.is_ability_unlocked[ability_index] && element != Element::physical &&
        !std::ranges::contains(elements, element)) {
      elements.push_back(element);
    }
  }
  return elements;
}

}  // namespace fivefold::ui
