// Particle effects for player abilities and elemental reactions.
#include "client/render/world/attack_renderer.hpp"
#include "client/render/world/effects.hpp"
#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::world {

void EffectSystem::spawn_muzzle_flash(const EffectContext& effect) {
  const Rules& rules = effect.context.rules;
  const AbilityDelivery delivery = rules.abilities[effect.event.definition_index].delivery;
  const PlayerRenderState* player =
      find_by_id(effect.context.frame.players, effect.event.player_id);
  if (delivery == AbilityDelivery::pulse || player == nullptr) return;
  const Vec2 aim_direction = to_direction(player->aim_angle);
  const Vec2 muzzle_position =
      delivery == AbilityDelivery::drone
          ? compute_drone_position(player->position, player->aim_angle, rules)
          : player->position + aim_direction * (rules.player.muzzle_offset + 30) + Vec2(0, 4);
  const float scale = delivery == AbilityDelivery::bullet ? 2 : 1;
  const Vec2 inherited_displacement = player->velocity * 0.05F;
  burst_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["fx/glow"],
                             .position = muzzle_position,
                             .displacement = inherited_displacement,
                             .lifetime_seconds = 0.1F,
                             .scale = 70 * scale,
                             .color = to_additive(effect.color)},
                            effect.opacity);
  burst_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["fx/flash"],
                             .position = muzzle_position,
                             .displacement = inherited_displacement,
                             .lifetime_seconds = 0.08F,
                             .scale = scale,
                             .end_scale_factor = 0.7F,
                             .angle = random_.next_float(0, two_pi),
                             .color = lighten_color(effect.color, 0.75F),
                             .fade_start_fraction = 0.7F},
                            effect.opacity);
  if (delivery != AbilityDelivery::weapon) return;
  debris_layer_.add_particle(
      effect.context,
      {.sprite = &effect.atlas["fx/chip"],
       .position = player->position + aim_direction * 20.0F,
       .displacement = random_.next_point_in_disc(40) + Vec2(0, 60) - aim_direction * 50.0F,
       .lifetime_seconds = 0.5F,
       .scale = 1.1F,
       .total_rotation = 9,
       .color = palette::brass},
      effect.opacity);
}

void EffectSystem::spawn_tracer(const EffectContext& effect) {
  const Vec2 displacement = effect.event.end_position - effect.event.position;
  // The sprite spans x = -11 to 5; stretch it from `position` to `end_position`.
  Particle streak{.sprite = &effect.atlas["fx/spark"],
                  .position = effect.event.position + displacement * (11.0F / 16),
                  .lifetime_seconds = 0.14F,
                  .scale = 1,
                  .angle = to_angle(displacement),
                  .axis_scale = {length(displacement) / 16, 4.5F},
                  .color = effect.color,
                  .fade_start_fraction = 0.2F};
  burst_layer_.add_particle(effect.context, streak, effect.opacity);
  streak.axis_scale.y = 1.8F;
  streak.color = palette::white;
  burst_layer_.add_particle(effect.context, streak, effect.opacity);
  spawn_impact(effect, effect.event.end_position, effect.color);
}

void EffectSystem::spawn_impact(const EffectContext& effect, Vec2 position, Color color) {
  burst_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["fx/twinkle"],
                             .position = position,
                             .lifetime_seconds = 0.14F,
                             .scale = 1.7F,
                             .end_scale_factor = 0.6F,
                             .angle = random_.next_float(0, pi),
                             .color = lighten_color(color, 0.6F)},
                            effect.opacity);
  spawn_spray(effect, position, {&effect.atlas["fx/spark"], 4, 110, color, art_scale, 0.25F});
}

void EffectSystem::spawn_explosion(const EffectContext& effect) {
  const GameEvent& event = effect.event;
  const float radius = event.amount;
  const Sprite& particle_sprite = get_element_particle_sprite(effect.atlas, event.element);
  if (effect.context.rules.abilities[event.definition_index].delivery == AbilityDelivery::pulse) {
    // With the bundled rules, every player emits a pulse each second. To limit clutter, a
    // teammate's shockwave is drawn at a much lower opacity.
    spawn_shockwave(effect, radius,
                    to_additive(effect.color, compute_square(compute_square(effect.opacity))));
    spawn_spray(effect, event.position,
                {&particle_sprite, 12, radius * 1.15F, palette::white, art_scale * 1.3F});
    return;
  }
  spawn_shockwave(effect, radius, effect.color);

  burst_layer_.add_particle(
      effect.context,
      {.sprite = &effect.atlas.get_sprite_or_fallback("burst", get_name(event.element)),
       .position = event.position,
       .lifetime_seconds = 0.32F,
       .scale = std::min(radius, 220.0F) / 64 * 0.4F,
       .end_scale_factor = 2,
       .angle = random_.next_float(0, two_pi),
       .total_rotation = event.element == Element::wind ? 2.5F : 0.2F,
       .fade_start_fraction = 0.72F},
      ease_out(effect.opacity));
  spawn_spray(effect, event.position, {&particle_sprite, 8, radius * 1.3F});
  decal_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["fx/glow"],
                             .position = event.position,
                             .lifetime_seconds = 4,
                             .scale = std::min(radius, 160.0F),
                             .color = palette::near_black},
                            effect.context.is_low_quality() ? 0 : 0.4F);
}

void EffectSystem::spawn_reaction(const EffectContext& effect) {
  const GameEvent& event = effect.event;
  const ReactionDefinition& definition = effect.context.rules.reactions[event.definition_index];
  const Sprite& sprite = effect.atlas.get_sprite_or_fallback("reaction", definition.name);
  const Color color = get_element_color(get_primary_element(definition));
  const float angle = definition.weaken_fraction > 0 && !definition.should_keep_aura
                          ? 0
                          : random_.next_float(0, two_pi);
  const float total_rotation = definition.should_keep_aura      ? 3
                               : definition.weaken_fraction > 0 ? 0
                                                                : 0.3F;

  // Limit the number and density of large effects. A reaction that exceeds a limit or is near the
  // window edge spawns one small particle instead.
  constexpr std::size_t max_large_reaction_count = 5;
  constexpr float lifetime_seconds = reaction_display_seconds;
  const bool should_use_small_effect =
      !effect.context.is_visible(event.position, -150) ||
      active_large_reactions_.size() >=
          (effect.context.is_low_quality() ? 2 : max_large_reaction_count) ||
      std::ranges::any_of(
          active_large_reactions_, [&](const ActiveReactionEffect& active_reaction) {
            return is_within_distance(
                active_reaction.position, event.position,
                active_reaction.reaction_index == event.definition_index ? 1500 : 480);
          });
  if (should_use_small_effect) {
    debris_layer_.add_particle(effect.context,
                               {.sprite = &sprite,
                                .position = event.position,
                                .lifetime_seconds = 0.3F,
                                .scale = 70 / sprite.bounds.size().x,
                                .end_scale_factor = 2.2F,
                                .angle = angle,
                                .total_rotation = total_rotation,
                                .fade_start_fraction = 0.7F},
                               ease_out(effect.opacity));
    return;
  }
  active_large_reactions_.push_back(
      {event.position, event.definition_index, effect.context.time_seconds + lifetime_seconds});
  new_large_reactions_.push_back(event);

  // ease_out() raises the opacity: a teammate's reaction can involve the local player's element, so
  // it is dimmed less than a teammate's projectile.
  const float opacity = ease_out(effect.opacity);
  const float scale = definition.blast_radius > 0
                          ? 2 * definition.blast_radius / sprite.bounds.size().x * 0.85F
                          : art_scale * 1.15F;
  Particle particle{.sprite = effect.atlas.find_sprite("reaction/" + definition.name + "-rim"),
                    .position = event.position,
                    .lifetime_seconds = lifetime_seconds,
                    .scale = scale * 0.5F,
                    .end_scale_factor = 2.1F,
                    .angle = angle,
                    .total_rotation = total_rotation * 0.6F,
                    .color = definition.should_keep_aura ? effect.color : palette::white,
                    .fade_start_fraction = 0.92F};
  if (!effect.context.is_low_quality()) {
    // Darken the horde under the reaction sprite, for contrast.
    reaction_layer_.add_particle(effect.context,
                                 {.sprite = &effect.atlas["fx/glow"],
                                  .position = event.position,
                                  .lifetime_seconds = lifetime_seconds,
                                  .scale = 280,
                                  .color = darken_color(color, 0.6F)},
                                 0.85F * opacity);
    // This light grows and fades gradually, so it is exempt from `large_flash_limiter_`.
    light_layer_.add_particle(effect.context,
                              {.sprite = &effect.atlas["fx/glow"],
                               .position = event.position,
                               .lifetime_seconds = 1.5F * lifetime_seconds,
                               .scale = 150,
                               .end_scale_factor = 4.2F,
                               .color = to_additive(color, 0.5F),
                               .fade_start_fraction = 0.5F},
                              opacity);
  }
  if (particle.sprite != nullptr) reaction_layer_.add_particle(effect.context, particle, opacity);
  particle.sprite = &sprite;
  particle.scale = scale * 0.7F;
  particle.end_scale_factor = 1.5F;
  particle.total_rotation = total_rotation;
  particle.color = palette::white;
  reaction_layer_.add_particle(effect.context, particle, opacity);
  spawn_large_flash(effect, 340, color);
  spawn_spray(effect, event.position,
              {&effect.atlas["fx/spark"], 20, std::max(definition.blast_radius * 1.3F, 280.0F),
               lighten_color(color, 0.3F), art_scale, lifetime_seconds});
}

}  // namespace fivefold::world
