// Player stats, abilities, weapons, cards and progression. Each definition's `name` is its key in
// the rules file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/ids.hpp"
#include "shared/rules/attack_rules.hpp"
#include "shared/rules/element.hpp"

namespace fivefold {

/// The player attributes that cards modify.
struct CharacterStats {
  float max_health = 0;
  float regeneration_rate = 0;      ///< Fraction of `max_health` restored per second.
  float experience_multiplier = 0;  ///< Applies to each experience pickup.
  float walk_speed = 0;
  float dash_cooldown_seconds = 0;
  float shield_seconds = 0;     ///< Duration of invulnerability from the start of a dash.
  float damage_multiplier = 0;  ///< Applies to every ability.
  float pickup_radius = 0;
};

/// Metadata of one stat, used by the rules loader, compute_loadout() and card descriptions.
struct StatDescriptor {
  std::string_view name;
  float CharacterStats::* member;
  float min_value = 0;  ///< compute_loadout() clamps the stat to this minimum.
  float max_value = 0;  ///< The loader rejects rules whose cards could exceed this maximum.
  /// A card displays `title`, then `prefix`, the value multiplied by `scale`, and `unit`.
  std::string_view title;
  std::string_view unit;
  float scale = 1;
  std::string_view prefix;
};
inline constexpr auto stat_descriptors = std::to_array<StatDescriptor>({
    {"max_health", &CharacterStats::max_health, 1, 1e6, "Max health"},
    {"regeneration", &CharacterStats::regeneration_rate, 0, 10, "Regain", "%/s", 100},
    {"experience", &CharacterStats::experience_multiplier, 0, 1000, "Experience", "%", 100},
    {"walk_speed", &CharacterStats::walk_speed, 0, 3000, "Speed"},
    {"dash_cooldown", &CharacterStats::dash_cooldown_seconds, 0, 600, "Cooldown", " s"},
    {"shield", &CharacterStats::shield_seconds, 0, 600, "Shield", " s"},
    {"damage", &CharacterStats::damage_multiplier, 0, 1000, "Damage", "", 1, "×"},
    {"pickup_radius", &CharacterStats::pickup_radius, 0, 30000, "Pickup range"},
});
static_assert(sizeof(CharacterStats) == stat_descriptors.size() * sizeof(float),
              "each member of CharacterStats needs an entry in stat_descriptors");

struct PlayerRules {
  CharacterStats stats;  ///< Base values, before cards are applied.
  float radius = 0;
  float muzzle_offset = 0;              ///< From the player's center to the projectile origin.
  float drone_distance = 0;             ///< The drone's offset to the left of the aim direction.
  Seconds invulnerability_seconds = 0;  ///< Starts when an enemy damages the player.
  float dash_speed = 0;
  Seconds dash_seconds = 0;
  /// Ability damage = base * (1 + damage_per_level * ability level).
  float damage_per_level = 0;
  DefinitionIndex default_weapon_index = 0;  ///< The initial and fallback weapon.
};

/// The button that activates an ability. A `timer` ability activates automatically.
enum class AbilityTrigger : std::uint8_t { fire, e, q, timer };

enum class AbilityDelivery : std::uint8_t {
  weapon,  ///< Fires the equipped weapon at that weapon's fire rate.
  bullet,  ///< Fires `projectile` from the muzzle.
  drone,   ///< Fires `projectile` from the drone.
  bomb,    ///< Lobs `projectile` over all obstacles to the aim point and creates `zone` there.
  pulse,   ///< Deals `projectile.damage` within `projectile.blast_radius` of the player.
};

struct AbilityDefinition {
  std::string name;
  std::string title;
  AbilityTrigger trigger{};
  AbilityDelivery delivery{};
  bool is_initially_unlocked = false;  ///< Usable at ability level 0.
  Seconds cooldown_seconds = 0;
  ProjectileDefinition projectile;
  ZoneDefinition zone;
  float knockback_speed = 0;  ///< Outward speed that the blast applies to horde enemies.
  /// Blast and zone radii = base * (1 + area_per_level * ability level).
  float area_per_level = 0;
};

struct WeaponDefinition {
  std::string name;
  std::string title;
  ProjectileDefinition projectile;
  Seconds fire_interval_seconds = 0;
  int pellet_count = 1;
  /// Spread: a pellet deviates from the aim direction by at most
  /// asin(scatter_radius / scatter_distance).
  float scatter_radius = 0;
  float scatter_distance = 1000;
  int magazine_size = 0;  ///< 0 means that the weapon never reloads.
  int reserve_ammo = 0;   ///< Initial and maximum reserve rounds. 0 means unlimited.
  Seconds reload_seconds = 0;
};

/// Picking a card applies every effect that its definition specifies.
struct CardDefinition {
  std::string name;
  std::string title;
  std::string description;
  std::string icon_name;
  bool is_offered = true;
  int max_level = 0;  ///< 0 means that the card has no levels and always stays in the pool.
  /// The ability that the card unlocks and then upgrades.
  std::optional<DefinitionIndex> ability_index;
  CharacterStats stats_per_level;  ///< Added to the player's stats.
  float heal_fraction = 0;         ///< Fraction of maximum health.
  int gold_reward = 0;
};

struct ProgressionRules {
  bool is_experience_shared = true;  ///< Experience and gold pickups go to all players.
  float first_level_experience = 0;
  float level_growth = 0;  ///< Ratio of each level's experience requirement to the previous one.
  /// With shared experience, the fraction added to each level's requirement per additional player.
  float experience_scale_per_teammate = 0;
  int reroll_cost = 0;
  float gold_chance = 0;     ///< Probability that a killed enemy drops gold.
  int gold_value = 0;        ///< Gold in each such drop.
  float merge_distance = 0;  ///< Cell size of the grid in which drops of the same kind merge.
  int max_drop_count = 0;
};

struct ReactionDefinition {
  std::string name;
  std::string title;
  std::string description;
  std::vector<Element> auras;     ///< The target must have one of these auras.
  Element hit_element{};          ///< The element of the hit that triggers the reaction.
  bool is_symmetric = false;      ///< Also triggers with the aura and the hit element swapped.
  bool should_keep_aura = false;  ///< Refreshes the aura instead of consuming it.
  float damage_multiplier = 1;
  float blast_damage = 0;  ///< Dealt as physical damage.
  float blast_radius = 0;
  /// The element whose resistance is reduced. Defaults to the aura's element.
  std::optional<Element> weakened_element;
  float weaken_fraction = 0;  ///< Fraction by which that resistance is reduced.
  Seconds weaken_seconds = 0;
};

struct ElementRules {
  float resistance = 0;  ///< Fraction of each element's damage that enemies resist.
  Seconds aura_seconds = 0;
  std::vector<Element> auras;  ///< The elements that apply an aura on hit.
};

struct CrateRules {
  bool is_enabled = false;
  int cost = 0;
  float interaction_range = 0;
  Seconds restock_seconds = 0;
  float ammo_chance = 0;    ///< Drop probability per kill, if the killer's weapon needs ammunition.
  float ammo_fraction = 0;  ///< Fraction of the weapon's `reserve_ammo` in each drop.
};

}  // namespace fivefold
