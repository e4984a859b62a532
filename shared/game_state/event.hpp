// Instantaneous game events. They trigger visual effects and sounds; no state depends on them.
#pragma once

#include <cstdint>

#include "shared/core/geometry.hpp"
#include "shared/core/ids.hpp"
#include "shared/rules/element.hpp"

namespace fivefold {

/// Each comment lists the `GameEvent` fields that the kind sets in addition to `position`. Kinds
/// are grouped by audience, and get_audience() depends on that order.
enum class EventKind : std::uint8_t {
  // EventAudience::all_players: sent to every player, regardless of position.

  /// definition_index: the new MatchPhase.
  phase_changed,
  /// player_id; subject_id: the eliminating player, or `invalid_player_id`.
  player_died,
  /// player_id. Also emitted for a respawn.
  player_revived,
  /// subject_id: the boss.
  boss_spawned,
  /// subject_id: the boss.
  boss_died,
  /// subject_id: the boss; definition_index: the OrbRole.
  orb_destroyed,
  /// subject_id: the boss; definition_index: the OrbRole.
  orb_respawned,
  /// definition_index: the formation; position: its spawn position.
  formation_announced,
  wave_started,

  // EventAudience::player: sent only to `player_id`.

  /// count: the number of levels gained.
  leveled_up,
  /// subject_id: the offer.
  card_offered,
  /// definition_index: the card; element.
  card_picked,

  // EventAudience::nearby_players: sent to the players whose view contains `position`.

  /// player_id; amount; end_position: the damage source's position as rendered by that player's
  /// client.
  player_damaged,
  /// player_id; end_position: a point in the dash direction.
  dash_started,
  /// player_id; definition_index: the weapon.
  reload_started,
  /// player_id; definition_index: the weapon.
  crate_opened,
  /// player_id; definition_index: the ability; subject_id: the weapon; element; end_position: the
  /// aim point.
  ability_used,
  /// player_id; definition_index: the weapon; element; end_position: the end of the ray.
  hitscan_fired,
  /// player_id; definition_index: the ability; element; amount: the radius. Also emitted for
  /// `AbilityDelivery::pulse`.
  explosion,
  /// player_id (`invalid_player_id` for an enemy projectile); subject_id: the projectile; element;
  /// count: 1 if it hit a target.
  projectile_ended,
  /// definition_index: the enemy type; subject_id: the enemy slot; end_position: the target.
  enemy_attacked,
  /// subject_id: the attacker; definition_index: its ActorPose; amount: the melee range (0 for a
  /// volley). Emitted when the windup ends.
  actor_attacked,
  /// subject_id: the actor; definition_index: its ActorKind.
  actor_died,
  /// player_id; definition_index: the reaction; element: the aura; count: the number of merged
  /// events.
  reaction_triggered,
  /// player_id; subject_id: the enemy slot; definition_index: the enemy type; element.
  enemy_died,
  /// player_id; element; amount: the total damage (0 if shielded); count: the number of targets;
  /// subject_id: the actor, or 0.
  damage_dealt,
  /// player_id; subject_id: the drop; definition_index: its DropKind.
  drop_collected,

  // EventAudience::server: not replicated; used by logs and benchmarks.

  /// definition_index: the enemy type; count.
  pack_spawned,
  /// subject_id: the sentry.
  sentry_spawned,
  /// definition_index: the formation; count.
  formation_spawned,
};

enum class EventAudience : std::uint8_t { all_players, player, nearby_players, server };

constexpr EventAudience get_audience(EventKind kind) {
  if (kind < EventKind::leveled_up) return EventAudience::all_players;
  if (kind < EventKind::player_damaged) return EventAudience::player;
  return kind < EventKind::pack_spawned ? EventAudience::nearby_players : EventAudience::server;
}

struct GameEvent {
  EventKind kind{};
  PlayerId player_id = invalid_player_id;
  DefinitionIndex definition_index = 0;  ///< Holds an enumerator instead for some kinds.
  Element element{};
  std::uint32_t subject_id = 0;
  std::uint32_t count = 0;
  float amount = 0;
  Vec2 position{};
  Vec2 end_position{};
  bool operator==(const GameEvent&) const = default;
};

}  // namespace fivefold
