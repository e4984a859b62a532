// A player's cards, and the stats and abilities derived from them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/rules/rules.hpp"

namespace fivefold {

struct CardInventory {
  /// Indexed like `Rules::cards`. Always 0 for a card whose `max_level` is 0.
  std::array<std::uint8_t, max_card_count> card_levels{};
  /// Indexed like `Rules::abilities`. The first pick of an ability's card sets its element.
  std::array<Element, max_ability_count> ability_elements{};
  bool operator==(const CardInventory&) const = default;
};

/// The stats and ability levels derived from a `CardInventory`.
struct Loadout {
  CharacterStats stats;
  std::array<int, max_ability_count> ability_levels{};
  std::array<bool, max_ability_count> is_ability_unlocked{};
};

Loadout compute_loadout(const CardInventory& inventory, const Rules& rules);

/// Returns the factor applied to the ability's base damage.
float compute_damage_multiplier(const Loadout& loadout, DefinitionIndex ability_index,
                                const Rules& rules);
/// Returns the factor applied to the ability's blast and zone radii.
float compute_area_multiplier(const Loadout& loadout, DefinitionIndex ability_index,
                              const Rules& rules);

struct OfferedCard {
  DefinitionIndex card_index = 0;
  Element element{};  ///< Ability cards only: the current element, or the one that a pick assigns.
  bool operator==(const OfferedCard&) const = default;
};

inline constexpr int cards_per_offer = 3;

struct CardOffer {
  std::uint16_t id = 0;
  std::vector<OfferedCard> cards;  ///< Empty if no offer is pending.
  bool operator==(const CardOffer&) const = default;
};

}  // namespace fivefold
