// Checks the definitions in the bundled rules. tests/scenarios tests their values in simulation.
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {

TEST_CASE("every bundled mode offers 14 cards, and all except Food, Money and HaHa have 5 levels") {
  const std::vector<std::string> expected_names{"maxhp", "heal", "exp",    "tesla",  "passive",
                                                "run",   "dash", "shield", "attack", "e",
                                                "q",     "food", "money",  "haha"};
  const Rules rules = load_test_rules("", GENERATE(from_range(list_bundled_modes())));
  REQUIRE(rules.cards.size() == 14);
  for (std::size_t index = 0; index < expected_names.size(); ++index) {
    CHECK(rules.cards[index].name == expected_names[index]);
    CHECK(rules.cards[index].is_offered);
    CHECK(rules.cards[index].max_level == (index < 11 ? 5 : 0));
  }
}

TEST_CASE("find_reaction yields exactly the four bundled reactions, and none for physical") {
  const Rules rules = load_test_rules();
  // Rows are auras and columns are hit elements: physical, fire, ice, lightning, wind.
  const std::array<std::array<std::string, element_count>, 4> expected_reactions{{
      {"", "", "", "", ""},
      {"", "", "melt", "overload", "swirl"},
      {"", "melt", "", "superconduct", "swirl"},
      {"", "overload", "superconduct", "", "swirl"},
  }};
  for (std::size_t aura = 0; aura < expected_reactions.size(); ++aura) {
    for (std::size_t hit_element = 0; hit_element < element_count; ++hit_element) {
      const auto reaction_index = find_reaction(rules, Element(aura), Element(hit_element));
      CHECK((reaction_index ? rules.reactions[*reaction_index].name : "") ==
            expected_reactions[aura][hit_element]);
    }
  }
}

TEST_CASE(
    "the rifle and rocket launcher fire projectiles, and the pistol, SMG and shotgun are hitscan") {
  const Rules rules = load_test_rules();
  CHECK(get_definition(rules.weapons, "rifle").projectile.speed == 1300);
  CHECK(get_definition(rules.weapons, "rocket").projectile.speed > 0);
  CHECK(get_definition(rules.weapons, "rocket").projectile.blast_radius > 0);
  for (const char* name : {"pistol", "smg", "shotgun"}) {
    CHECK(get_definition(rules.weapons, name).projectile.speed == 0);
  }
  CHECK(get_definition(rules.weapons, "shotgun").pellet_count > 1);
  for (const WeaponDefinition& weapon : rules.weapons) {
    CHECK(weapon.magazine_size > 0);
    CHECK((weapon.reserve_ammo == 0) == (weapon.name == "rifle"));
  }
}

TEST_CASE(
    "the E projectile has a larger radius than a rifle bullet and at least twice its damage") {
  const Rules rules = load_test_rules();
  const ProjectileDefinition& rifle = get_definition(rules.weapons, "rifle").projectile;
  CHECK(get_definition(rules.abilities, "e").projectile.radius > rifle.radius);
  CHECK(get_definition(rules.abilities, "e").projectile.damage >= 2 * rifle.damage);
}

TEST_CASE("survival mode has a formation for each of the six flight patterns") {
  const Rules rules = load_test_rules();
  for (std::size_t pattern = 0; pattern < flight_pattern_names.size(); ++pattern) {
    CHECK(std::ranges::any_of(rules.formations, [&](const FormationDefinition& formation) {
      return formation.pattern == FlightPattern(pattern) && formation.flyer_count > 0;
    }));
  }
}

TEST_CASE("the survival and classic modes set minimum spawn intervals and maximum enemy counts") {
  const Rules rules = load_test_rules("", GENERATE("survival", "classic"));
  CHECK(rules.waves.schedule.min_interval_seconds == 0.5);
  CHECK(rules.boss.schedule.min_interval_seconds == 30);
  CHECK(rules.horde.max_alive_count == 20'000);
  CHECK(rules.boss.max_alive_count == 10);
}

}  // namespace fivefold::test
