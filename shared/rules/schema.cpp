// The keys of the rules files and their ranges. docs/rules-files.md documents each key.
#include "shared/rules/schema.hpp"

namespace fivefold::rules_file {
namespace {

constexpr ValueRange fraction_range{0, 1};
constexpr ValueRange factor_range{0, 100};
constexpr ValueRange amount_range{0, 1e6};  ///< Damage, experience or gold.
constexpr ValueRange health_range{1, 1e9};
constexpr ValueRange distance_range{0, 10000};
constexpr ValueRange radius_range{0, 3000};
constexpr ValueRange speed_range{0, 3000};
constexpr ValueRange horde_speed_range{0, 900};  ///< Crowd steering is stable up to this speed.
constexpr ValueRange duration_range{0, 600};
constexpr ValueRange interval_range{0.02, 600};  ///< At least one tick.
constexpr ValueRange match_time_range{0, 1e6};   ///< A match time or a long interval.
constexpr ValueRange growth_range{1, 2};

constexpr auto required = KeyPresence::required;
constexpr auto optional = KeyPresence::optional;

constexpr std::array<std::string_view, 4> trigger_names{"fire", "e", "q", "timer"};
constexpr std::array<std::string_view, 5> delivery_names{"weapon", "bullet", "drone", "bomb",
                                                         "pulse"};
constexpr std::array<std::string_view, 4> enemy_attack_names{"none", "fireball", "circle", "strip"};

void read_fields(const TableReader& reader, ProjectileDefinition& projectile) {
  reader.read_number("damage", projectile.damage, amount_range);
  reader.read_number("speed", projectile.speed, {0, 20000});
  reader.read_number("range", projectile.range, distance_range);
  reader.read_number("radius", projectile.radius, {0, 500});
  reader.read_number("blast_radius", projectile.blast_radius, radius_range);
}

void read_fields(const TableReader& reader, ZoneDefinition& zone) {
  reader.read_number("damage", zone.damage, amount_range);
  reader.read_number("radius", zone.radius, radius_range);
  reader.read_number("length", zone.length, distance_range);
  reader.read_number("warning", zone.warning_seconds, {0, 60});
  reader.read_number("duration", zone.duration_seconds, {0, 60});
  reader.read_number("pulse_interval", zone.damage_interval_seconds, {0, 60});
}

void read_fields(const TableReader& reader, BodyDefinition& body, double max_radius,
                 ValueRange body_speed_range = speed_range) {
  reader.read_number("radius", body.radius, {10, max_radius});
  reader.read_number("health", body.health, health_range);
  reader.read_number("speed", body.speed, body_speed_range);
  reader.read_number("contact_damage", body.contact_damage, amount_range);
  reader.read_number("experience", body.experience, amount_range);
}

void read_fields(const TableReader& reader, MeleeDefinition& melee) {
  reader.read_number("damage", melee.damage, amount_range);
  reader.read_number("reach", melee.range, radius_range);
  reader.read_number("arc", melee.arc_degrees, {0, 360});
  reader.read_number("windup", melee.windup_seconds, interval_range);
  reader.read_number("recovery", melee.recovery_seconds, duration_range);
}

void read_fields(const TableReader& reader, ScheduleDefinition& schedule) {
  reader.read_number("first", schedule.first_spawn_seconds, {0.1, match_time_range.max});
  reader.read_number("shrink", schedule.interval_decay_factor, {0.01, 1});
  reader.read_number("min_gap", schedule.min_interval_seconds, {0.1, match_time_range.max});
}

void read_fields(const TableReader& reader, MatchRules& match) {
  reader.read_bool("free_for_all", match.is_free_for_all);
  reader.read_number("time_limit", match.time_limit_seconds, match_time_range);
  reader.read_number("corpse_time", match.corpse_seconds, interval_range);
  reader.read_number("results_time", match.results_seconds, interval_range);
  reader.read_number("transition_time", match.transition_seconds, interval_range);
  reader.read_number("seat_time", match.reconnect_timeout_seconds, {0, 3600});
  reader.read_number("revive_time", match.revive_seconds, interval_range);
  reader.read_number("revive_radius", match.revive_radius, distance_range);
  reader.read_number("revive_health", match.revive_health_fraction, {0.01, 1});
  reader.read_number("spawn_safety", match.spawn_invulnerability_seconds, duration_range);
  reader.read_number("watch_delay", match.spectate_delay_seconds, duration_range);
}

void read_fields(const TableReader& reader, PlayerRules& player) {
  const TableReader stats_reader = reader.get_table("stats");
  for (const StatDescriptor& stat : stat_descriptors) {
    stats_reader.read_number(stat.name, player.stats.*stat.member,
                             {stat.min_value, stat.max_value});
  }
  reader.read_number("radius", player.radius, {10, 100});
  reader.read_number("muzzle", player.muzzle_offset, {0, 500});
  reader.read_number("drone_distance", player.drone_distance, {0, 500});
  reader.read_number("safety", player.invulnerability_seconds, duration_range);
  reader.read_number("dash_speed", player.dash_speed, {0, 6000});
  reader.read_number("dash_time", player.dash_seconds, {interval_range.min, 4});
  reader.read_number("damage_per_level", player.damage_per_level, factor_range);
  player.default_weapon_index =
      reader.read_definition_index("weapon", "weapons", required).value_or(0);
}

void read_fields(const TableReader& reader, ProgressionRules& progression) {
  reader.read_bool("shared", progression.is_experience_shared);
  reader.read_number("first_level", progression.first_level_experience, {1, 1e9});
  reader.read_number("level_growth", progression.level_growth, {1, 10});
  reader.read_number("need_per_teammate", progression.experience_scale_per_teammate, factor_range);
  reader.read_number("reroll_cost", progression.reroll_cost, amount_range);
  reader.read_number("gold_chance", progression.gold_chance, fraction_range);
  reader.read_number("gold_value", progression.gold_value, amount_range);
  reader.read_number("merge_distance", progression.merge_distance, {10, distance_range.max});
  reader.read_number("max_drops", progression.max_drop_count, {10, 4000});
}

void read_fields(const TableReader& reader, ElementRules& elements) {
  reader.read_number("resistance", elements.resistance, fraction_range);
  reader.read_number("aura_time", elements.aura_seconds, duration_range);
  reader.read_auras("auras", elements.auras, optional);
}

void read_fields(const TableReader& reader, CrateRules& crates) {
  reader.read_bool("enabled", crates.is_enabled);
  reader.read_number("cost", crates.cost, amount_range);
  reader.read_number("reach", crates.interaction_range, distance_range);
  reader.read_number("restock", crates.restock_seconds, {1, match_time_range.max});
  reader.read_number("ammo_chance", crates.ammo_chance, fraction_range);
  reader.read_number("ammo_share", crates.ammo_fraction, fraction_range);
}

void read_fields(const TableReader& reader, HordeRules& horde) {
  horde.default_enemy_index =
      reader.read_definition_index("common", "enemies", required).value_or(0);
  reader.read_number("sight", horde.sight_range, distance_range);
  reader.read_number("max_alive", horde.max_alive_count, {0, max_enemy_slot_count - 1});
  reader.read_number("speed_spread", horde.speed_variation, {0, 0.9});
  reader.read_number("spawn_clearance", horde.spawn_clearance, distance_range);
  reader.read_number("health_per_minute", horde.health_per_minute, factor_range);
  reader.read_number("health_growth", horde.health_growth, growth_range);
  reader.read_number("damage_per_minute", horde.damage_per_minute, factor_range);
  reader.read_number("damage_growth", horde.damage_growth, growth_range);
  reader.read_number("speed_per_minute", horde.speed_per_minute, factor_range);
  reader.read_number("max_speed", horde.max_speed, horde_speed_range);
  reader.read_number("hurry_speed", horde.offscreen_min_speed, horde_speed_range);
}

void read_fields(const TableReader& reader, WaveRules& waves) {
  read_fields(reader.get_table("schedule"), waves.schedule);
  reader.read_number("spawn_sides", waves.spawn_roll_range, {1, 1000});
  reader.read_number("spawn_base", waves.spawn_threshold, {-1, 1000});
  reader.read_number("spawn_per_minute", waves.spawn_threshold_per_minute, factor_range);
  reader.read_number("special_sides", waves.special_roll_range, {1, 1000});
  reader.read_number("special_minutes", waves.special_step_minutes, {1, 1000});
  reader.read_number("pack", waves.base_pack_size, {0, 5000});
  reader.read_number("pack_per_minute", waves.pack_size_per_minute, {0, 1000});
  reader.read_number("pack_per_minute_squared", waves.pack_size_per_minute_squared, factor_range);
  reader.read_number("pack_per_teammate", waves.pack_scale_per_teammate, {0, 10});
  reader.read_number("specials_per_pack", waves.specials_per_pack, {0, 5000});
  reader.read_number("opening_pack", waves.opening_pack_size, {0, 20000});
  reader.read_number("opening_distance", waves.opening_pack_distance, distance_range);
}

void read_fields(const TableReader& reader, BossRules& boss) {
  reader.read_bool("enabled", boss.is_enabled);
  reader.read_text("title", boss.title, max_rules_title_length);
  read_fields(reader.get_table("schedule"), boss.schedule);
  reader.read_number("max_alive", boss.max_alive_count, {1, 32});
  read_fields(reader.get_table("body"), boss.body, 400);
  reader.read_number("health_per_teammate", boss.health_per_teammate, factor_range);
  reader.read_number("gold", boss.gold_reward, amount_range);
  reader.read_number("orb_health", boss.orb_health, health_range);
  reader.read_number("orb_radius", boss.orb_radius, {10, 400});
  reader.read_number("orb_orbit", boss.orb_orbit_radius, radius_range);
  reader.read_number("orb_period", boss.orb_period_seconds, {1, match_time_range.max});
  reader.read_number("orb_return", boss.orb_respawn_seconds,
                     {interval_range.min, match_time_range.max});
  reader.read_number("hold_range", boss.hold_range, distance_range);
  reader.read_number("hold_time", boss.hold_seconds, interval_range);
  reader.read_number("rush_speed", boss.rush_speed, speed_range);
  reader.read_number("rush_time", boss.rush_seconds, interval_range);
  read_fields(reader.get_table("swing"), boss.swing);
  reader.read_number("volley_count", boss.volley_count, {0, 64});
  reader.read_number("volley_time", boss.volley_windup_seconds, interval_range);
  read_fields(reader.get_table("volley"), boss.volley);
  reader.read_number("rain_count", boss.rain_count, {0, 32});
  reader.read_number("rain_spread", boss.rain_max_offset, distance_range);
  read_fields(reader.get_table("rain"), boss.rain);
  read_fields(reader.get_table("slam"), boss.slam);
}

void read_fields(const TableReader& reader, SentryRules& sentry) {
  reader.read_number("per_crate", sentry.count_per_crate, {0, 8});
  reader.read_number("looks", sentry.variant_count, {1, 16});
  read_fields(reader.get_table("body"), sentry.body, 100);
  reader.read_number("gold", sentry.gold_reward, amount_range);
  reader.read_number("patrol_radius", sentry.patrol_radius, distance_range);
  reader.read_number("chase_speed", sentry.chase_speed, speed_range);
  reader.read_number("turn_speed", sentry.turn_speed, {1, 10000});
  reader.read_number("look_interval", sentry.sight_check_interval_seconds, interval_range);
  reader.read_number("sight", sentry.sight_range, distance_range);
  read_fields(reader.get_table("strike"), sentry.strike);
  reader.read_number("min_wait", sentry.min_wait_seconds, duration_range);
  reader.read_number("max_wait", sentry.max_wait_seconds, duration_range);
}

void read_fields(const TableReader& reader, FlyerRules& flyer) {
  read_fields(reader.get_table("body"), flyer.body, 400);
  reader.read_number("max_alive", flyer.max_alive_count, {0, 256});
  read_fields(reader.get_table("shot"), flyer.projectile);
  reader.read_number("fire_interval", flyer.fire_interval_seconds, interval_range);
  reader.read_number("rapid_fire_interval", flyer.rapid_fire_interval_seconds, interval_range);
  reader.read_number("retreat_after", flyer.retreat_delay_seconds, duration_range);
  reader.read_number("remove_after", flyer.despawn_delay_seconds, duration_range);
  reader.read_number("announcement", flyer.announcement_lead_seconds, duration_range);
}

void read_fields(const TableReader& reader, AbilityDefinition& ability) {
  ability.trigger = reader.read_enum<AbilityTrigger>("trigger", trigger_names, required)
                        .value_or(AbilityTrigger{});
  ability.delivery = reader.read_enum<AbilityDelivery>("delivery", delivery_names, required)
                         .value_or(AbilityDelivery{});
  reader.read_bool("unlocked", ability.is_initially_unlocked);
  reader.read_number("cooldown", ability.cooldown_seconds, duration_range);
  read_fields(reader.get_table("shot"), ability.projectile);
  read_fields(reader.get_table("zone"), ability.zone);
  reader.read_number("nudge", ability.knockback_speed, speed_range);
  reader.read_number("area_per_level", ability.area_per_level, fraction_range);
}

void read_fields(const TableReader& reader, WeaponDefinition& weapon) {
  read_fields(reader.get_table("shot"), weapon.projectile);
  reader.read_number("interval", weapon.fire_interval_seconds, interval_range);
  reader.read_number("pellets", weapon.pellet_count, {1, 32});
  reader.read_number("scatter_radius", weapon.scatter_radius, distance_range);
  reader.read_number("scatter_distance", weapon.scatter_distance, {1, distance_range.max});
  reader.read_number("magazine", weapon.magazine_size, {0, 1000});
  reader.read_number("carried", weapon.reserve_ammo, {0, 10000});
  reader.read_number("reload", weapon.reload_seconds, duration_range);
}

void read_fields(const TableReader& reader, CardDefinition& card) {
  card.icon_name = card.name;
  reader.read_text("text", card.description, max_rules_description_length);
  reader.read_identifier("icon", card.icon_name);
  reader.read_bool("offered", card.is_offered);
  reader.read_number("max_level", card.max_level, {0, 100});
  card.ability_index = reader.read_definition_index("ability", "abilities", optional);
  const TableReader stats_reader = reader.get_table("per_level");
  for (const StatDescriptor& stat : stat_descriptors) {
    stats_reader.read_number(stat.name, card.stats_per_level.*stat.member,
                             {-stat.max_value, stat.max_value});
  }
  reader.read_number("heal", card.heal_fraction, fraction_range);
  reader.read_number("gold", card.gold_reward, amount_range);
}

void read_fields(const TableReader& reader, ReactionDefinition& reaction) {
  reader.read_text("text", reaction.description, max_rules_description_length);
  reader.read_auras("auras", reaction.auras, required);
  reaction.hit_element =
      reader.read_enum<Element>("hit", element_names, required).value_or(Element{});
  reader.read_bool("either_order", reaction.is_symmetric);
  reader.read_bool("keeps_aura", reaction.should_keep_aura);
  reader.read_number("multiplier", reaction.damage_multiplier, factor_range);
  reader.read_number("blast_damage", reaction.blast_damage, amount_range);
  reader.read_number("blast_radius", reaction.blast_radius, {0, 1000});
  reaction.weakened_element = reader.read_enum<Element>("weakens", element_names);
  reader.read_number("weaken_by", reaction.weaken_fraction, fraction_range);
  reader.read_number("weaken_time", reaction.weaken_seconds, duration_range);
}

void read_fields(const TableReader& reader, EnemyDefinition& enemy) {
  enemy.sprite_name = enemy.name;
  reader.read_identifier("picture", enemy.sprite_name);
  read_fields(reader.get_table("body"), enemy.body, 100, horde_speed_range);
  reader.read_bool("special", enemy.is_special);
  enemy.attack = reader.read_enum<EnemyAttackKind>("attack", enemy_attack_names)
                     .value_or(EnemyAttackKind::none);
  reader.read_number("attack_range", enemy.attack_range, distance_range);
  reader.read_number("attack_cooldown", enemy.attack_cooldown_seconds, duration_range);
  reader.read_number("attack_pause", enemy.attack_pause_seconds, duration_range);
  read_fields(reader.get_table("shot"), enemy.projectile);
  read_fields(reader.get_table("zone"), enemy.zone);
}

void read_fields(const TableReader& reader, FormationDefinition& formation) {
  formation.pattern = reader.read_enum<FlightPattern>("pattern", flight_pattern_names, required)
                          .value_or(FlightPattern{});
  formation.flyer_count = 1;
  reader.read_number("count", formation.flyer_count, {0, 64});
  reader.read_number("first", formation.first_spawn_seconds, match_time_range);
  reader.read_number("every", formation.interval_seconds, match_time_range);
  reader.read_number("spacing", formation.spacing, radius_range);
  reader.read_number("delay", formation.delay_seconds, duration_range);
}

template <class Definition>
void read_definitions(const std::vector<TableReader>& readers,
                      std::vector<Definition>& definitions) {
  for (const TableReader& reader : readers) {
    Definition& definition = definitions.emplace_back(Definition{.name = reader.get_name()});
    if constexpr (requires { definition.title; }) {
      definition.title = definition.name;
      reader.read_text("title", definition.title, max_rules_title_length);
    }
    read_fields(reader, definition);
  }
}

}  // namespace

Rules deserialize_rules(const TableReader& root) {
  Rules rules;
  read_definitions(root.get_definition_tables("abilities", max_ability_count), rules.abilities);
  read_definitions(root.get_definition_tables("weapons", max_weapon_count), rules.weapons);
  read_definitions(root.get_definition_tables("cards", max_card_count), rules.cards);
  read_definitions(root.get_definition_tables("reactions", max_reaction_count), rules.reactions);
  read_definitions(root.get_definition_tables("enemies", max_enemy_kind_count), rules.enemies);
  read_definitions(root.get_definition_tables("formations", max_formation_count), rules.formations);
  read_fields(root.get_table("match"), rules.match);
  read_fields(root.get_table("player"), rules.player);
  read_fields(root.get_table("progression"), rules.progression);
  read_fields(root.get_table("elements"), rules.elements);
  read_fields(root.get_table("crates"), rules.crates);
  read_fields(root.get_table("horde"), rules.horde);
  read_fields(root.get_table("waves"), rules.waves);
  read_fields(root.get_table("boss"), rules.boss);
  read_fields(root.get_table("sentry"), rules.sentry);
  read_fields(root.get_table("flyer"), rules.flyer);
  return rules;
}

}  // namespace fivefold::rules_file
