#include "server/replication/snapshot_builder.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "server/simulation/state/simulation_state.hpp"
#include "server/simulation/systems/progression/experience.hpp"

namespace fivefold {
namespace {

const simulation::Player& get_viewed_player(const simulation::SimulationState& state,
                                            const simulation::Player& viewer) {
  const simulation::Player* spectated_player =
      viewer.is_dead() ? state.player_registry.find(viewer.spectated_player_id) : nullptr;
  return *(spectated_player != nullptr ? spectated_player : &viewer);
}

float compute_fraction(double value, double total) {
  return total > 0 ? static_cast<float>(std::clamp(value / total, 0.0, 1.0)) : 0;
}

LocalPlayerState make_local_player_state(const simulation::SimulationState& state,
                                         const simulation::Player& player) {
  const Rules& rules = state.context.rules;
  const bool will_respawn = player.is_dead() && rules.match.is_free_for_all;
  const double required_experience =
      simulation::compute_required_experience(player.progress.level, rules.progression);
  return {
      .id = player.id,
      .spectated_player_id = get_viewed_player(state, player).id,
      .last_applied_input_sequence = player.input.sequence,
      .motion = player.motion,
      .inventory = player.inventory,
      .level_progress = compute_fraction(player.progress.experience, required_experience),
      .gold = player.gold,
      .pending_pick_count = player.get_pending_pick_count(),
      .offer = player.offer,
      .respawn_tick = will_respawn ? player.death_tick + to_ticks(rules.match.corpse_seconds) : 0};
}

PlayerState make_player_state(const simulation::SimulationContext& context,
                              const simulation::Player& player) {
  const MotionState& motion = player.motion;
  const bool is_active = player.is_active();
  return {.id = player.id,
          .state = player.state,
          .position = motion.position,
          .facing_angle = motion.facing_angle,
          .aim_angle = to_angle(player.input.get_aim_offset()),
          .health = player.health.hit_points,
          .revive_progress = compute_fraction(player.revive_progress_ticks,
                                              to_ticks(context.rules.match.revive_seconds)),
          .aura = player.health.get_aura(context.now),
          .weapon_index = motion.weapon_index,
          .roll_direction = motion.roll_direction,
          .is_dashing = is_active && motion.dash_remaining_ticks > 0,
          .is_firing = is_active && player.input.buttons.fire,
          .is_reloading = is_active && motion.reload_remaining_ticks > 0,
          .is_locked_on = is_active && player.input.buttons.is_locked_on,
          .is_shielded = is_active && context.now < player.shield_end_tick,
          .is_disconnected = player.is_absent(),
          .has_voted = player.has_voted};
}

ActorState make_actor_state(const simulation::Actor& actor, Tick now) {
  return {.id = actor.id,
          .kind = actor.kind,
          .variant = actor.variant,
          .boss_id = actor.boss_id,
          .position = actor.position,
          .facing_angle = actor.facing_angle,
          .health_fraction = compute_fraction(actor.health.hit_points, actor.health.max_hit_points),
          .aura = actor.health.get_aura(now),
          .pose = actor.pose,
          .pose_start_tick = actor.pose_start_tick,
          .is_shielded = actor.is_shielded,
          .is_alerted = actor.is_alerted};
}

/// Quantizes the health fraction, rounding up. Branchless, because it runs for every enemy in every
/// player's view.
std::uint8_t quantize_health(const simulation::HealthComponent& health_component) {
  constexpr int full_health = EnemyState::max_quantized_health;
  const auto lost_health = static_cast<int>(
      (1 - health_component.hit_points / health_component.max_hit_points) * full_health);
  return static_cast<std::uint8_t>(full_health - std::min(lost_health, full_health - 1));
}

EnemyState make_enemy_state(const simulation::EnemyStore& enemies, EnemySlot slot, Tick now) {
  return {.slot = slot,
          .generation = enemies.records[slot].generation,
          .definition_index = enemies.records[slot].kind,
          .quantized_health = quantize_health(enemies.health[slot]),
          .aura = enemies.health[slot].get_aura(now),
          .position = enemies.crowd.get_position(slot),
          .velocity = enemies.crowd.get_velocity(slot)};
}

DropState make_drop_state(const simulation::Drop& drop) {
  constexpr float value_ratio_per_tier = 5;
  std::uint8_t size_tier = 0;
  for (float value_threshold = value_ratio_per_tier;
       size_tier < DropState::max_size_tier && drop.value >= value_threshold; ++size_tier)
    value_threshold *= value_ratio_per_tier;
  return {drop.id, drop.kind, size_tier, drop.position};
}

/// Overwrites `visible_items` with the player and enemy projectiles or zones that overlap
/// `area`, sorted by id.
template <class Item, class PlayerItemRange, class EnemyItemRange>
void collect_items_in_area(const PlayerItemRange& player_items, const EnemyItemRange& enemy_items,
                           const Rect& area, std::vector<Item>& visible_items) {
  visible_items.clear();
  const auto add_if_visible = [&](const Item& item) {
    if (Rect::from_corners(item.from, item.to).expand_by(item.radius).overlaps_rect(area))
      visible_items.push_back(item);
  };
  std::ranges::for_each(player_items, add_if_visible);
  std::ranges::for_each(enemy_items, add_if_visible);
  std::ranges::sort(visible_items, {}, &Item::id);
}

}  // namespace

Rect compute_interest_area(const simulation::SimulationState& state, PlayerId viewer_id) {
  return Rect::from_center(
      get_viewed_player(state, *state.player_registry.find(viewer_id)).get_position(),
      view_half_size);
}

void build_snapshot(const simulation::SimulationState& state, PlayerId viewer_id,
                    Snapshot& snapshot) {
  const simulation::RunState& run = state.run;
  const Rect area = compute_interest_area(state, viewer_id);
  snapshot.tick = state.tick;
  snapshot.match = state.match_flow.match;
  snapshot.local_player = make_local_player_state(state, *state.player_registry.find(viewer_id));
  snapshot.minimap_grid = run.minimap_grid;

  snapshot.players.clear();
  snapshot.profiles.clear();
  for (const simulation::Player& player : state.player_registry.players) {
    snapshot.players.push_back(make_player_state(state.context, player));
    snapshot.profiles.push_back(player.make_profile());
  }

  snapshot.actors.clear();
  for (const simulation::Actor& actor : run.actors.entries) {
    if (actor.kind == ActorKind::boss || actor.kind == ActorKind::orb ||
        area.expand_by(actor.body.radius).contains(actor.position)) {
      snapshot.actors.push_back(make_actor_state(actor, state.context.now));
    }
  }

  collect_items_in_area(run.player_projectiles.shots, run.enemy_projectiles.fireballs, area,
                        snapshot.projectiles);
  collect_items_in_area(run.player_projectiles.zones, run.enemy_projectiles.fire_zones, area,
                        snapshot.zones);

  snapshot.drops.clear();
  for (const simulation::Drop& drop : run.drops) {
    if (area.contains(drop.position)) snapshot.drops.push_back(make_drop_state(drop));
  }
  snapshot.crates.assign(run.crates.begin(), run.crates.end());
}

void collect_horde_in_area(const simulation::SimulationState& state, const Rect& area,
                           std::vector<EnemyState>& enemies) {
  const simulation::CrowdSimulation& crowd = state.enemies.crowd;
  // Sort by setting one bit per slot and scanning the bitmask, which takes about a tenth of the
  // time of a comparison sort.
  constexpr int bits_per_word = 64;
  std::array<std::uint64_t, max_enemy_slot_count / bits_per_word> visible_slot_mask{};
  std::size_t visible_count = 0;
  crowd.for_each_agent_in(area, [&](EnemySlot slot, Vec2 /*position*/) {
    visible_slot_mask[slot / bits_per_word] |= std::uint64_t{1} << (slot % bits_per_word);
    ++visible_count;
    __builtin_prefetch(&state.enemies.health[slot]);
  });
  enemies.resize(visible_count);
  auto enemy = enemies.begin();
  for (int word_index = 0; enemy != enemies.end(); ++word_index) {
    for (std::uint64_t remaining_bits = visible_slot_mask[word_index]; remaining_bits != 0;
         remaining_bits &= remaining_bits - 1) {
      (enemy++)->slot =
          static_cast<EnemySlot>(word_index * bits_per_word + std::countr_zero(remaining_bits));
    }
  }
  for (EnemyState& enemy_state : enemies)
    enemy_state = make_enemy_state(state.enemies, enemy_state.slot, state.context.now);
}

}  // namespace fivefold
