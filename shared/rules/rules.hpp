// All gameplay parameters, as loaded from assets/rules/.
#pragma once

#include <vector>

#include "shared/rules/enemy_rules.hpp"
#include "shared/rules/player_rules.hpp"

namespace fivefold {

/// Maximum number of definitions in each list.
inline constexpr int max_ability_count = 8;
inline constexpr int max_weapon_count = 16;
inline constexpr int max_card_count = 64;
inline constexpr int max_reaction_count = 16;
inline constexpr int max_enemy_kind_count = 32;
inline constexpr int max_formation_count = 64;

struct MatchRules {
  /// Enables player-versus-player damage and respawning, and disables revives and team defeat.
  bool is_free_for_all = false;
  /// The run ends when the match clock reaches this value, as a victory in co-op. 0 means no limit.
  Seconds time_limit_seconds = 0;
  /// How long a corpse remains. Also the respawn delay and the duration of the `post_match` phase.
  Seconds corpse_seconds = 0;
  Seconds results_seconds = 0;     ///< Duration of the `cooldown` phase (the results screen).
  Seconds transition_seconds = 0;  ///< Duration of `entering_map`, `leaving_map` and `aborted`.
  Seconds reconnect_timeout_seconds = 0;  ///< How long a disconnected player's slot is reserved.
  Seconds spectate_delay_seconds = 0;     ///< From a player's death until they spectate a teammate.
  Seconds revive_seconds = 0;
  float revive_radius = 0;
  float revive_health_fraction = 0;  ///< Fraction of maximum health.
  /// Applies after a player joins, is revived or respawns. Also applies after a reconnection if the
  /// player was disconnected for at least this duration.
  Seconds spawn_invulnerability_seconds = 0;
};

/// Definitions are listed in order of their first appearance in the rules files.
struct Rules {
  MatchRules match;
  PlayerRules player;
  ProgressionRules progression;
  ElementRules elements;
  CrateRules crates;
  HordeRules horde;
  WaveRules waves;
  BossRules boss;
  SentryRules sentry;
  FlyerRules flyer;
  std::vector<AbilityDefinition> abilities;
  std::vector<WeaponDefinition> weapons;
  std::vector<CardDefinition> cards;
  std::vector<ReactionDefinition> reactions;
  std::vector<EnemyDefinition> enemies;
  std::vector<FormationDefinition> formations;
};

/// Returns the index of the reaction that `hit_element` triggers on a target with `aura`, or
/// std::nullopt if there is none.
std::optional<DefinitionIndex> find_reaction(const Rules& rules, Element aura, Element hit_element);

}  // namespace fivefold
