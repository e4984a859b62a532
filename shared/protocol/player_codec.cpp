#include "shared/protocol/player_codec.hpp"

#include <bit>
#include <tuple>

namespace fivefold::protocol {
namespace {

constexpr int max_ammo = 1 << 30;
constexpr float max_health = 1e9F;

void serialize_card_inventory(BitStream& stream, CardInventory& inventory, std::size_t card_count) {
  // Trailing zeros of `card_levels` are omitted.
  std::size_t serialized_card_count = max_card_count;
  while (serialized_card_count > 0 && inventory.card_levels[serialized_card_count - 1] == 0)
    --serialized_card_count;
  stream.serialize_ranged(serialized_card_count, 0, static_cast<std::int64_t>(card_count));
  for (std::size_t card_index = 0; card_index < serialized_card_count; ++card_index)
    stream.serialize_golomb(inventory.card_levels[card_index], 1);
  for (Element& element : inventory.ability_elements) serialize_element(stream, element);
}

/// Compares bit patterns, so that +0 and -0 are distinct.
void serialize_float_if_changed(BitStream& stream, float& value, float baseline, float min_value,
                                float max_value) {
  if (stream.serialize_condition(std::bit_cast<std::uint32_t>(value) !=
                                 std::bit_cast<std::uint32_t>(baseline))) {
    stream.serialize_float(value, min_value, max_value);
  } else {
    value = baseline;
  }
}

/// `input_count` is the number of inputs applied since `baseline`. Each input decrements the
/// timers, so a timer's predicted value is its baseline minus `input_count`.
void serialize_motion_state(BitStream& stream, MotionState& motion, const MotionState& baseline,
                            std::int64_t input_count, const Rules& rules) {
  const auto serialize_timer = [&](Tick& timer, Tick baseline_timer) {
    const auto predicted_timer = static_cast<Tick>(
        std::clamp<std::int64_t>(baseline_timer - input_count, 0, baseline_timer));
    serialize_if_changed(stream, timer, predicted_timer,
                         [&] { stream.serialize_golomb(timer, 4, max_tick); });
  };
  for (const int axis : {0, 1}) {
    serialize_float_if_changed(stream, motion.position[axis], baseline.position[axis],
                               min_coordinate, max_coordinate);
    serialize_float_if_changed(stream, motion.dash_direction[axis], baseline.dash_direction[axis],
                               -2, 2);
  }
  serialize_float_if_changed(stream, motion.facing_angle, baseline.facing_angle, -two_pi, two_pi);
  stream.serialize_enum(motion.roll_direction, RollDirection::forward_left);
  serialize_timer(motion.dash_remaining_ticks, baseline.dash_remaining_ticks);
  serialize_timer(motion.dash_cooldown_ticks, baseline.dash_cooldown_ticks);
  for (int ability_index = 0; ability_index < max_ability_count; ++ability_index) {
    serialize_timer(motion.ability_cooldown_ticks[ability_index],
                    baseline.ability_cooldown_ticks[ability_index]);
  }
  stream.serialize_index(motion.weapon_index, rules.weapons.size());
  stream.serialize_delta(motion.magazine_ammo, baseline.magazine_ammo, 0, 0, max_ammo);
  stream.serialize_delta(motion.reserve_ammo, baseline.reserve_ammo, 0, 0, max_ammo);
  serialize_timer(motion.reload_remaining_ticks, baseline.reload_remaining_ticks);
}

void serialize_offer(BitStream& stream, CardOffer& offer, const Rules& rules) {
  stream.serialize_fixed_width(offer.id);
  stream.serialize_list(offer.cards, cards_per_offer, [&](OfferedCard& card) {
    stream.serialize_index(card.card_index, rules.cards.size());
    serialize_element(stream, card.element);
  });
}

/// Ties the fields that rarely change between snapshots and share one change flag.
auto tie_discrete_player_fields(auto& player) {
  return std::tie(player.state, player.aura, player.weapon_index, player.roll_direction,
                  player.is_dashing, player.is_firing, player.is_reloading, player.is_locked_on,
                  player.is_shielded, player.is_disconnected, player.has_voted);
}

}  // namespace

void serialize_match_state(BitStream& stream, MatchState& match, const MatchState& baseline) {
  stream.serialize_enum(match.phase, MatchPhase::aborted);
  stream.serialize_enum(match.outcome, MatchOutcome::victory);
  stream.serialize_bool(match.is_paused);
  stream.serialize_delta(match.run_number, baseline.run_number, 0);
  stream.serialize_delta(match.world_tick, baseline.world_tick, 4, 0, max_tick);
  const std::int64_t world_tick_delta = match.world_tick - baseline.world_tick;
  stream.serialize_delta(match.elapsed_ticks, baseline.elapsed_ticks + world_tick_delta, 0, 0,
                         max_tick);
  stream.serialize_delta(match.countdown_ticks,
                         std::max<std::int64_t>(baseline.countdown_ticks - world_tick_delta, 0), 0,
                         0, max_tick);
  stream.serialize_delta(match.next_boss_tick, baseline.next_boss_tick, 0, 0, max_tick);
  stream.serialize_delta(match.enemy_count, baseline.enemy_count, 2);
}

void serialize_local_player(BitStream& stream, LocalPlayerState& local_player,
                            const LocalPlayerState& baseline, const Rules& rules) {
  serialize_player_id(stream, local_player.id);
  serialize_optional_player_id(stream, local_player.spectated_player_id);
  stream.serialize_delta(local_player.last_applied_input_sequence,
                         baseline.last_applied_input_sequence, 4);
  serialize_motion_state(
      stream, local_player.motion, baseline.motion,
      std::int64_t{local_player.last_applied_input_sequence} - baseline.last_applied_input_sequence,
      rules);
  serialize_if_changed(stream, local_player.inventory, baseline.inventory, [&] {
    serialize_card_inventory(stream, local_player.inventory, rules.cards.size());
  });
  serialize_fraction(stream, local_player.level_progress, baseline.level_progress);
  stream.serialize_delta(local_player.gold, baseline.gold, 0);
  stream.serialize_delta(local_player.pending_pick_count, baseline.pending_pick_count, 0);
  serialize_if_changed(stream, local_player.offer, baseline.offer,
                       [&] { serialize_offer(stream, local_player.offer, rules); });
  stream.serialize_delta(local_player.respawn_tick, baseline.respawn_tick, 0, 0, max_tick);
}

void serialize_player(BitStream& stream, PlayerState& player, const PlayerState& baseline,
                      const Rules& rules) {
  constexpr float health_step = 0.125F;
  serialize_position_delta(stream, player.position, baseline.position, 5);
  serialize_angle(stream, player.facing_angle, baseline.facing_angle);
  serialize_angle(stream, player.aim_angle, baseline.aim_angle);
  if (player.health > 0) player.health = std::max(player.health, health_step);
  stream.serialize_quantized_delta(player.health, baseline.health, 0, health_step, 0, max_health);
  serialize_fraction(stream, player.revive_progress, baseline.revive_progress);
  if (!stream.serialize_condition(tie_discrete_player_fields(player) !=
                                  tie_discrete_player_fields(baseline))) {
    tie_discrete_player_fields(player) = tie_discrete_player_fields(baseline);
    return;
  }
  stream.serialize_enum(player.state, CharacterState::dead);
  serialize_element(stream, player.aura);
  stream.serialize_index(player.weapon_index, rules.weapons.size());
  stream.serialize_enum(player.roll_direction, RollDirection::forward_left);
  for (bool* flag :
       {&player.is_dashing, &player.is_firing, &player.is_reloading, &player.is_locked_on,
        &player.is_shielded, &player.is_disconnected, &player.has_voted}) {
    stream.serialize_bool(*flag);
  }
}

void serialize_profile(BitStream& stream, PlayerProfile& profile, std::size_t card_count) {
  stream.serialize_text(profile.name, max_player_name_length);
  serialize_card_inventory(stream, profile.inventory, card_count);
  stream.serialize_golomb(profile.level, 4);
  stream.serialize_golomb(profile.kill_count, 8);
  stream.serialize_golomb(profile.elimination_count, 0);
  stream.serialize_golomb(profile.death_count, 0);
}

}  // namespace fivefold::protocol
