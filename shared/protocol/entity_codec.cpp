#include "shared/protocol/entity_codec.hpp"

#include <tuple>
#include <utility>

#include "shared/game_state/snapshot.hpp"
#include "shared/protocol/player_codec.hpp"

namespace fivefold::protocol {
namespace {

constexpr float max_radius = 32000;
constexpr float max_damage = 1e12F;
constexpr std::size_t unrestricted_index_count = 256;
/// Golomb order for a coordinate anywhere in the view, at a quantization step of 1 unit.
constexpr int view_golomb_order = 11;

void serialize_radius(BitStream& stream, float& radius) {
  stream.serialize_quantized_delta(radius, 0, 6, 0.5F, 0, max_radius);
}

/// Serializes `end_tick` as a duration from `start_tick` of at least `min_duration` ticks.
void serialize_end_tick(BitStream& stream, Tick& end_tick, Tick start_tick, Tick min_duration) {
  constexpr Tick max_duration = 1 << 24;
  auto extra_ticks = static_cast<Tick>(
      std::clamp<std::int64_t>(std::int64_t{end_tick} - start_tick, min_duration, max_duration) -
      min_duration);
  stream.serialize_golomb(extra_ticks, 6, max_duration - min_duration);
  end_tick = start_tick + min_duration + extra_ticks;
}

std::size_t get_variant_count(ActorKind kind, const Rules& rules) {
  switch (kind) {
    case ActorKind::orb:
      return orbs_per_boss;
    case ActorKind::sentry:
      return rules.sentry.variant_count;
    case ActorKind::flyer:
      return rules.formations.size();
    default:
      return unrestricted_index_count;
  }
}

auto tie_discrete_actor_fields(auto& actor) {
  return std::tie(actor.kind, actor.variant, actor.boss_id, actor.aura, actor.pose,
                  actor.pose_start_tick, actor.is_shielded, actor.is_alerted);
}

auto tie_appearance_fields(auto& projectile) {
  return std::tie(projectile.owner_id, projectile.ability_index, projectile.weapon_index,
                  projectile.element, projectile.radius);
}

template <class Enum>
constexpr std::size_t get_enumerator_count(Enum last_enumerator) {
  return std::size_t{std::to_underlying(last_enumerator)} + 1;
}

/// Returns the exclusive upper bound of `GameEvent::definition_index` for an event of `kind`.
std::size_t get_definition_count(EventKind kind, const Rules& rules) {
  using enum EventKind;
  switch (kind) {
    case phase_changed:
      return match_phase_names.size();
    case orb_destroyed:
    case orb_respawned:
      return orbs_per_boss;
    case formation_announced:
      return rules.formations.size();
    case card_picked:
      return rules.cards.size();
    case reload_started:
    case crate_opened:
    case hitscan_fired:
      return rules.weapons.size();
    case ability_used:
    case explosion:
      return rules.abilities.size();
    case enemy_attacked:
    case enemy_died:
      return rules.enemies.size();
    case actor_attacked:
      return get_enumerator_count(ActorPose::dead);
    case actor_died:
      return get_enumerator_count(ActorKind::flyer);
    case reaction_triggered:
      return rules.reactions.size();
    case drop_collected:
      return get_enumerator_count(DropKind::ammunition);
    default:
      return unrestricted_index_count;
  }
}

/// Returns whether the player, weapon and enemy slot references that `event.kind` requires are
/// valid.
bool has_valid_references(const GameEvent& event, const Rules& rules) {
  using enum EventKind;
  switch (event.kind) {
    case player_died:
      return event.player_id != invalid_player_id && event.subject_id <= invalid_player_id;
    case ability_used:
      return event.player_id != invalid_player_id && event.subject_id < rules.weapons.size();
    case player_revived:
    case player_damaged:
    case dash_started:
    case reload_started:
    case crate_opened:
    case hitscan_fired:
      return event.player_id != invalid_player_id;
    case enemy_attacked:
    case enemy_died:
      return event.subject_id < max_enemy_slot_count;
    default:
      return true;
  }
}

}  // namespace

void serialize_actor(BitStream& stream, ActorState& actor, const ActorState* baseline,
                     const CodecContext& context) {
  const ActorState reference =
      baseline ? *baseline
               : ActorState{.position = context.origin.view_center, .health_fraction = 1};
  serialize_position_delta(stream, actor.position, reference.position,
                           baseline ? 6 : view_golomb_order);
  serialize_angle(stream, actor.facing_angle, reference.facing_angle);
  serialize_fraction(stream, actor.health_fraction, reference.health_fraction);
  if (!stream.serialize_condition(tie_discrete_actor_fields(actor) !=
                                  tie_discrete_actor_fields(reference))) {
    tie_discrete_actor_fields(actor) = tie_discrete_actor_fields(reference);
    return;
  }
  stream.serialize_enum(actor.kind, ActorKind::flyer);
  stream.serialize_index(actor.variant, get_variant_count(actor.kind, context.rules));
  serialize_if_changed(stream, actor.boss_id, reference.boss_id,
                       [&] { stream.serialize_delta(actor.boss_id, actor.id, 2); });
  serialize_element(stream, actor.aura);
  stream.serialize_enum(actor.pose, ActorPose::dead);
  serialize_tick_delta(stream, actor.pose_start_tick, context.origin.world_tick, 4);
  stream.serialize_bool(actor.is_shielded);
  stream.serialize_bool(actor.is_alerted);
}

void serialize_entry(BitStream& stream, EntityId& id, const EntityId& previous,
                     const CodecContext& /*context*/) {
  stream.serialize_delta(id, previous, previous == 0 ? 14 : 4);
}

void serialize_entry(BitStream& stream, ProjectileState& projectile,
                     const ProjectileState& previous, const CodecContext& context) {
  serialize_entry(stream, projectile.id, previous.id, context);
  if (stream.serialize_condition(tie_appearance_fields(projectile) !=
                                 tie_appearance_fields(previous))) {
    serialize_optional_player_id(stream, projectile.owner_id);
    stream.serialize_index(projectile.ability_index, context.rules.abilities.size());
    stream.serialize_index(projectile.weapon_index, context.rules.weapons.size());
    serialize_element(stream, projectile.element);
    serialize_radius(stream, projectile.radius);
  } else {
    tie_appearance_fields(projectile) = tie_appearance_fields(previous);
  }
  serialize_position_delta(stream, projectile.from, context.origin.view_center, view_golomb_order);
  serialize_position_delta(stream, projectile.to, projectile.from, view_golomb_order);
  serialize_tick_delta(stream, projectile.fire_tick, context.origin.world_tick, 2);
  serialize_end_tick(stream, projectile.end_tick, projectile.fire_tick, 1);
}

void serialize_entry(BitStream& stream, ZoneState& zone, const ZoneState& previous,
                     const CodecContext& context) {
  serialize_entry(stream, zone.id, previous.id, context);
  serialize_if_changed(stream, zone.owner_id, previous.owner_id,
                       [&] { serialize_optional_player_id(stream, zone.owner_id); });
  serialize_element(stream, zone.element);
  serialize_position_delta(stream, zone.from, context.origin.view_center, view_golomb_order);
  if (stream.serialize_condition(zone.to != zone.from)) {
    serialize_position_delta(stream, zone.to, zone.from, view_golomb_order);
  } else {
    zone.to = zone.from;
  }
  serialize_if_changed(stream, zone.radius, previous.radius,
                       [&] { serialize_radius(stream, zone.radius); });
  serialize_tick_delta(stream, zone.warning_tick, context.origin.world_tick, 2);
  serialize_end_tick(stream, zone.activation_tick, zone.warning_tick, 0);
  serialize_end_tick(stream, zone.end_tick, zone.activation_tick, 0);
}

void serialize_entry(BitStream& stream, DropState& drop, const DropState& previous,
                     const CodecContext& context) {
  serialize_entry(stream, drop.id, previous.id, context);
  stream.serialize_enum(drop.kind, DropKind::ammunition);
  stream.serialize_ranged(drop.size_tier, 0, DropState::max_size_tier);
  serialize_position_delta(stream, drop.position, context.origin.view_center, view_golomb_order - 2,
                           4);
}

void serialize_entry(BitStream& stream, CrateState& crate, const CrateState& previous,
                     const CodecContext& context) {
  serialize_entry(stream, crate.id, previous.id, context);
  serialize_position_delta(stream, crate.position, context.origin.view_center, view_golomb_order);
  stream.serialize_index(crate.weapon_index, context.rules.weapons.size());
  stream.serialize_bool(crate.is_stocked);
}

void serialize_entry(BitStream& stream, PlayerProfile& profile, const PlayerProfile& /*previous*/,
                     const CodecContext& context) {
  serialize_player_id(stream, profile.id);
  serialize_profile(stream, profile, context.rules.cards.size());
}

void serialize_entry(BitStream& stream, MinimapRow& row, const MinimapRow& /*previous*/,
                     const CodecContext& /*context*/) {
  stream.serialize_index(row.id, std::tuple_size_v<MinimapGrid>);
  stream.serialize_fixed_width(row.cell_mask);
}

void serialize_entry(BitStream& stream, TimedEvent& timed_event, const TimedEvent& previous,
                     const CodecContext& context) {
  constexpr float amount_step = 0.5F;
  GameEvent& event = timed_event.event;
  const GameEvent& previous_event = previous.event;
  Tick age_ticks = context.origin.tick - timed_event.tick;
  stream.serialize_golomb(age_ticks, 1, context.origin.tick);
  timed_event.tick = context.origin.tick - age_ticks;

  serialize_if_changed(stream, event.kind, previous_event.kind,
                       [&] { stream.serialize_enum(event.kind, EventKind::drop_collected); });
  serialize_if_changed(stream, event.player_id, previous_event.player_id,
                       [&] { serialize_optional_player_id(stream, event.player_id); });
  serialize_if_changed(stream, event.definition_index, previous_event.definition_index,
                       [&] { stream.serialize_golomb(event.definition_index, 1); });
  serialize_if_changed(stream, event.element, previous_event.element,
                       [&] { serialize_element(stream, event.element); });
  serialize_if_changed(stream, event.subject_id, {},
                       [&] { stream.serialize_golomb(event.subject_id, 12); });
  stream.serialize_golomb(event.count, 0);
  serialize_if_changed(stream, event.amount, {}, [&] {
    const bool is_damage =
        event.kind == EventKind::damage_dealt || event.kind == EventKind::player_damaged;
    stream.serialize_quantized_delta(event.amount, 0, 8, amount_step, amount_step,
                                     is_damage ? max_damage : max_radius);
  });
  serialize_position_delta(stream, event.position, context.origin.view_center,
                           view_golomb_order - 2, 2);
  serialize_if_changed(stream, event.end_position, {}, [&] {
    serialize_position_delta(stream, event.end_position, event.position, 8, 2);
  });
  stream.validate_condition(event.definition_index <
                            get_definition_count(event.kind, context.rules));
  stream.validate_condition(has_valid_references(event, context.rules));
}

}  // namespace fivefold::protocol
