#include "client/render/world/horde_renderer.hpp"

#include <utility>

namespace fivefold::world {
namespace {

constexpr float flash_duration_seconds = 0.09F;
/// Limits simultaneous hit flashes, so that periodic area damage to many enemies does not strobe.
constexpr int max_flashing_enemy_count = 48;
/// Limits the hit positions per frame, because each is tested against every visible enemy.
constexpr std::size_t max_hit_position_count = 12;

/// Returns the unit vector from `from` to the nearest living player, or zero if there is none.
Vec2 compute_direction_to_nearest_player(Vec2 from, const Frame& frame) {
  Vec2 nearest_offset{};
  float min_distance_squared = std::numeric_limits<float>::max();
  for (const PlayerRenderState& player : frame.players) {
    const Vec2 offset = player.position - from;
    if (player.state != CharacterState::alive ||
        compute_length_squared(offset) >= min_distance_squared)
      continue;
    min_distance_squared = compute_length_squared(offset);
    nearest_offset = offset;
  }
  return normalize_or(nearest_offset, {});
}

std::string_view get_fallback_sprite_name(EnemyAttackKind attack) {
  switch (attack) {
    case EnemyAttackKind::fireball:
      return "walker/shooter";
    case EnemyAttackKind::circle:
      return "walker/boomer";
    case EnemyAttackKind::strip:
      return "crawler/blaster";
    case EnemyAttackKind::none:
      break;
  }
  return "crawler/chaser";
}

}  // namespace

EnemyAppearance resolve_enemy_appearance(const EnemyDefinition& definition,
                                         const TextureAtlas& atlas) {
  std::string sprite_name(get_fallback_sprite_name(definition.attack));
  for (const std::string& candidate_name :
       {"crawler/" + definition.sprite_name, "walker/" + definition.sprite_name}) {
    if (atlas.find_sprite(candidate_name + ":pale") != nullptr) sprite_name = candidate_name;
  }
  // The body radius that the sprite is designed for, in sprite units.
  const float sprite_radius =
      sprite_name == get_fallback_sprite_name(EnemyAttackKind::none) ? 12.8F : 19;
  return {atlas.get_sprite_sequence(sprite_name), atlas.get_sprite_sequence(sprite_name, ":pale"),
          sprite_name.starts_with("walker/"), definition.body.radius / sprite_radius};
}

HordeRenderer::HordeRenderer(const TextureAtlas& atlas, const Rules& rules)
    : animations_(max_enemy_slot_count) {
  for (const EnemyDefinition& definition : rules.enemies)
    appearances_.push_back(resolve_enemy_appearance(definition, atlas));
}

void HordeRenderer::process_events(const RenderContext& context) {
  hit_positions_.clear();
  for (const GameEvent& event : context.frame.events) {
    if (event.kind == EventKind::enemy_attacked) {
      EnemyAnimationState& animation = animations_[event.subject_id % animations_.size()];
      animation.recoil_weight = 1;
      animation.heading = normalize_or(event.end_position - event.position);
    }
    // Replicated health is coarsely quantized, so a small hit is detectable only from its event.
    const bool is_horde_hit = event.kind == EventKind::damage_dealt && event.subject_id == 0;
    if (is_horde_hit && hit_positions_.size() < max_hit_position_count)
      hit_positions_.push_back(event.position);
  }
}

void HordeRenderer::update_animation(const EnemyState& enemy, const RenderContext& context) {
  EnemyAnimationState& animation = animations_[enemy.slot];
  const float speed = length(enemy.velocity);
  // Turn a slow or blocked enemy toward the nearest player.
  constexpr float face_player_speed_threshold = 140;
  Vec2 desired_heading = enemy.velocity;
  if (speed < face_player_speed_threshold)
    desired_heading += compute_direction_to_nearest_player(enemy.position, context.frame) *
                       (face_player_speed_threshold - speed) * 2.0F;
  desired_heading = normalize_or(desired_heading, animation.heading);

  if (animation.last_drawn_frame_number + 1 != frame_number_ ||
      animation.generation != enemy.generation) {
    animation = {.heading = desired_heading,
                 .walk_phase = hash_to_unit_float(enemy.slot),
                 .generation = enemy.generation,
                 .quantized_health = enemy.quantized_health};
  }
  animation.last_drawn_frame_number = frame_number_;
  animation.heading = normalize_or(
      lerp_point(animation.heading, desired_heading, clamp_to_unit(9 * context.delta_seconds)),
      desired_heading);
  animation.facing_sign = compute_facing_sign(animation.facing_sign, animation.heading.x);
  animation.walk_phase += (1.2F + speed / 130) * context.delta_seconds;
  animation.walk_phase -= static_cast<float>(static_cast<int>(animation.walk_phase));
  animation.recoil_weight = std::max(animation.recoil_weight - 3 * context.delta_seconds, 0.0F);
  animation.remaining_flash_seconds -= context.delta_seconds;

  bool was_hit = enemy.quantized_health < animation.quantized_health;
  for (const Vec2 hit_position : hit_positions_)
    was_hit |= is_within_distance(hit_position, enemy.position, 40);
  if (was_hit && (animation.remaining_flash_seconds > 0 || new_flash_budget_-- > 0))
    animation.remaining_flash_seconds = flash_duration_seconds;
  if (animation.remaining_flash_seconds > 0) ++flashing_enemy_count_;
  animation.quantized_health = enemy.quantized_health;
}

void HordeRenderer::draw_enemy(const RenderContext& context, const EnemyState& enemy,
                               bool is_special) const {
  Canvas& canvas = context.canvas;
  const EnemyAnimationState& animation = animations_[enemy.slot];
  const EnemyAppearance& appearance = appearances_[enemy.definition_index];
  const std::uint32_t hash = hash_integers(enemy.slot, enemy.generation);
  // Returns a per-enemy constant in [0, 1]; `shift` selects the byte of `hash`.
  const auto get_variation = [hash](int shift) {
    return static_cast<float>((hash >> shift) & 255) / 255;
  };
  const bool is_flashing = animation.remaining_flash_seconds > 0;
  // At low quality, common enemies are drawn smaller to reduce fill cost.
  const float size_multiplier = is_special ? 1
                                           : (context.is_low_quality() ? 0.74F : 0.88F) +
                                                 0.3F * compute_square(get_variation(0));
  const float scale = appearance.scale * size_multiplier * (is_flashing ? 1.14F : 1);
  const float walk_wave = std::abs(4 * animation.walk_phase - 2) - 1;  // Triangle wave in [-1, 1].

  // Omit shadows at low quality, because they account for most of the horde's fill cost.
  if (!context.is_low_quality())
    canvas.draw_glow(enemy.position, scale * (is_special ? 78.0F : 23.0F), palette::near_black);
  // A second shadow distinguishes a special enemy from the common ones, including in grayscale.
  if (is_special && !context.is_low_quality())
    canvas.draw_glow(enemy.position, scale * 62, palette::near_black);

  Vec2 position = enemy.position;
  Vec2 x_axis;
  Vec2 y_axis;
  if (appearance.is_upright) {
    const float squash = 0.04F * walk_wave + 0.22F * animation.recoil_weight;
    x_axis = Vec2(animation.facing_sign * (1 + squash), 0.05F * walk_wave) * scale;
    y_axis = Vec2(-0.05F * walk_wave * animation.facing_sign, 1 - squash) * scale;
    position.y += 20 * squash * scale;
  } else {
    const float heading_offset =
        is_special ? 0.03F * walk_wave : 0.1F * walk_wave + 0.55F * (get_variation(8) - 0.5F);
    x_axis = (animation.heading + get_perpendicular(animation.heading) * heading_offset) * scale;
    y_axis = get_perpendicular(x_axis);
    position -= x_axis * (10 * animation.recoil_weight);
  }

  const bool has_aura_tint = enemy.aura != Element::physical && !is_special;
  const Color tint =
      is_flashing ? palette::white
      : has_aura_tint
          ? lerp_color(get_element_color(enemy.aura), darken_color(palette::horde_violet),
                       0.18F + 0.18F * get_variation(16))
          : darken_color(palette::white,
                         is_special ? 0 : 0.22F * compute_square(get_variation(16)));
  canvas.draw_sprite(get_animation_frame(is_flashing || has_aura_tint ? appearance.tintable_frames
                                                                      : appearance.frames,
                                         animation.walk_phase),
                     position, x_axis, y_axis, tint);
  if (is_special && enemy.aura != Element::physical) {
    canvas.draw_sprite(get_animation_frame(appearance.tintable_frames, animation.walk_phase),
                       position, x_axis, y_axis,
                       apply_opacity(get_element_color(enemy.aura), 0.35F));
  }
}

void HordeRenderer::draw_common_enemies(const RenderContext& context) {
  ++frame_number_;
  new_flash_budget_ = max_flashing_enemy_count - std::exchange(flashing_enemy_count_, 0);
  process_events(context);
  special_enemies_.clear();
  enemies_with_aura_.clear();
  const Rect culling_bounds = context.visible_area.expand_by(130);
  for (const EnemyState& enemy : context.frame.horde) {
    if (!culling_bounds.contains(enemy.position)) continue;
    update_animation(enemy, context);
    if (context.rules.enemies[enemy.definition_index].is_special) {
      special_enemies_.push_back(&enemy);
      continue;
    }
    draw_enemy(context, enemy, false);
    if (enemy.aura != Element::physical) enemies_with_aura_.push_back(&enemy);
  }

  std::array<const Sprite*, element_count> aura_badges{};
  for (int i = 0; i < element_count; ++i) {
    aura_badges[i] = &get_aura_badge(context.canvas.get_atlas(), static_cast<Element>(i));
  }
  for (const EnemyState* enemy : enemies_with_aura_) {
    context.canvas.draw_sprite(*aura_badges[get_index(enemy->aura)],
                               {enemy->position - Vec2(0, 15 * art_scale), art_scale});
  }
  std::ranges::sort(special_enemies_, {},
                    [](const EnemyState* enemy) { return enemy->position.y; });
}

void HordeRenderer::draw_special_enemies(const RenderContext& context) const {
  for (const EnemyState* enemy : special_enemies_) {
    draw_enemy(context, *enemy, true);
    if (enemy->aura == Element::physical) continue;
    const auto transform_scope = context.push_art_transform(enemy->position);
    draw_aura_badge(context.canvas, {0, -42}, enemy->aura);
  }
}

}  // namespace fivefold::world
