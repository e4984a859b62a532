// Renders players as cutout rigs, animated procedurally from their state.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

/// The pose of a player's cutout rig. The body faces +x; angles are in radians.
struct PlayerRigPose {
  Transform2D body_transform;  ///< In art units.
  Color player_color;
  Color tint = palette::white;  ///< Applies to all parts except the eyes and the weapon.
  Vec2 foot_offset{};           ///< Offset of one foot; negated for the other.
  float cape_angle = 0;
  float head_angle = 0;
  bool should_draw_eyes = true;
  const Sprite* weapon_sprite = nullptr;
  Transform2D weapon_transform;
};

void draw_player_rig(Canvas& canvas, const PlayerRigPose& rig_pose);

/// Returns the body transform at `progress` (0 to 1) through a roll, the animation of a dash. Each
/// of the eight directions has a distinct animation.
Transform2D compute_roll_transform(RollDirection roll_direction, float progress);

/// Returns the local player, or nullptr unless it is in `frame` with CharacterState::alive.
const PlayerRenderState* find_living_local_player(const Frame& frame);

/// Health fraction below which the low-health indicators are shown.
inline constexpr float low_health_fraction = 0.3F;

/// Returns the health of `player` as a fraction of its maximum health, from 0 to 1.
float compute_health_fraction(const Frame& frame, const PlayerRenderState& player);

class PlayerRenderer {
 public:
  void update_animations(const RenderContext& context);
  void draw_dead_players(const RenderContext& context) const;
  void draw_living_remote_players(const RenderContext& context) const;
  /// Draws the glow under the local player. Call before draw_hostile_attacks(), so that the glow
  /// does not obscure telegraphs.
  static void draw_local_player_glow(const RenderContext& context);
  void draw_local_player(const RenderContext& context) const;

 private:
  struct PlayerAnimationState {
    float walk_phase = 0;
    float facing_sign = 1;
    float seconds_since_dash_start = 0;
    float seconds_since_reload_start = 0;
    float seconds_since_death = 0;
    float seconds_since_damage = 1;
    float seconds_since_shot = 1;
    Vec2 drone_offset{};

    /// Returns the aim angle for 0.3 s after a shot, and the facing angle otherwise.
    float get_weapon_angle(const PlayerRenderState& player) const {
      return seconds_since_shot < 0.3F ? player.aim_angle : player.facing_angle;
    }
  };

  PlayerRigPose compute_rig_pose(const RenderContext& context,
                                 const PlayerRenderState& player) const;
  void draw_living_player(const RenderContext& context, const PlayerRenderState& player) const;
  void draw_dead_player(const RenderContext& context, const PlayerRenderState& player) const;
  void draw_drone(const RenderContext& context, const PlayerRenderState& player) const;

  std::array<PlayerAnimationState, max_player_count> animations_{};
};

}  // namespace fivefold::world
