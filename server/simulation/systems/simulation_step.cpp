#include "server/simulation/systems/simulation_step.hpp"

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/combat/abilities.hpp"
#include "server/simulation/systems/combat/damage.hpp"
#include "server/simulation/systems/combat/enemy_projectiles.hpp"
#include "server/simulation/systems/enemy_ai/horde.hpp"
#include "server/simulation/systems/loot/drops.hpp"
#include "server/simulation/systems/match_flow/match_flow.hpp"
#include "server/simulation/systems/match_flow/minimap_grid.hpp"
#include "server/simulation/systems/players/input_system.hpp"
#include "server/simulation/systems/players/player_lifecycle.hpp"
#include "server/simulation/systems/progression/card_offers.hpp"
#include "server/simulation/systems/progression/experience.hpp"
#include "server/simulation/systems/spawning/encounter_spawner.hpp"
#include "server/simulation/systems/spawning/wave_spawner.hpp"

namespace fivefold::simulation {
namespace {

void step_match_flow(SimulationState& state) {
  const MatchPhase previous_phase = state.match_flow.match.phase;
  advance_match_phase(state.context, state.match_flow, state.player_registry, state.run.statistics,
                      state.config, state.tick);
  const MatchPhase phase = state.match_flow.match.phase;
  if (phase == MatchPhase::entering_map && previous_phase != phase) begin_run(state);
  if (phase == MatchPhase::in_progress && previous_phase != phase)
    reset_unloaded_characters(state.player_registry);
  while (const auto id =
             find_expired_player_slot(state.player_registry, state.tick,
                                      state.context.rules.match.reconnect_timeout_seconds)) {
    purge_player(state, *id);
  }
  if (phase != MatchPhase::entering_map)
    spawn_characters(state.context, state.player_registry, state.spawn_points);
}

void step_spawning(SimulationState& state) {
  RunState& run = state.run;
  const Tick elapsed_ticks = state.match_flow.match.elapsed_ticks;
  const SpawnLocator locator{state.context, state.horde_mesh, state.player_registry};
  request_due_spawns(run.wave_spawner, locator, elapsed_ticks, state.enemies.crowd.size(),
                     state.buffers.spawn_requests);
  state.enemies.process_spawn_requests(state.context, state.buffers.spawn_requests);
  spawn_due_boss(run.boss_spawner, {state.context, state.boss_mesh, state.player_registry},
                 elapsed_ticks, run.actors, run.bosses);
  spawn_due_formations(run.formation_spawner, state.context, state.player_registry, elapsed_ticks,
                       run.actors, run.flyers);
  spawn_crate_sentries(locator, elapsed_ticks, run.crates, run.actors, run.sentries);
}

/// Runs before player inputs are applied, so that a `lag_ticks` of 0 refers to the enemy positions
/// at the end of this tick.
void step_enemies(SimulationState& state) {
  SimulationContext& context = state.context;
  RunState& run = state.run;
  std::vector<PlayerDamageRequest>& player_damage_requests = state.buffers.player_damage_requests;
  update_horde_movement(state.enemies, state.player_registry);
  update_ranged_attacks(context, state.enemies, state.player_registry, run.enemy_projectiles);
  update_bosses(context, run.bosses, run.actors, state.boss_mesh, state.player_registry,
                run.enemy_projectiles, player_damage_requests);
  update_sentries(context, run.sentries, run.actors, state.horde_mesh, state.player_registry,
                  player_damage_requests);
  update_flyers(context, run.flyers, run.actors, state.player_registry, run.enemy_projectiles);
  finalize_actors(run.actors);
  update_minimap_grid(context, state.enemies, run.minimap_grid);
}

void step_combat(SimulationState& state, bool are_players_invulnerable) {
  SimulationContext& context = state.context;
  RunState& run = state.run;
  RequestBuffers& buffers = state.buffers;
  const HitQuery hit_query{context.rules, context.arena, state.enemies, run.actors,
                           state.player_registry};
  process_ability_activations(context, buffers.ability_activations, hit_query,
                              run.player_projectiles, buffers.damage_requests);
  update_player_projectiles(context, run.player_projectiles, hit_query, buffers.damage_requests);
  resolve_damage_requests(context, buffers.damage_requests, hit_query, are_players_invulnerable,
                          run.statistics, buffers.deaths);
  resolve_deaths(context, buffers.deaths, hit_query, run.statistics, buffers.loot_requests);
  spawn_loot(context, buffers.loot_requests, state.player_registry, run.drops);

  request_contact_damage(context, state.enemies, state.player_registry,
                         buffers.player_damage_requests);
  request_contact_damage(context, run.actors, state.player_registry,
                         buffers.player_damage_requests);
  update_enemy_projectiles(context, run.enemy_projectiles, state.player_registry,
                           buffers.player_damage_requests);
  apply_player_damage(context, state.player_registry, buffers.player_damage_requests,
                      are_players_invulnerable);
}

void step_recovery_and_loot(SimulationState& state, std::span<const PlayerInput> inputs) {
  update_player_recovery(state.context, state.player_registry, state.spawn_points);
  update_crates(state.context, state.run.crates, state.player_registry, inputs);
  collect_drops(state.context, state.run.drops, state.player_registry);
}

void step_world(SimulationState& state, std::span<const PlayerInput> inputs) {
  const MatchPhase phase = state.match_flow.match.phase;
  const bool is_in_progress = phase == MatchPhase::in_progress;
  const bool is_input_enabled = is_in_progress || phase == MatchPhase::warmup;
  // The world keeps running in `post_match` (the defeat or victory screen), and stops in `cooldown`
  // (the results screen).
  if (!is_input_enabled && phase != MatchPhase::post_match) return;

  ++state.context.now;
  if (is_in_progress) {
    ++state.match_flow.match.elapsed_ticks;
    step_spawning(state);
  }
  step_enemies(state);
  if (is_input_enabled)
    apply_player_inputs(state.context, state.player_registry, inputs,
                        state.buffers.ability_activations);
  step_combat(state, !is_in_progress || state.config.practice.is_invulnerable);
  if (is_in_progress) step_recovery_and_loot(state, inputs);
}

void step_cards(SimulationState& state) {
  if (state.match_flow.match.phase != MatchPhase::in_progress) return;
  apply_team_progress(state.context, state.player_registry);
  for (Player& player : state.player_registry.players) process_pending_pick(state.context, player);
}

void publish_tick_results(SimulationState& state) {
  MatchState& match = state.match_flow.match;
  match.world_tick = state.context.now;
  match.enemy_count = static_cast<std::uint32_t>(state.enemies.crowd.size());
  match.next_boss_tick = state.context.rules.boss.is_enabled
                             ? state.run.boss_spawner.schedule.get_next_spawn_tick()
                             : 0;
  state.published_events.swap(state.context.events);
  state.context.events.clear();
}

}  // namespace

void step_simulation(SimulationState& state, std::span<const PlayerInput> inputs) {
  ++state.tick;
  record_latest_inputs(state.player_registry, inputs, state.tick);
  step_match_flow(state);
  state.match_flow.match.is_paused =
      is_paused(state.match_flow, state.player_registry, state.config);
  if (!state.match_flow.match.is_paused) step_world(state, inputs);
  step_cards(state);
  publish_tick_results(state);
}

}  // namespace fivefold::simulation
