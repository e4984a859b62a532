// Estimates the damage that the player would take along a trajectory during the next 0.9 s.
#pragma once

#include <vector>

#include "shared/bot_ai/perception.hpp"

namespace fivefold::bot {

/// A straight movement that may begin with a dash and stops at a wall. Times are in seconds from
/// the current frame.
struct CandidateTrajectory {
  Vec2 start{};
  Vec2 direction{};                 ///< A unit vector, or zero to stand still.
  float unobstructed_distance = 0;  ///< Unobstructed distance along `direction`.
  float speed = 0;
  float dash_speed = 0;
  float dash_seconds = 0;
  float shield_seconds = 0;  ///< Duration of invulnerability from the start of the dash.

  Vec2 get_position_at(float time) const {
    const float time_in_dash = std::min(time, dash_seconds);
    return start + direction * std::min(time_in_dash * dash_speed + (time - time_in_dash) * speed,
                                        unobstructed_distance);
  }
};

class ThreatModel {
 public:
  explicit ThreatModel(const Perception& perception);

  /// Returns the expected damage in units of one horde enemy hit. Near misses add a fraction of a
  /// hit.
  float estimate_damage(const CandidateTrajectory& trajectory) const;

 private:
  /// An entity that deals contact damage and may turn to pursue the player.
  struct ContactThreat {
    Vec2 position{};
    float speed = 0;
    float radius = 0;
  };
  /// A projectile or a flyer, extrapolated at constant velocity until `end_time`.
  struct ProjectileThreat {
    Vec2 position{};
    Vec2 velocity{};
    float radius = 0;
    float end_time = 0;
  };
  /// A capsule that deals damage from `start_time` to `end_time`: a zone or a melee attack.
  struct DamageArea {
    Vec2 from{};
    Vec2 to{};
    float radius = 0;
    float start_time = 0;
    float end_time = 0;
    float damage = 0;
  };

  void add_projectiles_and_zones(const Perception& perception);
  void add_actor(const Perception& perception, const PerceivedActor& actor);
  float estimate_contact_damage(Vec2 position, float time) const;
  float estimate_projectile_damage(Vec2 from, Vec2 to, float start_time, float end_time) const;
  float estimate_area_damage(Vec2 position, float start_time, float end_time) const;

  std::vector<ContactThreat> contact_threats_;
  std::vector<ProjectileThreat> projectile_threats_;
  std::vector<DamageArea> damage_areas_;
};

}  // namespace fivefold::bot
