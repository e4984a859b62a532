#include "shared/bot_ai/card_evaluation.hpp"

#include <algorithm>
#include <utility>

#include "shared/bot_ai/goal_selection.hpp"

namespace fivefold::bot {
namespace {

// Scores are normalized so that one ability level scores 1.
constexpr float unlock_score = 1.6F;
constexpr float reaction_score = 0.35F;
constexpr float reroll_threshold = 0.45F;

/// Returns the number of unlocked abilities, other than `ability_index`, whose element reacts with
/// `element`, capped at 2.
float count_reacting_abilities(Element element, DefinitionIndex ability_index, const Frame& frame) {
  const Rules& rules = *frame.rules;
  int reacting_count = 0;
  for (std::size_t index = 0; index < rules.abilities.size(); ++index) {
    const Element other_element = frame.local_player.inventory.ability_elements[index];
    if (index == ability_index || !frame.loadout.is_ability_unlocked[index]) continue;
    if (find_reaction(rules, other_element, element) ||
        find_reaction(rules, element, other_element)) {
      ++reacting_count;
    }
  }
  return static_cast<float>(std::min(reacting_count, 2));
}

float score_ability(DefinitionIndex ability_index, Element element, const Frame& frame) {
  const std::vector<Element>& auras = frame.rules->elements.auras;
  // An element that applies an aura can also react with later picks and with teammates' elements.
  const float aura_bonus = std::ranges::contains(auras, element) ? 0.5F : 0;
  const float synergy =
      reaction_score * (count_reacting_abilities(element, ability_index, frame) + aura_bonus);
  if (frame.loadout.ability_levels[ability_index] > 0) return 1 + synergy / 4;
  return (frame.loadout.is_ability_unlocked[ability_index] ? 1 : unlock_score) + synergy;
}

float score_stats(const CharacterStats& bonus_stats, const CharacterStats& current_stats) {
  // The weight of each ratio is the score for doubling that stat.
  const auto compute_ratio = [](float increase, float base) {
    return base > 0 ? increase / base : 0;
  };
  return 4 * compute_ratio(bonus_stats.max_health, current_stats.max_health) +
         6 * compute_ratio(bonus_stats.damage_multiplier, current_stats.damage_multiplier) +
         4 * compute_ratio(bonus_stats.experience_multiplier, current_stats.experience_multiplier) +
         10 * compute_ratio(bonus_stats.walk_speed, current_stats.walk_speed) -
         4 * compute_ratio(bonus_stats.dash_cooldown_seconds, current_stats.dash_cooldown_seconds) +
         compute_ratio(bonus_stats.pickup_radius, current_stats.pickup_radius) +
         700 * bonus_stats.regeneration_rate +
         bonus_stats.shield_seconds / (0.25F + current_stats.shield_seconds / 2);
}

float score_card(const OfferedCard& offered_card, const Frame& frame, float health_fraction) {
  const CardDefinition& card = frame.rules->cards[offered_card.card_index];
  const float missing_health_fraction = 1 - health_fraction;
  const float healed_fraction =
      health_fraction > 0 ? std::min(card.heal_fraction, missing_health_fraction) : 0;
  return (card.ability_index ? score_ability(*card.ability_index, offered_card.element, frame)
                             : 0) +
         score_stats(card.stats_per_level, frame.loadout.stats) +
         6 * healed_fraction * missing_health_fraction + (card.gold_reward > 0 ? 0.2F : 0);
}

}  // namespace

PlayerCommand choose_offer_response(const Frame& frame, float health_fraction) {
  const CardOffer& offer = frame.local_player.offer;
  const auto score_offered_card = [&](const OfferedCard& card) {
    return score_card(card, frame, health_fraction);
  };
  const auto best_card = std::ranges::max_element(offer.cards, {}, score_offered_card);
  const int reroll_cost = frame.rules->progression.reroll_cost;
  // Require a positive cost: free rerolls would loop forever once only low-scoring cards remain.
  if (score_offered_card(*best_card) < reroll_threshold && reroll_cost > 0 &&
      std::cmp_greater_equal(frame.local_player.gold,
                             reroll_cost + get_crate_gold_reserve(frame))) {
    return command::RerollOffer{offer.id};
  }
  return command::PickCard{offer.id, static_cast<std::uint8_t>(best_card - offer.cards.begin())};
}

}  // namespace fivefold::bot
