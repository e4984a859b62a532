#include "client/audio/game_sound_generator.hpp"

#include <algorithm>

#include "client/audio/event_sounds.hpp"

namespace fivefold::audio {
namespace {

/// Adds the warning sound for the attack pose that `actor` has just entered.
void add_telegraph_sound(SpatialSoundBatch& batch, const ActorState& actor) {
  const Spatialization spatialization = batch.spatialize_position(actor.position);
  if (actor.pose == ActorPose::swing) batch.add_sound("enemy", "windup", spatialization);
  if (actor.kind != ActorKind::boss) return;
  if (actor.pose == ActorPose::rush) batch.add_sound("boss", "rush", spatialization);
  if (actor.pose == ActorPose::volley) batch.add_sound("boss", "volley", spatialization);
  if (actor.pose == ActorPose::slam) batch.add_sound("boss", "raise", spatialization);
}

}  // namespace

std::vector<PlayRequest> GameSoundGenerator::collect_sounds(const Frame* frame) {
  if (frame == nullptr || !frame->rules) {
    previous_state_.reset();
    return {};
  }
  // Initialize `previous_state_` from the first frame of a run, so that entities that already exist
  // trigger no sounds.
  if (!previous_state_ || previous_state_->match.run_number != frame->match.run_number) {
    previous_state_.emplace(PreviousFrameState{});
    store_frame_state(*frame);
  }
  SpatialSoundBatch batch(*definitions_, frame->camera_target);
  const float gem_semitones = update_gem_pitch(*frame);
  for (const GameEvent& event : frame->events)
    add_event_sounds(batch, *frame, event, gem_semitones);
  add_phase_change_sounds(batch, *frame);
  if (frame->match.phase == MatchPhase::in_progress) {
    add_reload_and_cooldown_sounds(batch, *frame);
    add_heartbeat_sound(batch, *frame);
    add_actor_sounds(batch, *frame);
    add_projectile_and_zone_sounds(batch, *frame);
  }
  store_frame_state(*frame);
  return batch.make_play_requests();
}

float GameSoundGenerator::update_gem_pitch(const Frame& frame) {
  // Two octaves of a minor pentatonic scale. Consecutive pickups ascend it and then repeat the
  // upper octave, which bounds the pitch.
  constexpr std::array<float, 10> scale{0, 3, 5, 7, 10, 12, 15, 17, 19, 22};
  constexpr int upper_octave_index = 5;
  constexpr Tick scale_reset_ticks = to_ticks(0.9);
  constexpr Tick min_note_interval_ticks = to_ticks(0.06);

  const bool has_gem_pickup = std::ranges::any_of(frame.events, [&](const GameEvent& event) {
    return event.kind == EventKind::drop_collected && event.player_id == frame.local_player.id &&
           static_cast<DropKind>(event.definition_index) == DropKind::experience;
  });
  int& scale_index = previous_state_->gem_scale_index;
  const double elapsed_ticks = frame.world_tick - previous_state_->last_gem_pickup_tick;
  if (has_gem_pickup && elapsed_ticks >= min_note_interval_ticks) {
    scale_index = elapsed_ticks > scale_reset_ticks ? 0 : scale_index + 1;
    if (scale_index == std::ssize(scale)) scale_index = upper_octave_index;
    previous_state_->last_gem_pickup_tick = frame.world_tick;
  }
  return scale[scale_index];
}

void GameSoundGenerator::add_phase_change_sounds(SpatialSoundBatch& batch,
                                                 const Frame& frame) const {
  if (frame.match.phase == previous_state_->match.phase) return;
  if (frame.match.phase == MatchPhase::in_progress) batch.add_sound("match", "start");
  if (frame.match.phase == MatchPhase::post_match) {
    batch.add_sound("match", frame.match.outcome == MatchOutcome::victory ? "victory" : "defeat");
  }
}

void GameSoundGenerator::add_reload_and_cooldown_sounds(SpatialSoundBatch& batch,
                                                        const Frame& frame) const {
  const MotionState& previous_motion = previous_state_->motion;
  const MotionState& current_motion = frame.local_player.motion;
  if (previous_motion.reload_remaining_ticks > 0 && current_motion.reload_remaining_ticks == 0 &&
      current_motion.magazine_ammo > previous_motion.magazine_ammo) {
    batch.add_sound("player", "reloaded");
  }
  for (std::size_t index = 0; index < frame.rules->abilities.size(); ++index) {
    const AbilityTrigger trigger = frame.rules->abilities[index].trigger;
    const bool has_key_binding = trigger == AbilityTrigger::e || trigger == AbilityTrigger::q;
    if (has_key_binding && previous_motion.ability_cooldown_ticks[index] > 0 &&
        current_motion.ability_cooldown_ticks[index] == 0)
      batch.add_sound("player", "ready");
  }
}

void GameSoundGenerator::add_heartbeat_sound(SpatialSoundBatch& batch, const Frame& frame) {
  constexpr float low_health_fraction = 0.3F;
  const PlayerState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (local_player == nullptr || local_player->state != CharacterState::alive) return;
  const float low_health_threshold = low_health_fraction * frame.loadout.stats.max_health;
  if (local_player->health >= low_health_threshold ||
      frame.world_tick < previous_state_->next_heartbeat_tick)
    return;
  batch.add_sound("player", "heartbeat");
  // The interval shrinks from 1 s at the threshold to 0.55 s at zero health.
  previous_state_->next_heartbeat_tick =
      frame.world_tick + to_ticks(0.55 + 0.45 * local_player->health / low_health_threshold);
}

void GameSoundGenerator::add_actor_sounds(SpatialSoundBatch& batch, const Frame& frame) const {
  for (const ActorState& previous_actor : previous_state_->melee_actors) {
    const ActorState* actor = find_by_id(frame.actors, previous_actor.id);
    if (actor == nullptr) continue;
    if (actor->pose != previous_actor.pose) add_telegraph_sound(batch, *actor);
    if (actor->is_alerted && !previous_actor.is_alerted)
      batch.add_sound("enemy", "alert", batch.spatialize_position(actor->position));
  }
}

void GameSoundGenerator::add_projectile_and_zone_sounds(SpatialSoundBatch& batch,
                                                        const Frame& frame) const {
  for (const ProjectileState& projectile : frame.projectiles) {
    if (projectile.owner_id != invalid_player_id ||
        projectile.id <= previous_state_->newest_enemy_projectile_id)
      continue;
    batch.add_sound("enemy", "fireball", batch.spatialize_position(projectile.from));
  }
  for (const ZoneState& zone : frame.zones) {
    if (zone.owner_id != invalid_player_id) continue;
    const Spatialization spatialization = batch.spatialize_position(
        compute_closest_point_on_segment(frame.camera_target, zone.from, zone.to));
    if (zone.id > previous_state_->newest_enemy_zone_id)
      batch.add_sound("enemy", "mark", spatialization);
    if (zone.activation_tick > previous_state_->world_tick &&
        zone.activation_tick <= frame.world_tick) {
      batch.add_sound("enemy", "ignite", spatialization);
    }
  }
}

void GameSoundGenerator::store_frame_state(const Frame& frame) {
  PreviousFrameState& state = *previous_state_;
  state.match = frame.match;
  state.world_tick = frame.world_tick;
  state.motion = frame.local_player.motion;
  state.melee_actors.clear();
  for (const ActorState& actor : frame.actors) {
    if (actor.kind == ActorKind::boss || actor.kind == ActorKind::sentry) {
      state.melee_actors.push_back(actor);
    }
  }
  for (const ProjectileState& projectile : frame.projectiles) {
    if (projectile.owner_id == invalid_player_id)
      state.newest_enemy_projectile_id = std::max(state.newest_enemy_projectile_id, projectile.id);
  }
  for (const ZoneState& zone : frame.zones) {
    if (zone.owner_id == invalid_player_id)
      state.newest_enemy_zone_id = std::max(state.newest_enemy_zone_id, zone.id);
  }
}

}  // namespace fivefold::audio
