#include "shared/gameplay/projectile_trajectory.hpp"

#include "shared/arena/arena.hpp"

namespace fivefold {

const ProjectileDefinition& get_projectile_definition(DefinitionIndex ability_index,
                                                      DefinitionIndex weapon_index,
                                                      const Rules& rules) {
  const AbilityDefinition& ability = rules.abilities[ability_index];
  return ability.delivery == AbilityDelivery::weapon ? rules.weapons[weapon_index].projectile
                                                     : ability.projectile;
}

std::vector<Trajectory> compute_trajectories(DefinitionIndex ability_index,
                                             DefinitionIndex weapon_index, Vec2 player_position,
                                             const InputFrame& input, const Rules& rules,
                                             const Arena& arena) {
  const float range = get_projectile_definition(ability_index, weapon_index, rules).range;
  const Vec2 aim_direction = normalize_or(input.get_aim_offset());
  // If a wall separates the muzzle or drone from the player, fire from the player's position.
  const auto make_trajectory = [&](Vec2 from, Vec2 direction) {
    if (!arena.has_line_of_sight(player_position, from)) from = player_position;
    return Trajectory{from, arena.cast_ray(from, from + direction * range)};
  };
  const Vec2 muzzle_position = player_position + aim_direction * rules.player.muzzle_offset;

  switch (rules.abilities[ability_index].delivery) {
    case AbilityDelivery::weapon: {
      Random random(input.sequence);
      std::vector<Trajectory> pellets(rules.weapons[weapon_index].pellet_count);
      for (Trajectory& pellet : pellets) {
        pellet = make_trajectory(muzzle_position,
                                 apply_scatter(aim_direction, rules.weapons[weapon_index], random));
      }
      return pellets;
    }
    case AbilityDelivery::bullet:
      return {make_trajectory(muzzle_position, aim_direction)};
    case AbilityDelivery::drone: {
      const Vec2 drone_position =
          compute_drone_position(player_position, to_angle(aim_direction), rules);
      return {make_trajectory(
          drone_position,
          normalize_or(player_position + input.get_aim_offset() - drone_position, aim_direction))};
    }
    case AbilityDelivery::bomb:
      return {{player_position,
               arena.get_bounds().clamp_point(player_position +
                                              clamp_length(input.get_aim_offset(), range))}};
    case AbilityDelivery::pulse:
      break;
  }
  return {};
}

ProjectileState make_projectile_state(const Trajectory& trajectory,
                                      const ProjectileDefinition& definition, Tick world_tick) {
  const Tick flight_ticks =
      std::max(to_ticks(distance(trajectory.from, trajectory.to) / definition.speed), 1);
  return {.radius = definition.radius,
          .from = trajectory.from,
          .to = trajectory.to,
          .fire_tick = world_tick,
          .end_tick = world_tick + flight_ticks};
}

Vec2 compute_drone_position(Vec2 player_position, float aim_angle, const Rules& rules) {
  return player_position - get_perpendicular(to_direction(aim_angle)) * rules.player.drone_distance;
}

Vec2 apply_scatter(Vec2 aim_direction, const WeaponDefinition& weapon, Random& random) {
  // Sample a uniform point on the unit sphere (its height is uniform, by Archimedes' hat-box
  // theorem) and project it onto the ground plane.
  const float height = random.next_float(-1, 1);
  const Vec2 projected_point = random.next_direction() * std::sqrt(1 - compute_square(height));
  const Vec2 offset = projected_point * random.next_float(0, weapon.scatter_radius);
  return normalize_or(aim_direction * weapon.scatter_distance + offset, aim_direction);
}

std::optional<float> intersect_circle(const Trajectory& trajectory, Vec2 center, float radius) {
  const Vec2 segment = trajectory.to - trajectory.from;
  const Vec2 center_offset = center - trajectory.from;
  const float circle_power = compute_length_squared(center_offset) - compute_square(radius);
  if (circle_power <= 0) return 0.0F;  // The trajectory starts inside the circle.

  const float projection = dot(center_offset, segment);
  const float length_squared = compute_length_squared(segment);
  const float discriminant = compute_square(radius) * length_squared -
                             compute_square(compute_cross_product(center_offset, segment));
  if (projection <= 0 || discriminant < 0) return std::nullopt;
  const float t = (projection - std::sqrt(discriminant)) / length_squared;
  return t <= 1 ? std::optional(t) : std::nullopt;
}

}  // namespace fivefold
