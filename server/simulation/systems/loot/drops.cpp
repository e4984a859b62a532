#include "server/simulation/systems/loot/drops.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "server/simulation/systems/progression/experience.hpp"

namespace fivefold::simulation {
namespace {

std::uint64_t compute_cell_key(DropKind kind, Vec2 position, float cell_size) {
  const auto column = static_cast<std::uint64_t>(position.x / cell_size);
  const auto row = static_cast<std::uint64_t>(position.y / cell_size);
  return column << 32 | row << 8 | static_cast<std::uint64_t>(kind);
}

/// Merges drops by grid cell, doubling the cell size until a quarter of `max_drop_count` is free.
/// Skips the newest drops, which are near the current combat.
void merge_drops(std::vector<Drop>& drops, const ProgressionRules& rules) {
  const auto quarter_capacity = static_cast<std::size_t>(rules.max_drop_count / 4);
  float cell_size = std::max(rules.merge_distance, 1.0F);
  while (drops.size() > 3 * quarter_capacity && cell_size < max_arena_side_length) {
    cell_size *= 2;
    std::unordered_map<std::uint64_t, Drop*> drops_by_cell;
    for (Drop& drop : std::span(drops).first(drops.size() - quarter_capacity)) {
      Drop* merge_target =
          drops_by_cell.try_emplace(compute_cell_key(drop.kind, drop.position, cell_size), &drop)
              .first->second;
      if (merge_target == &drop) continue;
      merge_target->value += drop.value;
      drop.id = 0;  // Marks the drop for removal.
    }
    std::erase_if(drops, [](const Drop& drop) { return drop.id == 0; });
  }
}

bool needs_ammunition(const Player& player, const Rules& rules) {
  return player.motion.reserve_ammo < rules.weapons[player.motion.weapon_index].reserve_ammo;
}

void collect_drop(SimulationContext& context, const Drop& drop, PlayerRegistry& registry,
                  Player& collector) {
  context.emit_event({.kind = EventKind::drop_collected,
                      .player_id = collector.id,
                      .definition_index = static_cast<DefinitionIndex>(drop.kind),
                      .subject_id = drop.id,
                      .position = drop.position});
  switch (drop.kind) {
    case DropKind::experience:
      grant_experience(context, registry, collector, drop.value);
      break;
    case DropKind::gold:
      for (Player& player : registry.players) {
        if (&player == &collector ||
            (context.rules.progression.is_experience_shared && player.is_spawned())) {
          player.gold += static_cast<std::uint32_t>(drop.value);
        }
      }
      break;
    case DropKind::ammunition: {
      const int max_reserve_ammo =
          context.rules.weapons[collector.motion.weapon_index].reserve_ammo;
      const float fraction = std::min(drop.value * context.rules.crates.ammo_fraction, 1.0F);
      const auto round_count =
          static_cast<int>(std::ceil(fraction * static_cast<float>(max_reserve_ammo)));
      collector.motion.reserve_ammo =
          std::min(collector.motion.reserve_ammo + round_count, max_reserve_ammo);
      break;
    }
  }
}

}  // namespace

void add_drop(SimulationContext& context, std::vector<Drop>& drops, DropKind kind, Vec2 position,
              float value) {
  if (value <= 0) return;
  const ProgressionRules& rules = context.rules.progression;
  position = context.arena.get_bounds().clamp_point(position);
  const std::uint64_t cell_key =
      compute_cell_key(kind, position, std::max(rules.merge_distance, 1.0F));
  // Search newest first, because consecutive deaths tend to be close together.
  const auto merge_target =
      std::ranges::find(drops.rbegin(), drops.rend(), cell_key, &Drop::cell_key);
  if (merge_target != drops.rend()) {
    merge_target->value += value;
    return;
  }
  if (std::ssize(drops) >= rules.max_drop_count) merge_drops(drops, rules);
  drops.push_back({context.allocate_entity_id(), kind, position, value, cell_key});
}

void spawn_loot(SimulationContext& context, std::vector<LootRequest>& loot_requests,
                const PlayerRegistry& registry, std::vector<Drop>& drops) {
  const Rules& rules = context.rules;
  // Offset gold and ammunition so that the experience drop does not cover them.
  const auto add_random_offset = [&](Vec2 position) {
    return position + context.random.next_direction() * rules.player.radius;
  };
  for (const LootRequest& request : loot_requests) {
    add_drop(context, drops, DropKind::experience, request.position, request.experience);
    const bool has_bonus_gold = context.random.next_bool(rules.progression.gold_chance);
    if (const int gold_amount =
            request.gold_reward + (has_bonus_gold ? rules.progression.gold_value : 0);
        gold_amount > 0) {
      add_drop(context, drops, DropKind::gold, add_random_offset(request.position),
               static_cast<float>(gold_amount));
    }
    // Spawn ammunition only if the killer's weapon has a limited reserve; 0 means unlimited.
    const Player* killer = registry.find(request.killer);
    if (killer != nullptr && rules.weapons[killer->motion.weapon_index].reserve_ammo > 0 &&
        context.random.next_bool(rules.crates.ammo_chance)) {
      add_drop(context, drops, DropKind::ammunition, add_random_offset(request.position), 1);
    }
  }
  loot_requests.clear();
}

void collect_drops(SimulationContext& context, std::vector<Drop>& drops, PlayerRegistry& registry) {
  // Checks are staggered by player ID. No player can cross a pickup radius within one interval.
  constexpr Tick pickup_interval_ticks = 3;
  for (Player& player : registry.players) {
    if (!player.is_active() || (context.now + player.id) % pickup_interval_ticks != 0) continue;
    std::erase_if(drops, [&](const Drop& drop) {
      if (!is_within_distance(drop.position, player.get_position(),
                              player.loadout.stats.pickup_radius)) {
        return false;
      }
      if (drop.kind == DropKind::ammunition && !needs_ammunition(player, context.rules))
        return false;
      collect_drop(context, drop, registry, player);
      return true;
    });
  }
}

}  // namespace fivefold::simulation
