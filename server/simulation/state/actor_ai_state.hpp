// The AI state of bosses, sentries and flyers, which systems/enemy_ai updates. Each struct refers
// to its Actor in the ActorStore by `actor_id`.
#pragma once

#include <array>
#include <optional>

#include "server/simulation/state/actor_path_follower.hpp"
#include "server/simulation/state/melee_attack.hpp"

namespace fivefold::simulation {

/// Listed in the order of the attack cycle, which returns from `slam` to `hold`. In `hold`, the
/// boss strafes around its target between attacks.
enum class BossAiPhase : std::uint8_t { pursue, hold, volley, swing_rush, swing, slam_rush, slam };

struct Boss {
  EntityId actor_id = 0;
  std::array<EntityId, orbs_per_boss> orb_ids{};  ///< Indexed by OrbRole.
  float player_count_scale = 1;  ///< Health multiplier currently applied to the boss and its orbs.
  BossAiPhase phase{};
  Tick phase_start_tick = 0;
  PlayerId target = invalid_player_id;
  std::optional<Vec2> last_seen_position;
  std::optional<Vec2> strafe_destination;
  ActorPathFollower path_follower;
  MeleeAttack melee_attack;
};

enum class SentryAiPhase : std::uint8_t { patrol, chase, turn, strike, wait };

struct Sentry {
  EntityId actor_id = 0;
  Vec2 patrol_center{};
  SentryAiPhase phase{};
  PlayerId target = invalid_player_id;
  Vec2 patrol_goal{};
  Tick next_sight_check_tick = 0;
  Tick wait_end_tick = 0;
  ActorPathFollower path_follower;
  MeleeAttack melee_attack;
};

/// The first segment of a formation's flight, between two waypoints.
struct FormationPath {
  Vec2 from{};
  Vec2 to{};
  Vec2 patrol_waypoint{};  ///< A patrol formation alternates between `to` and this waypoint.
};

struct Flyer {
  EntityId actor_id = 0;
  DefinitionIndex formation_index = 0;
  Vec2 offset{};  ///< Position within the formation, added to every waypoint.
  Vec2 goal{};    ///< The current destination waypoint.
  /// For `FlightPattern::patrol`, the waypoint after `goal`; for `in_out`, the entry waypoint.
  Vec2 return_position{};
  std::optional<Tick> arrival_tick;  ///< For `in_out`, when the flyer reached `goal`.
  Tick next_shot_tick = 0;
};

}  // namespace fivefold::simulation
