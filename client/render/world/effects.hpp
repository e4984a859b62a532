// Spawns particle effects for game events.
#pragma once

#include "client/render/world/horde_renderer.hpp"
#include "client/render/world/particles.hpp"
#include "shared/core/random.hpp"

namespace fivefold::world {

/// Rate limiter that enforces at least `interval_seconds` between successful try_acquire() calls.
class EffectRateLimiter {
 public:
  bool try_acquire(double now, double interval_seconds) {
    if (now < next_allowed_time_) return false;
    next_allowed_time_ = now + interval_seconds;
    return true;
  }

 private:
  double next_allowed_time_ = 0;
};

/// More than three large flashes per second can trigger photosensitive seizures.
inline constexpr double large_flash_interval_seconds = 0.35;

/// Display duration of a reaction's sprite and label.
inline constexpr float reaction_display_seconds = 0.9F;

/// Returns the element whose color represents the reaction.
inline Element get_primary_element(const ReactionDefinition& definition) {
  return definition.should_keep_aura || definition.auras.empty() ? definition.hit_element
                                                                 : definition.auras.front();
}

class EffectSystem {
 public:
  /// Spawns the effects for `context.frame.events`, and the trails behind dashing players, rockets
  /// and actors in `ActorPose::rush`.
  void spawn_event_effects(const RenderContext& context, const HordeRenderer& horde_renderer);

  /// Returns this frame's reaction events that spawned a large effect rather than one small
  /// particle.
  std::span<const GameEvent> get_new_large_reactions() const { return new_large_reactions_; }

  /// Draws the decals and floor lights. Call before drawing the horde.
  void draw_floor_layers(const RenderContext& context);
  /// Draws the debris, bursts and reactions. Call after drawing the horde.
  void draw_foreground_layers(const RenderContext& context);
  void draw_enemy_attack_layer(const RenderContext& context) {
    enemy_attack_layer_.draw_and_advance(context);
  }

 private:
  /// The parameters for spawning one event's effect.
  struct EffectContext {
    const RenderContext& context;
    const GameEvent& event;
    const TextureAtlas& atlas;
    Color color;  ///< The color of `event.element`.
    float opacity = 1;
  };
  struct ParticleSpray {
    const Sprite* sprite = nullptr;
    int particle_count = 0;
    float radius = 0;
    Color color = palette::white;
    float scale = art_scale;
    float lifetime_seconds = 0.4F;
  };
  struct ActiveReactionEffect {
    Vec2 position{};
    DefinitionIndex reaction_index = 0;
    double end_time = 0;
  };

  void spawn_effect(const EffectContext& effect, const HordeRenderer& horde_renderer);
  void spawn_spray(const EffectContext& effect, Vec2 origin, const ParticleSpray& spray);
  void spawn_shockwave(const EffectContext& effect, float radius, Color color);
  void spawn_large_flash(const EffectContext& effect, float radius, Color color);
  void spawn_muzzle_flash(const EffectContext& effect);
  void spawn_tracer(const EffectContext& effect);
  void spawn_impact(const EffectContext& effect, Vec2 position, Color color);
  void spawn_explosion(const EffectContext& effect);
  void spawn_reaction(const EffectContext& effect);
  void spawn_enemy_death(const EffectContext& effect, const EnemyAppearance& appearance);
  void spawn_actor_death(const EffectContext& effect, float radius);
  void spawn_actor_attack(const EffectContext& effect);
  void spawn_player_sparkles(const EffectContext& effect, Color color);
  void spawn_trails(const RenderContext& context);

  Random random_{1};
  ParticleLayer decal_layer_{450};
  ParticleLayer light_layer_{18};
  ParticleLayer debris_layer_{1800};
  ParticleLayer burst_layer_{270};
  ParticleLayer reaction_layer_{54};
  ParticleLayer enemy_attack_layer_{270};
  EffectRateLimiter large_flash_limiter_;
  EffectRateLimiter trail_limiter_;
  std::vector<ActiveReactionEffect> active_large_reactions_;
  std::vector<GameEvent> new_large_reactions_;
};

}  // namespace fivefold::world
