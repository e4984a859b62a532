#include "shared/game_state/card_inventory.hpp"
#include "shared/game_state/entities.hpp"
#include "shared/game_state/event.hpp"
#include "shared/game_state/input.hpp"
#include "shared/game_state/match.hpp"
#include "shared/game_state/snapshot.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

Loadout make_loadout(const Rules& rules, std::string_view card_name, int level) {
  CardInventory inventory;
  inventory.card_levels[get_definition_index(rules.cards, card_name)] = level;
  return compute_loadout(inventory, rules);
}

}  // namespace

TEST_CASE(
    "an empty inventory has a physical Attack at level 0 and the other four abilities locked") {
  const Rules rules = load_test_rules();
  const Loadout loadout = compute_loadout({}, rules);
  REQUIRE(rules.abilities.size() == 5);
  for (std::size_t index = 0; index < rules.abilities.size(); ++index) {
    CHECK(loadout.is_ability_unlocked[index] == (rules.abilities[index].name == "attack"));
    CHECK(loadout.ability_levels[index] == 0);
    CHECK(CardInventory{}.ability_elements[index] == Element::physical);
  }
}

TEST_CASE("an ability card unlocks its ability and multiplies its damage by 1 + 0.5 * level") {
  const Rules rules = load_test_rules();
  const std::string name = GENERATE("attack", "e", "q", "tesla", "passive");
  const DefinitionIndex ability_index = get_definition_index(rules.abilities, name);
  for (int level = 1; level <= 5; ++level) {
    const Loadout loadout = make_loadout(rules, name, level);
    CHECK(loadout.is_ability_unlocked[ability_index]);
    for (DefinitionIndex index = 0; index < 5; ++index) {
      CHECK(compute_damage_multiplier(loadout, index, rules) ==
            Approx(index == ability_index ? 1 + 0.5 * level : 1));
    }
  }
}

TEST_CASE("each level of a stat card improves the corresponding stat") {
  const Rules rules = load_test_rules();
  for (int level = 1; level <= 5; ++level) {
    const auto compute_stat_delta = [&](std::string_view card_name, float CharacterStats::* stat) {
      return make_loadout(rules, card_name, level).stats.*stat -
             make_loadout(rules, card_name, level - 1).stats.*stat;
    };
    CHECK(compute_stat_delta("maxhp", &CharacterStats::max_health) > 0);
    CHECK(compute_stat_delta("heal", &CharacterStats::regeneration_rate) == Approx(0.001));
    CHECK(compute_stat_delta("exp", &CharacterStats::experience_multiplier) > 0);
    CHECK(compute_stat_delta("run", &CharacterStats::walk_speed) > 0);
    CHECK(compute_stat_delta("dash", &CharacterStats::dash_cooldown_seconds) < 0);
    CHECK(compute_stat_delta("shield", &CharacterStats::shield_seconds) > 0);
  }
}

TEST_CASE("compute_loadout clamps walk_speed to 0 and max_health to 1") {
  const Rules rules = load_test_rules(
      "[cards.curse]\nmax_level = 1\nper_level = { max_health = -1e6, walk_speed = -3e3 }");
  const CharacterStats stats = make_loadout(rules, "curse", 1).stats;
  CHECK(stats.max_health == 1);
  CHECK(stats.walk_speed == 0);
}

TEST_CASE("compute_area_multiplier returns 1 + area_per_level * level") {
  const Rules rules = load_test_rules("abilities.q.area_per_level = 0.25");
  CHECK(compute_area_multiplier(make_loadout(rules, "q", 4),
                                get_definition_index(rules.abilities, "q"), rules) == 2);
}

TEST_CASE("InputFrame clamps the movement vector to length 1") {
  CHECK(length(InputFrame{.move_x = 127, .move_y = -127}.get_movement()) == Approx(1));
  CHECK(length(InputFrame{.move_x = -128}.get_movement()) == Approx(1));
  CHECK(InputFrame{.move_y = 64}.get_movement().y == Approx(64.0 / 127));
}

TEST_CASE("ProjectileState interpolates its position and clamps it to the endpoints") {
  const ProjectileState projectile{.from = {0, 0}, .to = {100, 0}, .fire_tick = 10, .end_tick = 20};
  CHECK(projectile.get_position(0).x == 0);
  CHECK(projectile.get_position(12.5).x == 25);
  CHECK(projectile.get_position(99).x == 100);
}

TEST_CASE("ZoneState detects circles that overlap its capsule's side or end cap") {
  const ZoneState strip{.from = {0, 0}, .to = {100, 0}, .radius = 10};
  CHECK(strip.overlaps_circle({50, 14}, 5));
  CHECK_FALSE(strip.overlaps_circle({50, 16}, 5));
  CHECK(strip.overlaps_circle({114, 0}, 5));
  CHECK_FALSE(strip.overlaps_circle({114, 14}, 5));
}

TEST_CASE("get_audience maps each group of event kinds to its audience") {
  CHECK(get_audience(EventKind::wave_started) == EventAudience::all_players);
  CHECK(get_audience(EventKind::leveled_up) == EventAudience::player);
  CHECK(get_audience(EventKind::card_picked) == EventAudience::player);
  CHECK(get_audience(EventKind::player_damaged) == EventAudience::nearby_players);
  CHECK(get_audience(EventKind::drop_collected) == EventAudience::nearby_players);
  CHECK(get_audience(EventKind::pack_spawned) == EventAudience::server);
}

}  // namespace fivefold::test
