#include "client/prediction/horde_interpolator.hpp"

#include "shared/game_state/snapshot.hpp"

namespace fivefold {
namespace {

/// An enemy steers toward its extrapolated position this many ticks ahead.
constexpr float steering_horizon_ticks = 9;
/// Fraction of the difference from the desired velocity that is applied per tick.
constexpr float velocity_blend_factor = 0.25F;
/// If more ticks than this elapse between two frames, enemies snap to their extrapolated positions.
constexpr double max_smoothed_ticks = 20;
/// An enemy stops after this many ticks without an update.
constexpr float max_extrapolation_ticks = 50;

/// If a slot's position changes by more than its enemy's maximum travel distance plus this margin,
/// the slot has been reused for a new enemy.
constexpr float max_position_error = 200;
/// No death is inferred within this distance of the view's edge: the enemy may have left the view.
constexpr float view_edge_margin = 200;

}  // namespace

Vec2 HordeInterpolator::TrackedEnemy::extrapolate_position(double world_tick) const {
  return reference_position +
         velocity_per_tick * std::clamp(static_cast<float>(world_tick - reference_tick),
                                        -max_extrapolation_ticks, max_extrapolation_ticks);
}

bool HordeInterpolator::is_same_enemy(const TrackedEnemy& previous_enemy,
                                      const TrackedEnemy& received_enemy) {
  const float max_travel_distance =
      (length(previous_enemy.velocity_per_tick) + length(received_enemy.velocity_per_tick)) *
      static_cast<float>(received_enemy.reference_tick - previous_enemy.reference_tick);
  return !previous_enemy.is_dead &&
         previous_enemy.state.definition_index == received_enemy.state.definition_index &&
         is_within_distance(previous_enemy.reference_position, received_enemy.reference_position,
                            max_position_error + max_travel_distance);
}

void HordeInterpolator::apply_horde_snapshot(const protocol::HordeSnapshot& snapshot,
                                             std::vector<GameEvent>& inferred_deaths) {
  const protocol::PacketOrigin& packet_origin = snapshot.origin;
  merge_buffer_.clear();
  auto previous_enemy = enemies_.begin();
  const auto merge_slots_below = [&](int slot) {
    for (; previous_enemy != enemies_.end() && previous_enemy->state.slot < slot;
         ++previous_enemy) {
      const bool is_in_slot_range = previous_enemy->state.slot >= snapshot.first_slot &&
                                    previous_enemy->state.slot < snapshot.end_slot;
      if (is_in_slot_range && !snapshot.is_near_only &&
          previous_enemy->last_received_tick < packet_origin.tick) {
        infer_death(*previous_enemy, packet_origin, inferred_deaths);
      } else {
        merge_buffer_.push_back(*previous_enemy);
      }
    }
  };

  for (const protocol::HordeRecord& record : snapshot.records) {
    merge_slots_below(record.slot);
    const bool is_tracked =
        previous_enemy != enemies_.end() && previous_enemy->state.slot == record.slot;
    if (packet_origin.tick < death_ticks_[record.slot]) continue;
    if (is_tracked && previous_enemy->last_received_tick >= packet_origin.tick) continue;

    TrackedEnemy received_enemy{
        .state = {record.slot, 0, record.kind, record.health, record.aura},
        .reference_position = record.get_position(),
        .velocity_per_tick = record.get_velocity_per_tick(),
        .reference_tick = packet_origin.world_tick + protocol::HordeRecord::lookahead_ticks,
        .last_received_tick = packet_origin.tick};
    if (is_tracked && is_same_enemy(*previous_enemy, received_enemy)) {
      received_enemy.state.position = previous_enemy->state.position;
      received_enemy.state.velocity = previous_enemy->state.velocity;
      received_enemy.has_render_position = previous_enemy->has_render_position;
    } else {
      if (is_tracked) infer_death(*previous_enemy, packet_origin, inferred_deaths);
      ++generations_[record.slot];
    }
    if (is_tracked) ++previous_enemy;
    received_enemy.state.generation = generations_[record.slot];
    merge_buffer_.push_back(received_enemy);
  }
  merge_slots_below(max_enemy_slot_count);
  enemies_.swap(merge_buffer_);
}

void HordeInterpolator::infer_death(const TrackedEnemy& enemy,
                                    const protocol::PacketOrigin& packet_origin,
                                    std::vector<GameEvent>& inferred_deaths) {
  const Rect inner_view =
      Rect::from_center(packet_origin.view_center, view_half_size).expand_by(-view_edge_margin);
  if (enemy.is_dead || !enemy.has_render_position ||
      !inner_view.contains(enemy.extrapolate_position(packet_origin.world_tick)))
    return;
  death_ticks_[enemy.state.slot] = packet_origin.tick;
  inferred_deaths.push_back({.kind = EventKind::enemy_died,
                             .definition_index = enemy.state.definition_index,
                             .element = enemy.state.aura,
                             .subject_id = enemy.state.slot,
                             .position = enemy.state.position});
}

bool HordeInterpolator::remove_dead_enemy(GameEvent& death_event, Tick tick) {
  if (tick <= death_ticks_[death_event.subject_id]) return false;
  death_ticks_[death_event.subject_id] = tick;
  const auto enemy =
      std::ranges::lower_bound(enemies_, death_event.subject_id, {},
                               [](const TrackedEnemy& candidate) { return candidate.state.slot; });
  if (enemy != enemies_.end() && enemy->state.slot == death_event.subject_id &&
      enemy->last_received_tick < tick) {
    enemy->is_dead = true;
    if (enemy->has_render_position) death_event.position = enemy->state.position;
  }
  return true;
}

void HordeInterpolator::interpolate_enemies(double world_tick,
                                            std::vector<EnemyState>& visible_enemies) {
  const double elapsed_ticks = world_tick - interpolated_tick_;
  const bool should_snap = std::abs(elapsed_ticks) > max_smoothed_ticks;
  if (!should_snap && elapsed_ticks > 0) {
    // Limit each integration step to 1.5 ticks; longer steps overshoot.
    const int step_count = static_cast<int>(elapsed_ticks / 1.5) + 1;
    for (int i = 0; i < step_count; ++i) {
      smooth_positions(interpolated_tick_ + elapsed_ticks * i / step_count,
                       static_cast<float>(elapsed_ticks / step_count));
    }
  }
  if (should_snap || elapsed_ticks > 0) interpolated_tick_ = world_tick;

  visible_enemies.clear();
  for (TrackedEnemy& enemy : enemies_) {
    if (should_snap || !enemy.has_render_position) {
      enemy.state.position = enemy.extrapolate_position(interpolated_tick_);
      enemy.state.velocity = enemy.velocity_per_tick / tick_seconds;
      enemy.has_render_position = true;
    }
    if (!enemy.is_dead) visible_enemies.push_back(enemy.state);
  }
}

void HordeInterpolator::smooth_positions(double start_tick, float step_ticks) {
  const float blend_factor = 1 - std::pow(1 - velocity_blend_factor, step_ticks);
  for (TrackedEnemy& enemy : enemies_) {
    EnemyState& state = enemy.state;
    const Vec2 desired_velocity =
        (enemy.extrapolate_position(start_tick + steering_horizon_ticks) - state.position) *
        (ticks_per_second / steering_horizon_ticks);
    state.velocity += (desired_velocity - state.velocity) * blend_factor;
    state.position += state.velocity * (step_ticks * tick_seconds);
  }
}

}  // namespace fivefold
