#include "shared/rules/rules.hpp"

#include <algorithm>

namespace fivefold {

std::optional<DefinitionIndex> find_reaction(const Rules& rules, Element aura,
                                             Element hit_element) {
  if (aura == Element::physical) return std::nullopt;
  for (std::size_t index = 0; index < rules.reactions.size(); ++index) {
    const ReactionDefinition& reaction = rules.reactions[index];
    const auto is_triggered_by = [&](Element aura_element, Element trigger_element) {
      return reaction.hit_element == trigger_element &&
             std::ranges::contains(reaction.auras, aura_element);
    };
    if (is_triggered_by(aura, hit_element) ||
        (reaction.is_symmetric && is_triggered_by(hit_element, aura))) {
      return static_cast<DefinitionIndex>(index);
    }
  }
  return std::nullopt;
}

}  // namespace fivefold
