#include "server/simulation/systems/combat/enemy_projectiles.hpp"

#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::simulation {
namespace {

/// Returns false if the client of `player` cannot have received `fireball` yet. A point-blank
/// fireball must not deal damage before it is visible.
bool is_visible_to_client(const EnemyProjectiles::Fireball& fireball, const Player& player,
                          Tick now) {
  // `lag_ticks` includes the horde's interpolation delay, but a projectile is rendered as soon as
  // its snapshot arrives.
  constexpr Tick horde_interpolation_delay_ticks = 6;
  return now - fireball.fire_tick >= player.lag_ticks - horde_interpolation_delay_ticks;
}

/// Advances `fireball` by one tick. Returns true if it has ended.
bool update_fireball(SimulationContext& context, const EnemyProjectiles::Fireball& fireball,
                     const PlayerRegistry& registry,
                     std::vector<PlayerDamageRequest>& player_damage_requests) {
  const Trajectory segment{fireball.get_position(context.now - 1),
                           fireball.get_position(context.now)};
  GameEvent end_event{
      .kind = EventKind::projectile_ended, .subject_id = fireball.id, .position = segment.to};
  for (const Player& player : registry.players) {
    if (!player.is_active() || !is_visible_to_client(fireball, player, context.now)) continue;
    if (intersect_circle(segment, player.get_position(),
                         fireball.radius + context.rules.player.radius) &&
        context.arena.has_line_of_sight(player.get_position(), segment.from)) {
      player_damage_requests.push_back({player.id, fireball.damage, segment.to});
      end_event.count = 1;  // Indicates that the fireball hit a target.
      break;
    }
  }
  if (end_event.count == 0 && context.now < fireball.end_tick) return false;
  context.emit_event(end_event);
  return true;
}

void request_zone_damage(const SimulationContext& context, const EnemyProjectiles::FireZone& zone,
                         const PlayerRegistry& registry,
                         std::vector<PlayerDamageRequest>& player_damage_requests) {
  for (const Player& player : registry.players) {
    if (!player.is_active() ||
        !zone.overlaps_circle(player.get_position(), context.rules.player.radius))
      continue;
    const Vec2 closest_point =
        compute_closest_point_on_segment(player.get_position(), zone.from, zone.to);
    // A capsule-shaped zone may end at a wall, and its rounded cap must not deal damage through
    // that wall.
    const bool is_capsule = zone.from != zone.to;
    if (is_capsule &&
        !context.arena.has_line_of_sight(
            player.get_position(), closest_point + clamp_length(zone.from - closest_point, 1)))
      continue;
    player_damage_requests.push_back(
        {player.id, zone.damage,
         closest_point + clamp_length(player.get_position() - closest_point, zone.radius)});
  }
}

}  // namespace

void update_enemy_projectiles(SimulationContext& context, EnemyProjectiles& enemy_projectiles,
                              const PlayerRegistry& registry,
                              std::vector<PlayerDamageRequest>& player_damage_requests) {
  std::erase_if(enemy_projectiles.fireballs, [&](const EnemyProjectiles::Fireball& fireball) {
    return update_fireball(context, fireball, registry, player_damage_requests);
  });
  std::erase_if(enemy_projectiles.fire_zones, [&](const EnemyProjectiles::FireZone& zone) {
    return context.now >= zone.end_tick;
  });
  for (const EnemyProjectiles::FireZone& zone : enemy_projectiles.fire_zones) {
    if (zone.is_damage_tick(context.now))
      request_zone_damage(context, zone, registry, player_damage_requests);
  }
}

}  // namespace fivefold::simulation
