#include "client/render/world/particles.hpp"

#include <utility>

namespace fivefold::world {

void ParticleLayer::add_particle(const RenderContext& context, const Particle& particle,
                                 float opacity) {
  constexpr std::array<std::size_t, 3> capacity_divisors{9, 3, 1};
  const std::size_t max_particle_count =
      capacity_ / capacity_divisors[std::to_underlying(context.options.effect_level)];
  if (particles_.size() >= max_particle_count || opacity <= 0) return;
  particles_.push_back(particle);
  particles_.back().color = apply_opacity(particle.color, opacity);
}

void ParticleLayer::draw_and_advance(const RenderContext& context) {
  for (Particle& particle : particles_) {
    const float progress = particle.age_seconds / particle.lifetime_seconds;
    particle.age_seconds += context.delta_seconds;
    if (progress < 0) continue;
    const float eased_progress = ease_out(progress);
    // Fade alpha faster than the color channels. The blend becomes increasingly additive, which
    // keeps bright colors from darkening.
    const float opacity = compute_fraction(1 - progress, 1 - particle.fade_start_fraction);
    Color color = apply_opacity(particle.color, opacity);
    color.a = apply_opacity(color, opacity).a;
    context.canvas.draw_sprite(
        *particle.sprite,
        {particle.position + particle.displacement * eased_progress,
         particle.scale * std::lerp(1.0F, particle.end_scale_factor, eased_progress),
         particle.angle + particle.total_rotation * eased_progress, particle.axis_scale},
        color);
  }
  std::erase_if(particles_, [](const Particle& particle) {
    return particle.age_seconds >= particle.lifetime_seconds;
  });
}

}  // namespace fivefold::world
