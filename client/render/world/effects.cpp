#include "client/render/world/effects.hpp"

#include "client/render/world/attack_renderer.hpp"

namespace fivefold::world {

void EffectSystem::spawn_event_effects(const RenderContext& context,
                                       const HordeRenderer& horde_renderer) {
  new_large_reactions_.clear();
  std::erase_if(active_large_reactions_, [&](const ActiveReactionEffect& active_reaction) {
    return active_reaction.end_time <= context.time_seconds;
  });
  for (const GameEvent& event : context.frame.events) {
    spawn_effect({context, event, context.canvas.get_atlas(), get_element_color(event.element),
                  context.get_effect_opacity(event.player_id)},
                 horde_renderer);
  }
  if (trail_limiter_.try_acquire(context.time_seconds, 0.03)) spawn_trails(context);
}

void EffectSystem::draw_floor_layers(const RenderContext& context) {
  decal_layer_.draw_and_advance(context);
  light_layer_.draw_and_advance(context);
}

void EffectSystem::draw_foreground_layers(const RenderContext& context) {
  debris_layer_.draw_and_advance(context);
  burst_layer_.draw_and_advance(context);
  reaction_layer_.draw_and_advance(context);
}

void EffectSystem::spawn_effect(const EffectContext& effect, const HordeRenderer& horde_renderer) {
  const GameEvent& event = effect.event;
  const Rules& rules = effect.context.rules;
  const bool is_single_recipient_event = get_audience(event.kind) == EventAudience::player;
  if (!is_single_recipient_event &&
      !effect.context.visible_area.expand_by(500).overlaps_rect(Rect::from_corners(
          event.position,
          event.kind == EventKind::hitscan_fired ? event.end_position : event.position))) {
    return;
  }
  switch (event.kind) {
    case EventKind::ability_used:
      return spawn_muzzle_flash(effect);
    case EventKind::hitscan_fired:
      return spawn_tracer(effect);
    case EventKind::projectile_ended:
      return spawn_impact(effect, event.position,
                          event.player_id == invalid_player_id ? palette::danger : effect.color);
    case EventKind::explosion:
      return spawn_explosion(effect);
    case EventKind::reaction_triggered:
      return spawn_reaction(effect);
    case EventKind::enemy_died:
      return spawn_enemy_death(effect, horde_renderer.get_appearance(event.definition_index));
    case EventKind::actor_died:
      return spawn_actor_death(effect,
                               static_cast<ActorKind>(event.definition_index) == ActorKind::boss
                                   ? 4 * rules.boss.body.radius
                                   : 150);
    case EventKind::actor_attacked:
      return spawn_actor_attack(effect);
    case EventKind::boss_spawned:
      return spawn_shockwave(effect, 5 * rules.boss.body.radius, palette::danger);
    case EventKind::orb_respawned:
      return spawn_shockwave(effect, 3 * rules.boss.orb_radius, palette::danger);
    case EventKind::player_damaged:
      return spawn_spray(effect, event.position,
                         {&effect.atlas["fx/spark"], 8, 170, palette::damage, 3});
    case EventKind::player_died:
      return spawn_shockwave(effect, 320, palette::damage);
    case EventKind::player_revived:
      return spawn_player_sparkles(effect, palette::health);
    case EventKind::leveled_up:
      return spawn_player_sparkles(effect, lighten_color(palette::experience));
    case EventKind::card_picked:
      return spawn_player_sparkles(effect, effect.color);
    case EventKind::crate_opened:
      return spawn_player_sparkles(effect, palette::gold);
    case EventKind::reload_started:
      return spawn_spray(effect, event.position, {&effect.atlas["fx/chip"], 2, 90, palette::brass});
    default:
      return;
  }
}

void EffectSystem::spawn_spray(const EffectContext& effect, Vec2 origin,
                               const ParticleSpray& spray) {
  const int particle_count = effect.context.options.effect_level == EffectLevel::full
                                 ? spray.particle_count
                                 : (spray.particle_count + 1) / 2;
  // Stratified sampling: one particle per angular sector, which avoids clusters.
  const float start_angle = random_.next_float(0, two_pi);
  for (int i = 0; i < particle_count; ++i) {
    const float angle = start_angle + two_pi * (static_cast<float>(i) + random_.next_float()) /
                                          static_cast<float>(particle_count);
    const Vec2 displacement = to_direction(angle) * spray.radius * random_.next_float(0.5F, 1);
    debris_layer_.add_particle(
        effect.context,
        {.sprite = spray.sprite,
         .position = origin + displacement * 0.2F,
         .displacement = displacement * 0.8F,
         .lifetime_seconds = spray.lifetime_seconds * random_.next_float(0.7F, 1.2F),
         .scale = spray.scale * random_.next_float(0.7F, 1.3F),
         .end_scale_factor = 0.6F,
         .angle = angle,
         .color = spray.color,
         .fade_start_fraction = 0.6F},
        effect.opacity);
  }
}

void EffectSystem::spawn_shockwave(const EffectContext& effect, float radius, Color color) {
  burst_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["fx/wave"],
                             .position = effect.event.position,
                             .lifetime_seconds = 0.34F,
                             .scale = radius / 96 * 0.3F,
                             .end_scale_factor = 1 / 0.3F,
                             .angle = random_.next_float(0, two_pi),
                             .total_rotation = 0.7F,
                             .color = color,
                             .fade_start_fraction = 0.55F},
                            effect.opacity);
}

void EffectSystem::spawn_large_flash(const EffectContext& effect, float radius, Color color) {
  if (effect.context.is_low_quality() ||
      !large_flash_limiter_.try_acquire(effect.context.time_seconds, large_flash_interval_seconds))
    return;
  Particle glow{.sprite = &effect.atlas["fx/glow"],
                .position = effect.event.position,
                .lifetime_seconds = 0.6F,
                .scale = radius,
                .color = to_additive(color, 0.6F),
                .fade_start_fraction = 0.3F};
  burst_layer_.add_particle(effect.context, glow, effect.opacity);
  glow.scale *= 1.7F;
  glow.lifetime_seconds = 1;
  light_layer_.add_particle(effect.context, glow, 0.4F * effect.opacity);
}

void EffectSystem::spawn_enemy_death(const EffectContext& effect,
                                     const EnemyAppearance& appearance) {
  const Vec2 position = effect.event.position;
  const PlayerRenderState* killer =
      find_by_id(effect.context.frame.players, effect.event.player_id);
  const Vec2 knockback_direction =
      killer != nullptr ? normalize_or(position - killer->position) : random_.next_direction();
  debris_layer_.add_particle(effect.context,
                             {.sprite = appearance.tintable_frames.front(),
                              .position = position,
                              .displacement = knockback_direction * 50.0F,
                              .lifetime_seconds = 0.24F,
                              .scale = appearance.scale * 1.25F,
                              .end_scale_factor = 0.45F,
                              .angle = appearance.is_upright ? 0 : to_angle(-knockback_direction),
                              .total_rotation = random_.next_float(-2, 2),
                              .color = lighten_color(effect.color, 0.55F),
                              .fade_start_fraction = 0.7F});
  const bool is_special = effect.context.rules.enemies[effect.event.definition_index].is_special;
  const EffectContext opaque_effect{effect.context, effect.event, effect.atlas, effect.color};
  spawn_spray(opaque_effect, position,
              {&effect.atlas["fx/chip"], is_special ? 10 : 3, is_special ? 190.0F : 110.0F,
               lighten_color(palette::horde_violet, 0.3F)});
  spawn_spray(effect, position,
              {&get_element_particle_sprite(effect.atlas, effect.event.element), 1, 100});
  if (is_special) spawn_shockwave(opaque_effect, 130, lighten_color(palette::horde_violet));
  decal_layer_.add_particle(effect.context,
                            {.sprite = &effect.atlas["floor/remains"],
                             .position = position,
                             .lifetime_seconds = 7,
                             .scale = appearance.scale * random_.next_float(0.7F, 1.3F),
                             .angle = random_.next_float(0, two_pi),
                             .fade_start_fraction = 0.5F},
                            0.7F);
}

void EffectSystem::spawn_actor_death(const EffectContext& effect, float radius) {
  const Vec2 position = effect.event.position;
  spawn_shockwave(effect, radius * 1.4F, palette::bone);
  if (radius > 200) spawn_large_flash(effect, radius, palette::bone);
  const int burst_count = static_cast<int>(radius / 50);
  for (int i = 0; i < burst_count; ++i) {
    burst_layer_.add_particle(effect.context,
                              {.sprite = &effect.atlas["burst/physical"],
                               .position = position + random_.next_point_in_disc(radius * 0.35F),
                               .lifetime_seconds = 0.3F,
                               .scale = 0.7F,
                               .end_scale_factor = 2.4F,
                               .angle = random_.next_float(0, two_pi),
                               .color = lighten_color(palette::horde_violet, 0.6F),
                               .age_seconds = -0.08F * static_cast<float>(i)});
  }
  spawn_spray(effect, position,
              {&effect.atlas["fx/chip"], burst_count * 4, radius * 1.4F, palette::bone, 3, 0.7F});
}

void EffectSystem::spawn_actor_attack(const EffectContext& effect) {
  const GameEvent& event = effect.event;
  const auto pose = static_cast<ActorPose>(event.definition_index);
  if (pose == ActorPose::volley)
    return spawn_shockwave(effect, 2 * effect.context.rules.boss.body.radius, palette::danger);
  if (pose == ActorPose::slam) {
    enemy_attack_layer_.add_particle(effect.context,
                                     {.sprite = &effect.atlas["fx/wave"],
                                      .position = event.position,
                                      .lifetime_seconds = 0.45F,
                                      .scale = event.amount / 96 * 0.6F,
                                      .end_scale_factor = 1.8F,
                                      .color = lighten_color(palette::danger, 0.2F)});
    spawn_large_flash(effect, event.amount, palette::danger);
    spawn_spray(effect, event.position,
                {&effect.atlas["floor/rock"], 24, event.amount * 1.2F, palette::white, 2.5F, 0.7F});
    return;
  }
  const ActorState* actor = find_by_id(effect.context.frame.actors, event.subject_id);
  if (actor == nullptr) return;
  const float facing_sign = std::cos(actor->facing_angle) < 0 ? -1 : 1;
  enemy_attack_layer_.add_particle(effect.context,
                                   {.sprite = &effect.atlas["boss/sweep"],
                                    .position = event.position,
                                    .lifetime_seconds = 0.35F,
                                    .scale = event.amount / 196,
                                    .angle = actor->facing_angle - 0.3F * facing_sign,
                                    .total_rotation = 1.8F * facing_sign,
                                    .axis_scale = {1, facing_sign},
                                    .fade_start_fraction = 0.55F});
}

void EffectSystem::spawn_player_sparkles(const EffectContext& effect, Color color) {
  const PlayerRenderState* player =
      find_by_id(effect.context.frame.players, effect.event.player_id);
  if (player == nullptr) return;
  burst_layer_.add_particle(effect.context, {.sprite = &effect.atlas["fx/wave"],
                                             .position = player->position,
                                             .lifetime_seconds = 0.5F,
                                             .scale = 0.8F,
                                             .end_scale_factor = 3.4F,
                                             .color = color,
                                             .fade_start_fraction = 0.2F});
  for (int i = 0; i < 12; ++i) {
    debris_layer_.add_particle(effect.context,
                               {.sprite = &effect.atlas["fx/twinkle"],
                                .position = player->position + random_.next_point_in_disc(170),
                                .displacement = {0, -140},
                                .lifetime_seconds = 0.7F,
                                .scale = 0.8F,
                                .end_scale_factor = 0.4F,
                                .color = lighten_color(color),
                                .age_seconds = random_.next_float(-0.25F, 0)});
  }
}

void EffectSystem::spawn_trails(const RenderContext& context) {
  const TextureAtlas& atlas = context.canvas.get_atlas();
  const auto spawn_smoke_particle = [&](Vec2 position, float scale) {
    debris_layer_.add_particle(context, {.sprite = &atlas["fx/puff"],
                                         .position = position,
                                         .displacement = random_.next_point_in_disc(30),
                                         .lifetime_seconds = 0.4F,
                                         .scale = scale,
                                         .end_scale_factor = 2,
                                         .angle = random_.next_float(0, two_pi),
                                         .color = apply_opacity(palette::muted_gray, 0.35F),
                                         .fade_start_fraction = 0});
  };
  for (const PlayerRenderState& player : context.frame.players) {
    if (!player.is_dashing) continue;
    spawn_smoke_particle(player.position + Vec2(0, 40), 1);
    debris_layer_.add_particle(
        context,
        {.sprite = &atlas["hero/helm"],
         .position = player.position + Vec2(0, 24),
         .lifetime_seconds = 0.25F,
         .axis_scale = {std::cos(player.facing_angle) < 0 ? -1 : 1, 1},
         .color = to_additive(get_player_color(player.id, context.frame.local_player.id), 0.7F),
         .fade_start_fraction = 0});
  }
  for (const ProjectileRenderState& projectile : context.frame.projectiles) {
    if (projectile.owner_id != invalid_player_id && is_rocket(projectile, context.rules))
      spawn_smoke_particle(projectile.render_position, 0.8F);
  }
  for (const ActorState& actor : context.frame.actors) {
    if (actor.pose != ActorPose::rush) continue;
    const float radius = get_actor_radius(actor.kind, context.rules);
    spawn_smoke_particle(actor.position + Vec2(random_.next_float(-0.7F, 0.7F), 1) * radius,
                         radius / 75);
  }
}

}  // namespace fivefold::world
