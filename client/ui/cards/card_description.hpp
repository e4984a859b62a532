// Derives the displayed effects of an offered card from its definition and the player's inventory.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

/// A formatted stat before and after a pick, for example {"Damage", "×2.5", "×3.0"}.
struct CardStatChange {
  std::string label;
  std::string current_value;
  std::string new_value;
  std::string max_level_value;  ///< Value at the card's maximum level; `CharacterStats` only.
};

/// A reaction between the card's element and `other_element`.
struct CardReaction {
  DefinitionIndex reaction_index = 0;
  Element other_element{};
  /// Title of the local player's ability, or name of the teammate, that provides `other_element`.
  std::string provider_name;
  /// True if no unlocked ability of the local player has the card's element.
  bool is_card_element_new = false;
};

struct CardDescription {
  const CardDefinition* definition = nullptr;
  int current_level = 0;           ///< Level before the pick.
  std::optional<Element> element;  ///< Set only for ability cards.
  std::vector<CardStatChange> changes;
  /// Reactions with the local player's unlocked abilities, followed by those with teammates'.
  std::vector<CardReaction> reactions;
  /// All reactions of `element`, available or not. `provider_name` and `is_card_element_new` are
  /// not set.
  std::vector<CardReaction> potential_reactions;
  std::string summary;  ///< One-line text for the compact card.
};

CardDescription make_card_description(const OfferedCard& offered_card, const Frame& frame);

/// Returns the index of the reaction between two elements in either order, or std::nullopt if they
/// do not react. Prefers the reaction in which `second_element` is the aura.
std::optional<DefinitionIndex> find_reaction_for_pair(const Rules& rules, Element first_element,
                                                      Element second_element);

/// Returns the distinct elements of the unlocked abilities, excluding `Element::physical`.
std::vector<Element> collect_unlocked_elements(const CardInventory& inventory, const Rules& rules);

}  // namespace fivefold::ui
