#include "client/render/world/pickup_renderer.hpp"

#include <utility>

namespace fivefold::world {
namespace {

constexpr std::size_t max_collected_drop_count = 200;
constexpr float collection_animation_seconds = 0.32F;

void draw_drop(const RenderContext& context, const DropState& drop, Vec2 position, float scale) {
  constexpr std::array<std::string_view, 3> sprite_names{"drop/gem", "drop/coin",
                                                         "drop/ammunition"};
  const float sprite_scale =
      art_scale * scale * (1.15F + 0.35F * static_cast<float>(drop.size_tier));
  const float spin_scale =
      drop.kind == DropKind::gold
          ? 0.7F + 0.3F * context.get_sine_wave(1.3F, hash_to_unit_float(drop.id))
          : 1;
  if (drop.size_tier >= 2 && drop.kind == DropKind::experience) {
    context.canvas.draw_glow(position, 22 * sprite_scale, to_additive(palette::experience, 0.5F));
  }
  // Dim ammunition drops while the local player's reserve ammunition is at least 75% of the
  // weapon's maximum.
  const MotionState& local_motion = context.frame.local_player.motion;
  const bool is_dimmed = drop.kind == DropKind::ammunition &&
                         4 * local_motion.reserve_ammo >=
                             3 * context.rules.weapons[local_motion.weapon_index].reserve_ammo;
  context.canvas.draw_sprite(
      sprite_names[std::to_underlying(drop.kind) % sprite_names.size()],
      {.position = position, .scale = sprite_scale, .axis_scale = {spin_scale, 1}},
      apply_opacity(palette::white, is_dimmed ? 0.35F : 1));
}

}  // namespace

void PickupRenderer::draw_drops(const RenderContext& context) {
  for (const DropState& drop : context.frame.drops) {
    DropAnimationState& animation =
        animations_
            .try_emplace(drop.id, DropAnimationState{.first_seen_time = context.time_seconds})
            .first->second;
    animation.last_seen_time = context.time_seconds;
    animation.size_tier = drop.size_tier;
    if (!context.is_visible(drop.position, 80)) continue;
    const float bounce_progress =
        compute_fraction(context.time_seconds - animation.first_seen_time, 0.35);
    const float height = 46 * ease_half_sine(bounce_progress) +
                         4 * context.get_sine_wave(0.8F, hash_to_unit_float(drop.id));
    draw_drop(context, drop, drop.position - Vec2(0, height),
              0.4F + 0.6F * ease_out(bounce_progress));
  }
  // Keep entries for 0.5 s, because the drop_collected event can arrive after the drop's removal.
  std::erase_if(animations_, [&](const auto& entry) {
    return entry.second.last_seen_time < context.time_seconds - 0.5;
  });
}

void PickupRenderer::draw_collected_drops(const RenderContext& context) {
  for (const GameEvent& event : context.frame.events) {
    if (event.kind != EventKind::drop_collected ||
        collected_drops_.size() >= max_collected_drop_count)
      continue;
    const auto it = animations_.find(event.subject_id);
    const std::uint8_t size_tier = it == animations_.end() ? 0 : it->second.size_tier;
    collected_drops_.push_back({{event.subject_id, static_cast<DropKind>(event.definition_index),
                                 size_tier, event.position},
                                event.player_id});
  }
  for (CollectedDrop& collected_drop : collected_drops_) {
    collected_drop.age_seconds += context.delta_seconds;
    const PlayerRenderState* player = find_by_id(context.frame.players, collected_drop.player_id);
    if (player == nullptr) continue;
    // Ease-in-back: the drop first moves slightly away from the player, then toward the player.
    const float progress =
        compute_fraction(collected_drop.age_seconds, collection_animation_seconds);
    const Vec2 offset = player->position - collected_drop.drop.position;
    const Vec2 position = collected_drop.drop.position +
                          offset * (compute_square(progress) * (2.7F * progress - 1.7F));
    const Color trail_color =
        collected_drop.drop.kind == DropKind::experience ? palette::experience : palette::gold;
    context.canvas.draw_sprite("fx/tracer",
                               {position, art_scale * 1.4F * progress, to_angle(offset)},
                               to_additive(trail_color, progress));
    draw_drop(context, collected_drop.drop, position, 1);
  }
  std::erase_if(collected_drops_, [](const CollectedDrop& collected_drop) {
    return collected_drop.age_seconds >= collection_animation_seconds;
  });
}

void draw_crates(const RenderContext& context) {
  Canvas& canvas = context.canvas;
  for (const CrateState& crate : context.frame.crates) {
    if (!context.is_visible(crate.position, 250)) continue;
    const auto transform_scope = context.push_art_transform(crate.position);
    canvas.draw_glow({0, 16}, {44, 16}, palette::near_black);
    if (crate.is_stocked)
      canvas.draw_glow({}, 84,
                       to_additive(palette::brass, 0.42F + 0.08F * context.get_sine_wave(0.7F)));
    canvas.draw_sprite(crate.is_stocked ? "prop/crate" : "prop/crate-open", {.scale = 1.1F});
    if (!crate.is_stocked) continue;

    canvas.draw_glow({0, -42}, {44, 22}, to_additive(palette::brass, 0.6F));
    canvas.draw_sprite(canvas.get_atlas().get_sprite_or_fallback(
                           "weapon", context.rules.weapons[crate.weapon_index].name),
                       {.position = {-14, -43 + 3 * context.get_sine_wave(0.7F)}, .scale = 1.25F});
    const std::string price_text = std::to_string(context.rules.crates.cost);
    const bool is_affordable =
        std::cmp_greater_equal(context.frame.local_player.gold, context.rules.crates.cost);
    const TextStyle style{.size = 17, .color = is_affordable ? palette::gold : palette::muted_gray};
    const float half_width = canvas.measure_text_width(price_text, style) / 2 + 20;
    draw_label_background(canvas, Rect::from_center({0, 43}, {half_width, 13}), palette::brass);
    canvas.draw_sprite("drop/coin", {.position = {16 - half_width, 43}, .scale = 1.1F});
    canvas.draw_text(price_text, {29 - half_width, 49}, style);
  }
}

}  // namespace fivefold::world
