#include "server/simulation/systems/players/input_system.hpp"

#include <algorithm>

#include "shared/gameplay/player_movement.hpp"

namespace fivefold::simulation {
namespace {

void apply_input(SimulationContext& context, Player& player, const InputFrame& input,
                 std::vector<AbilityActivation>& activations) {
  const PlayerActions actions =
      simulate_player_input(player.motion, input, player.loadout, context.rules, context.arena);
  const Vec2 position = player.get_position();
  if (actions.has_dashed) {
    // The dash's invulnerability (shield) is timed in world ticks rather than inputs, so that a
    // client cannot extend it by withholding inputs.
    player.shield_end_tick = std::max(
        player.shield_end_tick, context.compute_deadline(player.loadout.stats.shield_seconds));
    context.emit_event({.kind = EventKind::dash_started,
                        .player_id = player.id,
                        .position = position,
                        .end_position = position + player.motion.dash_direction *
                                                       context.rules.player.muzzle_offset});
  }
  if (actions.has_started_reload) {
    context.emit_event({.kind = EventKind::reload_started,
                        .player_id = player.id,
                        .definition_index = actions.weapon_index,
                        .position = position});
  }
  for (DefinitionIndex ability_index = 0; ability_index < max_ability_count; ++ability_index) {
    if (actions.used_abilities[ability_index])
      activations.push_back({player.id, ability_index, actions.weapon_index, position, input});
  }
}

void activate_timed_abilities(const SimulationContext& context, Player& player,
                              std::vector<AbilityActivation>& activations) {
  for (std::size_t ability_index = 0; ability_index < context.rules.abilities.size();
       ++ability_index) {
    const AbilityDefinition& ability = context.rules.abilities[ability_index];
    if (ability.trigger != AbilityTrigger::timer ||
        !player.loadout.is_ability_unlocked[ability_index])
      continue;
    if (context.now < player.next_activation_ticks[ability_index]) continue;
    player.next_activation_ticks[ability_index] =
        context.compute_deadline(ability.cooldown_seconds);
    activations.push_back({player.id, static_cast<DefinitionIndex>(ability_index),
                           player.motion.weapon_index, player.get_position(), player.input});
  }
}

}  // namespace

void record_latest_inputs(PlayerRegistry& registry, std::span<const PlayerInput> inputs,
                          Tick server_tick) {
  for (const auto& [id, input] : inputs) {
    if (Player* player = registry.find(id)) player->input = input;
  }
  // While inputs are missing, a character is stationary on the server but still moves on its
  // client. `lag_ticks` then grows, so that contact damage keeps using the enemy positions at the
  // last input's `render_tick`.
  for (Player& player : registry.players) {
    player.lag_ticks = server_tick - std::clamp(player.input.render_tick,
                                                server_tick - max_rewind_ticks, server_tick);
  }
}

void apply_player_inputs(SimulationContext& context, PlayerRegistry& registry,
                         std::span<const PlayerInput> inputs,
                         std::vector<AbilityActivation>& activations) {
  for (Player& player : registry.players) {
    if (player.is_active()) {
      for (const auto& [id, input] : inputs) {
        if (id == player.id) apply_input(context, player, input, activations);
      }
      activate_timed_abilities(context, player, activations);
    }
    player.position_history.record_position(player.get_position());
  }
}

}  // namespace fivefold::simulation
