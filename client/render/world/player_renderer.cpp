#include "client/render/world/player_renderer.hpp"

#include <format>

#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold::world {
namespace {

constexpr float flinch_seconds = 0.2F;
constexpr Vec2 shoulder_offset{3, 6};

Color multiply_colors(Color a, Color b) {
  const auto multiply_channel = [](int x, int y) { return static_cast<std::uint8_t>(x * y / 255); };
  return {multiply_channel(a.r, b.r), multiply_channel(a.g, b.g), multiply_channel(a.b, b.b),
          multiply_channel(a.a, b.a)};
}

std::string_view get_player_name(const Frame& frame, PlayerId id) {
  const PlayerProfile* profile = find_by_id(frame.profiles, id);
  return profile != nullptr ? std::string_view(profile->name) : std::string_view();
}

Color get_health_color(float health_fraction) {
  return health_fraction < low_health_fraction ? palette::damage : palette::health;
}

/// Draws the name and health bar of `player`, moved up to avoid the earlier tags in
/// `tag_positions`, and appends its position.
void draw_name_tag(const RenderContext& context, const PlayerRenderState& player,
                   std::vector<Vec2>& tag_positions) {
  constexpr Vec2 min_tag_spacing{76 * art_scale, 30 * art_scale};
  Vec2 position = player.position - Vec2(0, 58 * art_scale);
  for (const Vec2 other_position : tag_positions) {
    if (Rect::from_center(other_position, min_tag_spacing).contains(position))
      position.y = other_position.y - min_tag_spacing.y - 1;
  }
  tag_positions.push_back(position);
  const auto transform_scope =
      context.push_art_transform(position, player.is_disconnected ? 0.6F : 1);
  const float health_fraction = compute_health_fraction(context.frame, player);
  draw_health_bar(context.canvas, {0, 9}, 44, health_fraction, get_health_color(health_fraction));
  const std::string_view name = get_player_name(context.frame, player.id);
  context.canvas.draw_text(
      player.is_disconnected ? std::format("{} (away)", name) : std::string(name), {},
      {.size = 19,
       .color = lighten_color(get_player_color(player.id, context.frame.local_player.id), 0.5F),
       .alignment = TextAlignment::center,
       .outline_width = 3});
}

/// Draws an arc gauge above or below the local player's ring, filled from the left to `fraction`.
void draw_gauge(Canvas& canvas, float center_angle, float fraction, Color color) {
  constexpr float radius = 62;
  const float sweep_angle = center_angle > 0 ? -1.2F : 1.2F;
  const float start_angle = center_angle - sweep_angle / 2;
  canvas.draw_arc(Vec2(), radius, start_angle - sweep_angle * 0.03F, sweep_angle * 1.06F, 9,
                  palette::near_black);
  canvas.draw_arc(Vec2(), radius, start_angle, sweep_angle, 5, darken_color(color, 0.7F));
  canvas.draw_arc(Vec2(), radius, start_angle, sweep_angle * clamp_to_unit(fraction), 5, color);
}

}  // namespace

const PlayerRenderState* find_living_local_player(const Frame& frame) {
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  return local_player != nullptr && local_player->state == CharacterState::alive ? local_player
                                                                                 : nullptr;
}

float compute_health_fraction(const Frame& frame, const PlayerRenderState& player) {
  const PlayerProfile* profile = find_by_id(frame.profiles, player.id);
  const CardInventory inventory = profile != nullptr ? profile->inventory : CardInventory{};
  return compute_fraction(player.health, compute_loadout(inventory, *frame.rules).stats.max_health);
}

void draw_player_rig(Canvas& canvas, const PlayerRigPose& rig_pose) {
  const auto body_scope = canvas.push_transform(rig_pose.body_transform);
  const Color scarf_color = multiply_colors(rig_pose.player_color, rig_pose.tint);
  canvas.draw_sprite("hero/cape", {.angle = rig_pose.cape_angle},
                     multiply_colors(lighten_color(rig_pose.player_color, 0.1F), rig_pose.tint));
  const auto draw_weapon = [&] {
    if (rig_pose.weapon_sprite != nullptr)
      canvas.draw_sprite(*rig_pose.weapon_sprite, rig_pose.weapon_transform);
  };
  // Draw a weapon that is aimed upward behind the body, so that it does not cover the face.
  const bool is_weapon_behind = std::sin(rig_pose.weapon_transform.angle) < -0.75F;
  if (is_weapon_behind) draw_weapon();
  for (const float leg_sign : {-1.0F, 1.0F}) {
    const Vec2 foot_offset = rig_pose.foot_offset * leg_sign;
    canvas.draw_sprite(
        "hero/leg",
        {.position = {5 * leg_sign + foot_offset.x * 2, 11 - std::max(foot_offset.y, 0.0F) * 4},
         .angle = -foot_offset.x * 0.7F},
        rig_pose.tint);
  }
  canvas.draw_sprite("hero/torso", {}, rig_pose.tint);
  canvas.draw_sprite("hero/scarf", {}, scarf_color);
  const Transform2D head_transform{.angle = rig_pose.head_angle};
  canvas.draw_sprite("hero/plume", {.angle = rig_pose.head_angle - rig_pose.cape_angle * 0.12F},
                     scarf_color);
  canvas.draw_sprite("hero/helm", head_transform, rig_pose.tint);
  if (rig_pose.should_draw_eyes)
    canvas.draw_sprite("hero/eyes", head_transform, lighten_color(rig_pose.player_color, 0.65F));
  if (!is_weapon_behind) draw_weapon();
}

Transform2D compute_roll_transform(RollDirection roll_direction, float progress) {
  // Forward and backward rolls rotate the sprite. Sideways rolls simulate a rotation about the
  // vertical axis by scaling x. Diagonal rolls do both.
  const Vec2 direction = to_direction(static_cast<float>(roll_direction) * pi / 4);
  const float rotation_angle = std::round(direction.x) * two_pi * progress;
  const float yaw_x_scale = std::round(direction.y) == 0 ? 1 : std::cos(two_pi * progress);
  const float crouch_weight = ease_half_sine(progress);
  return {.position = {0, -8 * crouch_weight},
          .angle = rotation_angle + direction.y * crouch_weight,
          .axis_scale = {std::copysign(std::max(std::abs(yaw_x_scale), 0.65F), yaw_x_scale),
                         1 - 0.25F * crouch_weight}};
}

void PlayerRenderer::update_animations(const RenderContext& context) {
  for (const PlayerRenderState& player : context.frame.players) {
    PlayerAnimationState& animation = animations_[player.id];
    const auto update_timer = [&](float& timer_seconds, bool is_running) {
      timer_seconds = is_running ? timer_seconds + context.delta_seconds : 0;
    };
    update_timer(animation.seconds_since_dash_start, player.is_dashing);
    update_timer(animation.seconds_since_reload_start, player.is_reloading);
    update_timer(animation.seconds_since_death, player.state == CharacterState::dead);
    animation.seconds_since_damage += context.delta_seconds;
    animation.seconds_since_shot += context.delta_seconds;
    animation.walk_phase = std::fmod(
        animation.walk_phase + length(player.velocity) * context.delta_seconds / 210, 1.0F);
    if (!player.is_dashing)
      animation.facing_sign =
          compute_facing_sign(animation.facing_sign, std::cos(animation.get_weapon_angle(player)));
    const Vec2 target_offset = compute_drone_position({}, player.aim_angle, context.rules);
    animation.drone_offset =
        lerp_point(target_offset, animation.drone_offset, std::exp(-18 * context.delta_seconds));
  }
  for (const GameEvent& event : context.frame.events) {
    if (event.player_id == invalid_player_id) continue;
    if (event.kind == EventKind::player_damaged)
      animations_[event.player_id].seconds_since_damage = 0;
    if (event.kind == EventKind::ability_used &&
        context.rules.abilities[event.definition_index].trigger != AbilityTrigger::timer) {
      animations_[event.player_id].seconds_since_shot = 0;
    }
  }
}

PlayerRigPose PlayerRenderer::compute_rig_pose(const RenderContext& context,
                                               const PlayerRenderState& player) const {
  const PlayerAnimationState& animation = animations_[player.id];
  const WeaponDefinition& weapon = context.rules.weapons[player.weapon_index];
  // Velocity in the body's mirrored space: -x is backpedaling and y is strafing.
  const Vec2 body_space_velocity =
      clamp_length(player.velocity / 450.0F, 1) * Vec2(animation.facing_sign, 1);
  const float speed_fraction = length(body_space_velocity);
  const float leg_swing = std::sin(animation.walk_phase * two_pi);
  const float foot_lift = std::cos(animation.walk_phase * two_pi);
  const float flinch_weight = 1 - compute_fraction(animation.seconds_since_damage, flinch_seconds);
  const float recoil_weight = 1 - compute_fraction(animation.seconds_since_shot, 0.11);

  PlayerRigPose rig_pose{
      .player_color = get_player_color(player.id, context.frame.local_player.id),
      .tint =
          lerp_color(palette::white, lighten_color(palette::damage, 0.15F), flinch_weight * 1.3F),
      .foot_offset = {leg_swing * (body_space_velocity.x + 0.3F * body_space_velocity.y),
                      foot_lift * speed_fraction},
      .cape_angle = 0.3F * body_space_velocity.x + 0.1F * speed_fraction * leg_swing +
                    0.04F * context.get_sine_wave(0.7F),
      .head_angle = -0.3F * flinch_weight + 0.03F * speed_fraction * foot_lift};
  rig_pose.body_transform = {
      .position = {-4 * flinch_weight - 1.5F * recoil_weight,
                   -2.5F * speed_fraction * std::abs(leg_swing)},
      .angle = 0.11F * body_space_velocity.x + 0.05F * body_space_velocity.y * leg_swing -
               0.3F * flinch_weight,
      .axis_scale = {1, 1 + 0.02F * context.get_sine_wave(0.6F) - 0.1F * flinch_weight}};
  if (player.is_dashing) {
    rig_pose.body_transform = compute_roll_transform(
        player.roll_direction,
        compute_fraction(animation.seconds_since_dash_start, context.rules.player.dash_seconds));
    return rig_pose;
  }

  const Vec2 weapon_direction =
      to_direction(animation.get_weapon_angle(player)) * Vec2(animation.facing_sign, 1);

  rig_pose.weapon_sprite =
      &context.canvas.get_atlas().get_sprite_or_fallback("weapon", weapon.name);
  rig_pose.weapon_transform = {
      .position = shoulder_offset + Vec2(9, -7) * clamp_to_unit(-weapon_direction.y) -
                  weapon_direction * (5 * recoil_weight),
      .angle = to_angle(weapon_direction) - rig_pose.body_transform.angle - 0.1F * recoil_weight};
  if (player.is_reloading) {
    const float reload_progress =
        compute_fraction(animation.seconds_since_reload_start, weapon.reload_seconds);
    const float raise_weight = clamp_to_unit(3 * ease_half_sine(reload_progress));
    rig_pose.weapon_transform.angle =
        std::lerp(rig_pose.weapon_transform.angle, -0.7F, raise_weight);
    rig_pose.weapon_transform.position.y +=
        3 * raise_weight * std::sin(reload_progress * 3 * two_pi);
    rig_pose.head_angle += 0.18F * raise_weight;
  }
  return rig_pose;
}

void PlayerRenderer::draw_living_player(const RenderContext& context,
                                        const PlayerRenderState& player) const {
  Canvas& canvas = context.canvas;
  const PlayerRigPose rig_pose = compute_rig_pose(context, player);
  canvas.draw_glow({0, 20}, {32, 11}, apply_opacity(palette::near_black, 0.9F));
  {
    const float scale = player.id == context.frame.local_player.id ? 1.15F : 1.05F;
    const auto mirror_scope =
        canvas.push_transform({.position = {0, -3},
                               .scale = scale,
                               .axis_scale = {animations_[player.id].facing_sign, 1}});
    draw_player_rig(canvas, rig_pose);
  }
  if (player.is_shielded) {
    canvas.draw_sprite("hero/bubble",
                       {.position = {0, -8}, .scale = 1.05F + 0.04F * context.get_sine_wave(3)},
                       apply_opacity(lighten_color(rig_pose.player_color, 0.6F), 0.9F));
  }
  draw_aura_badge(canvas, {-30, -30}, player.aura);
}

void PlayerRenderer::draw_dead_player(const RenderContext& context,
                                      const PlayerRenderState& player) const {
  Canvas& canvas = context.canvas;
  const PlayerAnimationState& animation = animations_[player.id];
  const bool is_revivable = !context.rules.match.is_free_for_all &&
                            std::ranges::contains(context.frame.players, CharacterState::alive,
                                                  &PlayerRenderState::state);
  const auto transform_scope = context.push_art_transform(player.position);
  const float fall_progress = compute_fraction(animation.seconds_since_death, 0.45);
  constexpr float ring_radius = 42;
  if (is_revivable) {
    const float revive_radius = context.rules.match.revive_radius / art_scale;
    canvas.draw_ring(
        {}, revive_radius, 2,
        apply_opacity(palette::health, fall_progress * (0.35F + 0.15F * context.get_sine_wave(1))));
    canvas.draw_sprite("fx/rim", {.scale = ring_radius / 100},
                       apply_opacity(palette::health, fall_progress));
  }
  {
    const auto mirror_scope = canvas.push_transform({.axis_scale = {animation.facing_sign, 1}});
    draw_player_rig(
        canvas,
        {.body_transform = {.position = {4 * fall_progress,
                                         4 * fall_progress - 22 * ease_half_sine(fall_progress)},
                            .scale = 0.95F,
                            .angle = -1.4F * ease_out(fall_progress)},
         .player_color = get_player_color(player.id, context.frame.local_player.id),
         .tint = lerp_color(palette::damage, make_color(0xC4C4CC), fall_progress),
         .should_draw_eyes = false});
  }
  if (!is_revivable || fall_progress < 1) return;

  canvas.draw_ring({}, ring_radius, 9, palette::near_black);
  canvas.draw_ring({}, ring_radius, 5, darken_color(palette::health, 0.65F));
  canvas.draw_arc({}, ring_radius, -pi / 2, two_pi * player.revive_progress, 5, palette::health);
  canvas.draw_sprite(
      "icon/cross",
      {.position = {0, -ring_radius}, .scale = 0.95F + 0.1F * context.get_sine_wave(1.5F)},
      lighten_color(palette::health, 0.5F));
  const std::string_view name = get_player_name(context.frame, player.id);
  const double remaining_seconds =
      (1 - player.revive_progress) * context.rules.match.revive_seconds;
  const std::string label = player.revive_progress > 0
                                ? std::format("Reviving {} {:.1f}s", name, remaining_seconds)
                                : std::format("{} is down", name);
  const TextStyle style{.size = 17,
                        .color = lighten_color(palette::health, 0.4F),
                        .alignment = TextAlignment::center};
  draw_label_background(
      canvas, Rect::from_center({0, 66}, {canvas.measure_text_width(label, style) / 2 + 12, 14}),
      palette::health);
  canvas.draw_text(label, {0, 72}, style);
}

void PlayerRenderer::draw_drone(const RenderContext& context,
                                const PlayerRenderState& player) const {
  const PlayerProfile* profile = find_by_id(context.frame.profiles, player.id);
  if (profile == nullptr) return;
  const Loadout loadout = compute_loadout(profile->inventory, context.rules);
  for (std::size_t ability_index = 0; ability_index < context.rules.abilities.size();
       ++ability_index) {
    if (context.rules.abilities[ability_index].delivery != AbilityDelivery::drone ||
        !loadout.is_ability_unlocked[ability_index])
      continue;
    const Color color = get_element_color(profile->inventory.ability_elements[ability_index]);
    const Vec2 position =
        animations_[player.id].drone_offset / art_scale + Vec2(0, 3 * context.get_sine_wave(1.1F));
    context.canvas.draw_glow(position, 26, to_additive(color, 0.55F));
    context.canvas.draw_sprite("hero/drone",
                               {.position = position, .angle = player.velocity.x / 3000});
    context.canvas.draw_disc(position, 3.4F, color);
    return;
  }
}

void PlayerRenderer::draw_dead_players(const RenderContext& context) const {
  for (const PlayerRenderState& player : context.frame.players) {
    if (player.state == CharacterState::dead && context.is_visible(player.position, 400)) {
      draw_dead_player(context, player);
    }
  }
}

void PlayerRenderer::draw_living_remote_players(const RenderContext& context) const {
  std::vector<const PlayerRenderState*> remote_players;
  for (const PlayerRenderState& player : context.frame.players) {
    const bool is_living_remote_player =
        player.id != context.frame.local_player.id && player.state == CharacterState::alive;
    if (is_living_remote_player && context.is_visible(player.position, 300))
      remote_players.push_back(&player);
  }
  std::ranges::sort(remote_players, {},
                    [](const PlayerRenderState* player) { return player->position.y; });
  for (const PlayerRenderState* remote_player : remote_players) {
    const PlayerRenderState& player = *remote_player;
    const auto transform_scope =
        context.push_art_transform(player.position, player.is_disconnected ? 0.5F : 1);
    {
      const auto ground_scope =
          context.canvas.push_transform({.position = {0, 18}, .axis_scale = {1, 0.46F}});
      context.canvas.draw_ring({}, 28, 6, palette::near_black);
      context.canvas.draw_ring({}, 28, 3, get_player_color(player.id, invalid_player_id));
    }
    draw_living_player(context, player);
    draw_drone(context, player);
  }
  std::vector<Vec2> tag_positions;
  std::ranges::reverse(remote_players);
  for (const PlayerRenderState* remote_player : remote_players)
    draw_name_tag(context, *remote_player, tag_positions);
}

void PlayerRenderer::draw_local_player_glow(const RenderContext& context) {
  const PlayerRenderState* player = find_living_local_player(context.frame);
  if (player == nullptr) return;
  const auto transform_scope = context.push_art_transform(player->position);
  if (!context.is_low_quality())
    context.canvas.draw_glow({}, 150, to_additive(palette::local_player, 0.32F));
  context.canvas.draw_glow({}, 88, apply_opacity(make_color(0xDFF0FF), 0.55F));
}

void PlayerRenderer::draw_local_player(const RenderContext& context) const {
  const PlayerRenderState* player = find_living_local_player(context.frame);
  if (player == nullptr) return;
  Canvas& canvas = context.canvas;
  const auto transform_scope = context.push_art_transform(player->position);

  canvas.draw_sprite("hero/halo", {});
  const float health_fraction = compute_health_fraction(context.frame, *player);
  draw_gauge(canvas, pi / 2, health_fraction, get_health_color(health_fraction));
  if (player->is_reloading) {
    const Seconds reload_seconds = context.rules.weapons[player->weapon_index].reload_seconds;
    draw_gauge(canvas, -pi / 2,
               compute_fraction(animations_[player->id].seconds_since_reload_start, reload_seconds),
               palette::brass);
  }
  draw_living_player(context, *player);
  draw_drone(context, *player);
  canvas.draw_sprite("hero/chevron", {.position = {0, (player->is_reloading ? -84.0F : -72.0F) +
                                                          2 * context.get_sine_wave(1.2F)}});
}

}  // namespace fivefold::world
