// Card offers, picks and card effects.
#include <format>
#include <map>
#include <set>

#include "tests/scenarios/simulation_fixture.hpp"

namespace fivefold::test {
namespace {

constexpr const char* base_progression_rules =
    "progression = { first_level = 100, reroll_cost = 0 }\n";

/// Calls `visit_offer` with player 0's offer and then rerolls it, `offer_count` times. Requires a
/// reroll cost of 0.
void for_each_offer(SimulationFixture& fixture, int offer_count,
                    const std::function<void(const CardOffer&)>& visit_offer) {
  if (fixture.get_player().offer.cards.empty()) fixture.collect_drop(500);
  for (int i = 0; i < offer_count; ++i) {
    visit_offer(fixture.get_player().offer);
    fixture.send_command(command::RerollOffer{fixture.get_player().offer.id});
    fixture.run_tick();
  }
}

std::map<std::string, int> count_offers_by_card(SimulationFixture& fixture, int offer_count) {
  std::map<std::string, int> offer_counts;
  for_each_offer(fixture, offer_count, [&](const CardOffer& offer) {
    for (const OfferedCard& card : offer.cards)
      ++offer_counts[fixture.rules.cards[card.card_index].name];
  });
  return offer_counts;
}

/// Rerolls until card `name` is offered, and returns its index in the offer.
int reroll_until_offered(SimulationFixture& fixture, std::string_view name) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    for_each_offer(fixture, 1, [](const CardOffer&) {});
    const auto& cards = fixture.get_player().offer.cards;
    const auto it = std::ranges::find(cards, get_definition_index(fixture.rules.cards, name),
                                      &OfferedCard::card_index);
    if (it != cards.end()) return static_cast<int>(it - cards.begin());
  }
  throw std::runtime_error(std::format("card '{}' was not offered in 500 rerolls", name));
}

}  // namespace

TEST_CASE("each offer has 3 distinct cards, sampled uniformly from the pool of 14") {
  SimulationFixture fixture({.rules = base_progression_rules});
  for_each_offer(fixture, 300, [](const CardOffer& offer) {
    REQUIRE(offer.cards.size() == 3);
    REQUIRE(
        std::set{offer.cards[0].card_index, offer.cards[1].card_index, offer.cards[2].card_index}
            .size() == 3);
  });
  const auto offer_counts = count_offers_by_card(fixture, 7000);
  CHECK(offer_counts.size() == 14);
  // The margin is 4 standard deviations.
  for (const auto& [name, count] : offer_counts) CHECK(count == Approx(1500).margin(140));
}

TEST_CASE(
    "a maximum-level card is removed from its owner's pool, but cards without levels remain") {
  SimulationFixture fixture({.rules = base_progression_rules, .player_count = 2});
  fixture.grant_card("run", 5);
  fixture.grant_card("dash", 4);
  fixture.grant_card("heal", 5, {}, 1);
  for (const char* card : {"food", "money", "haha"}) fixture.grant_card(card, 9);
  const auto offer_counts = count_offers_by_card(fixture, 300);
  CHECK(offer_counts.size() == 13);
  CHECK_FALSE(offer_counts.contains("run"));
}

TEST_CASE(
    "an ability card is offered with a random element until its first pick sets the element") {
  const std::string name = GENERATE("attack", "e", "q", "tesla", "passive");
  SimulationFixture fixture({.rules = base_progression_rules});
  const auto count_offered_elements = [&](int offer_count) {
    std::map<Element, int> element_counts;
    for_each_offer(fixture, offer_count, [&](const CardOffer& offer) {
      for (const OfferedCard& card : offer.cards) {
        if (fixture.rules.cards[card.card_index].name == name) ++element_counts[card.element];
      }
    });
    return element_counts;
  };
  const auto counts_before_pick = count_offered_elements(2333);
  CHECK(counts_before_pick.size() == 5);
  for (const auto& [element, count] : counts_before_pick) CHECK(count == Approx(100).margin(40));

  // Picking physical also sets the element permanently, although it is Attack's default element.
  const Element expected_element =
      name == "attack" || name == "q" ? Element::physical : Element::lightning;
  int choice_index = reroll_until_offered(fixture, name);
  while (fixture.get_player().offer.cards[choice_index].element != expected_element)
    choice_index = reroll_until_offered(fixture, name);
  fixture.pick_card(choice_index);
  const auto counts_after_pick = count_offered_elements(200);
  CHECK((counts_after_pick.size() == 1 && counts_after_pick.contains(expected_element)));
  fixture.pick_card(reroll_until_offered(fixture, name));
  const DefinitionIndex ability_index = get_definition_index(fixture.rules.abilities, name);
  CHECK(fixture.get_player().inventory.ability_elements[ability_index] == expected_element);
  CHECK(fixture.get_player().loadout.ability_levels[ability_index] == 2);
}

TEST_CASE("MaxHP raises maximum health") {
  SimulationFixture fixture({.rules = "cards.maxhp.per_level.max_health = 30"});
  fixture.grant_card("maxhp", 2);
  fixture.run_tick();
  CHECK(fixture.get_player().health.max_hit_points == full_health + 60);
  CHECK(fixture.get_player_damage_taken() == 0);
}

TEST_CASE(
    "the Run card increases walk speed and Dash reduces the dash cooldown, for the owner only") {
  SimulationFixture fixture({.player_count = 2});
  fixture.grant_card("run");
  fixture.grant_card("dash");
  for (const PlayerId id : {0, 1}) fixture.get_input(id).move_x = 127;
  fixture.run_for(1);
  CHECK(fixture.get_player(0).get_position().x > offset_from_center(601).x);
  CHECK(fixture.get_player(1).get_position().x == Approx(offset_from_center(600).x));
  fixture.get_input(1).buttons.dash = true;
  fixture.press_buttons({.dash = true});
  CHECK(fixture.get_player(0).motion.dash_cooldown_ticks <
        fixture.get_player(1).motion.dash_cooldown_ticks);
}

TEST_CASE("Heal regenerates 0.1% of maximum health per second per level, up to the maximum") {
  const int level = GENERATE(0, 1, 5);
  SimulationFixture fixture({.player_count = 2});
  fixture.damage_player(5000, 0);
  fixture.damage_player(1, 1);
  for (const PlayerId id : {0, 1}) fixture.grant_card("heal", level, {}, id);
  fixture.run_for(10);
  CHECK(5000 - fixture.get_player_damage_taken(0) ==
        Approx(full_health * 0.001 * level * 10).epsilon(0.01));
  CHECK(fixture.get_player_damage_taken(1) == (level > 0 ? 0 : 1));
}

TEST_CASE("Food heals 50% of maximum health, Money grants gold and HaHa has no effect") {
  SimulationFixture fixture;
  fixture.damage_player(8000);
  fixture.grant_card("haha");
  CHECK((fixture.get_player_damage_taken() == 8000 && fixture.get_player().gold == 0 &&
         fixture.get_player().inventory == CardInventory{}));
  fixture.grant_card("food");
  CHECK(fixture.get_player_damage_taken() == 3000);
  fixture.grant_card("food");
  CHECK(fixture.get_player_damage_taken() == 0);
  fixture.grant_card("money");
  CHECK(fixture.get_player().gold > 0);
}

TEST_CASE("Food, MaxHP and Heal do not revive a dead player") {
  SimulationFixture fixture({.player_count = 2});
  fixture.teleport_player(1, offset_from_center(2000));
  fixture.kill_player(0);
  for (const char* card : {"food", "maxhp", "heal"}) fixture.grant_card(card);
  fixture.run_for(5);
  CHECK(fixture.get_player().is_dead());
  CHECK(fixture.get_replicated_player(0).health == 0);
}

TEST_CASE("in co-op, experience is shared and each player has an independent card offer") {
  SimulationFixture fixture({.rules = base_progression_rules, .player_count = 2});
  fixture.collect_drop(60, 0);
  fixture.collect_drop(60, 1);
  CHECK((fixture.get_player(0).get_pending_pick_count() == 1 &&
         fixture.get_player(1).get_pending_pick_count() == 1));
  const CardOffer teammate_offer = fixture.get_player(1).offer;
  fixture.pick_card(reroll_until_offered(fixture, "run"));
  CHECK(fixture.get_player(0).inventory != CardInventory{});
  CHECK(fixture.get_player(1).inventory == CardInventory{});
  CHECK(fixture.get_player(1).offer == teammate_offer);
}

TEST_CASE("pending picks accumulate, and the next offer is generated after a valid pick") {
  SimulationFixture fixture({.rules = base_progression_rules});
  fixture.collect_drop(101);
  const CardOffer first_offer = fixture.get_player().offer;
  fixture.collect_drop(110);
  CHECK(fixture.get_player().offer == first_offer);
  fixture.send_command(command::PickCard{first_offer.id, 3});
  CHECK(fixture.get_player().get_pending_pick_count() == 2);
  fixture.pick_card();
  const CardOffer second_offer = fixture.get_player().offer;
  fixture.send_command(command::PickCard{first_offer.id, 0});
  fixture.send_command(command::RerollOffer{first_offer.id});
  CHECK(fixture.get_player().offer == second_offer);
  CHECK(fixture.get_player().get_pending_pick_count() == 1);
  fixture.pick_card();
  CHECK(fixture.get_player().offer.cards.empty());
  CHECK(fixture.count_events(EventKind::card_picked) == 2);
}

TEST_CASE("an open card offer pauses the match only in a private solo game") {
  const bool is_private_solo = GENERATE(true, false);
  SimulationFixture fixture({.rules = base_progression_rules, .is_private_solo = is_private_solo});
  fixture.collect_drop(101);
  const Seconds start_time = fixture.get_match_clock_seconds();
  fixture.run_for(5);
  fixture.pick_card();
  fixture.run_for(1);
  CHECK(fixture.get_match_clock_seconds() - start_time == approx_seconds(is_private_solo ? 1 : 6));
}

TEST_CASE("picks resolve automatically when only the Food, Money and HaHa cards remain") {
  SimulationFixture fixture(
      {.rules = base_progression_rules, .is_private_solo = GENERATE(true, false)});
  for (const CardDefinition& card : fixture.rules.cards)
    fixture.grant_card(card.name, card.max_level);
  fixture.collect_drop(1000);
  fixture.run_for(1);
  CHECK(fixture.get_player().progress.level > 5);
  CHECK(fixture.get_player().get_pending_pick_count() == 0);
  CHECK_FALSE(fixture.match.is_paused);
}

TEST_CASE("an exhausted card pool produces no offer and does not pause the match") {
  std::string single_card_rules = base_progression_rules;
  for (const CardDefinition& card : load_test_rules().cards) {
    if (card.name != "run") single_card_rules += "cards." + card.name + ".offered = false\n";
  }
  SimulationFixture fixture({.rules = single_card_rules, .is_private_solo = GENERATE(true, false)});
  fixture.collect_drop(5000);
  for (int i = 0; i < 5; ++i) fixture.pick_card();
  fixture.run_for(1);
  CHECK(fixture.get_player().offer.cards.empty());
  CHECK_FALSE(fixture.match.is_paused);
}

TEST_CASE("collected gold is credited to every teammate and pays for rerolls") {
  SimulationFixture fixture(
      {.rules = "progression = { first_level = 100, reroll_cost = 20 }", .player_count = 2});
  fixture.collect_drop(101);
  fixture.collect_drop(30, 0, DropKind::gold);
  const auto try_reroll = [&](PlayerId id) {
    const auto previous_offer_id = fixture.get_player(id).offer.id;
    fixture.send_command(command::RerollOffer{previous_offer_id}, id);
    fixture.run_tick();
    return fixture.get_player(id).offer.id != previous_offer_id;
  };
  for (const PlayerId id : {0, 1}) {
    CHECK(try_reroll(id));
    CHECK_FALSE(try_reroll(id));
  }
  CHECK((fixture.get_player().gold == 10 && fixture.get_player().get_pending_pick_count() == 1));
}

TEST_CASE("a player who leaves with an open offer has the same offer after rejoining") {
  SimulationFixture fixture({.rules = base_progression_rules,
                             .player_count = 2,
                             .extra_player_position = no_extra_player});
  fixture.collect_drop(101);
  const CardOffer offer = fixture.get_player(1).offer;
  const LeaveMode leave_mode = generate_leave_mode();
  fixture.leave_match(1, leave_mode);
  fixture.pick_card();
  if (leave_mode == LeaveMode::quit_and_replace) fixture.pick_card(0, 1);
  const PlayerId id = fixture.rejoin_player(1);
  fixture.run_tick();
  CHECK(fixture.get_player(id).offer == offer);
  CHECK((fixture.get_player(id).get_pending_pick_count() == 1 &&
         fixture.get_player(id).inventory == CardInventory{}));
}

TEST_CASE("pending picks of idle and reconnecting players never pause the match in 500 level-ups") {
  SimulationFixture fixture({.rules = "progression = { first_level = 100, level_growth = 1 }",
                             .player_count = 4,
                             .extra_player_position = no_extra_player});
  Random random(1);
  const Tick start_tick = fixture.simulation.get_tick() - fixture.match.elapsed_ticks;
  for (int level = 0; level < 500; ++level) {
    fixture.collect_drop(100 / fixture.get_player().loadout.stats.experience_multiplier + 0.001F);
    if (!fixture.get_player().offer.cards.empty()) fixture.pick_card(random.next_int(0, 2));
    REQUIRE(fixture.get_player().get_pending_pick_count() == 0);
    // Player 1 is idle, player 2 repeatedly disconnects, and player 3 repeatedly quits.
    if (level % 10 == 3) fixture.leave_match(2, LeaveMode::disconnect);
    if (level % 10 == 5) fixture.leave_match(3, LeaveMode::quit);
    if (level % 10 == 8) REQUIRE(fixture.rejoin_player(2) + fixture.rejoin_player(3) == 2 + 3);
  }
  CHECK(fixture.simulation.get_tick() - fixture.match.elapsed_ticks == start_tick);
  CHECK(fixture.get_player().progress.level == 501);
  for (const PlayerId id : {1, 2, 3}) CHECK(fixture.get_player(id).get_pending_pick_count() == 500);
}

TEST_CASE("a rules file can define a new card and the ability that it unlocks") {
  SimulationFixture fixture({.rules = std::string(base_progression_rules) + R"(
    [abilities.nova]
    trigger = "timer"
    delivery = "pulse"
    cooldown = 100
    shot = { damage = 100, blast_radius = 1000 }
    [cards.nova]
    max_level = 1
    ability = "nova"
    per_level = { damage = 1 }
    gold = 9)"});
  const HitTarget enemy = fixture.spawn_dummy(offset_from_center(900));
  fixture.pick_card(reroll_until_offered(fixture, "nova"));
  fixture.wait_until([&] { return fixture.get_damage_taken(enemy) > 0; }, 101);
  CHECK(fixture.get_damage_taken(enemy) == Approx(100 * 1.5 * 2 * 0.6));
  CHECK(fixture.get_player().gold == 9);
  CHECK_FALSE(count_offers_by_card(fixture, 100).contains("nova"));
}

}  // namespace fivefold::test
