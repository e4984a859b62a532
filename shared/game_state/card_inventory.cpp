#include "shared/game_state/card_inventory.hpp"

#include <algorithm>

namespace fivefold {

Loadout compute_loadout(const CardInventory& inventory, const Rules& rules) {
  Loadout loadout{.stats = rules.player.stats};
  for (std::size_t index = 0; index < rules.cards.size(); ++index) {
    const CardDefinition& card = rules.cards[index];
    const int level = inventory.card_levels[index];
    if (level == 0) continue;
    if (card.ability_index) loadout.ability_levels[*card.ability_index] += level;
    for (const StatDescriptor& stat : stat_descriptors) {
      loadout.stats.*stat.member += card.stats_per_level.*stat.member * static_cast<float>(level);
    }
  }
  for (const StatDescriptor& stat : stat_descriptors) {
    loadout.stats.*stat.member = std::max(loadout.stats.*stat.member, stat.min_value);
  }
  for (std::size_t index = 0; index < rules.abilities.size(); ++index) {
    loadout.is_ability_unlocked[index] =
        rules.abilities[index].is_initially_unlocked || loadout.ability_levels[index] > 0;
  }
  return loadout;
}

float compute_damage_multiplier(const Loadout& loadout, DefinitionIndex ability_index,
                                const Rules& rules) {
  const auto level = static_cast<float>(loadout.ability_levels[ability_index]);
  return loadout.stats.damage_multiplier * (1 + rules.player.damage_per_level * level);
}

float compute_area_multiplier(const Loadout& loadout, DefinitionIndex ability_index,
                              const Rules& rules) {
  return 1 + rules.abilities[ability_index].area_per_level *
                 static_cast<float>(loadout.ability_levels[ability_index]);
}

}  // namespace fivefold
