#include "client/render/world/floating_text.hpp"

#include <format>

#include "client/render/canvas/common_shapes.hpp"
#include "client/render/canvas/text_case.hpp"

namespace fivefold::world {
namespace {

/// Limits on the total count of damage numbers. A remote player's hit adds a number only below the
/// lower limit, which reserves the remainder for the local player's hits.
constexpr std::size_t max_number_count = 12;
constexpr std::size_t max_number_count_for_remote_hit = 6;
constexpr float number_lifetime_seconds = 0.7F;  ///< Measured from the last hit.
constexpr float number_shrink_seconds = 0.1F;    ///< Duration of the final shrink animation.
/// Nearby hits are added to a damage number until it reaches this age.
constexpr float number_merge_seconds = 0.9F;
constexpr float number_rise_distance = 30;
/// Large enough for the widest text (amount and hit count) at every height of its rise animation.
constexpr Vec2 number_half_size{150, 56};
constexpr Vec2 number_merge_half_size{300, 190};
constexpr float label_half_height = 17 * art_scale;

std::string format_compact_number(float amount) {
  if (amount >= 1e6F) return std::format("{:.0f}M", amount / 1e6F);
  return amount >= 1e4F ? std::format("{:.0f}k", amount / 1e3F)
                        : std::format("{:.0f}", std::max(amount, 1.0F));
}

void draw_damage_number(const RenderContext& context, const FloatingText::DamageNumber& number) {
  Canvas& canvas = context.canvas;
  // Shrink instead of fading, because the outline shows through translucent glyphs.
  const float shrink_scale =
      compute_fraction(number_lifetime_seconds - number.seconds_since_hit, number_shrink_seconds);
  const float hit_scale = 1 + 0.12F * (1 - compute_fraction(number.seconds_since_hit, 0.1));
  const float rise_offset =
      number_rise_distance * (ease_out(compute_fraction(number.age_seconds, 1)) - 0.5F);
  const auto transform_scope = canvas.push_transform(
      {number.bounds.get_center() - Vec2(0, rise_offset), art_scale * hit_scale * shrink_scale},
      number.includes_local_hit ? 1 : ease_out(context.options.teammate_effect_opacity));
  if (number.amount == 0) {
    canvas.draw_text("SHIELDED", {0, 6},
                     {.size = 16,
                      .color = palette::muted_gray,
                      .alignment = TextAlignment::center,
                      .outline_width = 3});
    return;
  }
  const float font_size = (number.amount < 100    ? 25.0F
                           : number.amount < 1000 ? 30.0F
                                                  : 35.0F) *
                          (number.includes_local_hit ? 1 : 0.8F);
  const Color color = number.element == Element::physical
                          ? palette::white
                          : lighten_color(get_element_color(number.element));
  const TextStyle amount_style{font_size, color, TextAlignment::left, FontFace::title, 4};
  const TextStyle count_style{.size = 15, .outline_width = 3};
  const std::string amount_text = format_compact_number(number.amount);
  const std::string count_text =
      number.hit_count < 3 ? ""
                           : " ×" + format_compact_number(static_cast<float>(number.hit_count));
  Vec2 pen_position(-(canvas.measure_text_width(amount_text, amount_style) +
                      canvas.measure_text_width(count_text, count_style)) /
                        2,
                    font_size * 0.35F);
  pen_position.x += canvas.draw_text(amount_text, pen_position, amount_style);
  canvas.draw_text(count_text, pen_position, count_style);
}

TextStyle make_label_style(const ReactionDefinition& definition) {
  return {20,
          lighten_color(get_element_color(get_primary_element(definition)), 0.6F),
          TextAlignment::center,
          FontFace::title,
          0,
          1};
}

void draw_reaction_label(const RenderContext& context, const FloatingText::ReactionLabel& label) {
  Canvas& canvas = context.canvas;
  const ReactionDefinition& definition = context.rules.reactions[label.reaction_index];
  const float reveal_fraction = ease_out(compute_fraction(
      std::min(label.age_seconds, reaction_display_seconds - label.age_seconds), 0.12));
  const auto transform_scope = canvas.push_transform(
      {label.bounds.get_center(), art_scale, 0, {1, reveal_fraction}}, reveal_fraction);
  const Element primary_element = get_primary_element(definition);
  const Element secondary_element =
      definition.should_keep_aura ? label.aura : definition.hit_element;
  const float half_width = label.bounds.size().x / 2 / art_scale - 3;
  draw_label_background(canvas, Rect::from_center({}, {half_width, 14}),
                        darken_color(get_element_color(primary_element), 0.3F));
  canvas.draw_sprite(get_element_icon(canvas.get_atlas(), primary_element),
                     {.position = {15 - half_width, 0}, .scale = 0.85F});
  canvas.draw_sprite(get_element_icon(canvas.get_atlas(), secondary_element),
                     {.position = {half_width - 15, 0}, .scale = 0.85F});
  canvas.draw_text(to_upper_ascii(definition.title), {0, 7}, make_label_style(definition));
}

}  // namespace

void FloatingText::update_text(const RenderContext& context, std::span<const GameEvent> reactions) {
  collect_entity_bounds(context);
  for (ReactionLabel& label : reaction_labels_) label.age_seconds += context.delta_seconds;
  std::erase_if(reaction_labels_, [](const ReactionLabel& label) {
    return label.age_seconds >= reaction_display_seconds;
  });
  for (const GameEvent& event : reactions) add_reaction_label(context, event);

  for (DamageNumber& number : damage_numbers_) {
    number.age_seconds += context.delta_seconds;
    number.seconds_since_hit += context.delta_seconds;
  }
  std::erase_if(damage_numbers_, [&](const DamageNumber& number) {
    return number.seconds_since_hit >= number_lifetime_seconds ||
           overlaps_entity_or_label(number.bounds);
  });
  if (!context.options.should_show_damage_numbers) return;
  for (const GameEvent& event : context.frame.events) {
    if (event.kind == EventKind::damage_dealt && context.is_visible(event.position, 0))
      add_damage_number(context, event);
  }
}

void FloatingText::collect_entity_bounds(const RenderContext& context) {
  entity_bounds_.clear();
  for (const PlayerRenderState& player : context.frame.players) {
    // The bounds include the indicators around each player: a dead player's revive label, the local
    // player's ring and chevron, or a remote player's name tag.
    const Rect relative_bounds =
        player.state == CharacterState::dead         ? Rect{{-180, -110}, {180, 170}}
        : player.id == context.frame.local_player.id ? Rect{{-120, -175}, {120, 135}}
                                                     : Rect{{-70, -155}, {70, 65}};
    entity_bounds_.push_back(
        {player.position + relative_bounds.min, player.position + relative_bounds.max});
  }
  for (const ActorState& actor : context.frame.actors) {
    if (actor.kind != ActorKind::boss && actor.kind != ActorKind::orb) continue;
    entity_bounds_.push_back(Rect::from_center(
        actor.position, Vec2(1.4F * get_actor_radius(actor.kind, context.rules))));
  }
}

bool FloatingText::overlaps_entity_or_label(const Rect& bounds) const {
  const auto is_overlapping = [&](const Rect& other) { return other.overlaps_rect(bounds); };
  return std::ranges::any_of(entity_bounds_, is_overlapping) ||
         std::ranges::any_of(reaction_labels_, is_overlapping, &ReactionLabel::bounds);
}

void FloatingText::add_damage_number(const RenderContext& context, const GameEvent& event) {
  const bool is_local_hit = event.player_id == context.frame.local_player.id;
  const Rect merge_area = Rect::from_center(event.position, number_merge_half_size);
  for (DamageNumber& number : damage_numbers_) {
    if (number.age_seconds >= number_merge_seconds ||
        !merge_area.contains(number.bounds.get_center()))
      continue;
    if (event.amount > number.amount) number.element = event.element;
    number.amount += event.amount;
    number.hit_count += event.count;
    number.includes_local_hit |= is_local_hit;
    number.seconds_since_hit = 0;
    return;
  }
  if (damage_numbers_.size() >= (is_local_hit ? max_number_count : max_number_count_for_remote_hit))
    return;

  const ActorState* hit_actor = find_by_id(context.frame.actors, event.subject_id);
  const float vertical_offset =
      60 + (hit_actor != nullptr ? 1.4F * get_actor_radius(hit_actor->kind, context.rules) : 0);
  for (const Vec2 offset :
       {Vec2(0, -vertical_offset), Vec2(0, vertical_offset), Vec2(0, -vertical_offset - 120),
        Vec2(-vertical_offset - 160, 0), Vec2(vertical_offset + 160, 0)}) {
    const Rect bounds = Rect::from_center(event.position + offset, number_half_size);
    const auto is_overlapping = [&](const DamageNumber& other) {
      return other.bounds.overlaps_rect(bounds);
    };
    if (overlaps_entity_or_label(bounds) || std::ranges::any_of(damage_numbers_, is_overlapping))
      continue;
    damage_numbers_.push_back({bounds, event.amount, event.count, event.element, is_local_hit});
    return;
  }
}

void FloatingText::add_reaction_label(const RenderContext& context, const GameEvent& event) {
  const ReactionDefinition& definition = context.rules.reactions[event.definition_index];
  const float width = context.canvas.measure_text_width(to_upper_ascii(definition.title),
                                                        make_label_style(definition)) +
                      72;
  const float vertical_offset = std::max(0.85F * definition.blast_radius, 205.0F);
  const Vec2 half_size(width / 2 * art_scale, label_half_height);
  // Try above and below the reaction sprite, then the same positions shifted away from the camera
  // target.
  const float horizontal_offset =
      std::copysign(half_size.x * 0.7F, event.position.x - context.frame.camera_target.x);
  for (const Vec2 offset :
       {Vec2(0, -vertical_offset), Vec2(0, vertical_offset),
        Vec2(horizontal_offset, -vertical_offset), Vec2(horizontal_offset, vertical_offset)}) {
    const Rect bounds = Rect::from_center(event.position + offset, half_size);
    if (overlaps_entity_or_label(bounds)) continue;
    if (label_rate_limiters_[event.definition_index].try_acquire(context.time_seconds,
                                                                 reaction_display_seconds / 2)) {
      reaction_labels_.push_back({bounds, event.definition_index, event.element});
    }
    return;
  }
}

void draw_floating_text(const RenderContext& context, const FloatingText& floating_text) {
  for (const auto& number : floating_text.get_damage_numbers()) draw_damage_number(context, number);
  for (const auto& label : floating_text.get_reaction_labels()) draw_reaction_label(context, label);
}

}  // namespace fivefold::world
