#include "client/ui/hud/tutorial_hints.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "client/ui/cards/card_description.hpp"
#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

using input::InputAction;

constexpr float text_hint_seconds = 7;          ///< Duration of a hint without actions.
constexpr float action_hint_seconds = 14;       ///< Timeout of a hint with actions.
constexpr float completed_hint_seconds = 1.5F;  ///< Remaining duration once an action is used.

void add_basic_hints(std::vector<TutorialHint>& hints, const Frame& frame, bool is_gamepad_active,
                     bool is_auto_fire_enabled) {
  if (is_gamepad_active) {
    hints.push_back({"sticks", "The left stick walks and the right stick aims"});
  } else {
    hints.push_back({"move",
                     "Walk",
                     {InputAction::move_up, InputAction::move_left, InputAction::move_down,
                      InputAction::move_right}});
  }
  if (!is_auto_fire_enabled)
    hints.push_back({"fire",
                     is_gamepad_active ? "Hold to fire" : "Aim with the mouse and hold to fire",
                     {InputAction::fire}});
  hints.push_back({"dash", "Dash out of trouble", {InputAction::dash}});
  if (!frame.drops.empty()) hints.push_back({"gems", "Collect gems to level up and draw cards"});
  if (!frame.local_player.offer.cards.empty()) {
    hints.push_back(
        {"cards",
         "Pick a card when you have a moment; picks are banked",
         {InputAction::pick_card_1, InputAction::pick_card_2, InputAction::pick_card_3}});
  }
}

void add_ability_and_weapon_hints(std::vector<TutorialHint>& hints, const Frame& frame) {
  const Rules& rules = *frame.rules;
  for (std::size_t ability_index = 0; ability_index < rules.abilities.size(); ++ability_index) {
    const AbilityDefinition& ability = rules.abilities[ability_index];
    if (!frame.loadout.is_ability_unlocked[ability_index]) continue;
    if (ability.trigger == AbilityTrigger::e)
      hints.push_back({"e", "Use your new ability", {InputAction::ability_e}});
    if (ability.trigger == AbilityTrigger::q)
      hints.push_back({"q", "Use your new ability", {InputAction::ability_q}});
  }
  const auto is_purchasable = [&](const CrateState& crate) {
    return crate.is_stocked && std::cmp_greater_equal(frame.local_player.gold, rules.crates.cost);
  };
  if (std::ranges::any_of(frame.crates, is_purchasable))
    hints.push_back({"crates", "You can afford a weapon: crates are brass on the map"});
  if (frame.local_player.motion.magazine_ammo <
      rules.weapons[frame.local_player.motion.weapon_index].magazine_size / 2) {
    hints.push_back({"reload", "Reload before the magazine runs dry", {InputAction::reload}});
  }
}

void add_element_hints(std::vector<TutorialHint>& hints, const Frame& frame) {
  const Rules& rules = *frame.rules;
  const std::vector<Element> unlocked_elements =
      collect_unlocked_elements(frame.local_player.inventory, rules);
  for (const Element aura_element : unlocked_elements) {
    if (std::ranges::contains(rules.elements.auras, aura_element)) {
      hints.push_back({"aura",
                       capitalize_first(get_name(aura_element)) +
                           " leaves an aura. Hit it with another element for a reaction",
                       {},
                       {aura_element}});
    }
    for (const Element hit_element : unlocked_elements) {
      const auto reaction_index = find_reaction(rules, aura_element, hit_element);
      if (!reaction_index) continue;
      const ReactionDefinition& reaction = rules.reactions[*reaction_index];
      hints.push_back({reaction.name,
                       std::format("{} and {} on one enemy make {}: {}",
                                   capitalize_first(get_name(aura_element)), get_name(hit_element),
                                   reaction.title, reaction.description),
                       {},
                       {aura_element, hit_element}});
    }
  }
}

void add_enemy_hints(std::vector<TutorialHint>& hints, const Frame& frame) {
  if (std::ranges::any_of(frame.actors, &ActorState::is_shielded)) {
    hints.push_back({"orbs", "The boss takes no damage until all of its orbs are broken"});
  }
  if (std::ranges::contains(frame.zones, invalid_player_id, &ZoneState::owner_id))
    hints.push_back({"zones", "Marked ground is about to burn"});
  const auto is_special = [&](const EnemyState& enemy) {
    return frame.rules->enemies[enemy.definition_index].is_special;
  };
  if (std::ranges::any_of(frame.horde, is_special)) {
    hints.push_back({"lock_on", "Lock on to the most dangerous enemy", {InputAction::lock_on}});
  }
}

/// Draws `hint` centered on the origin, shifted left if its right edge would exceed `max_x`.
void draw_hint_panel(UiContext& ui, const TutorialHint& hint, Color border_color, float max_x) {
  Canvas& canvas = ui.canvas;
  constexpr TextStyle style{21};
  float width =
      canvas.measure_text_width(hint.text, style) + static_cast<float>(hint.elements.size()) * 30;
  for (const InputAction action : hint.actions)
    width += measure_key_cap_width(canvas, ui.get_binding_label(action)) + 7;
  const auto transform_scope = canvas.push_transform({{std::min(0.0F, max_x - width / 2 - 26), 0}});
  draw_panel(canvas, Rect::from_center({}, {width / 2 + 26, 24}), border_color);
  Vec2 position{-width / 2 - 3, 0};
  for (const InputAction action : hint.actions)
    position.x += draw_key_cap(canvas, position, ui.get_binding_label(action)) + 7;
  for (const Element element : hint.elements) {
    draw_element_icon(canvas, element, position + Vec2(12, 0), 1.1F);
    position.x += 30;
  }
  canvas.draw_text(hint.text, position + Vec2(5, 7), style);
}

}  // namespace

std::optional<TutorialHint> find_next_hint(const Frame& frame, const ClientSettings& settings,
                                           bool is_gamepad_active) {
  std::vector<TutorialHint> hints;
  add_basic_hints(hints, frame, is_gamepad_active, settings.is_auto_fire_enabled);
  add_enemy_hints(hints, frame);
  add_ability_and_weapon_hints(hints, frame);
  add_element_hints(hints, frame);
  for (TutorialHint& hint : hints) {
    if (!settings.completed_hint_ids.contains(hint.id)) return std::move(hint);
  }
  return std::nullopt;
}

void TutorialHints::draw_current_hint(UiContext& ui, const Frame& frame, float max_x) {
  if (!current_hint_) {
    current_hint_ = find_next_hint(frame, ui.settings, ui.devices.is_gamepad_active());
    if (!current_hint_) return;
    age_seconds_ = 0;
    is_action_used_ = false;
    remaining_seconds_ = current_hint_->actions.empty() ? text_hint_seconds : action_hint_seconds;
  }
  age_seconds_ += ui.get_frame_seconds();
  remaining_seconds_ -= ui.get_frame_seconds();
  for (const InputAction action : current_hint_->actions) {
    if (ui.devices.is_down(ui.settings.bindings[action])) is_action_used_ = true;
  }
  if (is_action_used_) remaining_seconds_ = std::min(remaining_seconds_, completed_hint_seconds);
  const auto transform_scope = ui.canvas.push_transform(
      {{ui.get_center().x, ui.get_size().y - 166 - 10 * ease_out(age_seconds_, 0.3F)}},
      ease_out(age_seconds_, 0.3F) * ease_out(remaining_seconds_, 0.3F));
  draw_hint_panel(ui, *current_hint_,
                  is_action_used_ ? palette::health : lighten_color(palette::local_player),
                  max_x - ui.get_center().x);
  if (remaining_seconds_ > 0) return;
  ui.settings.completed_hint_ids.insert(current_hint_->id);
  current_hint_.reset();
}

}  // namespace fivefold::ui
