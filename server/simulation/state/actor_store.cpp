#include "server/simulation/state/actor_store.hpp"

#include <algorithm>
#include <cassert>

namespace fivefold::simulation {

Actor& ActorStore::add_actor(SimulationContext& context, ActorKind kind, const BodyDefinition& body,
                             Vec2 position, const StatMultipliers& multipliers) {
  entries.push_back({.id = context.allocate_entity_id(),
                     .kind = kind,
                     .position = position,
                     .pose_start_tick = context.now,
                     .body = body,
                     .damage_multiplier = multipliers.damage,
                     .health = HealthComponent::make_full(body.health * multipliers.health),
                     .position_history = PositionHistory(position)});
  return entries.back();
}

Actor& ActorStore::operator[](EntityId id) {
  const auto it = std::ranges::lower_bound(entries, id, {}, &Actor::id);
  assert(it != entries.end() && it->id == id);
  return *it;
}

void kill_actor(SimulationContext& context, Actor& actor) {
  actor.health = {.max_hit_points = actor.health.max_hit_points};
  actor.set_pose(ActorPose::dead, context.now);
  context.emit_event({.kind = EventKind::actor_died,
                      .definition_index = static_cast<DefinitionIndex>(actor.kind),
                      .subject_id = actor.id,
                      .position = actor.position});
  if (actor.kind == ActorKind::orb) {
    context.emit_event({.kind = EventKind::orb_destroyed,
                        .definition_index = actor.variant,
                        .subject_id = actor.boss_id,
                        .position = actor.position});
  } else if (actor.kind == ActorKind::boss) {
    context.emit_event(
        {.kind = EventKind::boss_died, .subject_id = actor.id, .position = actor.position});
  }
}

void finalize_actors(ActorStore& actors) {
  std::erase_if(actors.entries, [](const Actor& actor) { return actor.is_pending_removal; });
  for (Actor& actor : actors.entries) actor.position_history.record_position(actor.position);
}

void request_contact_damage(const SimulationContext& context, ActorStore& actors,
                            const PlayerRegistry& registry,
                            std::vector<PlayerDamageRequest>& player_damage_requests) {
  for (Actor& actor : actors.entries) {
    actor.contact_player = invalid_player_id;
    if (actor.is_dead()) continue;
    for (const Player& player : registry.players) {
      const Vec2 rewound_position = actor.position_history.get_past_position(player.lag_ticks);
      if (!player.is_active() ||
          !is_within_distance(rewound_position, player.get_position(),
                              actor.body.radius + context.rules.player.radius)) {
        continue;
      }
      actor.contact_player = player.id;
      if (actor.body.contact_damage > 0) {
        player_damage_requests.push_back(
            {player.id, actor.body.contact_damage * actor.damage_multiplier, rewound_position});
      }
    }
  }
}

}  // namespace fivefold::simulation
