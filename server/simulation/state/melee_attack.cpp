#include "server/simulation/state/melee_attack.hpp"

#include <utility>

namespace fivefold::simulation {
namespace {

bool is_in_attack_arc(const SimulationContext& context, const Actor& actor,
                      const MeleeDefinition& definition, Vec2 player_position) {
  const float bearing = wrap_angle(to_angle(player_position - actor.position) - actor.facing_angle);
  return std::abs(bearing) <= to_radians(definition.arc_degrees) / 2 &&
         context.is_visible(actor.position, player_position,
                            definition.range + context.rules.player.radius);
}

}  // namespace

void MeleeAttack::begin_attack(const SimulationContext& context, Actor& actor, ActorPose pose,
                               Vec2 target) {
  actor.pose = pose;
  actor.pose_start_tick = context.now;
  actor.facing_angle = to_angle(target - actor.position);
}

bool MeleeAttack::update_attack(SimulationContext& context, const Actor& actor,
                                const MeleeDefinition& definition, const PlayerRegistry& registry,
                                std::vector<PlayerDamageRequest>& player_damage_requests) {
  const Tick impact_tick = actor.pose_start_tick + std::max(to_ticks(definition.windup_seconds), 1);
  const bool is_finished = context.now >= impact_tick + to_ticks(definition.recovery_seconds);
  if (context.now == impact_tick) {
    context.emit_event({.kind = EventKind::actor_attacked,
                        .definition_index = static_cast<DefinitionIndex>(actor.pose),
                        .subject_id = actor.id,
                        .amount = definition.range,
                        .position = actor.position});
  }
  const auto pending_players = std::exchange(pending_players_, {});
  for (const Player& player : registry.players) {
    if (!player.is_active() || (context.now != impact_tick && !pending_players[player.id]))
      continue;
    if (!is_finished && context.now - player.lag_ticks < impact_tick) {
      pending_players_.set(player.id);
    } else if (is_in_attack_arc(context, actor, definition, player.get_position())) {
      const Vec2 source_position =
          actor.position + clamp_length(player.get_position() - actor.position, definition.range);
      player_damage_requests.push_back(
          {player.id, definition.damage * actor.damage_multiplier, source_position});
    }
  }
  return is_finished;
}

}  // namespace fivefold::simulation
