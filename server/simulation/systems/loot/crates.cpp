#include "server/simulation/systems/loot/crates.hpp"

#include "shared/gameplay/player_movement.hpp"

namespace fivefold::simulation {
namespace {

/// Stocks `crate` with a random weapon other than the default weapon.
void restock_crate(SimulationContext& context, Crate& crate) {
  const int random_index =
      context.random.next_int(0, static_cast<int>(context.rules.weapons.size()) - 2);
  crate.weapon_index = static_cast<DefinitionIndex>(
      random_index < context.rules.player.default_weapon_index ? random_index : random_index + 1);
  crate.is_stocked = true;
  crate.should_spawn_sentries = true;
}

void try_open_crate(SimulationContext& context, Crate& crate, Player& player) {
  const CrateRules& rules = context.rules.crates;
  const auto cost = static_cast<std::uint32_t>(rules.cost);
  if (!crate.is_stocked || player.gold < cost ||
      !is_within_distance(crate.position, player.get_position(), rules.interaction_range)) {
    return;
  }
  player.gold -= cost;
  equip_weapon(player.motion, crate.weapon_index, context.rules);
  crate.is_stocked = false;
  crate.restock_tick = context.compute_deadline(rules.restock_seconds);
  context.emit_event({.kind = EventKind::crate_opened,
                      .player_id = player.id,
                      .definition_index = crate.weapon_index,
                      .position = crate.position});
}

}  // namespace

void update_crates(SimulationContext& context, std::vector<Crate>& crates, PlayerRegistry& registry,
                   std::span<const PlayerInput> inputs) {
  for (Crate& crate : crates) {
    if (!crate.is_stocked && context.now >= crate.restock_tick) restock_crate(context, crate);
  }
  for (const auto& [id, input] : inputs) {
    if (!input.buttons.interact || registry.find_active_player(id) == nullptr) continue;
    for (Crate& crate : crates) try_open_crate(context, crate, *registry.find(id));
  }
}

}  // namespace fivefold::simulation
