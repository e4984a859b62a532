#include "client/ui/cards/card_renderer.hpp"

#include <format>

#include "client/render/world/render_context.hpp"
#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

constexpr float card_center_x = large_card_size.x / 2;
constexpr std::size_t max_footer_row_count = 2;

/// Returns the color of a card without an element: the HUD color of health, experience or gold if
/// the card increases one of them, otherwise blue for an upgrade and gray for an instant card.
Color get_non_elemental_color(const CardDefinition& definition) {
  const CharacterStats& stats_per_level = definition.stats_per_level;
  if (stats_per_level.max_health > 0 || stats_per_level.regeneration_rate > 0 ||
      definition.heal_fraction > 0)
    return palette::health;
  if (stats_per_level.experience_multiplier > 0) return lighten_color(palette::experience, 0.15F);
  if (definition.gold_reward > 0) return palette::brass;
  return definition.max_level > 0 ? make_color(0x8FB0E8) : palette::muted_gray;
}

Color get_card_color(const CardDescription& card) {
  return card.element ? get_element_color(*card.element)
                      : get_non_elemental_color(*card.definition);
}

Color get_owned_card_color(const CardDefinition& definition, const CardInventory& inventory) {
  return definition.ability_index
             ? get_element_color(inventory.ability_elements[*definition.ability_index])
             : darken_color(get_non_elemental_color(definition), 0.25F);
}

const Sprite& get_card_icon(const Canvas& canvas, const CardDefinition& definition) {
  return canvas.get_atlas().get_sprite_or_fallback("icon", definition.icon_name);
}

/// Draws particles of `element` that move outward from a medallion at `center`.
void draw_element_particles(Canvas& canvas, Element element, Vec2 center, float time_seconds) {
  constexpr int particle_count = 11;
  const Sprite& particle_sprite = canvas.get_atlas()[std::format("mote/{}", get_name(element))];
  for (int i = 0; i < particle_count; ++i) {
    const float lifetime_fraction =
        std::fmod(time_seconds * 0.3F + world::hash_to_unit_float(i), 1.0F);
    const float angle = two_pi * static_cast<float>(i) / particle_count;
    canvas.draw_sprite(particle_sprite,
                       {center + to_direction(angle) *
                                     Vec2(58 + 56 * lifetime_fraction, 56 + 22 * lifetime_fraction),
                        0.65F, angle},
                       apply_opacity(palette::white, world::ease_half_sine(lifetime_fraction)));
  }
}

void draw_card_tile(Canvas& canvas, const CardInventory& inventory, const Rules& rules,
                    std::size_t card_index, const Rect& tile) {
  const CardDefinition& definition = rules.cards[card_index];
  const float tile_size = tile.size().x;
  const Color color = get_owned_card_color(definition, inventory);
  draw_panel(canvas, tile, color, tile_size / 7);
  canvas.draw_sprite(get_card_icon(canvas, definition), {tile.get_center(), tile_size / 32},
                     lighten_color(color, 0.3F));
  if (definition.ability_index)
    draw_element_icon(canvas, inventory.ability_elements[*definition.ability_index],
                      tile.min + Vec2(4, 4), tile_size / 64);
}

bool is_card_owned(const CardInventory& inventory, const Rules& rules, std::size_t card_index) {
  const auto ability_index = rules.cards[card_index].ability_index;
  return inventory.card_levels[card_index] > 0 ||
         (ability_index && rules.abilities[*ability_index].is_initially_unlocked);
}

/// Returns the indices of the cards with `max_level > 0`, sorted with owned cards first and, within
/// each group, ability cards first.
std::vector<std::size_t> get_sorted_card_indices(const CardInventory& inventory,
                                                 const Rules& rules) {
  std::vector<std::size_t> card_indices;
  for (std::size_t card_index = 0; card_index < rules.cards.size(); ++card_index) {
    if (rules.cards[card_index].max_level > 0) card_indices.push_back(card_index);
  }
  std::ranges::sort(card_indices, {}, [&](std::size_t card_index) {
    const auto ability_index = rules.cards[card_index].ability_index;
    return std::tuple(!is_card_owned(inventory, rules, card_index), !ability_index, ability_index,
                      card_index);
  });
  return card_indices;
}

std::string format_level_badge_text(const CardDescription& card) {
  if (card.definition->max_level == 0) return "AT ONCE";
  if (card.current_level > 0 && card.current_level + 1 == card.definition->max_level)
    return "MAXIMUM";
  return card.current_level > 0 ? std::format("LEVEL {}", card.current_level + 1) : "NEW";
}

void draw_stat_change(Canvas& canvas, const CardStatChange& change, float y, float font_size) {
  std::string prefix =
      change.label.empty() ? change.current_value : change.label + " " + change.current_value;
  if (!prefix.empty()) prefix += " › ";
  TextStyle style{font_size};
  const float unscaled_width = canvas.measure_text_width(prefix + change.new_value, style);
  if (unscaled_width > 258) style.size = std::floor(font_size * 258 / unscaled_width);
  Vec2 position{card_center_x - canvas.measure_text_width(prefix + change.new_value, style) / 2, y};
  position.x += canvas.draw_text(prefix, position, style);
  style.color = palette::health;
  canvas.draw_text(change.new_value, position, style);
}

void draw_reaction_row(Canvas& canvas, const Rect& area, Element first_element,
                       Element second_element, std::string_view title, std::string_view detail) {
  const Vec2 left_center{area.min.x, area.get_center().y};
  draw_row_background(canvas, area);
  draw_element_icon(canvas, first_element, left_center + Vec2(17, 0), 0.9F);
  canvas.draw_text("+", left_center + Vec2(33, 5),
                   {14, palette::muted_gray, TextAlignment::center});
  draw_element_icon(canvas, second_element, left_center + Vec2(50, 0), 0.9F);
  draw_fitted_text(canvas, title, left_center + Vec2(68, -3), {16}, area.size().x - 72);
  draw_fitted_text(canvas, detail, left_center + Vec2(68, 14),
                   make_body_style(15, lighten_color(palette::muted_gray)), area.size().x - 72);
}

void draw_footer_title(Canvas& canvas, std::string_view title) {
  canvas.draw_text(title, {22, 337}, {.size = 14, .color = palette::brass, .letter_spacing = 1.5F});
}

void draw_card_reactions(Canvas& canvas, const CardDescription& card, const Rules& rules) {
  draw_footer_title(canvas,
                    card.reactions.front().is_card_element_new
                        ? "OPENS " + format_count(card.reactions.size(), "REACTION", "REACTIONS")
                        : "STRENGTHENS");
  for (std::size_t i = 0; i < std::min(card.reactions.size(), max_footer_row_count); ++i) {
    const CardReaction& reaction = card.reactions[i];
    const ReactionDefinition& definition = rules.reactions[reaction.reaction_index];
    draw_reaction_row(canvas, make_rect(14, 345 + static_cast<float>(i) * 42, 262, 39),
                      *card.element, reaction.other_element, definition.title,
                      std::format("with {}: {}", reaction.provider_name, definition.description));
  }
  if (card.reactions.size() >= max_footer_row_count) return;
  for (const CardReaction& potential_reaction : card.potential_reactions) {
    if (potential_reaction.other_element == card.reactions.front().other_element) continue;
    const auto opacity_scope = canvas.push_transform({}, 0.45F);
    draw_reaction_row(canvas, make_rect(14, 387, 262, 39), *card.element,
                      potential_reaction.other_element,
                      rules.reactions[potential_reaction.reaction_index].title,
                      std::format("once you have {}", get_name(potential_reaction.other_element)));
    return;
  }
}

/// Draws the footer of an ability card with no available reaction: the elements it can react with.
void draw_potential_reactions(Canvas& canvas, const CardDescription& card, const Rules& rules) {
  draw_footer_title(canvas, card.potential_reactions.empty() ? "NEVER REACTS" : "WOULD REACT WITH");
  Vec2 position{card_center_x - static_cast<float>(card.potential_reactions.size()) * 43 + 43, 370};
  for (const CardReaction& potential_reaction : card.potential_reactions) {
    draw_row_background(canvas, Rect::from_center(position + Vec2(0, 14), {41, 38}));
    draw_element_icon(canvas, potential_reaction.other_element, position, 1.3F);
    draw_fitted_text(canvas, rules.reactions[potential_reaction.reaction_index].title,
                     position + Vec2(0, 39), {14, palette::bone, TextAlignment::center}, 82);
    position.x += 86;
  }
  if (card.potential_reactions.empty()) {
    draw_paragraph(canvas, "This element leaves no aura and sets off no reaction.", {22, 366},
                   make_body_style(16), 246);
  }
}

void draw_card_changes(Canvas& canvas, const CardDescription& card) {
  if (card.changes.size() > 1) {
    draw_footer_title(canvas, "CHANGES");
    for (std::size_t i = 0; i < max_footer_row_count; ++i) {
      const float top = 345 + static_cast<float>(i) * 42;
      draw_row_background(canvas, make_rect(14, top, 262, 39));
      draw_stat_change(canvas, card.changes[i], top + 26, 19);
    }
    return;
  }
  if (card.changes.empty()) {
    canvas.draw_text("A dud", {card_center_x, 388},
                     make_body_style(24, palette::muted_gray, TextAlignment::center));
    return;
  }
  const CardStatChange& change = card.changes.front();
  const bool is_new_level_below_max = card.current_level + 1 < card.definition->max_level;
  draw_footer_title(canvas, to_upper_ascii(change.label));
  draw_row_background(canvas, make_rect(14, 345, 262, 81));
  draw_stat_change(canvas, {"", change.current_value, change.new_value},
                   is_new_level_below_max ? 385 : 396, 30);
  if (!is_new_level_below_max) return;
  canvas.draw_text(
      std::format("{} at level {}", change.max_level_value, card.definition->max_level),
      {card_center_x, 412}, make_body_style(16, palette::muted_gray, TextAlignment::center));
}

}  // namespace

void draw_medallion(Canvas& canvas, const CardDescription& card, Vec2 center, float time_seconds) {
  const Color color = get_card_color(card);
  canvas.draw_sprite("ui/rays", {center, 1.15F, time_seconds * 0.15F}, to_additive(color, 0.3F));
  canvas.draw_glow(center, 100, to_additive(color, 0.45F));
  if (card.element) draw_element_particles(canvas, *card.element, center, time_seconds);
  const auto vertices = make_pentagon(center, 60);
  canvas.draw_outline(vertices, 7, palette::near_black);
  canvas.draw_polygon(vertices, make_vertical_gradient(darken_color(color, 0.76F)));
  canvas.draw_outline(vertices, 2.5F, color);
  canvas.draw_sprite(get_card_icon(canvas, *card.definition), {center + Vec2(0, 2), 3.2F},
                     lighten_color(color, 0.2F));
}

void draw_large_card(Canvas& canvas, const CardDescription& card, const Rules& rules,
                     std::string_view key_label, bool is_highlighted, float time_seconds) {
  const Color color = get_card_color(card);
  const Rect area{{}, large_card_size};
  canvas.draw_glow(area.get_center(), {340, 440},
                   to_additive(color, is_highlighted ? 0.75F : 0.25F));
  draw_panel(canvas, area, color, 18);
  canvas.draw_outline(make_chamfered_rect(area.expand_by(-7), 14), 1, apply_opacity(color, 0.3F));
  if (is_highlighted)
    canvas.draw_outline(make_chamfered_rect(area, 18), 3.5F, lighten_color(color, 0.6F));
  draw_medallion(canvas, card, {card_center_x, 96}, time_seconds);
  draw_badge(canvas, {card_center_x, 0}, format_level_badge_text(card), color);
  if (!key_label.empty()) draw_key_cap(canvas, {19, 30}, key_label);
  if (card.element) draw_element_icon(canvas, *card.element, {258, 32}, 1.4F);

  draw_fitted_text(canvas, to_upper_ascii(card.definition->title), {card_center_x, 196},
                   make_heading_style(36, palette::white, TextAlignment::center), 260);
  const std::string_view category = card.definition->max_level > 0 ? "upgrade" : "instant";
  canvas.draw_text(
      to_upper_ascii(card.element ? get_name(*card.element) : category), {card_center_x, 218},
      {.size = 15, .color = color, .alignment = TextAlignment::center, .letter_spacing = 3});
  draw_level_pips(canvas, {card_center_x, 238},
                  {card.current_level, card.definition->max_level, color, true, 8});
  const float text_y = !card.element && card.definition->max_level > 0 ? 288 : 274;
  draw_fitted_text(canvas, card.definition->description, {card_center_x, text_y},
                   make_body_style(card.element ? 17 : 19, lighten_color(palette::muted_gray, 0.3F),
                                   TextAlignment::center),
                   262);
  canvas.draw_line({22, 316}, {268, 316}, 1, apply_opacity(color, 0.35F));

  if (card.element) {
    draw_stat_change(canvas, card.changes.front(), 301, 20);
    if (card.reactions.empty()) {
      draw_potential_reactions(canvas, card, rules);
    } else {
      draw_card_reactions(canvas, card, rules);
    }
    return;
  }
  draw_card_changes(canvas, card);
}

void draw_compact_card(Canvas& canvas, const CardDescription& card, std::string_view key_label,
                       bool is_highlighted) {
  const Color color = get_card_color(card);
  const float center_x = compact_card_size.x / 2;
  draw_panel(canvas, {{}, compact_card_size}, is_highlighted ? lighten_color(color, 0.6F) : color);
  if (card.element) canvas.draw_sprite("ui/rays", {{center_x, 38}, 0.5F}, to_additive(color, 0.3F));
  canvas.draw_glow({center_x, 36}, 48, to_additive(color, 0.4F));
  canvas.draw_sprite(get_card_icon(canvas, *card.definition), {{center_x, 35}, 2.1F},
                     lighten_color(color, 0.3F));
  draw_key_cap(canvas, {8, 19}, key_label);
  if (card.element) draw_element_icon(canvas, *card.element, {122, 20}, 0.95F);
  draw_fitted_text(canvas, to_upper_ascii(card.definition->title), {center_x, 83},
                   make_heading_style(21, palette::white, TextAlignment::center), 130);
  draw_level_pips(canvas, {center_x, 97},
                  {card.current_level, card.definition->max_level, color, true});
  draw_fitted_text(canvas, card.summary, {center_x, 121},
                   {16, lighten_color(color, 0.3F), TextAlignment::center}, 136);
}

void draw_inventory_tiles(Canvas& canvas, const CardInventory& inventory, const Rules& rules,
                          const Rect& area, float tile_size) {
  Vec2 top_left = area.min;
  for (const std::size_t card_index : get_sorted_card_indices(inventory, rules)) {
    if (top_left.x + tile_size > area.max.x) top_left = {area.min.x, top_left.y + tile_size + 8};
    if (top_left.y + tile_size > area.max.y || !is_card_owned(inventory, rules, card_index)) return;
    const Rect tile = make_rect(top_left, Vec2(tile_size));
    draw_card_tile(canvas, inventory, rules, card_index, tile);
    if (inventory.card_levels[card_index] > 0) {
      canvas.draw_text(std::to_string(inventory.card_levels[card_index]), tile.max + Vec2(1, 2),
                       make_outlined_style(std::min(16.0F, tile_size * 0.62F), palette::white,
                                           TextAlignment::right));
    }
    top_left.x += tile_size + 8;
  }
}

void draw_inventory_list(Canvas& canvas, const CardInventory& inventory, const Rules& rules,
                         const Rect& area, std::size_t column_count) {
  constexpr std::size_t max_cell_count = 12;
  const std::vector<std::size_t> card_indices = get_sorted_card_indices(inventory, rules);
  const Vec2 cell_stride = (area.size() + 8.0F) / Vec2(column_count, max_cell_count / column_count);
  for (std::size_t i = 0; i < std::min(card_indices.size(), max_cell_count); ++i) {
    const CardDefinition& definition = rules.cards[card_indices[i]];
    const bool is_owned = is_card_owned(inventory, rules, card_indices[i]);
    const std::size_t row = i / column_count;
    const Rect cell =
        make_rect(area.min + cell_stride * Vec2(i % column_count, row), cell_stride - 8.0F);
    const Vec2 left_center{cell.min.x, cell.get_center().y};
    draw_row_background(canvas, cell);
    if (is_owned) {
      draw_card_tile(canvas, inventory, rules, card_indices[i],
                     Rect::from_center(left_center + Vec2(30, 0), {20, 20}));
    } else {
      canvas.draw_sprite(get_card_icon(canvas, definition), {left_center + Vec2(30, 0), 1.25F},
                         theme::disabled);
    }
    draw_fitted_text(canvas, definition.title, left_center + Vec2(62, -2),
                     {19, is_owned ? palette::white : lighten_color(theme::disabled, 0.15F)},
                     cell.size().x - 70);
    draw_level_pips(canvas, left_center + Vec2(92, 13),
                    {inventory.card_levels[card_indices[i]], definition.max_level,
                     get_owned_card_color(definition, inventory)});
  }
}

}  // namespace fivefold::ui
