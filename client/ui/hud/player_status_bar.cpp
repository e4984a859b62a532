#include "client/ui/hud/player_status_bar.hpp"

#include <format>

#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

using input::InputAction;

constexpr float slot_size = 72;
constexpr float slot_stride = 92;
constexpr float low_health_fraction = 0.3F;

struct AbilitySlotView {
  std::string_view icon_name;
  std::optional<Element> element;
  bool is_unlocked = true;
  int level = 0;
  int max_level = 0;
  std::string key_label;
  Tick remaining_cooldown_ticks = 0;
  Seconds cooldown_seconds = 0;
};

/// Sets the icon, level and maximum level of `slot` from the first card definition that satisfies
/// `matches_card`.
template <class CardPredicate>
void apply_card_to_slot(AbilitySlotView& slot, const Frame& frame, CardPredicate matches_card) {
  const std::vector<CardDefinition>& cards = frame.rules->cards;
  const auto card = std::ranges::find_if(cards, matches_card);
  if (card == cards.end()) return;
  slot.icon_name = card->icon_name;
  slot.level = frame.local_player.inventory.card_levels[card - cards.begin()];
  slot.max_level = card->max_level;
}

AbilitySlotView make_ability_slot(const UiContext& ui, const Frame& frame,
                                  std::size_t ability_index) {
  const AbilityDefinition& definition = frame.rules->abilities[ability_index];
  AbilitySlotView slot{definition.name,
                       frame.local_player.inventory.ability_elements[ability_index],
                       frame.loadout.is_ability_unlocked[ability_index]};
  apply_card_to_slot(
      slot, frame, [&](const CardDefinition& card) { return card.ability_index == ability_index; });
  if (definition.delivery == AbilityDelivery::weapon)
    slot.key_label = ui.get_binding_label(InputAction::fire);
  if (definition.trigger == AbilityTrigger::e || definition.trigger == AbilityTrigger::q) {
    slot.key_label = ui.get_binding_label(
        definition.trigger == AbilityTrigger::e ? InputAction::ability_e : InputAction::ability_q);
    slot.remaining_cooldown_ticks = frame.local_player.motion.ability_cooldown_ticks[ability_index];
    slot.cooldown_seconds = definition.cooldown_seconds;
  }
  return slot;
}

AbilitySlotView make_dash_slot(const UiContext& ui, const Frame& frame) {
  AbilitySlotView slot{.icon_name = "dash",
                       .key_label = ui.get_binding_label(InputAction::dash),
                       .remaining_cooldown_ticks = frame.local_player.motion.dash_cooldown_ticks,
                       .cooldown_seconds = frame.loadout.stats.dash_cooldown_seconds};
  apply_card_to_slot(slot, frame, [](const CardDefinition& card) {
    return card.stats_per_level.dash_cooldown_seconds < 0;
  });
  return slot;
}

void draw_ability_slot(Canvas& canvas, const AbilitySlotView& slot, Vec2 top_left,
                       float flash_intensity) {
  const Rect area = make_rect(top_left, Vec2(slot_size));
  const Vec2 center = area.get_center();
  const Sprite& icon = canvas.get_atlas().get_sprite_or_fallback("icon", slot.icon_name);
  if (!slot.is_unlocked) {
    draw_panel(canvas, area, theme::disabled);
    canvas.draw_sprite(icon, {center, 1.9F}, theme::disabled);
    canvas.draw_text("LOCKED", center + Vec2(0, 57),
                     {14, darken_color(palette::muted_gray, 0.2F), TextAlignment::center});
    return;
  }
  const Color color = slot.element ? get_element_color(*slot.element) : palette::muted_gray;
  const bool is_on_cooldown = slot.remaining_cooldown_ticks > 0;
  draw_panel(canvas, area, is_on_cooldown ? darken_color(color, 0.35F) : color);
  canvas.draw_glow(center, 38, to_additive(color, is_on_cooldown ? 0.12F : 0.4F));
  canvas.draw_sprite(icon, {center, 2.1F},
                     is_on_cooldown ? darken_color(color, 0.6F) : lighten_color(color, 0.3F));
  if (is_on_cooldown) {
    const auto cooldown_progress = static_cast<float>(
        1 - to_seconds(slot.remaining_cooldown_ticks) /
                std::max(slot.cooldown_seconds, to_seconds(slot.remaining_cooldown_ticks)));
    canvas.draw_disc(center, 28, apply_opacity(palette::near_black, 0.45F));
    canvas.draw_arc(center, 28, -pi / 2, two_pi * cooldown_progress, 3.5F, color);
    canvas.draw_text(std::to_string(ceil_to_seconds(slot.remaining_cooldown_ticks)),
                     center + Vec2(0, 12),
                     make_heading_style(34, palette::white, TextAlignment::center));
  } else if (flash_intensity > 0) {
    canvas.draw_polygon(make_chamfered_rect(area, 10),
                        to_additive(lighten_color(color), flash_intensity * 0.6F));
  }
  if (slot.element) {
    const Vec2 badge_center = top_left + Vec2(68, 4);
    canvas.draw_disc(badge_center, 13, palette::near_black);
    canvas.draw_ring(badge_center, 13, 1.5F, color);
    draw_element_icon(canvas, *slot.element, badge_center, 0.85F);
  }
  draw_level_pips(canvas, center + Vec2(0, 51), {slot.level, slot.max_level, color});
  if (!slot.key_label.empty()) draw_key_cap(canvas, top_left - Vec2(4, 0), slot.key_label);
}

void draw_weapon_panel(Canvas& canvas, const Frame& frame) {
  const MotionState& motion = frame.local_player.motion;
  const WeaponDefinition& weapon = frame.rules->weapons[motion.weapon_index];
  draw_panel(canvas, make_rect(0, 0, 176, 92));
  canvas.draw_sprite(canvas.get_atlas().get_sprite_or_fallback("weapon", weapon.name),
                     {{26, 24}, 1.3F});
  draw_fitted_text(canvas, to_upper_ascii(weapon.title), {162, 28},
                   {17, palette::muted_gray, TextAlignment::right}, 90);

  const Rect ammo_bar_area = make_rect(14, 75, 148, 8);
  const Color color = palette::element_colors[get_index(Element::fire)];
  if (motion.reload_remaining_ticks > 0) {
    canvas.draw_text("RELOADING", {14, 64}, make_heading_style(21, theme::highlight));
    const auto remaining_fraction = static_cast<float>(to_seconds(motion.reload_remaining_ticks) /
                                                       std::max(weapon.reload_seconds, 0.01));
    draw_progress_bar(canvas, ammo_bar_area, {1 - remaining_fraction, palette::bone});
  } else if (weapon.magazine_size == 0) {
    canvas.draw_text("ENDLESS", {14, 64}, make_heading_style(21, palette::bone));
    draw_progress_bar(canvas, ammo_bar_area, {1, color});
  } else {
    const float ammo_fraction =
        static_cast<float>(motion.magazine_ammo) / static_cast<float>(weapon.magazine_size);
    const float width = canvas.draw_text(
        std::to_string(motion.magazine_ammo), {14, 67},
        make_heading_style(34, ammo_fraction < 0.25F ? theme::warning : palette::white));
    canvas.draw_text(std::format("/ {}", weapon.magazine_size), {20 + width, 66},
                     {18, palette::muted_gray});
    canvas.draw_text(
        weapon.reserve_ammo > 0 ? std::to_string(motion.reserve_ammo) : "∞", {162, 66},
        {weapon.reserve_ammo > 0 ? 20.0F : 28.0F, palette::bone, TextAlignment::right});
    draw_progress_bar(canvas, ammo_bar_area,
                      {ammo_fraction, color, std::min(weapon.magazine_size, 50)});
  }
}

}  // namespace

Rect PlayerStatusBar::draw_status_bar(UiContext& ui, const Frame& frame) {
  Canvas& canvas = ui.canvas;
  const float top = ui.get_size().y - 112;
  canvas.draw_rect({{0, top - 60}, ui.get_size()},
                   {palette::transparent, apply_opacity(palette::near_black, 0.9F)});
  draw_health_panel(ui, frame);

  const std::size_t ability_count = frame.rules->abilities.size();
  const float slots_width = static_cast<float>(ability_count) * slot_stride + slot_size;
  Vec2 top_left{std::max(640.0F, ui.get_center().x - slots_width / 2), top};
  {
    const auto transform_scope = canvas.push_transform({top_left - Vec2(204, 0)});
    draw_weapon_panel(canvas, frame);
  }
  for (std::size_t slot_index = 0; slot_index <= ability_count;
       ++slot_index, top_left.x += slot_stride) {
    const AbilitySlotView slot = slot_index < ability_count
                                     ? make_ability_slot(ui, frame, slot_index)
                                     : make_dash_slot(ui, frame);
    ready_flash_intensities_[slot_index] =
        slot.remaining_cooldown_ticks > 0
            ? 1
            : ready_flash_intensities_[slot_index] - ui.get_frame_seconds() * 3;
    draw_ability_slot(canvas, slot, top_left, ready_flash_intensities_[slot_index]);
  }
  return {{0, top - 14}, {top_left.x, ui.get_size().y}};
}

void PlayerStatusBar::draw_health_panel(UiContext& ui, const Frame& frame) {
  Canvas& canvas = ui.canvas;
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  const PlayerProfile* profile = find_by_id(frame.profiles, frame.local_player.id);
  if (local_player == nullptr || profile == nullptr) return;
  const float max_health = frame.loadout.stats.max_health;
  const float health_fraction = local_player->health / max_health;
  trailing_health_fraction_ = std::max(
      health_fraction,
      trailing_health_fraction_ -
          ui.get_frame_seconds() * (0.15F + 2 * (trailing_health_fraction_ - health_fraction)));
  const bool is_health_low = health_fraction < low_health_fraction;

  const auto transform_scope = canvas.push_transform({{20, ui.get_size().y - 112}});
  draw_panel(canvas, make_rect(0, 0, 400, 92),
             is_health_low ? lerp_color(theme::border, palette::damage, ui.compute_pulse(1.5F))
                           : theme::border);
  draw_portrait(
      canvas, {52, 46}, 58,
      local_player->state == CharacterState::dead ? theme::disabled : palette::local_player);
  draw_progress_bar(canvas, make_rect(120, 16, 262, 28),
                    {health_fraction, is_health_low ? palette::damage : palette::health, 8,
                     trailing_health_fraction_});
  canvas.draw_text(
      std::format("{:.0f} / {:.0f}", std::ceil(local_player->health), std::ceil(max_health)),
      {130, 37.5F},
      health_fraction > 0.45F ? TextStyle{21, palette::near_black} : make_outlined_style(21));
  canvas.draw_sprite("drop/coin", {{132, 68}, 1.7F});
  canvas.draw_text(format_thousands(frame.local_player.gold), {150, 77},
                   make_heading_style(26, palette::gold));
  const float width = canvas.draw_text(format_thousands(profile->kill_count), {382, 75},
                                       {21, palette::muted_gray, TextAlignment::right});
  canvas.draw_sprite("icon/skull", {{366 - width, 68}, 0.85F}, palette::muted_gray);
}

}  // namespace fivefold::ui
