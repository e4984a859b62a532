#include "server/simulation/systems/progression/card_offers.hpp"

#include <algorithm>

namespace fivefold::simulation {
namespace {

std::vector<DefinitionIndex> collect_eligible_cards(const CardInventory& inventory,
                                                    const Rules& rules) {
  std::vector<DefinitionIndex> pool;
  for (std::size_t card_index = 0; card_index < rules.cards.size(); ++card_index) {
    const CardDefinition& card = rules.cards[card_index];
    if (card.is_offered &&
        (card.max_level == 0 || inventory.card_levels[card_index] < card.max_level)) {
      pool.push_back(static_cast<DefinitionIndex>(card_index));
    }
  }
  return pool;
}

Element select_offer_element(SimulationContext& context, const Player& player,
                             const CardDefinition& card) {
  if (!card.ability_index) return Element::physical;
  if (player.loadout.ability_levels[*card.ability_index] > 0)
    return player.inventory.ability_elements[*card.ability_index];
  return static_cast<Element>(context.random.next_int(0, element_count - 1));
}

void generate_offer(SimulationContext& context, Player& player) {
  std::vector<DefinitionIndex> pool = collect_eligible_cards(player.inventory, context.rules);
  player.offer = {.id = static_cast<std::uint16_t>(player.offer.id + 1)};
  while (!pool.empty() && player.offer.cards.size() < cards_per_offer) {
    const DefinitionIndex card_index = context.random.choose_item(pool);
    std::erase(pool, card_index);
    player.offer.cards.push_back(
        {card_index, select_offer_element(context, player, context.rules.cards[card_index])});
  }
  context.emit_event({.kind = EventKind::card_offered,
                      .player_id = player.id,
                      .subject_id = player.offer.id,
                      .position = player.get_position()});
}

void use_pick(SimulationContext& context, Player& player, OfferedCard offered_card) {
  player.offer.cards.clear();
  ++player.used_pick_count;
  grant_card(context, player, offered_card);
}

/// Returns the card in `pool` that heals the most if `player` is injured, otherwise the one that
/// grants the most gold.
DefinitionIndex select_fallback_card(const std::vector<DefinitionIndex>& pool, const Player& player,
                                     const Rules& rules) {
  const bool is_injured =
      player.health.is_alive() && player.health.hit_points < player.health.max_hit_points;
  return *std::ranges::max_element(pool, {}, [&](DefinitionIndex card_index) {
    return std::pair(is_injured ? rules.cards[card_index].heal_fraction : 0,
                     rules.cards[card_index].gold_reward);
  });
}

}  // namespace

void process_pending_pick(SimulationContext& context, Player& player) {
  if (player.get_pending_pick_count() == 0 || !player.offer.cards.empty()) return;
  const std::vector<DefinitionIndex> pool = collect_eligible_cards(player.inventory, context.rules);
  const auto can_level_up = [&](DefinitionIndex card_index) {
    return context.rules.cards[card_index].max_level > 0;
  };
  if (std::ranges::any_of(pool, can_level_up)) {
    generate_offer(context, player);
  } else if (pool.empty()) {
    player.used_pick_count += player.get_pending_pick_count();
  } else {
    // Use only one pick per tick, so that many simultaneous level-ups do not cause a burst of
    // events.
    use_pick(context, player, {.card_index = select_fallback_card(pool, player, context.rules)});
  }
}

void pick_card(SimulationContext& context, Player& player, const command::PickCard& request) {
  if (request.offer_id != player.offer.id || request.choice_index >= player.offer.cards.size())
    return;
  use_pick(context, player, player.offer.cards[request.choice_index]);
}

void reroll_offer(SimulationContext& context, Player& player, const command::RerollOffer& request) {
  const auto cost = static_cast<std::uint32_t>(context.rules.progression.reroll_cost);
  if (request.offer_id != player.offer.id || player.offer.cards.empty() || player.gold < cost)
    return;
  player.gold -= cost;
  generate_offer(context, player);
}

void grant_card(SimulationContext& context, Player& player, const OfferedCard& offered_card) {
  const CardDefinition& card = context.rules.cards[offered_card.card_index];
  if (card.max_level > 0) ++player.inventory.card_levels[offered_card.card_index];
  if (card.ability_index)
    player.inventory.ability_elements[*card.ability_index] = offered_card.element;
  player.loadout = compute_loadout(player.inventory, context.rules);
  player.gold += card.gold_reward;

  HealthComponent& health = player.health;
  const float max_health_increase =
      std::max(player.loadout.stats.max_health - health.max_hit_points, 0.0F);
  health.max_hit_points = player.loadout.stats.max_health;
  if (health.is_alive()) {
    health.hit_points += max_health_increase;
    health.restore_health(card.heal_fraction);
  }
  context.emit_event({.kind = EventKind::card_picked,
                      .player_id = player.id,
                      .definition_index = offered_card.card_index,
                      .element = offered_card.element,
                      .position = player.get_position()});
}

}  // namespace fivefold::simulation
