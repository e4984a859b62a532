#include "client/render/world/attack_renderer.hpp"

#include "client/render/world/actor_renderer.hpp"
#include "shared/core/random.hpp"

namespace fivefold::world {
namespace {

constexpr Color telegraph_fill_color = apply_opacity(make_color(0x3A0628), 0.55F);

bool is_zone_visible(const RenderContext& context, const ZoneState& zone) {
  return Rect::from_corners(zone.from, zone.to)
      .expand_by(zone.radius + 60)
      .overlaps_rect(context.visible_area);
}

/// Returns a factor from 0 to 1 that fades `zone` in from `warning_tick` and out before `end_tick`.
float compute_zone_fade(const RenderContext& context, const ZoneState& zone) {
  const double current_tick = context.frame.world_tick;
  return ease_out(std::min(compute_fraction(current_tick - zone.warning_tick + 1, 8),
                           compute_fraction(zone.end_tick - current_tick, 10)));
}

/// Calls `callback(position, progress)` for `particle_count` stateless particles in `zone`.
/// `progress` runs from 0 to 1, after which the particle restarts at a new position.
template <class DrawCallback>
void for_each_zone_particle(const RenderContext& context, const ZoneState& zone, int particle_count,
                            DrawCallback callback) {
  for (int i = 0; i < particle_count; ++i) {
    const double cycle_time = context.time_seconds * 1.8 + hash_to_unit_float(zone.id, i);
    Random random(hash_integers(zone.id * 64 + i, static_cast<std::uint32_t>(cycle_time)));
    // A jittered golden-angle (Vogel) spiral distributes the particles evenly.
    const float fraction =
        (static_cast<float>(i) + random.next_float()) / static_cast<float>(particle_count);
    const Vec2 offset = to_direction(2.4F * static_cast<float>(i) + random.next_float(0, 0.7F)) *
                        std::sqrt(fraction);
    callback(lerp_point(zone.from, zone.to, fraction) + offset * zone.radius * 0.75F,
             static_cast<float>(cycle_time - std::floor(cycle_time)));
  }
}

void draw_bomb(const RenderContext& context, const ProjectileRenderState& projectile, Color color) {
  Canvas& canvas = context.canvas;
  const float height = std::min(distance(projectile.from, projectile.to) * 0.3F, 300.0F) * 4 *
                       projectile.progress * (1 - projectile.progress);
  const Vec2 position = projectile.render_position - Vec2(0, height);
  canvas.draw_ring(projectile.to, 70 - 40 * projectile.progress, 5, apply_opacity(color, 0.7F));
  canvas.draw_glow(projectile.render_position, {50, 26}, palette::near_black);
  canvas.draw_glow(position, 90, to_additive(color, 0.9F));
  const float scale = art_scale * (1.2F + height / 600);
  canvas.draw_sprite("fx/bomb", {position, scale, projectile.progress * 9});
  canvas.draw_disc(position, 4 * scale, color);
}

void draw_straight_projectile(const RenderContext& context, const ProjectileRenderState& projectile,
                              AbilityDelivery delivery, Color color) {
  Canvas& canvas = context.canvas;
  const bool is_bullet_delivery = delivery == AbilityDelivery::bullet;
  const float scale = std::max(projectile.radius, 10.0F) / (is_bullet_delivery ? 7.0F : 5.6F);
  const auto transform_scope = canvas.push_transform(
      {projectile.render_position, scale, to_angle(projectile.to - projectile.from)});
  // Shorten the tail near the muzzle, so that it does not extend behind the shooter.
  const float tail_scale =
      std::clamp(distance(projectile.render_position, projectile.from) / (34 * scale), 0.3F, 1.25F);
  canvas.draw_sprite("fx/tracer", {.axis_scale = {tail_scale, 1}}, color);
  canvas.draw_sprite("fx/tracer", {.scale = 0.55F}, lighten_color(color, 0.85F));
  const Sprite& particle_sprite =
      get_element_particle_sprite(canvas.get_atlas(), projectile.element);
  if (is_rocket(projectile, context.rules)) {
    canvas.draw_sprite("fx/rocket", {.position = {4, 0}, .scale = 0.6F});
  } else if (is_bullet_delivery) {
    canvas.draw_glow({}, 22, to_additive(color, 0.4F));
    for (const float phase_offset : {0.0F, 0.33F, 0.67F}) {
      const float trail_progress = context.get_phase(3, phase_offset);
      canvas.draw_sprite(particle_sprite, {{-34 * trail_progress * tail_scale,
                                            7 * context.get_sine_wave(4, phase_offset)},
                                           0.6F * (1 - trail_progress)});
    }
    canvas.draw_sprite(particle_sprite, {.position = {2, 0}, .scale = 1.05F});
    canvas.draw_glow({3, 0}, 5, palette::white);
  } else if (delivery == AbilityDelivery::drone) {
    canvas.draw_ring({2, 0}, 5.5F + context.get_sine_wave(9), 1, lighten_color(color, 0.6F));
  }
}

/// Strokes `path` in near-black, magenta and light pink, so that it is visible on any background
/// and in grayscale.
void draw_telegraph_outline(Canvas& canvas, std::span<const Vec2> path, bool is_closed) {
  const auto draw_path = is_closed ? &Canvas::draw_outline : &Canvas::draw_polyline;
  (canvas.*draw_path)(path, 11 * art_scale, palette::near_black);
  (canvas.*draw_path)(path, 6.5F * art_scale, palette::danger);
  (canvas.*draw_path)(path, 2 * art_scale, lighten_color(palette::danger, 0.8F));
}

/// Draws a circular enemy zone. `windup_progress` reaches 1 when the zone activates.
void draw_circle_telegraph(const RenderContext& context, const ZoneState& zone,
                           float windup_progress, float opacity) {
  Canvas& canvas = context.canvas;
  const float scale = zone.radius / 60;
  const Color tint = apply_opacity(palette::white, opacity);
  canvas.draw_sprite(
      "threat/mark",
      {zone.from, scale * (1.25F - 0.25F * opacity), context.get_phase(0.12F) * two_pi}, tint);
  canvas.draw_sprite("threat/fuse", {zone.from, scale * windup_progress * 0.94F}, tint);
  if (windup_progress < 1)
    canvas.draw_sprite("threat/warning", {zone.from, art_scale * 1.35F}, tint);
}

void draw_strip_telegraph(const RenderContext& context, const ZoneState& zone,
                          float windup_progress, float opacity) {
  Canvas& canvas = context.canvas;
  const float strip_length = distance(zone.from, zone.to);
  const float half_width = zone.radius;
  const auto transform_scope = canvas.push_transform(
      {.position = zone.from, .angle = to_angle(zone.to - zone.from)}, opacity);
  const std::array<Vec2, 5> arrow{{{0, -half_width},
                                   {strip_length, -half_width},
                                   {strip_length + half_width, 0},
                                   {strip_length, half_width},
                                   {0, half_width}}};
  canvas.draw_polygon(arrow, telegraph_fill_color);
  constexpr Color start_color = apply_opacity(palette::danger, 0.14F);
  constexpr Color end_color = apply_opacity(palette::danger, 0.36F);
  canvas.draw_quad({{{0, -half_width},
                     {strip_length * windup_progress, -half_width},
                     {strip_length * windup_progress, half_width},
                     {0, half_width}}},
                   {start_color, end_color, end_color, start_color});
  draw_telegraph_outline(canvas, arrow, true);
  if (windup_progress >= 1) {
    const float flicker = 1 + 0.25F * context.get_sine_wave(9);
    canvas.draw_line({}, {strip_length, 0}, half_width * 0.6F * flicker,
                     apply_opacity(palette::danger, 0.8F));
    canvas.draw_line({}, {strip_length, 0}, half_width * 0.2F * flicker,
                     lighten_color(palette::danger, 0.85F));
    return;
  }
  constexpr float spacing = 36 * art_scale;
  const Sprite& chevron = canvas.get_atlas()["threat/chevron"];
  for (int i = 0; i < static_cast<int>(std::min(strip_length / spacing, 100.0F)); ++i) {
    canvas.draw_sprite(chevron, {{(static_cast<float>(i) + context.get_phase(3)) * spacing, 0},
                                 std::min(half_width / 22, 3.0F)});
  }
}

void draw_enemy_zone(const RenderContext& context, const ZoneState& zone) {
  const float windup_progress = compute_fraction(context.frame.world_tick - zone.warning_tick,
                                                 zone.activation_tick - zone.warning_tick);
  const float opacity = compute_zone_fade(context, zone);
  (zone.from == zone.to ? draw_circle_telegraph : draw_strip_telegraph)(context, zone,
                                                                        windup_progress, opacity);
  if (windup_progress < 1) return;
  const Sprite& flame = context.canvas.get_atlas()["threat/flame"];
  for_each_zone_particle(
      context, zone, context.is_low_quality() ? 5 : 11, [&](Vec2 position, float progress) {
        context.canvas.draw_sprite(flame, {position - Vec2(0, 24 * progress - 12),
                                           art_scale * 1.5F * ease_half_sine(progress) * opacity});
      });
}

/// Draws a `palette::danger` ring around opponents' projectiles and zones in free-for-all modes.
/// They keep their element's color.
void draw_opponent_warning_rings(const RenderContext& context) {
  const auto draw_warning_ring = [&](PlayerId owner_id, Vec2 position, float radius, float width) {
    if (owner_id == invalid_player_id || owner_id == context.frame.local_player.id ||
        !context.is_visible(position, radius))
      return;
    context.canvas.draw_ring(position, radius, 2 * width, palette::near_black);
    context.canvas.draw_ring(position, radius, width, lighten_color(palette::danger, 0.25F));
  };
  for (const ZoneState& zone : context.frame.zones)
    draw_warning_ring(zone.owner_id, zone.from, zone.radius, 10);
  for (const ProjectileRenderState& projectile : context.frame.projectiles)
    draw_warning_ring(projectile.owner_id, projectile.render_position, projectile.radius + 8, 7);
}

/// Calls `callback(arc_points, windup_progress, is_full_circle)` for each visible melee attack in
/// windup, with the canvas in the attacker's local space. `arc_points` lie at the attack's range,
/// and `windup_progress` reaches 1 at the hit.
template <class DrawCallback>
void for_each_melee_windup(const RenderContext& context, DrawCallback callback) {
  for (const ActorState& actor : context.frame.actors) {
    const MeleeDefinition* melee = find_active_melee(actor, context.rules);
    const float age_seconds = get_pose_age_seconds(context, actor);
    if (melee == nullptr || age_seconds >= melee->windup_seconds ||
        !context.is_visible(actor.position, melee->range))
      continue;
    constexpr int segment_count = 40;
    const float arc_radians = to_radians(std::min(melee->arc_degrees, 360.0F));
    std::vector<Vec2> arc_points;
    for (int i = 0; i <= segment_count; ++i) {
      arc_points.push_back(
          to_direction(arc_radians * (static_cast<float>(i) / segment_count - 0.5F)) *
          melee->range);
    }
    const auto transform_scope =
        context.canvas.push_transform({.position = actor.position, .angle = actor.facing_angle},
                                      compute_fraction(age_seconds, 0.1));
    callback(arc_points, compute_fraction(age_seconds, melee->windup_seconds),
             melee->arc_degrees >= 360);
  }
}

}  // namespace

const Sprite& get_element_particle_sprite(const TextureAtlas& atlas, Element element) {
  constexpr std::array<std::string_view, element_count> sprite_names{
      "mote/physical", "mote/fire", "mote/ice", "mote/lightning", "mote/wind"};
  return atlas[sprite_names[get_index(element)]];
}

bool is_rocket(const ProjectileState& projectile, const Rules& rules) {
  return rules.abilities[projectile.ability_index].delivery == AbilityDelivery::weapon &&
         rules.weapons[projectile.weapon_index].projectile.blast_radius > 0;
}

void draw_player_zone_fills(const RenderContext& context) {
  if (context.is_low_quality()) return;
  for (const ZoneState& zone : context.frame.zones) {
    if (zone.owner_id == invalid_player_id || !is_zone_visible(context, zone)) continue;
    const Color color = get_element_color(zone.element);
    const auto transform_scope = context.canvas.push_transform(
        {.position = zone.from},
        compute_zone_fade(context, zone) * context.get_effect_opacity(zone.owner_id));
    context.canvas.draw_sprite("fx/rim", {.scale = zone.radius / 100}, to_additive(color, 0.55F));
    const float pulse_phase = context.get_phase(2, hash_to_unit_float(zone.id));
    context.canvas.draw_ring({}, zone.radius * ease_out(pulse_phase), 4,
                             to_additive(color, 0.5F * (1 - pulse_phase)));
  }
}

void draw_player_attacks(const RenderContext& context) {
  Canvas& canvas = context.canvas;
  for (const ZoneState& zone : context.frame.zones) {
    if (zone.owner_id == invalid_player_id || !is_zone_visible(context, zone)) continue;
    const auto opacity_scope = canvas.push_transform(
        {}, compute_zone_fade(context, zone) * context.get_effect_opacity(zone.owner_id));
    const int arc_count = context.is_low_quality() ? 6 : 18;
    const float angle_step = two_pi / static_cast<float>(arc_count);
    for (int i = 0; i < arc_count; ++i) {
      const float start_angle = (static_cast<float>(i) + context.get_phase(0.8F)) * angle_step;
      canvas.draw_arc(zone.from, zone.radius, start_angle, angle_step / 2, 4.5F,
                      get_element_color(zone.element));
    }
    const Sprite& particle_sprite = get_element_particle_sprite(canvas.get_atlas(), zone.element);
    for_each_zone_particle(
        context, zone, context.is_low_quality() ? 6 : 14, [&](Vec2 position, float progress) {
          const float angle = zone.element == Element::wind   ? progress * 7
                              : zone.element == Element::fire ? pi / 2
                                                              : -pi / 2;
          canvas.draw_sprite(particle_sprite, {position - Vec2(0, 50 * progress),
                                               art_scale * 1.5F * ease_half_sine(progress), angle});
        });
  }
  for (const ProjectileRenderState& projectile : context.frame.projectiles) {
    if (projectile.owner_id == invalid_player_id ||
        !context.is_visible(projectile.render_position, 400))
      continue;
    const auto opacity_scope =
        canvas.push_transform({}, context.get_effect_opacity(projectile.owner_id));
    const AbilityDelivery delivery = context.rules.abilities[projectile.ability_index].delivery;
    if (delivery == AbilityDelivery::bomb) {
      draw_bomb(context, projectile, get_element_color(projectile.element));
    } else {
      draw_straight_projectile(context, projectile, delivery,
                               get_element_color(projectile.element));
    }
  }
}

void draw_melee_windup_fills(const RenderContext& context) {
  for_each_melee_windup(
      context, [&](const std::vector<Vec2>& arc_points, float windup_progress, bool) {
        constexpr Color rim_color = apply_opacity(palette::danger, 0.4F);
        for (std::size_t i = 1; i < arc_points.size(); ++i) {
          context.canvas.draw_quad({Vec2(), Vec2(), arc_points[i - 1], arc_points[i]},
                                   {{{}, {}, telegraph_fill_color, telegraph_fill_color}});
          const Vec2 from = arc_points[i - 1] * windup_progress;
          const Vec2 to = arc_points[i] * windup_progress;
          context.canvas.draw_quad({to * 0.7F, from * 0.7F, from, to},
                                   {{{}, {}, rim_color, rim_color}});
        }
      });
}

void draw_hostile_attacks(const RenderContext& context) {
  if (context.rules.match.is_free_for_all) draw_opponent_warning_rings(context);
  for (const ZoneState& zone : context.frame.zones) {
    if (zone.owner_id == invalid_player_id && is_zone_visible(context, zone))
      draw_enemy_zone(context, zone);
  }
  for_each_melee_windup(context, [&](std::vector<Vec2>& arc_points, float, bool is_full_circle) {
    if (is_full_circle) {
      arc_points.pop_back();
    } else {
      // End the sector's sides at half the range, so that they do not cover the attacker.
      arc_points.push_back(arc_points.back() * 0.5F);
      arc_points.insert(arc_points.begin(), arc_points.front() * 0.5F);
    }
    draw_telegraph_outline(context.canvas, arc_points, is_full_circle);
  });
  const Sprite& fireball = context.canvas.get_atlas()["threat/fireball"];
  for (const ProjectileRenderState& projectile : context.frame.projectiles) {
    if (projectile.owner_id != invalid_player_id ||
        !context.is_visible(projectile.render_position, 200))
      continue;
    // A dark disc keeps the fireball's light center visible over enemies that flash white.
    context.canvas.draw_disc(projectile.render_position, projectile.radius + 16,
                             apply_opacity(palette::near_black, 0.75F));
    context.canvas.draw_sprite(
        fireball, {projectile.render_position,
                   std::max(projectile.radius / 9, art_scale),
                   to_angle(projectile.to - projectile.from),
                   {1 + 0.08F * context.get_sine_wave(7, hash_to_unit_float(projectile.id)), 1}});
  }
}

}  // namespace fivefold::world
