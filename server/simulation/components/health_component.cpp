#include "server/simulation/components/health_component.hpp"

namespace fivefold::simulation {
namespace {

/// Triggers the reaction between `hit.element` and the current aura, which scales `result.damage`.
/// If there is no reaction, applies the element's aura, if it has one.
void apply_element(HealthComponent& health, const Hit& hit, Tick now, const Rules& rules,
                   DamageResult& result) {
  const Tick aura_end_tick = now + to_ticks(rules.elements.aura_seconds);
  result.aura = health.get_aura(now);
  result.aura_owner = health.aura_owner;
  result.reaction = find_reaction(rules, result.aura, hit.element);
  if (result.reaction) {
    const ReactionDefinition& reaction = rules.reactions[*result.reaction];
    result.damage *= reaction.damage_multiplier;
    health.aura_end_tick = reaction.should_keep_aura ? aura_end_tick : now;
    if (reaction.weaken_fraction > 0) {
      health.resistance_debuffs[get_index(reaction.weakened_element.value_or(result.aura))] = {
          reaction.weaken_fraction, now + to_ticks(reaction.weaken_seconds)};
    }
  } else if (std::ranges::contains(rules.elements.auras, hit.element)) {
    health.aura = hit.element;
    health.aura_owner = hit.attacker;
    health.aura_end_tick = aura_end_tick;
  }
}

}  // namespace

DamageResult apply_hit(HealthComponent& health, const Hit& hit, Tick now, const Rules& rules) {
  DamageResult result{.damage = health.compute_damage(hit, now, rules.elements)};
  if (hit.element != Element::physical) apply_element(health, hit, now, rules, result);
  health.apply_damage(result.damage);
  return result;
}

}  // namespace fivefold::simulation
