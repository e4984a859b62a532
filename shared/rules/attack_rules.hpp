// Projectile and zone definitions. Lengths are in units, and speeds in units per second.
#pragma once

namespace fivefold {

/// A duration or a match time in seconds. With double precision, a sum of spawn intervals is still
/// accurate to one tick after several hours.
using Seconds = double;

/// A projectile that travels in a straight line until it hits a target or a wall.
struct ProjectileDefinition {
  float damage = 0;
  float speed = 0;  ///< 0 means hitscan (weapons only).
  float range = 0;
  float radius = 0;
  float blast_radius = 0;  ///< If positive, damages all targets within this radius of the impact.
};

/// An area of effect that is telegraphed for `warning_seconds` and then deals periodic damage.
/// Its shape is a circle or a strip (a capsule).
struct ZoneDefinition {
  float damage = 0;  ///< Dealt once per interval.
  float radius = 0;  ///< For a strip, half of its width.
  float length = 0;  ///< Strips only.
  Seconds warning_seconds = 0;
  Seconds duration_seconds = 0;
  Seconds damage_interval_seconds = 0;  ///< Damage is first dealt when the warning ends.
};

}  // namespace fivefold
