// Rejects combinations of individually valid keys that would cause division by zero, an infinite
// loop or memory exhaustion.
#include <algorithm>
#include <format>

#include "shared/core/text.hpp"
#include "shared/rules/schema.hpp"

namespace fivefold::rules_file {
namespace {

/// Lower bound on cooldowns, reload times, and a zone's duration and damage interval.
constexpr double min_interval_seconds = 0.05;
constexpr double max_flight_seconds = 30;
constexpr double max_area_radius = 5000;

/// Limits on the concurrent projectiles or zones of one attacker.
constexpr double max_projectiles_per_ability = 256;
constexpr double max_zones_per_ability = 16;
constexpr double max_attacks_per_enemy = 4;
constexpr double max_projectiles_per_flyer = 32;
constexpr double max_attacks_per_boss = 256;

/// Validates one table. An error that involves several keys reports the file and line of the key
/// that was set last.
class TableValidator {
 public:
  TableValidator(const MergedDocument& document, std::string path)
      : document_(document), path_(std::move(path)) {}

  /// Throws a UserError with `cause` and `hint` if `condition` is false. `keys` are relative to
  /// this table, or to the document root if they start with a slash.
  void require_condition(bool condition, const std::vector<std::string>& keys,
                         std::string_view cause, std::string_view hint = {}) const {
    if (condition) return;
    std::vector<std::string> paths;
    paths.reserve(keys.size());
    for (const std::string& key : keys) {
      paths.push_back(key.starts_with('/') ? key.substr(1) : path_ + "." + key);
    }
    document_.throw_validation_error(document_.get_last_location(paths),
                                     std::format("{}: {}", path_, cause), hint);
  }

  /// Requires `value`, the value of `key`, to be at least `min_value`. `dependent_key` is the key
  /// or table that imposes the requirement.
  void require_minimum(double value, double min_value, const std::string& key,
                       const std::string& dependent_key) const {
    const bool is_nested_key = (key + ".").starts_with(dependent_key + ".");
    require_condition(
        value >= min_value, {key, dependent_key},
        std::format("{} must be at least {}{}, got {}", key, format_number(min_value),
                    is_nested_key ? "" : std::format(" (required by {})", dependent_key),
                    format_number(static_cast<float>(value))));
  }

  /// Returns the projectile's flight time in seconds.
  double validate_projectile(const ProjectileDefinition& projectile, const std::string& key,
                             const std::string& dependent_key) const {
    require_minimum(projectile.speed, 1, key + ".speed", dependent_key);
    require_minimum(projectile.range, 1, key + ".range", dependent_key);
    const double flight_seconds = projectile.range / projectile.speed;
    require_condition(
        flight_seconds <= max_flight_seconds, {key + ".speed", key + ".range", dependent_key},
        std::format("the flight time of {} is {:.1f} s, which exceeds the limit of {} s", key,
                    flight_seconds, max_flight_seconds),
        std::format("increase {0}.speed or decrease {0}.range", key));
    return flight_seconds;
  }

  /// Validates an enemy projectile and returns its flight time in seconds.
  double validate_fireball(const ProjectileDefinition& projectile, const std::string& key,
                           const std::string& dependent_key) const {
    require_condition(
        projectile.blast_radius == 0, {key + ".blast_radius", dependent_key},
        std::format("{}.blast_radius must be 0 because fireballs do not explode, got {}", key,
                    format_number(projectile.blast_radius)));
    return validate_projectile(projectile, key, dependent_key);
  }

  /// Returns the zone's lifetime in seconds, including the warning before it deals damage.
  double validate_zone(const ZoneDefinition& zone, const std::string& key,
                       const std::string& dependent_key) const {
    require_minimum(zone.radius, 1, key + ".radius", dependent_key);
    require_minimum(zone.duration_seconds, min_interval_seconds, key + ".duration", dependent_key);
    require_minimum(zone.damage_interval_seconds, min_interval_seconds, key + ".pulse_interval",
                    dependent_key);
    return zone.warning_seconds + zone.duration_seconds;
  }

  void validate_concurrent_attack_count(double count, double max_count,
                                        const std::vector<std::string>& keys) const {
    require_condition(count <= max_count, keys,
                      std::format("one attacker would have {:.1f} concurrent projectiles or zones, "
                                  "which exceeds the limit of {}",
                                  count, max_count),
                      "increase the interval between attacks or shorten their lifetime");
  }

 private:
  const MergedDocument& document_;
  std::string path_;
};

void validate_ability(const Rules& rules, std::size_t index, const TableValidator& validator) {
  const AbilityDefinition& ability = rules.abilities[index];
  int max_level = 0;
  std::vector<std::string> radius_keys{"area_per_level", "shot.blast_radius", "zone.radius"};
  for (const CardDefinition& card : rules.cards) {
    if (card.ability_index != index) continue;
    max_level += card.max_level;
    radius_keys.push_back("/cards." + card.name + ".max_level");
  }
  float radius = std::max(ability.projectile.blast_radius, ability.zone.radius);
  if (ability.delivery == AbilityDelivery::weapon) {
    for (const WeaponDefinition& weapon : rules.weapons)
      radius = std::max(radius, weapon.projectile.blast_radius);
  }
  const double max_level_radius =
      radius * (1 + ability.area_per_level * static_cast<double>(max_level));
  validator.require_condition(
      max_level_radius <= max_area_radius, radius_keys,
      std::format("the radius would be {:.1f} at level {}, which exceeds the limit of {}",
                  max_level_radius, max_level, max_area_radius),
      "decrease area_per_level");
  if (ability.delivery == AbilityDelivery::weapon) {
    validator.require_condition(ability.trigger != AbilityTrigger::timer, {"trigger", "delivery"},
                                R"(trigger "timer" cannot be combined with delivery "weapon")",
                                R"(set trigger to "fire", "e" or "q")");
    return;
  }

  validator.require_minimum(ability.cooldown_seconds, min_interval_seconds, "cooldown", "delivery");
  if (ability.delivery == AbilityDelivery::pulse) {
    validator.require_minimum(ability.projectile.blast_radius, 1, "shot.blast_radius", "delivery");
    return;
  }
  validator.validate_concurrent_attack_count(
      validator.validate_projectile(ability.projectile, "shot", "delivery") /
          ability.cooldown_seconds,
      max_projectiles_per_ability, {"shot", "cooldown"});
  if (ability.delivery == AbilityDelivery::bomb) {
    validator.validate_concurrent_attack_count(
        validator.validate_zone(ability.zone, "zone", "delivery") / ability.cooldown_seconds,
        max_zones_per_ability, {"zone", "cooldown"});
  }
}

void validate_weapon(const WeaponDefinition& weapon, const TableValidator& validator) {
  validator.require_minimum(weapon.projectile.range, 1, "shot.range", "shot");
  if (weapon.projectile.speed > 0) {
    validator.validate_concurrent_attack_count(
        weapon.pellet_count * validator.validate_projectile(weapon.projectile, "shot", "shot") /
            weapon.fire_interval_seconds,
        max_projectiles_per_ability, {"shot", "pellets", "interval"});
  }
  validator.require_condition(
      weapon.scatter_radius < weapon.scatter_distance, {"scatter_radius", "scatter_distance"},
      std::format("scatter_radius ({}) must be less than scatter_distance ({}), or projectiles "
                  "could travel backward",
                  format_number(weapon.scatter_radius), format_number(weapon.scatter_distance)));
  if (weapon.magazine_size > 0)
    validator.require_minimum(weapon.reload_seconds, min_interval_seconds, "reload", "magazine");
  if (weapon.reserve_ammo > 0)
    validator.require_minimum(weapon.magazine_size, 1, "magazine", "carried");
}

void validate_enemy(const EnemyDefinition& enemy, const TableValidator& validator) {
  if (enemy.attack == EnemyAttackKind::none) return;
  validator.require_minimum(enemy.attack_range, 1, "attack_range", "attack");
  validator.require_minimum(enemy.attack_cooldown_seconds, min_interval_seconds, "attack_cooldown",
                            "attack");
  const bool is_fireball = enemy.attack == EnemyAttackKind::fireball;
  const double lifetime_seconds =
      is_fireball ? validator.validate_fireball(enemy.projectile, "shot", "attack")
                  : validator.validate_zone(enemy.zone, "zone", "attack");
  validator.validate_concurrent_attack_count(lifetime_seconds / enemy.attack_cooldown_seconds,
                                             max_attacks_per_enemy,
                                             {is_fireball ? "shot" : "zone", "attack_cooldown"});
  if (enemy.attack == EnemyAttackKind::strip) {
    validator.require_minimum(enemy.zone.length, 1, "zone.length", "attack");
  }
}

void validate_cards(const Rules& rules, const MergedDocument& document) {
  CharacterStats max_stats = rules.player.stats;
  for (const CardDefinition& card : rules.cards) {
    const TableValidator validator(document, "cards." + card.name);
    if (card.ability_index) validator.require_minimum(card.max_level, 1, "max_level", "ability");
    for (const StatDescriptor& stat : stat_descriptors) {
      const float increment = card.stats_per_level.*stat.member;
      if (increment == 0) continue;
      const std::string key = std::format("per_level.{}", stat.name);
      validator.require_minimum(card.max_level, 1, "max_level", key);
      max_stats.*stat.member += std::max(increment, 0.0F) * static_cast<float>(card.max_level);
      validator.require_condition(
          max_stats.*stat.member <= stat.max_value,
          {key, "max_level", std::format("/player.stats.{}", stat.name)},
          std::format("{} would be {} at max_level, which exceeds the limit of {}", stat.name,
                      format_number(max_stats.*stat.member), format_number(stat.max_value)),
          std::format("decrease {}", key));
    }
  }
  TableValidator(document, "cards")
      .require_condition(std::ranges::any_of(rules.cards, &CardDefinition::is_offered), {"/cards"},
                         "the card pool is empty", "set offered = true for at least one card");
}

void validate_boss(const BossRules& boss, const TableValidator& validator) {
  const double total_projectile_seconds =
      boss.volley_count * validator.validate_fireball(boss.volley, "volley", "volley");
  const double total_zone_seconds =
      boss.rain_count * validator.validate_zone(boss.rain, "rain", "rain");
  validator.validate_concurrent_attack_count(
      (total_projectile_seconds + total_zone_seconds) /
          (boss.hold_seconds + boss.swing.windup_seconds),
      max_attacks_per_boss,
      {"volley", "volley_count", "rain", "rain_count", "hold_time", "swing.windup"});
}

void validate_flyer(const FlyerRules& flyer, const TableValidator& validator) {
  validator.require_minimum(flyer.body.speed, 1, "body.speed", "body.speed");
  validator.validate_concurrent_attack_count(
      validator.validate_fireball(flyer.projectile, "shot", "shot") /
          std::min(flyer.fire_interval_seconds, flyer.rapid_fire_interval_seconds),
      max_projectiles_per_flyer, {"shot", "fire_interval", "rapid_fire_interval"});
  validator.require_condition(flyer.retreat_delay_seconds <= flyer.despawn_delay_seconds,
                              {"retreat_after", "remove_after"},
                              std::format("retreat_after ({}) must not exceed remove_after ({})",
                                          format_number(flyer.retreat_delay_seconds),
                                          format_number(flyer.despawn_delay_seconds)));
}

}  // namespace

void validate_cross_field_constraints(const Rules& rules, const MergedDocument& document) {
  const auto make_validator = [&](const std::string& path) {
    return TableValidator(document, path);
  };
  for (std::size_t index = 0; index < rules.abilities.size(); ++index) {
    validate_ability(rules, index, make_validator("abilities." + rules.abilities[index].name));
  }
  for (const WeaponDefinition& weapon : rules.weapons)
    validate_weapon(weapon, make_validator("weapons." + weapon.name));
  for (const EnemyDefinition& enemy : rules.enemies)
    validate_enemy(enemy, make_validator("enemies." + enemy.name));
  for (const ReactionDefinition& reaction : rules.reactions) {
    const TableValidator validator = make_validator("reactions." + reaction.name);
    validator.require_condition(reaction.hit_element != Element::physical, {"hit"},
                                R"(hit is "physical", which cannot trigger a reaction)",
                                "set hit to another element");
  }
  for (const FormationDefinition& formation : rules.formations) {
    make_validator("formations." + formation.name)
        .require_condition(formation.interval_seconds == 0 || formation.interval_seconds >= 1,
                           {"every"},
                           std::format("every must be at least 1, or 0 to spawn only once, got {}",
                                       format_number(formation.interval_seconds)));
  }
  validate_cards(rules, document);
  validate_boss(rules.boss, make_validator("boss"));
  validate_flyer(rules.flyer, make_validator("flyer"));
  const WeaponDefinition& default_weapon = rules.weapons[rules.player.default_weapon_index];
  make_validator("player").require_condition(
      default_weapon.reserve_ammo == 0, {"weapon", "/weapons." + default_weapon.name + ".carried"},
      std::format("weapons.{0}.carried is {1}, but must be 0 (unlimited ammunition) because "
                  "player.weapon selects '{0}' as the fallback weapon",
                  default_weapon.name, default_weapon.reserve_ammo));
  make_validator("enemies").require_condition(
      std::ranges::any_of(rules.enemies, &EnemyDefinition::is_special), {"/enemies"},
      "no enemy has special = true",
      "keep at least one, and set waves.specials_per_pack = 0 to disable special enemies");
  make_validator("sentry").require_condition(
      rules.sentry.min_wait_seconds <= rules.sentry.max_wait_seconds, {"min_wait", "max_wait"},
      std::format("min_wait ({}) must not exceed max_wait ({})",
                  format_number(rules.sentry.min_wait_seconds),
                  format_number(rules.sentry.max_wait_seconds)));
}

}  // namespace fivefold::rules_file
