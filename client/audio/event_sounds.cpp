#include "client/audio/event_sounds.hpp"

namespace fivefold::audio {
namespace {

// A definition whose name matches no sound uses the sound of the most similar bundled definition.

std::string_view get_fallback_sound_name(const WeaponDefinition& weapon) {
  if (weapon.projectile.blast_radius > 0) return "rocket";
  if (weapon.pellet_count > 1) return "shotgun";
  if (weapon.projectile.speed > 0) return "rifle";
  return weapon.fire_interval_seconds < 0.15 ? "smg" : "pistol";
}

std::string_view get_fallback_sound_name(const ReactionDefinition& reaction) {
  if (reaction.blast_damage > 0) return "overload";
  if (reaction.damage_multiplier > 1) return "melt";
  return reaction.should_keep_aura ? "swirl" : "superconduct";
}

std::string_view get_fallback_sound_name(const AbilityDefinition& ability) {
  if (ability.delivery == AbilityDelivery::drone) return "drone";
  if (ability.delivery == AbilityDelivery::bomb) return "bomb";
  return ability.delivery == AbilityDelivery::pulse ? "pulse" : "bullet";
}

std::string_view get_fallback_sound_name(const EnemyDefinition& enemy) {
  if (enemy.attack == EnemyAttackKind::circle) return "circle";
  return enemy.attack == EnemyAttackKind::strip ? "strip" : "fireball";
}

/// Returns null if `index` is out of range.
template <class Definition>
const Definition* find_definition(const std::vector<Definition>& definitions, std::size_t index) {
  return index < definitions.size() ? &definitions[index] : nullptr;
}

class EventSoundEmitter {
 public:
  EventSoundEmitter(SpatialSoundBatch& batch, const Frame& frame, const GameEvent& event)
      : batch_(batch),
        rules_(*frame.rules),
        event_(event),
        is_local_player_(event.player_id == frame.local_player.id),
        // Attenuate other players' sounds, so that the local player's remain distinguishable.
        spatialization_(
            batch.spatialize_position(event.position)
                .scale_gain(is_local_player_ || event.player_id == invalid_player_id ? 1 : 0.5F)),
        min_gain_spatialization_(batch.spatialize_with_min_gain(event.position)) {}

  void add_sounds(float gem_semitones) {
    switch (event_.kind) {
      case EventKind::phase_changed:
        return;  // GameSoundGenerator detects this from MatchState, which includes the outcome.
      case EventKind::player_died:
        return batch_.add_sound("player", is_local_player_ ? "death" : "other_death",
                                min_gain_spatialization_);
      case EventKind::player_revived:
        return batch_.add_sound("player", "revive", min_gain_spatialization_);
      case EventKind::boss_spawned:
        return batch_.add_sound("boss", "arrival", min_gain_spatialization_);
      case EventKind::boss_died:
        return batch_.add_sound("boss", "death", min_gain_spatialization_);
      case EventKind::orb_destroyed:
        return batch_.add_sound("boss", "orb_down", min_gain_spatialization_, get_orb_semitones());
      case EventKind::orb_respawned:
        return batch_.add_sound("boss", "orb_back", min_gain_spatialization_, get_orb_semitones());
      case EventKind::formation_announced:
        return batch_.add_sound("match", "formation", min_gain_spatialization_);
      case EventKind::wave_started:
        return batch_.add_sound("match", "wave");
      case EventKind::leveled_up:
        return batch_.add_sound("progress", "level_up");
      case EventKind::card_offered:
        return batch_.add_sound("progress", "offer");
      case EventKind::card_picked:
        batch_.add_sound("progress", "pick");
        return add_element_sound({}, 0);
      case EventKind::player_damaged:
        return is_local_player_
                   ? batch_.add_sound("player", "hurt",
                                      {1, batch_.spatialize_with_min_gain(event_.end_position).pan})
                   : batch_.add_sound("player", "other_hurt", spatialization_);
      case EventKind::dash_started:
        return batch_.add_sound("player", "dash", spatialization_);
      case EventKind::reload_started:
        return batch_.add_sound("player", "reload", spatialization_);
      case EventKind::crate_opened:
        return batch_.add_sound("pickup", "crate", spatialization_);
      case EventKind::ability_used:
        return add_ability_sound();
      case EventKind::hitscan_fired:
        return batch_.add_sound("impact", "wall",
                                batch_.spatialize_position(event_.end_position)
                                    .scale_gain(is_local_player_ ? 0.6F : 0.3F));
      case EventKind::explosion:
        return add_explosion_sound();
      case EventKind::projectile_ended:
        return add_projectile_impact_sound();
      case EventKind::enemy_attacked:
        return add_definition_sound("enemy",
                                    find_definition(rules_.enemies, event_.definition_index),
                                    batch_.spatialize_position(event_.position));
      case EventKind::actor_attacked:
        return add_actor_attack_sound();
      case EventKind::actor_died:
        return add_actor_death_sound();
      case EventKind::reaction_triggered:
        return add_definition_sound("reaction",
                                    find_definition(rules_.reactions, event_.definition_index),
                                    spatialization_);
      case EventKind::enemy_died:
        return add_enemy_death_sound();
      case EventKind::damage_dealt:
        return batch_.add_sound("impact", event_.amount > 0 ? "hit" : "shield", spatialization_);
      case EventKind::drop_collected:
        return add_pickup_sound(gem_semitones);
      case EventKind::pack_spawned:
      case EventKind::sentry_spawned:
      case EventKind::formation_spawned:
        return;  // Server-only events.
    }
  }

 private:
  template <class Definition>
  void add_definition_sound(std::string_view group, const Definition* definition,
                            Spatialization spatialization) {
    if (definition == nullptr) return;
    batch_.add_sound(group,
                     batch_.has_sound(group, definition->name)
                         ? definition->name
                         : get_fallback_sound_name(*definition),
                     spatialization);
  }

  /// Adds the sound of `event_.element`, layered over the sound of the attack or card.
  void add_element_sound(Spatialization spatialization, float semitones) {
    if (event_.element == Element::physical) return;
    batch_.add_sound("element", get_name(event_.element), spatialization, semitones);
  }

  /// Returns the transposition for the orb; a boss's three orbs form a minor triad.
  float get_orb_semitones() const {
    constexpr std::array<float, orbs_per_boss> chord{0, 3, 7};
    return chord[event_.definition_index % chord.size()];
  }

  void add_ability_sound() {
    const AbilityDefinition* ability = find_definition(rules_.abilities, event_.definition_index);
    if (ability == nullptr) return;
    if (ability->delivery == AbilityDelivery::weapon) {
      add_definition_sound("weapon", find_definition(rules_.weapons, event_.subject_id),
                           spatialization_);
      add_element_sound(spatialization_.scale_gain(0.4F), 3);
    } else {
      add_definition_sound("ability", ability, spatialization_);
      add_element_sound(
          spatialization_.scale_gain(ability->delivery == AbilityDelivery::drone ? 0.5F : 1), 0);
    }
  }

  void add_explosion_sound() {
    const AbilityDefinition* ability = find_definition(rules_.abilities, event_.definition_index);
    if (ability == nullptr) return;
    // An ability with `pulse` delivery emits both an `ability_used` and an `explosion` event. Both
    // request the same sound, so that it plays once regardless of their order.
    if (ability->delivery == AbilityDelivery::pulse)
      return add_definition_sound("ability", ability, spatialization_);
    batch_.add_sound("impact", ability->delivery == AbilityDelivery::drone ? "burst" : "explosion",
                     spatialization_);
    add_element_sound(spatialization_.scale_gain(0.7F), -5);
  }

  void add_projectile_impact_sound() {
    if (event_.player_id == invalid_player_id)
      return batch_.add_sound("enemy", "fizzle", spatialization_);
    batch_.add_sound("impact", event_.count > 0 ? "body" : "wall", spatialization_);
  }

  void add_actor_attack_sound() {
    const auto pose = static_cast<ActorPose>(event_.definition_index);
    if (pose == ActorPose::slam) return batch_.add_sound("boss", "slam", spatialization_);
    batch_.add_sound("enemy", pose == ActorPose::volley ? "fireball" : "swing", spatialization_);
  }

  void add_actor_death_sound() {
    // Bosses and orbs are handled by the `boss_died` and `orb_destroyed` events.
    const auto kind = static_cast<ActorKind>(event_.definition_index);
    if (kind == ActorKind::sentry) batch_.add_sound("death", "sentry", spatialization_);
    if (kind == ActorKind::flyer) batch_.add_sound("death", "flyer", spatialization_);
  }

  void add_enemy_death_sound() {
    const EnemyDefinition* enemy = find_definition(rules_.enemies, event_.definition_index);
    if (enemy != nullptr)
      batch_.add_sound("death", enemy->is_special ? "special" : "common", spatialization_);
  }

  void add_pickup_sound(float gem_semitones) {
    const auto kind = static_cast<DropKind>(event_.definition_index);
    if (kind == DropKind::experience)
      batch_.add_sound("pickup", "gem", spatialization_, is_local_player_ ? gem_semitones : 0);
    if (kind == DropKind::gold) batch_.add_sound("pickup", "gold", spatialization_);
    if (kind == DropKind::ammunition) batch_.add_sound("pickup", "ammunition", spatialization_);
  }

  SpatialSoundBatch& batch_;
  const Rules& rules_;
  const GameEvent& event_;
  bool is_local_player_;
  Spatialization spatialization_;
  Spatialization min_gain_spatialization_;  ///< For sounds that must be audible at any distance.
};

}  // namespace

void add_event_sounds(SpatialSoundBatch& batch, const Frame& frame, const GameEvent& event,
                      float gem_semitones) {
  EventSoundEmitter(batch, frame, event).add_sounds(gem_semitones);
}

}  // namespace fivefold::audio
