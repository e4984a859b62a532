// Converts each Frame to play requests.
#pragma once

#include <optional>
#include <vector>

#include "client/audio/spatial_sound_batch.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::audio {

/// Generates sounds from a frame's events and from the state changes since the previous frame.
/// `definitions` must outlive the generator.
class GameSoundGenerator {
 public:
  explicit GameSoundGenerator(const AudioDefinitions& definitions) : definitions_(&definitions) {}

  /// Returns at most one request per sound. A null `frame`, as in the menus, resets the stored
  /// state.
  std::vector<PlayRequest> collect_sounds(const Frame* frame);

 private:
  /// State carried between frames of the same run. Ticks are world ticks.
  struct PreviousFrameState {
    MatchState match;
    double world_tick = 0;
    MotionState motion;
    std::vector<ActorState> melee_actors;  ///< Bosses and sentries.
    EntityId newest_enemy_projectile_id = 0;
    EntityId newest_enemy_zone_id = 0;
    double next_heartbeat_tick = 0;
    double last_gem_pickup_tick = 0;
    int gem_scale_index = 0;  ///< Index into the musical scale of update_gem_pitch().
  };

  /// Returns the transposition, in semitones, of the sound for collecting a gem (an experience
  /// drop). It rises with consecutive pickups.
  float update_gem_pitch(const Frame& frame);
  void add_phase_change_sounds(SpatialSoundBatch& batch, const Frame& frame) const;
  void add_reload_and_cooldown_sounds(SpatialSoundBatch& batch, const Frame& frame) const;
  void add_heartbeat_sound(SpatialSoundBatch& batch, const Frame& frame);
  void add_actor_sounds(SpatialSoundBatch& batch, const Frame& frame) const;
  void add_projectile_and_zone_sounds(SpatialSoundBatch& batch, const Frame& frame) const;
  void store_frame_state(const Frame& frame);

  const AudioDefinitions* definitions_;
  std::optional<PreviousFrameState> previous_state_;
};

}  // namespace fivefold::audio
