// Health, elemental aura and resistance debuffs, common to every entity that a player can damage.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "shared/core/time.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold::simulation {

/// Damage from a player, before resistance.
struct Hit {
  PlayerId attacker = invalid_player_id;
  Element element{};
  float amount = 0;
};

struct HealthComponent {
  struct ResistanceDebuff {
    float fraction = 0;  ///< Fraction of the resistance that is removed.
    Tick end_tick = 0;
  };

  float hit_points = 0;
  float max_hit_points = 0;
  Element aura{};
  PlayerId aura_owner = invalid_player_id;
  Tick aura_end_tick = 0;
  std::array<ResistanceDebuff, element_count> resistance_debuffs{};

  static HealthComponent make_full(float hit_points) {
    return {.hit_points = hit_points, .max_hit_points = hit_points};
  }
  bool is_alive() const { return hit_points > 0; }
  /// Returns `Element::physical` if there is no active aura.
  Element get_aura(Tick now) const { return now < aura_end_tick ? aura : Element::physical; }
  /// Returns the damage of `hit` after resistance and before any reaction multiplier.
  float compute_damage(const Hit& hit, Tick now, const ElementRules& rules) const {
    const ResistanceDebuff& debuff = resistance_debuffs[get_index(hit.element)];
    return hit.amount * (1 - rules.resistance * (now < debuff.end_tick ? 1 - debuff.fraction : 1));
  }
  void apply_damage(float damage) { hit_points = std::max(hit_points - damage, 0.0F); }
  void restore_health(float max_health_fraction) {
    hit_points = std::min(hit_points + max_hit_points * max_health_fraction, max_hit_points);
  }
};

struct DamageResult {
  float damage = 0;  ///< After resistance and reaction; not limited to the remaining hit points.
  std::optional<DefinitionIndex> reaction;  ///< An index into `Rules::reactions`.
  Element aura{};                           ///< The aura that reacted.
  PlayerId aura_owner = invalid_player_id;  ///< The player who applied `aura`.
};

/// Applies the damage of `hit` to `health`, and updates its aura and resistance debuffs. The caller
/// must apply any blast of the resulting reaction.
DamageResult apply_hit(HealthComponent& health, const Hit& hit, Tick now, const Rules& rules);

}  // namespace fivefold::simulation
