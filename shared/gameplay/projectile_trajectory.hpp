// Projectile trajectories and swept collision tests. Shared by the server and client-side
// prediction.
#pragma once

#include <vector>

#include "shared/core/random.hpp"
#include "shared/game_state/entities.hpp"
#include "shared/game_state/input.hpp"
#include "shared/rules/rules.hpp"

namespace fivefold {

class Arena;

struct Trajectory {
  Vec2 from{};
  Vec2 to{};  ///< The end of the range, the first wall intersection, or a bomb's impact point.
};

/// Returns the projectile that the ability fires while the weapon at `weapon_index` is equipped.
const ProjectileDefinition& get_projectile_definition(DefinitionIndex ability_index,
                                                      DefinitionIndex weapon_index,
                                                      const Rules& rules);

/// Returns one trajectory per pellet, or none for `AbilityDelivery::pulse`. Scatter is seeded with
/// `input.sequence`.
std::vector<Trajectory> compute_trajectories(DefinitionIndex ability_index,
                                             DefinitionIndex weapon_index, Vec2 player_position,
                                             const InputFrame& input, const Rules& rules,
                                             const Arena& arena);

/// Returns a projectile whose id, owner and element are unset. `definition.speed` must be positive.
ProjectileState make_projectile_state(const Trajectory& trajectory,
                                      const ProjectileDefinition& definition, Tick world_tick);

/// Returns the drone's position, to the left of the aim direction.
Vec2 compute_drone_position(Vec2 player_position, float aim_angle, const Rules& rules);

/// Returns the unit vector `aim_direction`, randomly deflected by the weapon's scatter.
Vec2 apply_scatter(Vec2 aim_direction, const WeaponDefinition& weapon, Random& random);

/// Returns the smallest parameter t in [0, 1] at which `trajectory` is within `radius` of `center`,
/// or std::nullopt if there is none.
std::optional<float> intersect_circle(const Trajectory& trajectory, Vec2 center, float radius);

}  // namespace fivefold
