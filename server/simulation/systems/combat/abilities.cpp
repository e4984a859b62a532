#include "server/simulation/systems/combat/abilities.hpp"

namespace fivefold::simulation {
namespace {

/// Requests the damage of `shot`, which ended at `position`: area damage if it has a blast radius,
/// otherwise damage to the target in `hit_result`, if any.
void resolve_impact(SimulationContext& context, const PlayerProjectiles::PlayerShot& shot,
                    Vec2 position, const std::optional<HitQuery::HitResult>& hit_result,
                    std::vector<DamageRequest>& damage_requests) {
  const ProjectileDefinition& definition =
      get_projectile_definition(shot.ability_index, shot.weapon_index, context.rules);
  DamageRequest request{
      .hit = {shot.owner_id, shot.element, definition.damage * shot.damage_multiplier},
      .position = position,
      .lag_ticks = shot.lag_ticks};
  if (definition.blast_radius > 0) {
    // A blast radius below the projectile's radius could exclude the target that was hit.
    request.radius =
        std::max(definition.blast_radius * shot.area_multiplier, definition.radius + 1);
    request.knockback_speed = context.rules.abilities[shot.ability_index].knockback_speed;
    context.emit_event({.kind = EventKind::explosion,
                        .player_id = shot.owner_id,
                        .definition_index = shot.ability_index,
                        .element = shot.element,
                        .amount = request.radius,
                        .position = position});
  } else if (hit_result) {
    request.target = hit_result->target;
  } else {
    return;
  }
  damage_requests.push_back(request);
}

void spawn_bomb_zone(SimulationContext& context, const PlayerProjectiles::PlayerShot& bomb,
                     PlayerProjectiles& player_projectiles) {
  const ZoneDefinition& definition = context.rules.abilities[bomb.ability_index].zone;
  if (definition.duration_seconds <= 0) return;
  PlayerProjectiles::PlayerZone zone{
      PeriodicDamageZone::make_zone(context, definition, bomb.to, bomb.to)};
  zone.owner_id = bomb.owner_id;
  zone.element = bomb.element;
  zone.radius *= bomb.area_multiplier;
  zone.damage_request = {
      .hit = {bomb.owner_id, bomb.element, definition.damage * bomb.damage_multiplier},
      .position = bomb.to,
      .radius = zone.radius,
      .lag_ticks = bomb.lag_ticks};
  player_projectiles.zones.push_back(zone);
}

void resolve_hitscan(SimulationContext& context, const PlayerProjectiles::PlayerShot& shot,
                     const Trajectory& trajectory, const HitQuery& hit_query,
                     std::vector<DamageRequest>& damage_requests) {
  const auto hit_result =
      hit_query.find_first_hit(trajectory, shot.radius, shot.owner_id, shot.lag_ticks);
  const Vec2 end_position = hit_result ? hit_result->point : trajectory.to;
  context.emit_event({.kind = EventKind::hitscan_fired,
                      .player_id = shot.owner_id,
                      .definition_index = shot.weapon_index,
                      .element = shot.element,
                      .position = trajectory.from,
                      .end_position = end_position});
  resolve_impact(context, shot, end_position, hit_result, damage_requests);
}

void activate_ability(SimulationContext& context, const AbilityActivation& activation,
                      const HitQuery& hit_query, PlayerProjectiles& player_projectiles,
                      std::vector<DamageRequest>& damage_requests) {
  const Player& player = *hit_query.registry.find(activation.player_id);
  const ProjectileDefinition& definition =
      get_projectile_definition(activation.ability_index, activation.weapon_index, context.rules);
  PlayerProjectiles::PlayerShot shot{
      {.owner_id = player.id,
       .ability_index = activation.ability_index,
       .weapon_index = activation.weapon_index,
       .element = player.inventory.ability_elements[activation.ability_index],
       .radius = definition.radius},
      compute_damage_multiplier(player.loadout, activation.ability_index, context.rules),
      compute_area_multiplier(player.loadout, activation.ability_index, context.rules),
      player.lag_ticks};
  context.emit_event({.kind = EventKind::ability_used,
                      .player_id = player.id,
                      .definition_index = activation.ability_index,
                      .element = shot.element,
                      .subject_id = activation.weapon_index,
                      .position = activation.origin,
                      .end_position = activation.origin + activation.input.get_aim_offset()});

  if (context.rules.abilities[activation.ability_index].delivery == AbilityDelivery::pulse) {
    resolve_impact(context, shot, activation.origin, std::nullopt, damage_requests);
  }
  for (const Trajectory& trajectory :
       compute_trajectories(activation.ability_index, activation.weapon_index, activation.origin,
                            activation.input, context.rules, context.arena)) {
    if (definition.speed == 0) {
      resolve_hitscan(context, shot, trajectory, hit_query, damage_requests);
      continue;
    }
    shot.id = context.allocate_entity_id();
    shot.from = trajectory.from;
    shot.to = trajectory.to;
    shot.fire_tick = context.now;
    shot.end_tick = make_projectile_state(trajectory, definition, context.now).end_tick;
    player_projectiles.shots.push_back(shot);
  }
}

/// Advances `shot` by one tick. Returns true if it has ended.
bool update_shot(SimulationContext& context, const PlayerProjectiles::PlayerShot& shot,
                 const HitQuery& hit_query, PlayerProjectiles& player_projectiles,
                 std::vector<DamageRequest>& damage_requests) {
  const bool is_bomb =
      context.rules.abilities[shot.ability_index].delivery == AbilityDelivery::bomb;
  const Trajectory segment{shot.get_position(context.now - 1), shot.get_position(context.now)};
  const auto hit_result =
      is_bomb ? std::nullopt
              : hit_query.find_first_hit(segment, shot.radius, shot.owner_id, shot.lag_ticks);
  if (!hit_result && context.now < shot.end_tick) return false;

  const Vec2 end_position = hit_result ? hit_result->point : shot.to;
  context.emit_event({.kind = EventKind::projectile_ended,
                      .player_id = shot.owner_id,
                      .element = shot.element,
                      .subject_id = shot.id,
                      .count = hit_result ? 1U : 0U,
                      .position = end_position});
  resolve_impact(context, shot, end_position, hit_result, damage_requests);
  if (is_bomb) spawn_bomb_zone(context, shot, player_projectiles);
  return true;
}

}  // namespace

void process_ability_activations(SimulationContext& context,
                                 std::vector<AbilityActivation>& activations,
                                 const HitQuery& hit_query, PlayerProjectiles& player_projectiles,
                                 std::vector<DamageRequest>& damage_requests) {
  for (const AbilityActivation& activation : activations)
    activate_ability(context, activation, hit_query, player_projectiles, damage_requests);
  activations.clear();
}

void update_player_projectiles(SimulationContext& context, PlayerProjectiles& player_projectiles,
                               const HitQuery& hit_query,
                               std::vector<DamageRequest>& damage_requests) {
  std::erase_if(player_projectiles.shots, [&](const PlayerProjectiles::PlayerShot& shot) {
    return update_shot(context, shot, hit_query, player_projectiles, damage_requests);
  });
  std::erase_if(player_projectiles.zones, [&](const PlayerProjectiles::PlayerZone& zone) {
    return context.now >= zone.end_tick;
  });
  for (const PlayerProjectiles::PlayerZone& zone : player_projectiles.zones) {
    if (zone.is_damage_tick(context.now)) damage_requests.push_back(zone.damage_request);
  }
}

}  // namespace fivefold::simulation
