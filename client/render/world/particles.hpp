// Particles: short-lived sprites with animated position, scale, rotation and opacity.
#pragma once

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

struct Particle {
  const Sprite* sprite = nullptr;
  Vec2 position{};
  Vec2 displacement{};  ///< Total over the lifetime, with ease-out.
  float lifetime_seconds = 0;
  float scale = art_scale;
  float end_scale_factor = 1;  ///< Final scale as a multiple of `scale`.
  float angle = 0;
  float total_rotation = 0;  ///< Radians over the lifetime.
  Vec2 axis_scale{1, 1};
  Color color = palette::white;
  float fade_start_fraction = 0.4F;  ///< Fraction of the lifetime at which fading starts.
  float age_seconds = 0;             ///< A negative value delays the particle's appearance.
};

/// A bounded list of particles that are drawn at the same depth.
class ParticleLayer {
 public:
  /// `capacity` applies to EffectLevel::full; each lower level divides it by 3.
  explicit ParticleLayer(std::size_t capacity) : capacity_(capacity) {}

  /// Adds `particle` unless the layer is full or `opacity` is 0.
  void add_particle(const RenderContext& context, const Particle& particle, float opacity = 1);
  /// Draws each particle, advances its age by `context.delta_seconds` and removes it if expired.
  void draw_and_advance(const RenderContext& context);

 private:
  std::size_t capacity_;
  std::vector<Particle> particles_;
};

}  // namespace fivefold::world
