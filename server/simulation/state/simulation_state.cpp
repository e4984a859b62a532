#include "server/simulation/state/simulation_state.hpp"

#include <bit>

#include "shared/navmesh/arena_validation.hpp"

namespace fivefold::simulation {
namespace {

class StateHasher {
 public:
  template <class... Values>
  void add_values(const Values&... values) {
    (mix_value(values), ...);
  }
  std::uint64_t get_hash() const { return state_; }

 private:
  template <class Integral>
  void mix_value(Integral value) {
    state_ = Random(state_ ^ static_cast<std::uint64_t>(value)).next_uint64();
  }
  void mix_value(float value) { mix_value(std::bit_cast<std::uint32_t>(value)); }
  void mix_value(double value) { mix_value(std::bit_cast<std::uint64_t>(value)); }
  void mix_value(Vec2 point) { add_values(point.x, point.y); }
  void mix_value(const HealthComponent& health) {
    add_values(health.hit_points, health.aura, health.aura_end_tick);
  }

  std::uint64_t state_ = 0;
};

/// Returns one unstocked crate for each crate position of the arena. Returns no crates if they are
/// disabled or the default weapon is the only weapon.
std::vector<Crate> create_crates(SimulationContext& context) {
  std::vector<Crate> crates;
  if (!context.rules.crates.is_enabled || context.rules.weapons.size() < 2) return crates;
  for (const Vec2 position : context.arena.get_definition().crates) {
    crates.push_back({{.id = context.allocate_entity_id(), .position = position}});
  }
  return crates;
}

}  // namespace

RunState::RunState(SimulationContext& context, const PracticeConfig& practice)
    : wave_spawner(context.rules, to_ticks(practice.start_seconds),
                   practice.maintained_enemy_count),
      boss_spawner(context.rules.boss, to_ticks(practice.start_seconds)),
      formation_spawner(context.rules, to_ticks(practice.start_seconds)),
      crates(create_crates(context)) {}

SimulationState::SimulationState(MatchConfig match_config)
    : config(std::move(match_config)),
      horde_mesh(*config.arena, horde_agent_radius),
      boss_mesh(*config.arena, config.rules->boss.body.radius),
      context{*config.rules, *config.arena, Random(config.seed)},
      spawn_points(context, boss_mesh),
      enemies(*config.arena, horde_mesh, *config.rules),
      run(context, config.practice) {}

void begin_run(SimulationState& state) {
  reset_for_new_run(state.player_registry);
  state.enemies.clear();
  state.run = RunState(state.context, state.config.practice);
  MatchState& match = state.match_flow.match;
  ++match.run_number;
  match.outcome = MatchOutcome::undecided;
  match.elapsed_ticks = to_ticks(state.config.practice.start_seconds);
}

void purge_player(SimulationState& state, PlayerId id) {
  release_player_slot(state.player_registry, id);
  RunState& run = state.run;
  const auto is_owned_by_player = [&](const auto& attack) { return attack.owner_id == id; };
  std::erase_if(run.player_projectiles.shots, is_owned_by_player);
  std::erase_if(run.player_projectiles.zones, is_owned_by_player);

  const auto clear_reference = [&](PlayerId& reference) {
    if (reference == id) reference = invalid_player_id;
  };
  for (HealthComponent& health : state.enemies.health) clear_reference(health.aura_owner);
  for (Boss& boss : run.bosses) clear_reference(boss.target);
  for (Sentry& sentry : run.sentries) clear_reference(sentry.target);
  for (Actor& actor : run.actors.entries) {
    clear_reference(actor.health.aura_owner);
    clear_reference(actor.last_attacker);
  }
  for (Player& player : state.player_registry.players) {
    clear_reference(player.health.aura_owner);
    clear_reference(player.spectated_player_id);
  }
}

std::uint64_t hash_simulation_state(const SimulationState& state) {
  StateHasher hasher;
  const MatchState& match = state.match_flow.match;
  hasher.add_values(state.context.now, state.context.random.get_state(),
                    state.context.last_entity_id, match.phase, match.elapsed_ticks,
                    match.countdown_ticks, state.run.statistics.kill_count);
  for (const Player& player : state.player_registry.players) {
    const MotionState& motion = player.motion;
    hasher.add_values(player.id, player.state, player.health, player.progress.level,
                      player.progress.experience, player.gold, player.statistics.damage,
                      motion.position, motion.facing_angle, motion.dash_cooldown_ticks,
                      motion.weapon_index, motion.magazine_ammo, motion.reserve_ammo);
    for (const auto level : player.inventory.card_levels) hasher.add_values(level);
    for (const Element element : player.inventory.ability_elements) hasher.add_values(element);
  }
  state.enemies.crowd.for_each_agent([&](EnemySlot slot, Vec2 position) {
    hasher.add_values(slot, position, state.enemies.records[slot].kind, state.enemies.health[slot]);
  });
  for (const Actor& actor : state.run.actors.entries) {
    hasher.add_values(actor.id, actor.position, actor.pose, actor.health);
  }
  for (const auto& shot : state.run.player_projectiles.shots)
    hasher.add_values(shot.id, shot.to, shot.end_tick);
  for (const auto& zone : state.run.player_projectiles.zones) hasher.add_values(zone.id, zone.to);
  for (const auto& shot : state.run.enemy_projectiles.fireballs)
    hasher.add_values(shot.id, shot.to, shot.end_tick);
  for (const auto& zone : state.run.enemy_projectiles.fire_zones)
    hasher.add_values(zone.id, zone.to);
  for (const Drop& drop : state.run.drops) hasher.add_values(drop.position, drop.value);
  for (const Crate& crate : state.run.crates)
    hasher.add_values(crate.weapon_index, crate.is_stocked);
  return hasher.get_hash();
}

}  // namespace fivefold::simulation
