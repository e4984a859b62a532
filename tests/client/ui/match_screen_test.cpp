#include "client/ui/cards/card_description.hpp"
#include "client/ui/screens/results_screen.hpp"
#include "client/ui/toolkit/text_format.hpp"
#include "tests/client/ui/ui_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::ui {
namespace {

using sf::Keyboard;
using CommandList = std::vector<PlayerCommand>;

struct MatchScreenFixture : test::UiFixture {
  OfferedCard make_offered_card(std::string_view name, Element element = {}) const {
    return {test::find_definition_index(frame.rules->cards, name), element};
  }
  void grant_card(CardInventory& inventory, std::string_view name, Element element,
                  std::uint8_t level = 1) {
    const DefinitionIndex card_index = make_offered_card(name).card_index;
    inventory.card_levels[card_index] = level;
    if (const auto ability_index = frame.rules->cards[card_index].ability_index)
      inventory.ability_elements[*ability_index] = element;
    frame.loadout = compute_loadout(frame.local_player.inventory, *frame.rules);
  }
  void set_offer(std::uint16_t offer_id) {
    frame.local_player.offer = {offer_id,
                                {make_offered_card("tesla", Element::ice), make_offered_card("run"),
                                 make_offered_card("haha")}};
    frame.local_player.pending_pick_count = 1;
  }
  void finish_match() {
    match_results.emplace();
    for (const PlayerProfile& profile : frame.profiles)
      match_results->results.players.push_back({profile, 1000, 5, 1, profile.id == 0});
    match_results->best_runs.assign(10, {0, 600, 3, 40, {"Ana", "Bo"}});
    frame.match.phase = MatchPhase::cooldown;
  }
  std::string format_reactions(const CardDescription& description) const {
    std::string text;
    for (const CardReaction& reaction : description.reactions)
      text += frame.rules->reactions[reaction.reaction_index].title + " with " +
              reaction.provider_name + ";";
    return text;
  }
};

TEST_CASE("Countdowns round up, durations round down, and counts and ordinals are formatted") {
  CHECK(ceil_to_seconds(0) == 0);
  CHECK(ceil_to_seconds(1) == 1);
  CHECK(ceil_to_seconds(60) == 1);
  CHECK(ceil_to_seconds(61) == 2);
  CHECK(format_duration(to_ticks(552.9)) == "09:12");
  CHECK(format_thousands(1006204) == "1,006,204");
  CHECK(format_ordinal(1) + format_ordinal(3) + format_ordinal(4) + format_ordinal(12) ==
        "1st3rd4th12th");
}

TEST_CASE_METHOD(MatchScreenFixture, "make_card_description lists the stat changes and a summary") {
  grant_card(frame.local_player.inventory, "attack", Element::fire, 3);
  const CardDescription attack_description =
      make_card_description(make_offered_card("attack", Element::fire), frame);
  CHECK(attack_description.changes.at(0).current_value == "×2.5");
  CHECK(attack_description.changes.at(0).new_value == "×3.0");
  CHECK(attack_description.summary == "+20% damage");
  CHECK(make_card_description(make_offered_card("q", Element::physical), frame)
            .changes.at(0)
            .current_value == "Locked");
  CHECK(make_card_description(make_offered_card("heal"), frame).changes.at(0).new_value ==
        "0.1%/s");
  CHECK(make_card_description(make_offered_card("food"), frame).summary == "+50% health");
  CHECK(make_card_description(make_offered_card("food"), frame).changes.at(0).new_value == "100");
  CHECK(make_card_description(make_offered_card("heal"), frame).changes.at(0).max_level_value ==
        "0.5%/s");
  CHECK(make_card_description(make_offered_card("haha"), frame).changes.empty());
  CHECK(make_card_description(make_offered_card("run"), frame).summary.ends_with('%'));
  frame.players[0].health = 100;
  CHECK(make_card_description(make_offered_card("food"), frame).summary == "Health is full");
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "make_card_description supports a card defined in custom rules") {
  frame = test::make_frame({"Ana"}, "survival", R"([cards.glass]
title = "Glass"
text = "Brittle"
icon = "glass"
max_level = 9
per_level = { max_health = -10, damage = 0.25 })");
  const CardDescription description = make_card_description(make_offered_card("glass"), frame);
  REQUIRE(description.changes.size() == 2);
  CHECK(description.summary == "Max health -10");
  CHECK(description.changes[1].new_value == "×1.25");
}

TEST_CASE_METHOD(
    MatchScreenFixture,
    "make_card_description lists reactions with the local player's and teammates' abilities") {
  const bool is_versus = GENERATE(false, true);
  frame = test::make_frame({"Ana", "Bo"}, is_versus ? "versus" : "survival");
  grant_card(frame.local_player.inventory, "attack", Element::fire);
  grant_card(frame.profiles[1].inventory, "q", Element::ice);
  const CardDescription tesla_description =
      make_card_description(make_offered_card("tesla", Element::lightning), frame);
  CHECK(format_reactions(tesla_description) ==
        (is_versus ? "Overload with Attack;" : "Overload with Attack;Superconduct with Bo;"));
  CHECK(tesla_description.summary == "Opens Overload");
  CHECK(format_reactions(make_card_description(make_offered_card("e", Element::wind), frame))
            .starts_with("Swirl with Attack;"));
  CHECK(make_card_description(make_offered_card("e", Element::physical), frame)
            .potential_reactions.empty());
  CHECK(make_card_description(make_offered_card("e", Element::fire), frame).summary ==
        "Unlock: fire");
}

TEST_CASE_METHOD(
    MatchScreenFixture,
    "A new card offer ignores an immediate key press and a mouse button that is already down") {
  description.is_private_solo = GENERATE(false, true);
  show_match_screen();
  // Press at the position of the second card, in the large (solo) or the compact offer.
  sf::Event press_event = test::make_control_event(sf::Mouse::Left, true);
  press_event.mouseButton = {sf::Mouse::Left, description.is_private_solo ? 960 : 1670,
                             description.is_private_solo ? 540 : 1000};
  send_event(press_event);
  run_frame();
  set_offer(7);
  run_frame();
  tap_control(Keyboard::Num1);
  run_for_seconds(2);
  CHECK(requests.commands.empty());
  CHECK(match_screen.is_gameplay_input_active() != description.is_private_solo);

  send_event(test::make_control_event(sf::Mouse::Left, false));
  send_event(press_event);
  run_frame();
  tap_control(Keyboard::Num3);
  CHECK((requests.commands == CommandList{command::PickCard{7, 1}, command::PickCard{7, 2}}));
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "A gamepad can pick a card, and a reroll requires enough gold") {
  description.is_private_solo = GENERATE(false, true);
  set_offer(3);
  show_match_screen();
  run_for_seconds(1);
  tap_control(Keyboard::Num4);
  frame.local_player.gold = frame.rules->progression.reroll_cost;
  tap_control(Keyboard::Num4);
  if (description.is_private_solo) {
    activate_with_gamepad("Card 2");
  } else {
    tap_control(input::GamepadButton::up);
  }
  CHECK((requests.commands == CommandList{command::RerollOffer{3}, command::PickCard{3, 1}}));
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "Only a solo game is paused while the pause menu or settings screen is open") {
  description.is_private_solo = GENERATE(false, true);
  show_match_screen();
  tap_control(Keyboard::Escape);
  CHECK_FALSE(match_screen.is_gameplay_input_active());
  click_widget("Settings");
  tap_control(Keyboard::Escape);
  CHECK(ui.get_page() == "pause");
  tap_control(Keyboard::Escape);
  CHECK(match_screen.is_gameplay_input_active());
  CHECK((requests.commands == (description.is_private_solo ? CommandList{command::SetPaused{true},
                                                                         command::SetPaused{false}}
                                                           : CommandList{})));
}

TEST_CASE_METHOD(MatchScreenFixture, "A solo game pauses when the window loses focus") {
  description.is_private_solo = true;
  show_match_screen();
  send_event({.type = sf::Event::LostFocus});
  run_frame();
  CHECK((requests.commands == CommandList{command::SetPaused{true}}));
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "A card pick key sends no command while the chat field is open") {
  set_offer(1);
  show_match_screen();
  run_for_seconds(1);
  tap_control(Keyboard::Enter);
  CHECK_FALSE(match_screen.is_gameplay_input_active());
  tap_control(Keyboard::Num1);
  type_text(U"1 привет");
  tap_control(Keyboard::Enter);
  CHECK(requests.chat_message == "1 привет");
  CHECK(requests.commands.empty());
  CHECK(match_screen.is_gameplay_input_active());
}

TEST_CASE_METHOD(MatchScreenFixture, "A gamepad sends a chat message with the virtual keyboard") {
  show_match_screen();
  tap_control(input::GamepadButton::left_stick);
  run_frame();
  for (const char* key : {"g", "g", "Done"}) activate_with_gamepad(key);
  CHECK(requests.chat_message == "gg");
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "The vote action sends VoteToStart, and the interact action of a dead player "
                 "sends SpectateNext") {
  frame.match.phase = MatchPhase::warmup;
  show_match_screen();
  tap_control(Keyboard::V);
  frame.match.phase = MatchPhase::in_progress;
  frame.players[0].state = CharacterState::dead;
  tap_control(Keyboard::F);
  finish_match();
  run_for_seconds(2);
  tap_control(input::GamepadButton::a);
  CHECK((requests.commands ==
         CommandList{command::VoteToStart{}, command::SpectateNext{}, command::VoteToStart{}}));
  activate_with_gamepad("Leave");
  CHECK(requests.should_leave);
}

TEST_CASE_METHOD(
    MatchScreenFixture,
    "Every match phase opens its page and draws finite vertices with 1, 4 or 16 players") {
  const auto player_count = GENERATE(as<std::size_t>(), 1, 4, 16);
  const auto name = GENERATE(as<std::string>(), "WWWWWWWWWWWWWWWW", "민지 Мира \U0001F9CC{}%s");
  frame = test::make_frame(std::vector(player_count, name), GENERATE("survival", "versus"));
  window_size = {1280, 720};
  settings.ui_scale_percent = 125;
  settings.should_show_network_overlay = true;
  hosting_status = {.invite = "link", .lan_address = "192.0.2.7:27555"};
  set_offer(1);
  finish_match();
  match_screen.add_chat_message({1, name, std::string(max_chat_length, 'W')});
  show_match_screen();
  send_event(test::make_control_event(Keyboard::C, true));  // Shows the scoreboard.
  for (std::size_t phase_index = 0; phase_index < match_phase_names.size(); ++phase_index) {
    frame.match.phase = static_cast<MatchPhase>(phase_index);
    run_for_seconds(1);
    CHECK(ui.get_page() == match_phase_names[phase_index]);
    CHECK(std::ranges::all_of(canvas.get_vertices(), [](const CanvasVertex& vertex) {
      return std::isfinite(vertex.position.x + vertex.position.y);
    }));
  }
  is_reconnecting = true;
  run_frame();
  click_widget("Cancel");
  CHECK(requests.should_leave);
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "make_outcome_announcement names the winner of a free-for-all") {
  frame = test::make_frame({"Ana", "Bo"}, "versus");
  frame.profiles[0].elimination_count = 3;
  finish_match();
  CHECK(make_outcome_announcement(frame, &match_results->results).title == "VICTORY");
  frame.local_player.id = 1;
  CHECK(make_outcome_announcement(frame, &match_results->results).title == "TIME IS UP");
  CHECK(make_outcome_announcement(frame, &match_results->results).detail ==
        "Ana wins  ·  You came 2nd of 2");
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "Using a control completes its hint, and unlocking an element enables its hints") {
  show_match_screen();
  for (const input::InputControl control :
       std::initializer_list<input::InputControl>{Keyboard::W, sf::Mouse::Left, Keyboard::Space}) {
    run_frame();
    tap_control(control);
    run_for_seconds(2);
  }
  CHECK(settings.completed_hint_ids == std::set<std::string>{"move", "fire", "dash"});
  CHECK_FALSE(find_next_hint(frame, settings, false));

  grant_card(frame.local_player.inventory, "attack", Element::fire);
  CHECK(find_next_hint(frame, settings, false)->id == "aura");
  run_for_seconds(10);
  grant_card(frame.local_player.inventory, "tesla", Element::ice);
  CHECK_THAT(find_next_hint(frame, settings, false)->text, contains_text("Melt"));
}

TEST_CASE_METHOD(MatchScreenFixture,
                 "A solo run that starts while the window is unfocused is paused") {
  description.is_private_solo = true;
  finish_match();
  show_match_screen();
  send_event({.type = sf::Event::LostFocus});
  run_for_seconds(1);
  frame.match.phase = MatchPhase::in_progress;
  run_for_seconds(1);
  CHECK((requests.commands == CommandList{command::SetPaused{true}}));
}

TEST_CASE_METHOD(MatchScreenFixture, "Enter picks the hovered card") {
  description.is_private_solo = true;
  set_offer(2);
  show_match_screen();
  run_for_seconds(1);
  send_event(test::make_pointer_event({1340, 540}));
  run_frame();
  tap_control(Keyboard::Enter);
  CHECK((requests.commands == CommandList{command::PickCard{2, 2}}));
}

TEST_CASE_METHOD(MatchScreenFixture, "Chat is available on the results screen") {
  finish_match();
  show_match_screen();
  run_for_seconds(1);
  click_widget("Chat");
  type_text(U"gg");
  tap_control(Keyboard::Enter);
  CHECK(requests.chat_message == "gg");
  CHECK(requests.commands.empty());
  tap_control(input::GamepadButton::left_stick);
  CHECK(ui.get_page() == "chat");
}

TEST_CASE_METHOD(
    MatchScreenFixture,
    "Leaving a run requires confirmation in solo and for the host, but not for a guest") {
  frame = test::make_frame({"Ana", "Bo"});
  const std::string role = GENERATE("solo", "host", "guest");
  description.is_private_solo = role == "solo";
  if (role == "host") hosting_status = {.invite = "link", .lan_address = "192.0.2.7:27555"};
  show_match_screen();
  tap_control(Keyboard::Escape);
  click_widget("Leave");
  CHECK(requests.should_leave == (role == "guest"));
  if (requests.should_leave) return;
  tap_control(Keyboard::Enter);
  CHECK(ui.get_page() == "pause");
  CHECK(has_widget("New run") == (role == "solo"));
  for (int i = 0; i < 2; ++i) click_widget(role == "solo" ? "New run" : "Leave");
  CHECK(requests.should_restart == (role == "solo"));
  CHECK(requests.should_leave == (role == "host"));
}

TEST_CASE_METHOD(MatchScreenFixture, "find_next_hint skips the fire hint if auto-fire is enabled") {
  settings.completed_hint_ids = {"move"};
  CHECK(find_next_hint(frame, settings, false)->id == "fire");
  settings.is_auto_fire_enabled = true;
  CHECK(find_next_hint(frame, settings, false)->id == "dash");
}

TEST_CASE_METHOD(MatchScreenFixture, "A hint turns green when its action is used, not on timeout") {
  TutorialHints hints;
  draw_widgets = [&] { hints.draw_current_hint(ui, frame, 1920); };
  const auto is_border_green = [&] {
    return std::ranges::contains(canvas.get_vertices(), palette::health, &CanvasVertex::color);
  };
  for (int frame_index = 0; frame_index < 650; ++frame_index) run_frame(0.02F);
  REQUIRE(settings.completed_hint_ids.empty());
  CHECK_FALSE(is_border_green());
  tap_control(settings.bindings[input::InputAction::move_up].front());
  CHECK(is_border_green());
}

TEST_CASE_METHOD(
    MatchScreenFixture,
    "RunStatisticsChart clamps kill rates to 0 when a player leaves and resets per run") {
  frame = test::make_frame({"Ana", "Bo"});
  RunStatisticsChart chart;
  for (int elapsed_seconds = 0; elapsed_seconds <= 30; ++elapsed_seconds) {
    frame.match.elapsed_ticks = to_ticks(elapsed_seconds);
    frame.profiles[0].kill_count =
        elapsed_seconds <= 10 ? elapsed_seconds : 3 * elapsed_seconds - 20;
    frame.profiles[1].kill_count = elapsed_seconds <= 20 ? 500 : 0;
    chart.record_frame(frame);
  }
  CHECK(chart.compute_kills_per_minute(3) == std::vector<float>{60, 180, 0});
  ++frame.match.run_number;
  chart.record_frame(frame);
  CHECK(chart.compute_kills_per_minute(3).empty());
}

}  // namespace
}  // namespace fivefold::ui
