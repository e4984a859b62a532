// Replicated state of non-player entities. Time points are world ticks.
#pragma once

#include <cstdint>

#include "shared/core/geometry.hpp"
#include "shared/core/ids.hpp"
#include "shared/core/time.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold {

/// A horde enemy.
struct EnemyState {
  static constexpr int max_quantized_health = 7;

  EnemySlot slot = 0;
  std::uint8_t generation = 0;  ///< Increments, with wraparound, each time `slot` is reused.
  DefinitionIndex definition_index = 0;
  std::uint8_t quantized_health = 0;  ///< 1 to `max_quantized_health`, rounded up.
  Element aura{};
  Vec2 position{};
  Vec2 velocity{};  ///< Units per second.
  bool operator==(const EnemyState&) const = default;
};

enum class ActorKind : std::uint8_t { boss, orb, sentry, flyer };

float get_actor_radius(ActorKind kind, const Rules& rules);

/// `hold`: a boss strafes around its target. `rush`: a boss charges or a sentry chases a player.
/// `swing` and `slam` start with the attack's windup. `dead` denotes a corpse or a destroyed orb.
enum class ActorPose : std::uint8_t { idle, walk, hold, rush, volley, swing, slam, dead };

/// The boss attack that an orb enables.
enum class OrbRole : std::uint8_t { volley, rain, slam };
inline constexpr int orbs_per_boss = 3;

/// A non-horde enemy, which has its own AI or health bar.
struct ActorState {
  EntityId id = 0;
  ActorKind kind{};
  std::uint8_t variant = 0;  ///< An `OrbRole`, a sentry's sprite or a flyer's formation index.
  EntityId boss_id = 0;      ///< Orbs only: the owning boss.
  Vec2 position{};
  float facing_angle = 0;
  float health_fraction = 0;  ///< 0 to 1.
  Element aura{};
  ActorPose pose{};
  Tick pose_start_tick = 0;
  bool is_shielded = false;  ///< Bosses only: at least one orb is alive.
  bool is_alerted = false;   ///< Sentries only: the sentry has a target.
  bool operator==(const ActorState&) const = default;
};

/// A projectile on a linear trajectory. Immutable; it is removed before `end_tick` if it hits a
/// target.
struct ProjectileState {
  EntityId id = 0;
  PlayerId owner_id = invalid_player_id;  ///< `invalid_player_id` for an enemy projectile.
  DefinitionIndex ability_index = 0;      ///< Player projectiles only.
  DefinitionIndex weapon_index = 0;       ///< Player projectiles only.
  Element element{};
  float radius = 0;
  Vec2 from{};
  Vec2 to{};  ///< The point at maximum range, or the first wall intersection.
  Tick fire_tick = 0;
  Tick end_tick = 0;  ///< Greater than `fire_tick`.

  /// Returns the fraction of the trajectory completed at `world_tick`, clamped to [0, 1].
  float get_progress(double world_tick) const {
    return static_cast<float>(
        std::clamp((world_tick - fire_tick) / (end_tick - fire_tick), 0.0, 1.0));
  }
  Vec2 get_position(double world_tick) const {
    return lerp_point(from, to, get_progress(world_tick));
  }
  bool operator==(const ProjectileState&) const = default;
};

/// An immutable capsule-shaped area of effect: all points within `radius` of the segment. It is a
/// circle if `from` equals `to`.
struct ZoneState {
  EntityId id = 0;
  PlayerId owner_id = invalid_player_id;  ///< `invalid_player_id` for an enemy zone.
  Element element{};
  Vec2 from{};
  Vec2 to{};
  float radius = 0;
  Tick warning_tick = 0;     ///< The ground marker appears.
  Tick activation_tick = 0;  ///< The zone starts to deal damage.
  Tick end_tick = 0;

  bool overlaps_circle(Vec2 center, float body_radius) const {
    return is_within_distance(center, compute_closest_point_on_segment(center, from, to),
                              radius + body_radius);
  }
  bool operator==(const ZoneState&) const = default;
};

enum class DropKind : std::uint8_t { experience, gold, ammunition };

struct DropState {
  static constexpr int max_size_tier = 3;

  EntityId id = 0;
  DropKind kind{};
  std::uint8_t size_tier = 0;  ///< 0 to `max_size_tier`. Increases with the drop's value.
  Vec2 position{};
  bool operator==(const DropState&) const = default;
};

struct CrateState {
  EntityId id = 0;
  Vec2 position{};
  DefinitionIndex weapon_index = 0;
  bool is_stocked = false;
  bool operator==(const CrateState&) const = default;
};

}  // namespace fivefold
