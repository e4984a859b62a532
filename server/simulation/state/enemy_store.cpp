#include "server/simulation/state/enemy_store.hpp"

namespace fivefold::simulation {

EnemyStore::EnemyStore(const Arena& arena, const Navmesh& mesh, const Rules& rules)
    : crowd(arena, mesh, rules.horde.sight_range) {
  crowd.set_offscreen_min_speed(rules.horde.offscreen_min_speed);
  for (const EnemyDefinition& definition : rules.enemies) {
    max_body_radius = std::max(max_body_radius, definition.body.radius);
  }
}

EnemySlot EnemyStore::spawn_enemy(SimulationContext& context, const SpawnRequest& request) {
  const HordeRules& rules = context.rules.horde;
  const EnemyDefinition& definition = context.rules.enemies[request.kind];
  // `max_speed` limits only the effect of `request.multipliers.speed`, and never reduces the base
  // speed.
  const float speed = std::min(definition.body.speed * request.multipliers.speed,
                               std::max(rules.max_speed, definition.body.speed));
  const EnemySlot slot = crowd.spawn_agent(
      request.position,
      speed * (1 + context.random.next_float(-rules.speed_variation, rules.speed_variation)));

  if (slot >= records.size()) {
    records.resize(slot + 1);
    health.resize(slot + 1);
  }
  const auto generation = static_cast<std::uint8_t>(records[slot].generation + 1);
  records[slot] = {request.kind, generation, request.multipliers.damage};
  health[slot] = HealthComponent::make_full(definition.body.health * request.multipliers.health);
  if (definition.attack != EnemyAttackKind::none)
    ranged_attackers.push_back({slot, generation, context.now});
  return slot;
}

void EnemyStore::process_spawn_requests(SimulationContext& context,
                                        std::vector<SpawnRequest>& spawn_requests) {
  for (SpawnRequest& request : spawn_requests) {
    request.position = crowd.find_uncrowded_position(request.position, context.random);
    spawn_enemy(context, request);
  }
  spawn_requests.clear();
}

void EnemyStore::clear() {
  crowd.clear();
  ranged_attackers.clear();
}

}  // namespace fivefold::simulation
