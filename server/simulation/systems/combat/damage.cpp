#include "server/simulation/systems/combat/damage.hpp"

#include <ranges>
#include <span>
#include <tuple>

#include "server/simulation/systems/players/player_lifecycle.hpp"

namespace fivefold::simulation {
namespace {

/// Merges `event` into a recent matching event within `merge_radius`, or else emits it. A dense
/// crowd thus produces a few damage numbers and reaction labels instead of hundreds.
void emit_merged_event(SimulationContext& context, const GameEvent& event) {
  constexpr int max_search_count = 12;
  constexpr float merge_radius = 250;
  for (GameEvent& earlier_event :
       context.events | std::views::reverse | std::views::take(max_search_count)) {
    if (earlier_event.kind == event.kind && earlier_event.player_id == event.player_id &&
        earlier_event.definition_index == event.definition_index &&
        earlier_event.element == event.element && earlier_event.subject_id == event.subject_id &&
        is_within_distance(earlier_event.position, event.position, merge_radius)) {
      earlier_event.count += event.count;
      earlier_event.amount += event.amount;
      return;
    }
  }
  context.emit_event(event);
}

/// Returns a key that is equal for blasts with identical parameters in the same grid cell. The cell
/// size is the blast diameter.
auto compute_cluster_key(const DamageRequest& blast) {
  const Vec2 cell = glm::floor(blast.position / std::max(2 * blast.radius, 1.0F));
  return std::tuple(blast.hit.attacker, blast.hit.amount, blast.radius, blast.lag_ticks, cell.y,
                    cell.x);
}

struct DamageResolver {
  SimulationContext& context;
  const HitQuery& hit_query;
  bool are_players_invulnerable;
  RunStatistics& run_statistics;
  std::vector<DeathRecord>& deaths;
  /// Blasts from reactions. Their damage is physical, so they trigger no further reactions.
  std::vector<DamageRequest> blasts;

  void resolve_request(const DamageRequest& request) {
    if (!request.target) return resolve_cluster({&request, 1});
    GameEvent horde_damage_event = make_damage_event(request.hit, request.position);
    damage_target(request, 1, *request.target, request.position, horde_damage_event);
    if (horde_damage_event.count > 0) record_damage(horde_damage_event);
  }

  /// Resolves `blasts` with one spatial query per cluster. A dense crowd can trigger thousands of
  /// blasts in one tick, each hitting about a hundred of the same targets.
  void resolve_blasts() {
    std::ranges::sort(blasts, {}, compute_cluster_key);
    for (auto cluster_begin = blasts.begin(); cluster_begin != blasts.end();) {
      const auto cluster_end =
          std::ranges::upper_bound(cluster_begin, blasts.end(), compute_cluster_key(*cluster_begin),
                                   {}, compute_cluster_key);
      resolve_cluster({cluster_begin, cluster_end});
      cluster_begin = cluster_end;
    }
  }

  /// Resolves area damage requests that differ only in `position`.
  void resolve_cluster(std::span<const DamageRequest> cluster) {
    const DamageRequest& request = cluster.front();
    Rect center_bounds{request.position, request.position};
    for (const DamageRequest& other : cluster) {
      center_bounds = {glm::min(center_bounds.min, other.position),
                       glm::max(center_bounds.max, other.position)};
    }
    GameEvent horde_damage_event = make_damage_event(request.hit, center_bounds.get_center());
    hit_query.for_each_target_near(
        center_bounds.expand_by(request.radius), request.hit.attacker, request.lag_ticks,
        [&](HitTarget target, Vec2 position, float radius) {
          int hit_count = 0;
          for (const DamageRequest& cluster_request : cluster) {
            hit_count +=
                is_within_distance(position, cluster_request.position, request.radius + radius) ? 1
                                                                                                : 0;
          }
          if (hit_count > 0)
            damage_target(request, hit_count, target, position, horde_damage_event);
        });
    if (horde_damage_event.count > 0) record_damage(horde_damage_event);
  }

  /// Applies `request` `hit_count` times as a single hit, excluding any hits after the lethal one.
  /// Damage to a horde enemy is added to `horde_damage_event` instead of emitting its own event.
  void damage_target(DamageRequest request, int hit_count, HitTarget target, Vec2 position,
                     GameEvent& horde_damage_event) {
    HealthComponent& health = hit_query.get_health(target);
    if (!health.is_alive()) return;
    if (hit_count > 1) {
      const float damage_per_hit =
          health.compute_damage(request.hit, context.now, context.rules.elements);
      hit_count = static_cast<int>(
          std::min(static_cast<float>(hit_count), health.hit_points / damage_per_hit + 1));
      request.hit.amount *= static_cast<float>(hit_count);
    }
    GameEvent damage_event = make_damage_event(request.hit, position);
    damage_event.count = static_cast<std::uint32_t>(hit_count);
    if (target.kind == HitTargetKind::enemy) {
      horde_damage_event.amount += resolve_hit(request, target, position, health);
      horde_damage_event.count += damage_event.count;
      apply_knockback(request, static_cast<EnemySlot>(target.id), position);
    } else if (target.kind == HitTargetKind::actor) {
      damage_actor(request, target, damage_event);
    } else {
      damage_player(request, target, damage_event);
    }
  }

  static GameEvent make_damage_event(const Hit& hit, Vec2 position) {
    return {.kind = EventKind::damage_dealt,
            .player_id = hit.attacker,
            .element = hit.element,
            .position = position};
  }

  void record_damage(const GameEvent& damage_event) {
    if (Player* player = hit_query.registry.find(damage_event.player_id))
      player->statistics.damage += damage_event.amount;
    emit_merged_event(context, damage_event);
  }

  void apply_knockback(const DamageRequest& request, EnemySlot slot, Vec2 position) {
    if (request.knockback_speed <= 0) return;
    hit_query.enemies.crowd.apply_impulse(
        slot, normalize_or(position - request.position) * request.knockback_speed);
  }

  void damage_actor(const DamageRequest& request, HitTarget target, GameEvent damage_event) {
    Actor& actor = hit_query.actors[target.id];
    actor.last_attacker = request.hit.attacker;
    damage_event.subject_id = actor.id;
    if (!actor.is_shielded)
      damage_event.amount = resolve_hit(request, target, damage_event.position, actor.health);
    record_damage(damage_event);
  }

  void damage_player(const DamageRequest& request, HitTarget target, GameEvent damage_event) {
    Player& victim = *hit_query.registry.find(static_cast<PlayerId>(target.id));
    if (context.now < victim.shield_end_tick) return;
    const float previous_hit_points = victim.health.hit_points;
    damage_event.amount = resolve_hit(request, target, damage_event.position, victim.health);
    if (are_players_invulnerable) {
      if (!victim.health.is_alive()) deaths.pop_back();
      victim.health.hit_points = previous_hit_points;
    }
    record_damage(damage_event);
    context.emit_event({.kind = EventKind::player_damaged,
                        .player_id = victim.id,
                        .amount = damage_event.amount,
                        .position = victim.get_position(),
                        .end_position = victim.get_position()});
  }

  /// Applies `request.hit` to `health`, records any reaction or death, and returns the damage.
  float resolve_hit(const DamageRequest& request, HitTarget target, Vec2 position,
                    HealthComponent& health) {
    const DamageResult result = apply_hit(health, request.hit, context.now, context.rules);
    if (result.reaction) trigger_reaction(request, result, position);
    if (!health.is_alive()) deaths.push_back({target, request.hit});
    return result.damage;
  }

  void trigger_reaction(const DamageRequest& cause, const DamageResult& result, Vec2 position) {
    const ReactionDefinition& reaction = context.rules.reactions[*result.reaction];
    ++run_statistics.reaction_counts[*result.reaction];
    for (Player& player : hit_query.registry.players) {
      if (player.id == cause.hit.attacker || player.id == result.aura_owner)
        ++player.statistics.reaction_count;
    }
    emit_merged_event(context, {.kind = EventKind::reaction_triggered,
                                .player_id = cause.hit.attacker,
                                .definition_index = *result.reaction,
                                .element = result.aura,
                                .count = 1,
                                .position = position});
    if (reaction.blast_damage > 0) {
      blasts.push_back({.hit = {cause.hit.attacker, Element::physical, reaction.blast_damage},
                        .position = position,
                        .radius = reaction.blast_radius,
                        .lag_ticks = cause.lag_ticks});
    }
  }
};

LootRequest remove_dead_enemy(SimulationContext& context, const DeathRecord& death,
                              EnemyStore& enemies) {
  const auto slot = static_cast<EnemySlot>(death.target.id);
  const DefinitionIndex kind = enemies.records[slot].kind;
  const Vec2 position = enemies.crowd.get_position(slot);
  enemies.crowd.remove_agent(slot);
  context.emit_event({.kind = EventKind::enemy_died,
                      .player_id = death.hit.attacker,
                      .definition_index = kind,
                      .element = death.hit.element,
                      .subject_id = slot,
                      .position = position});
  return {position, death.hit.attacker, context.rules.enemies[kind].body.experience};
}

}  // namespace

void resolve_damage_requests(SimulationContext& context,
                             std::vector<DamageRequest>& damage_requests, const HitQuery& hit_query,
                             bool are_players_invulnerable, RunStatistics& run_statistics,
                             std::vector<DeathRecord>& deaths) {
  DamageResolver resolver{context, hit_query, are_players_invulnerable, run_statistics, deaths};
  for (const DamageRequest& request : damage_requests) resolver.resolve_request(request);
  resolver.resolve_blasts();
  damage_requests.clear();
}

void resolve_deaths(SimulationContext& context, std::vector<DeathRecord>& deaths,
                    const HitQuery& hit_query, RunStatistics& run_statistics,
                    std::vector<LootRequest>& loot_requests) {
  for (const DeathRecord& death : deaths) {
    if (death.target.kind == HitTargetKind::player) {
      Player& victim = *hit_query.registry.find(static_cast<PlayerId>(death.target.id));
      kill_player(context, hit_query.registry, victim, death.hit.attacker);
      continue;
    }
    if (death.target.kind == HitTargetKind::enemy) {
      loot_requests.push_back(remove_dead_enemy(context, death, hit_query.enemies));
    } else {
      Actor& actor = hit_query.actors[death.target.id];
      kill_actor(context, actor);
      if (actor.kind == ActorKind::orb) continue;
      if (actor.kind == ActorKind::boss) ++run_statistics.boss_kill_count;
      loot_requests.push_back(
          {actor.position, death.hit.attacker, actor.body.experience, actor.gold_reward});
    }
    ++run_statistics.kill_count;
    if (Player* killer = hit_query.registry.find(death.hit.attacker))
      ++killer->statistics.kill_count;
  }
  deaths.clear();
}

}  // namespace fivefold::simulation
