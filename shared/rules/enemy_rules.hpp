// Enemy definitions and spawn schedules. Each definition's `name` is its key in the rules file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "shared/core/ids.hpp"
#include "shared/rules/attack_rules.hpp"

namespace fivefold {

/// Attributes common to all enemy types.
struct BodyDefinition {
  float radius = 0;
  float health = 0;
  float speed = 0;
  float contact_damage = 0;
  float experience = 0;  ///< Dropped on death.
};

/// `circle` creates a circular damage zone under a player. `strip` creates a straight one that
/// extends from the enemy toward a player.
enum class EnemyAttackKind : std::uint8_t { none, fireball, circle, strip };

/// A type of horde enemy.
struct EnemyDefinition {
  std::string name;
  std::string sprite_name;
  BodyDefinition body;
  bool is_special = false;  ///< A special pack chooses uniformly among the special types.
  EnemyAttackKind attack{};
  float attack_range = 0;
  Seconds attack_cooldown_seconds = 0;
  Seconds attack_pause_seconds = 0;  ///< Time spent stationary after each attack.
  ProjectileDefinition projectile;   ///< Used by `fireball` attacks.
  ZoneDefinition zone;               ///< Used by `circle` and `strip` attacks.
};

struct HordeRules {
  DefinitionIndex default_enemy_index = 0;  ///< The enemy type of non-special spawns.
  float sight_range = 0;
  int max_alive_count = 0;
  float speed_variation = 0;  ///< Maximum per-enemy deviation, as a fraction of the base speed.
  float spawn_clearance = 0;  ///< Minimum distance from a spawn position to any player.
  /// After m minutes, the health of every enemy is multiplied by
  /// (1 + health_per_minute * m) * health_growth^m. Damage scales by the same formula.
  float health_per_minute = 0;
  float health_growth = 1;
  float damage_per_minute = 0;
  float damage_growth = 1;
  float speed_per_minute = 0;  ///< Applies only to the horde, and is capped by `max_speed`.
  float max_speed = 0;
  float offscreen_min_speed = 0;  ///< Minimum speed of an enemy outside every player's view.
};

/// The first spawn is at `first_spawn_seconds`, which is also the initial interval. Each later
/// interval is the previous one times `interval_decay_factor`, but at least `min_interval_seconds`.
struct ScheduleDefinition {
  Seconds first_spawn_seconds = 0;
  double interval_decay_factor = 1;
  Seconds min_interval_seconds = 0;
};

struct WaveRules {
  ScheduleDefinition schedule;
  /// Each spawner rolls an integer in [0, spawn_roll_range) and spawns a pack if it is at most
  /// spawn_threshold + (minutes + seconds / 100) * spawn_threshold_per_minute, where the match
  /// clock reads minutes:seconds.
  int spawn_roll_range = 0;
  float spawn_threshold = 0;
  float spawn_threshold_per_minute = 0;
  /// The pack is special if a second roll, in [0, special_roll_range), is less than
  /// sqrt(floor(minutes / special_step_minutes)).
  int special_roll_range = 0;
  int special_step_minutes = 0;
  /// After m minutes, the pack size is
  /// (base_pack_size + pack_size_per_minute * m + pack_size_per_minute_squared * m^2) *
  /// (1 + pack_scale_per_teammate * (player_count - 1)).
  float base_pack_size = 0;
  float pack_size_per_minute = 0;
  float pack_size_per_minute_squared = 0;
  float pack_scale_per_teammate = 0;
  int specials_per_pack = 0;  ///< The rest of a special pack has the default enemy type.
  /// Enemies spawned at the start of a run, before scaling by the player count.
  int opening_pack_size = 0;
  float opening_pack_distance = 0;  ///< From the player nearest the arena's center.
};

/// A melee attack that hits an arc in front of the attacker after a windup.
struct MeleeDefinition {
  float damage = 0;
  float range = 0;  ///< Measured from the attacker's center.
  float arc_degrees = 0;
  Seconds windup_seconds = 0;
  Seconds recovery_seconds = 0;
};

struct BossRules {
  bool is_enabled = false;
  std::string title;
  ScheduleDefinition schedule;
  int max_alive_count = 0;
  BodyDefinition body;
  float health_per_teammate = 0;  ///< Fraction added to boss and orb health per additional player.
  int gold_reward = 0;
  float orb_health = 0;
  float orb_radius = 0;
  float orb_orbit_radius = 0;
  Seconds orb_period_seconds = 0;  ///< Duration of one orbit around the boss.
  Seconds orb_respawn_seconds = 0;
  float hold_range = 0;      ///< Within this distance, the boss strafes around its target.
  Seconds hold_seconds = 0;  ///< How long it strafes before attacking.
  float rush_speed = 0;      ///< Speed of the charge before a melee attack.
  Seconds rush_seconds = 0;  ///< Rush timeout, after which the boss attacks from its position.
  MeleeDefinition swing;
  int volley_count = 0;  ///< Fireballs per volley.
  Seconds volley_windup_seconds = 0;
  ProjectileDefinition volley;
  int rain_count = 0;         ///< Zones per Rain attack.
  float rain_max_offset = 0;  ///< From the target to a zone, on each axis.
  ZoneDefinition rain;
  MeleeDefinition slam;
};

struct SentryRules {
  int count_per_crate = 0;
  int variant_count = 1;
  BodyDefinition body;  ///< `body.speed` is the patrol speed.
  int gold_reward = 0;
  float patrol_radius = 0;
  float chase_speed = 0;
  float turn_speed = 0;  ///< Degrees per second.
  Seconds sight_check_interval_seconds = 0;
  float sight_range = 0;
  MeleeDefinition strike;
  /// The bounds of the random delay after an attack.
  Seconds min_wait_seconds = 0;
  Seconds max_wait_seconds = 0;
};

struct FlyerRules {
  BodyDefinition body;
  int max_alive_count = 0;
  ProjectileDefinition projectile;
  Seconds fire_interval_seconds = 0;
  Seconds rapid_fire_interval_seconds = 0;  ///< Used by the `in_out` pattern.
  /// For the `in_out` pattern, the retreat and despawn delays are measured from the end of the
  /// formation's `delay_seconds`.
  Seconds retreat_delay_seconds = 0;
  Seconds despawn_delay_seconds = 0;
  Seconds announcement_lead_seconds = 0;  ///< From a formation's announcement to its spawn.
};

enum class FlightPattern : std::uint8_t { fixed, patrol, suicide, pass_by, random, in_out };
inline constexpr std::array<std::string_view, 6> flight_pattern_names{
    "fixed", "patrol", "suicide", "pass_by", "random", "in_out"};

struct FormationDefinition {
  std::string name;
  std::string title;
  FlightPattern pattern{};
  int flyer_count = 0;  ///< 0 disables the formation.
  Seconds first_spawn_seconds = 0;
  Seconds interval_seconds = 0;  ///< 0 means that the formation spawns only once.
  float spacing = 0;
  Seconds delay_seconds = 0;  ///< For `in_out`, from arrival at the goal until the first shot.
};

}  // namespace fivefold
