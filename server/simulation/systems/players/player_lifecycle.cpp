#include "server/simulation/systems/players/player_lifecycle.hpp"

#include <algorithm>

#include "shared/gameplay/player_movement.hpp"

namespace fivefold::simulation {
namespace {

void reset_motion_and_weapon(const SimulationContext& context, Player& player, Vec2 position) {
  player.motion = {.position = position};
  player.position_history = PositionHistory(position);
  equip_weapon(player.motion, context.rules.player.default_weapon_index, context.rules);
}

void activate_character(const SimulationContext& context, Player& player, float health_fraction) {
  player.state = CharacterState::alive;
  player.health = HealthComponent::make_full(player.loadout.stats.max_health);
  player.health.hit_points *= health_fraction;
  player.shield_end_tick =
      context.compute_deadline(context.rules.match.spawn_invulnerability_seconds);
  player.revive_progress_ticks = 0;
  player.spectated_player_id = invalid_player_id;
}

void revive_player(SimulationContext& context, Player& player, float health_fraction) {
  activate_character(context, player, health_fraction);
  context.emit_event({.kind = EventKind::player_revived,
                      .player_id = player.id,
                      .position = player.get_position()});
}

void update_revive(SimulationContext& context, PlayerRegistry& registry, Player& player) {
  const MatchRules& rules = context.rules.match;
  const Player* reviver = registry.find_nearest_active_player(player.get_position());
  if (reviver == nullptr ||
      !is_within_distance(reviver->get_position(), player.get_position(), rules.revive_radius)) {
    player.revive_progress_ticks = 0;
  } else if (++player.revive_progress_ticks >= to_ticks(rules.revive_seconds)) {
    ++registry.find(reviver->id)->statistics.revive_count;
    revive_player(context, player, rules.revive_health_fraction);
    return;
  }
  // Spectate the reviver from halfway through the revive: early enough to see the surroundings, but
  // late enough to ignore teammates who are only briefly within `revive_radius`.
  if (player.revive_progress_ticks > 0 &&
      player.revive_progress_ticks == to_ticks(rules.revive_seconds / 2))
    player.spectated_player_id = reviver->id;
  if (registry.find_active_player(player.spectated_player_id) == nullptr &&
      context.has_elapsed(rules.spectate_delay_seconds, player.death_tick)) {
    spectate_next_player(registry, player);
  }
}

void update_respawn(SimulationContext& context, const PlayerRegistry& registry,
                    const PlayerSpawnPoints& spawn_points, Player& player) {
  if (!player.is_loaded ||
      !context.has_elapsed(context.rules.match.corpse_seconds, player.death_tick))
    return;
  reset_motion_and_weapon(context, player,
                          spawn_points.select_position(context, registry, player.id));
  revive_player(context, player, 1);
}

}  // namespace

void spawn_characters(SimulationContext& context, PlayerRegistry& registry,
                      const PlayerSpawnPoints& spawn_points) {
  for (Player& player : registry.players) {
    if (player.is_spawned()) continue;
    player.state = CharacterState::loading;
    // Also set the position while loading, so that the client already shows the spawn point.
    reset_motion_and_weapon(context, player,
                            spawn_points.select_position(context, registry, player.id));
    if (!player.is_loaded) continue;
    player.loadout = compute_loadout(player.inventory, context.rules);
    activate_character(context, player, 1);
  }
}

void apply_player_damage(SimulationContext& context, PlayerRegistry& registry,
                         std::vector<PlayerDamageRequest>& player_damage_requests,
                         bool are_players_invulnerable) {
  for (const PlayerDamageRequest& request : player_damage_requests) {
    Player& victim = *registry.find(request.victim);
    if (!victim.is_active() ||
        context.now < std::max(victim.invulnerability_end_tick, victim.shield_end_tick)) {
      continue;
    }
    victim.invulnerability_end_tick =
        context.compute_deadline(context.rules.player.invulnerability_seconds);
    context.emit_event({.kind = EventKind::player_damaged,
                        .player_id = victim.id,
                        .amount = request.amount,
                        .position = victim.get_position(),
                        .end_position = request.source_position});
    if (are_players_invulnerable) continue;
    victim.health.hit_points -= request.amount;
    if (!victim.health.is_alive()) kill_player(context, registry, victim, invalid_player_id);
  }
  player_damage_requests.clear();
}

void kill_player(SimulationContext& context, PlayerRegistry& registry, Player& player,
                 PlayerId killer_id) {
  player.state = CharacterState::dead;
  player.health = {.max_hit_points = player.health.max_hit_points};
  player.motion.dash_remaining_ticks = 0;
  player.death_tick = context.now;
  ++player.statistics.death_count;
  if (Player* killing_player = registry.find(killer_id))
    ++killing_player->statistics.elimination_count;
  context.emit_event({.kind = EventKind::player_died,
                      .player_id = player.id,
                      .subject_id = killer_id,
                      .position = player.get_position()});
}

void update_player_recovery(SimulationContext& context, PlayerRegistry& registry,
                            const PlayerSpawnPoints& spawn_points) {
  for (Player& player : registry.players) {
    if (player.is_active()) {
      player.health.restore_health(player.loadout.stats.regeneration_rate * tick_seconds);
    } else if (player.is_dead() && context.rules.match.is_free_for_all) {
      update_respawn(context, registry, spawn_points, player);
    } else if (player.is_dead()) {
      update_revive(context, registry, player);
    }
  }
}

void spectate_next_player(const PlayerRegistry& registry, Player& player) {
  const int current_id =
      player.spectated_player_id != invalid_player_id ? player.spectated_player_id : player.id;
  for (int offset = 1; offset <= max_player_count; ++offset) {
    if (const Player* candidate = registry.find_active_player(
            static_cast<PlayerId>((current_id + offset) % max_player_count))) {
      player.spectated_player_id = candidate->id;
      return;
    }
  }
}

}  // namespace fivefold::simulation
