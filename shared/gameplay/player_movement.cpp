#include "shared/gameplay/player_movement.hpp"

#include "shared/arena/arena.hpp"

namespace fivefold {
namespace {

void decrement_timer(Tick& remaining_ticks) { remaining_ticks = std::max(remaining_ticks - 1, 0); }

/// Returns at least 1, so that a timer is observably nonzero after it starts.
Tick to_timer_ticks(Seconds seconds) { return std::max(to_ticks(seconds), 1); }

bool is_pressed(AbilityTrigger trigger, const InputButtons& buttons) {
  return (trigger == AbilityTrigger::fire && buttons.fire) ||
         (trigger == AbilityTrigger::e && buttons.ability_e) ||
         (trigger == AbilityTrigger::q && buttons.ability_q);
}

bool has_reserve_ammo(const MotionState& motion, const WeaponDefinition& weapon) {
  const bool is_unlimited = weapon.reserve_ammo == 0;
  return is_unlimited || motion.reserve_ammo > 0;
}

bool is_magazine_empty(const MotionState& motion, const WeaponDefinition& weapon) {
  return weapon.magazine_size > 0 && motion.magazine_ammo == 0;
}

void update_reload(MotionState& motion, const WeaponDefinition& weapon) {
  if (motion.reload_remaining_ticks == 0) return;
  if (--motion.reload_remaining_ticks > 0) return;
  int round_count = weapon.magazine_size - motion.magazine_ammo;
  if (weapon.reserve_ammo > 0) {  // 0 means unlimited.
    round_count = std::min(round_count, motion.reserve_ammo);
    motion.reserve_ammo -= round_count;
  }
  motion.magazine_ammo += round_count;
}

bool try_start_reload(MotionState& motion, const WeaponDefinition& weapon, bool is_requested) {
  const bool should_reload = is_magazine_empty(motion, weapon) ||
                             (is_requested && motion.magazine_ammo < weapon.magazine_size);
  if (!should_reload || motion.reload_remaining_ticks > 0 || !has_reserve_ammo(motion, weapon))
    return false;
  motion.reload_remaining_ticks = to_timer_ticks(weapon.reload_seconds);
  return true;
}

bool try_start_dash(MotionState& motion, const InputFrame& input, const CharacterStats& stats,
                    const PlayerRules& player_rules) {
  if (!input.buttons.dash || motion.dash_remaining_ticks > 0 || motion.dash_cooldown_ticks > 0)
    return false;
  motion.dash_direction = normalize_or(input.get_movement(), to_direction(motion.facing_angle));
  motion.roll_direction = compute_roll_direction(motion.facing_angle, motion.dash_direction);
  motion.dash_remaining_ticks = to_timer_ticks(player_rules.dash_seconds);
  motion.dash_cooldown_ticks = to_timer_ticks(stats.dash_cooldown_seconds);
  return true;
}

std::bitset<max_ability_count> use_abilities(MotionState& motion, const InputButtons& buttons,
                                             const Loadout& loadout, const Rules& rules) {
  const WeaponDefinition& weapon = rules.weapons[motion.weapon_index];
  const bool is_reloading = motion.reload_remaining_ticks > 0;
  std::bitset<max_ability_count> used_abilities;
  for (std::size_t index = 0; index < rules.abilities.size(); ++index) {
    const AbilityDefinition& ability = rules.abilities[index];
    const bool is_weapon_ability = ability.delivery == AbilityDelivery::weapon;
    if (!loadout.is_ability_unlocked[index] || motion.ability_cooldown_ticks[index] > 0) continue;
    if (!is_pressed(ability.trigger, buttons)) continue;
    // Reloading blocks only the abilities that use the magazine or the fire button.
    if (is_reloading && (is_weapon_ability || ability.trigger == AbilityTrigger::fire)) continue;
    if (is_weapon_ability && is_magazine_empty(motion, weapon)) continue;

    if (is_weapon_ability && weapon.magazine_size > 0) --motion.magazine_ammo;
    motion.ability_cooldown_ticks[index] =
        to_timer_ticks(is_weapon_ability ? weapon.fire_interval_seconds : ability.cooldown_seconds);
    used_abilities.set(index);
  }
  return used_abilities;
}

void update_facing(MotionState& motion, const InputFrame& input, bool has_attacked) {
  const bool should_face_aim = has_attacked || input.buttons.fire || input.buttons.is_locked_on;
  const Vec2 direction = should_face_aim ? input.get_aim_offset() : input.get_movement();
  if (direction != Vec2{}) motion.facing_angle = to_angle(direction);
}

}  // namespace

PlayerActions simulate_player_input(MotionState& motion, const InputFrame& input,
                                    const Loadout& loadout, const Rules& rules,
                                    const Arena& arena) {
  const WeaponDefinition& weapon = rules.weapons[motion.weapon_index];
  decrement_timer(motion.dash_cooldown_ticks);
  for (Tick& cooldown_ticks : motion.ability_cooldown_ticks) decrement_timer(cooldown_ticks);
  update_reload(motion, weapon);

  PlayerActions actions{.weapon_index = motion.weapon_index};
  actions.has_started_reload = try_start_reload(motion, weapon, input.buttons.reload);
  actions.has_dashed = try_start_dash(motion, input, loadout.stats, rules.player);

  Vec2 velocity = input.get_movement() * loadout.stats.walk_speed;
  if (motion.dash_remaining_ticks > 0) {
    --motion.dash_remaining_ticks;
    velocity = motion.dash_direction * rules.player.dash_speed;
  } else {
    actions.used_abilities = use_abilities(motion, input.buttons, loadout, rules);
    update_facing(motion, input, actions.used_abilities.any());
  }
  motion.position =
      arena.move_and_slide(motion.position, velocity * tick_seconds, rules.player.radius);

  if (is_magazine_empty(motion, weapon) && !has_reserve_ammo(motion, weapon)) {
    equip_weapon(motion, rules.player.default_weapon_index, rules);
  }
  return actions;
}

void equip_weapon(MotionState& motion, DefinitionIndex weapon_index, const Rules& rules) {
  motion.weapon_index = weapon_index;
  motion.magazine_ammo = rules.weapons[weapon_index].magazine_size;
  motion.reserve_ammo = rules.weapons[weapon_index].reserve_ammo;
  motion.reload_remaining_ticks = 0;
}

RollDirection compute_roll_direction(float facing_angle, Vec2 dash_direction) {
  // Rounds an angle on an octant boundary to the clockwise octant despite floating-point error.
  constexpr float epsilon = 1e-5F;
  const float octant = wrap_angle(to_angle(dash_direction) - facing_angle) / (two_pi / 8);
  return static_cast<RollDirection>((static_cast<int>(std::floor(octant + 0.5F + epsilon)) + 8) %
                                    8);
}

}  // namespace fivefold
