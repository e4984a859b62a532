#include "client/render/world/actor_renderer.hpp"

#include <format>

#include "client/render/canvas/common_shapes.hpp"
#include "shared/arena/arena.hpp"

namespace fivefold::world {
namespace {

/// The pose of a sentry's or boss's cutout rig. The body faces +x; the weapon points up at angle 0.
struct ActorRigPose {
  Transform2D body_transform;
  float weapon_angle = 0;
  float weapon_lift = 0;  ///< Upward offset, from 0 (at rest) to 1 (fully raised).
  Color tint = palette::white;
  float opacity = 1;
};

/// Animates a melee attack: the weapon is raised during the windup, strikes at its end, and returns
/// to rest during recovery.
void apply_melee_animation(ActorRigPose& rig_pose, const MeleeDefinition& melee, float age_seconds,
                           bool should_jump) {
  constexpr double downswing_seconds = 0.09;
  const float windup_weight =
      ease_out(compute_fraction(age_seconds, melee.windup_seconds - downswing_seconds));
  const float strike_progress =
      compute_fraction(age_seconds - melee.windup_seconds + downswing_seconds, downswing_seconds);
  const float follow_through_weight =
      1 -
      compute_square(compute_fraction(age_seconds - melee.windup_seconds, melee.recovery_seconds));
  const float rest_angle = rig_pose.weapon_angle;
  rig_pose.weapon_angle =
      std::lerp(std::lerp(rest_angle, -0.3F, windup_weight),
                std::lerp(rest_angle, 1.9F, follow_through_weight), strike_progress);
  rig_pose.weapon_lift = windup_weight * (1 - strike_progress);
  rig_pose.body_transform.angle =
      std::lerp(-0.14F * windup_weight, 0.16F * follow_through_weight, strike_progress);
  if (!should_jump) return;
  rig_pose.body_transform.position.y -= 46 * windup_weight * (1 - strike_progress);
  rig_pose.body_transform.axis_scale.y =
      std::lerp(1 + 0.08F * windup_weight, 1 - 0.14F * follow_through_weight, strike_progress);
}

ActorRigPose compute_rig_pose(const RenderContext& context, const ActorState& actor,
                              float walk_phase, float walk_blend, float weapon_rest_angle) {
  const float age_seconds = get_pose_age_seconds(context, actor);
  const float walk_wave = std::sin(walk_phase * two_pi) * walk_blend;
  const float idle_wave = context.get_sine_wave(0.5F, hash_to_unit_float(actor.id));
  ActorRigPose rig_pose{.body_transform = {.position = {0, -3 * std::abs(walk_wave)},
                                           .angle = 0.03F * walk_wave,
                                           .axis_scale = {1, 1 + 0.015F * idle_wave}},
                        .weapon_angle = weapon_rest_angle + 0.08F * walk_wave + 0.03F * idle_wave};
  if (actor.aura != Element::physical)
    rig_pose.tint = lighten_color(get_element_color(actor.aura), 0.8F);
  if (const MeleeDefinition* melee = find_active_melee(actor, context.rules)) {
    apply_melee_animation(rig_pose, *melee, age_seconds, actor.pose == ActorPose::slam);
  } else if (actor.pose == ActorPose::hold) {
    rig_pose.weapon_angle -= 0.25F * ease_half_sine(context.get_phase(1));
  } else if (actor.pose == ActorPose::rush) {
    rig_pose.body_transform.angle += 0.2F;
    rig_pose.weapon_angle = 0;
    rig_pose.weapon_lift = 0.6F;
  } else if (actor.pose == ActorPose::volley) {
    const float volley_weight =
        ease_half_sine(compute_fraction(age_seconds, context.rules.boss.volley_windup_seconds));
    rig_pose.body_transform.scale += 0.1F * volley_weight;
    rig_pose.body_transform.position.x += 2 * volley_weight * context.get_sine_wave(14);
    rig_pose.weapon_angle -= 0.45F * volley_weight;
  } else if (actor.pose == ActorPose::dead) {
    const float fall_progress = ease_out(compute_fraction(age_seconds, 0.7));
    rig_pose.body_transform = {.position = {0, 14 * fall_progress},
                               .angle = -1.45F * fall_progress,
                               .axis_scale = {1 - 0.15F * fall_progress, 1}};
    rig_pose.weapon_angle = weapon_rest_angle + 1.6F * fall_progress;
    rig_pose.tint = darken_color(palette::white, 0.55F * fall_progress);
    rig_pose.opacity = compute_fraction(context.rules.match.corpse_seconds - age_seconds, 1);
  }
  return rig_pose;
}

/// Draws `sprite`, then draws it again additively at `flash_intensity`.
void draw_sprite_with_flash(Canvas& canvas, const Sprite& sprite, const Transform2D& transform,
                            Color tint, float flash_intensity) {
  canvas.draw_sprite(sprite, transform, tint);
  if (flash_intensity > 0)
    canvas.draw_sprite(sprite, transform, to_additive(palette::white, flash_intensity));
}

}  // namespace

float get_pose_age_seconds(const RenderContext& context, const ActorState& actor) {
  return std::max(static_cast<float>(context.frame.render_world_tick - actor.pose_start_tick),
                  0.0F) *
         tick_seconds;
}

const MeleeDefinition* find_active_melee(const ActorState& actor, const Rules& rules) {
  if (actor.pose != ActorPose::swing && actor.pose != ActorPose::slam) return nullptr;
  if (actor.kind == ActorKind::sentry) return &rules.sentry.strike;
  return actor.pose == ActorPose::slam ? &rules.boss.slam : &rules.boss.swing;
}

void ActorRenderer::update_animations(const RenderContext& context) {
  for (auto& [id, animation] : animations_) animation.is_in_current_frame = false;
  for (const ActorState& actor : context.frame.actors) {
    ActorAnimationState& animation =
        animations_.try_emplace(actor.id, ActorAnimationState{.position = actor.position})
            .first->second;
    const float distance_moved = distance(actor.position, animation.position);
    animation.position = actor.position;
    animation.walk_phase = std::fmod(animation.walk_phase + distance_moved / 300, 1.0F);
    animation.walk_blend = clamp_to_unit(
        animation.walk_blend +
        (distance_moved > 30 * context.delta_seconds ? 6.0F : -6.0F) * context.delta_seconds);
    if (actor.pose != ActorPose::dead)
      animation.facing_sign =
          compute_facing_sign(animation.facing_sign, std::cos(actor.facing_angle));
    animation.hit_flash_intensity =
        clamp_to_unit(animation.hit_flash_intensity - 8 * context.delta_seconds);
    animation.shield_flash_intensity =
        clamp_to_unit(animation.shield_flash_intensity - 3 * context.delta_seconds);
    animation.is_in_current_frame = true;
  }
  std::erase_if(animations_, [](const auto& entry) { return !entry.second.is_in_current_frame; });
  for (const GameEvent& event : context.frame.events) {
    const auto animation_entry = event.kind == EventKind::damage_dealt
                                     ? animations_.find(event.subject_id)
                                     : animations_.end();
    if (animation_entry != animations_.end())
      (event.amount > 0 ? animation_entry->second.hit_flash_intensity
                        : animation_entry->second.shield_flash_intensity) = 1;
  }
}

template <class DrawCallback>
void ActorRenderer::for_each_visible_actor(const RenderContext& context, ActorKind kind,
                                           DrawCallback draw_actor) const {
  for (const ActorState& actor : context.frame.actors) {
    if (actor.kind == kind && context.is_visible(actor.position, 600))
      draw_actor(actor, animations_.at(actor.id));
  }
}

void ActorRenderer::draw_sight_cones(const RenderContext& context) const {
  for_each_visible_actor(
      context, ActorKind::sentry, [&](const ActorState& sentry, const ActorAnimationState&) {
        if (sentry.is_alerted || sentry.pose == ActorPose::dead) return;
        // The field of view is 180 degrees, clipped against walls by ray casting.
        const int ray_count = context.is_low_quality() ? 8 : 24;
        const Vec2 origin = sentry.position;
        Vec2 previous_ray_end{};
        for (int i = 0; i <= ray_count; ++i) {
          const Vec2 direction =
              to_direction(sentry.facing_angle +
                           pi * (static_cast<float>(i) / static_cast<float>(ray_count) - 0.5F));
          const Vec2 ray_end = context.frame.arena->cast_ray(
              origin, origin + direction * context.rules.sentry.sight_range);
          constexpr Color near_color = to_additive(palette::bone, 0.2F);
          constexpr Color far_color = to_additive(palette::bone, 0.04F);
          if (i > 0)
            context.canvas.draw_quad({origin, origin, previous_ray_end, ray_end},
                                     {near_color, near_color, far_color, far_color});
          previous_ray_end = ray_end;
        }
      });
}

void ActorRenderer::draw_sentry(const RenderContext& context, const ActorState& sentry,
                                const ActorAnimationState& animation) {
  constexpr std::array<std::string_view, 3> sprite_names{"sentry/warden", "sentry/brute",
                                                         "sentry/knight"};
  const std::string_view sprite_name = sprite_names[sentry.variant % sprite_names.size()];
  Canvas& canvas = context.canvas;
  const float radius = context.rules.sentry.body.radius;
  const ActorRigPose rig_pose =
      compute_rig_pose(context, sentry, animation.walk_phase, animation.walk_blend, 0);
  const auto transform_scope =
      canvas.push_transform({sentry.position - Vec2(0, radius / 2), radius / 24}, rig_pose.opacity);
  canvas.draw_glow({0, 28}, {40, 14}, palette::near_black);
  {
    const auto mirror_scope = canvas.push_transform({.axis_scale = {animation.facing_sign, 1}});
    const auto body_scope = canvas.push_transform(rig_pose.body_transform);
    draw_sprite_with_flash(canvas,
                           get_animation_frame(canvas.get_atlas().get_sprite_sequence(sprite_name),
                                               animation.walk_phase),
                           {}, rig_pose.tint, animation.hit_flash_intensity);
    canvas.draw_sprite(
        std::format("{}-arm", sprite_name),
        {.position = {25, 5 - 14 * rig_pose.weapon_lift}, .angle = rig_pose.weapon_angle},
        rig_pose.tint);
  }
  if (sentry.pose == ActorPose::dead) return;
  draw_health_bar(canvas, {0, -56}, 48, sentry.health_fraction, palette::danger);
  draw_aura_badge(canvas, {-36, -56}, sentry.aura);
  if (sentry.is_alerted) canvas.draw_sprite("threat/warning", {.position = {0, -76}});
}

void ActorRenderer::draw_sentries(const RenderContext& context) const {
  for_each_visible_actor(context, ActorKind::sentry,
                         [&](const ActorState& sentry, const ActorAnimationState& animation) {
                           draw_sentry(context, sentry, animation);
                         });
}

void ActorRenderer::draw_boss(const RenderContext& context, const ActorState& boss,
                              const ActorAnimationState& animation) {
  Canvas& canvas = context.canvas;
  const BossRules& rules = context.rules.boss;
  const bool is_alive = boss.pose != ActorPose::dead;
  if (boss.is_shielded && is_alive && context.is_low_quality()) {
    canvas.draw_ring(boss.position, rules.orb_orbit_radius, 6,
                     lighten_color(palette::horde_violet));
  } else if (boss.is_shielded && is_alive) {
    canvas.draw_sprite("boss/shield", {boss.position, rules.orb_orbit_radius / 146,
                                       context.get_phase(0.03F) * two_pi});
    if (animation.shield_flash_intensity > 0) {
      canvas.draw_sprite(
          "fx/wave", {boss.position, rules.orb_orbit_radius / 96},
          to_additive(make_color(0xB9A6E8), 0.5F * animation.shield_flash_intensity));
    }
  }
  const ActorRigPose rig_pose =
      compute_rig_pose(context, boss, animation.walk_phase, animation.walk_blend, 0.47F);
  const auto transform_scope =
      canvas.push_transform({boss.position, rules.body.radius / 63}, rig_pose.opacity);
  if (is_alive && !context.is_low_quality())
    canvas.draw_glow({0, 10}, 190, to_additive(make_color(0xB0308C), 0.45F));
  canvas.draw_glow({0, 76}, {125, 40}, palette::near_black);
  {
    const auto mirror_scope = canvas.push_transform({.axis_scale = {animation.facing_sign, 1}});
    const auto body_scope = canvas.push_transform(rig_pose.body_transform);
    const auto frames = canvas.get_atlas().get_sprite_sequence("boss/body");
    const Sprite& body_sprite =
        animation.walk_blend < 0.5F
            ? *frames[0]
            : get_animation_frame(std::span(frames).subspan(1), animation.walk_phase);
    draw_sprite_with_flash(canvas, body_sprite, {}, rig_pose.tint,
                           0.6F * animation.hit_flash_intensity);
    const float core_glow_intensity =
        boss.pose == ActorPose::volley ? 0.9F : 0.25F + 0.15F * context.get_sine_wave(1.3F);
    if (is_alive) canvas.draw_glow({0, 8}, 70, to_additive(palette::danger, core_glow_intensity));
    canvas.draw_sprite(
        "boss/hammer",
        {.position = {74, 30 - 44 * rig_pose.weapon_lift}, .angle = rig_pose.weapon_angle},
        rig_pose.tint);
  }
  if (!is_alive) return;
  draw_health_bar(canvas, {0, 98}, 130, boss.health_fraction,
                  boss.is_shielded ? lighten_color(palette::horde_violet) : palette::danger);
  draw_aura_badge(canvas, {-80, 98}, boss.aura);
}

void ActorRenderer::draw_orb(const RenderContext& context, const ActorState& orb,
                             const ActorAnimationState& animation) {
  constexpr std::array<std::string_view, orbs_per_boss> role_labels{"VOLLEY", "RAIN", "SLAM"};
  constexpr float ring_radius = 25;
  Canvas& canvas = context.canvas;
  const Sprite& icon = get_orb_icon(canvas.get_atlas(), static_cast<OrbRole>(orb.variant));
  const auto transform_scope =
      canvas.push_transform({orb.position, context.rules.boss.orb_radius / 27});
  if (orb.pose == ActorPose::dead) {
    const float age_seconds = get_pose_age_seconds(context, orb);
    const Seconds respawn_seconds = context.rules.boss.orb_respawn_seconds;
    canvas.draw_disc({}, ring_radius + 3, apply_opacity(palette::near_black, 0.85F));
    canvas.draw_ring({}, ring_radius, 4, make_color(0x4A4560));
    canvas.draw_arc({}, ring_radius, -pi / 2,
                    two_pi * compute_fraction(age_seconds, respawn_seconds), 4, palette::bone);
    canvas.draw_sprite(icon, {.position = {0, -11}, .scale = 0.62F}, palette::muted_gray);
    canvas.draw_text(
        std::format("{:.0f}s", std::max(std::ceil(respawn_seconds - age_seconds), 1.0)), {0, 14},
        {.size = 18, .alignment = TextAlignment::center});
    return;
  }
  draw_sprite_with_flash(canvas, canvas.get_atlas()["boss/orb"],
                         {.scale = 1 + 0.03F * context.get_sine_wave(2)}, palette::white,
                         animation.hit_flash_intensity);
  canvas.draw_arc({}, ring_radius, -pi / 2, two_pi * orb.health_fraction, 3.5F, palette::bone);
  canvas.draw_sprite(icon, {.scale = 1.05F});
  draw_aura_badge(canvas, {28, 0}, orb.aura);

  // Position the label on the side of the orb that is farther from the boss. Its background keeps
  // it legible when the boss's hammer passes behind it.
  const ActorState* boss = find_by_id(context.frame.actors, orb.boss_id);
  const float label_y = boss != nullptr && orb.position.y < boss->position.y - 60 ? -42 : 42;
  const std::string_view label = role_labels[orb.variant % role_labels.size()];
  const TextStyle style{
      .size = 14, .color = palette::bone, .alignment = TextAlignment::center, .letter_spacing = 1};
  canvas.draw_polygon(
      make_chamfered_rect(
          Rect::from_center({0, label_y}, {canvas.measure_text_width(label, style) / 2 + 7, 10}),
          5),
      apply_opacity(palette::near_black, 0.9F));
  canvas.draw_text(label, {0, label_y + 5}, style);
}

void ActorRenderer::draw_bosses_and_orbs(const RenderContext& context) const {
  for_each_visible_actor(context, ActorKind::boss,
                         [&](const ActorState& boss, const ActorAnimationState& animation) {
                           draw_boss(context, boss, animation);
                         });
  for_each_visible_actor(context, ActorKind::orb,
                         [&](const ActorState& orb, const ActorAnimationState& animation) {
                           draw_orb(context, orb, animation);
                         });
}

void ActorRenderer::draw_flyers(const RenderContext& context) const {
  Canvas& canvas = context.canvas;
  const auto compute_flyer_transform = [&](const ActorState& flyer) {
    return Transform2D{flyer.position,
                       context.rules.flyer.body.radius / 19.5F,
                       flyer.facing_angle,
                       {1, 0.9F + 0.16F * context.get_sine_wave(3, hash_to_unit_float(flyer.id))}};
  };
  for_each_visible_actor(
      context, ActorKind::flyer, [&](const ActorState& flyer, const ActorAnimationState&) {
        Transform2D shadow_transform = compute_flyer_transform(flyer);
        shadow_transform.position += Vec2(42, 88);
        canvas.draw_sprite("flyer/shadow", shadow_transform, apply_opacity(palette::white, 0.55F));
      });
  for_each_visible_actor(
      context, ActorKind::flyer,
      [&](const ActorState& flyer, const ActorAnimationState& animation) {
        {
          const auto body_scope = canvas.push_transform(compute_flyer_transform(flyer));
          for (const float wingtip_y : {-27.0F, 27.0F}) {
            canvas.draw_sprite("fx/spark", {.position = {-20, wingtip_y}, .axis_scale = {5, 0.8F}},
                               apply_opacity(palette::white, 0.4F * animation.walk_blend));
          }
          draw_sprite_with_flash(canvas, canvas.get_atlas()["flyer/flyer"], {},
                                 lighten_color(get_element_color(flyer.aura), 0.7F),
                                 animation.hit_flash_intensity);
        }
        const auto transform_scope = context.push_art_transform(flyer.position);
        draw_aura_badge(canvas, {0, -36}, flyer.aura);
      });
}

}  // namespace fivefold::world
