#include "client/ui/toolkit/text_field.hpp"

#include "client/ui/toolkit/text_format.hpp"
#include "shared/core/random.hpp"
#include "tests/client/ui/ui_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::ui {
namespace {

using sf::Keyboard;

struct TextFieldFixture : test::UiFixture {
  TextFieldFixture() {
    ui.clipboard.read_text = [] { return "붙여"; };
    draw_widgets = [this] { draw_text_field(ui, {"Field", 12}, {{0, 0}, {260, 50}}, text); };
  }

  std::string text = "Player";
};

TEST_CASE_METHOD(TextFieldFixture,
                 "Typing or pasting replaces the initial text unless the caret has moved") {
  SECTION("typing") {
    type_text(U"Bo");
    CHECK(text == "Bo");
  }
  SECTION("pasting") {
    tap_key_with_ctrl(Keyboard::V);
    CHECK(text == "붙여");
  }
  SECTION("typing after moving the caret") {
    tap_control(Keyboard::Right);
    type_text(U" 2");
    CHECK(text == "Player 2");
  }
}

TEST_CASE_METHOD(TextFieldFixture, "Editing keys insert and erase code points at the caret") {
  type_text(U"Мира 민지");
  for (const auto key : {Keyboard::Left, Keyboard::Left, Keyboard::BackSpace, Keyboard::Delete})
    tap_control(key);
  type_text(U"-");
  tap_control(Keyboard::Home);
  type_text(U"é");
  CHECK(text == "éМира-지");
  tap_key_with_ctrl(Keyboard::A);
  tap_control(Keyboard::BackSpace);
  CHECK(text.empty());
}

TEST_CASE("The edited text is independent of how keystrokes are batched into frames") {
  constexpr std::array keys{Keyboard::Left, Keyboard::Right,     Keyboard::Home,
                            Keyboard::End,  Keyboard::BackSpace, Keyboard::Delete};
  constexpr std::array characters{U'a', U' ', U'Ж', U'한', U'\b'};
  Random random(5);
  TextFieldFixture unbatched_field;
  TextFieldFixture batched_field;
  for (int keystroke_index = 0; keystroke_index < 600; ++keystroke_index) {
    sf::Event event = test::make_control_event(random.choose_item(keys), true);
    if (random.next_bool(0.5F)) {
      event.type = sf::Event::TextEntered;
      event.text = {random.choose_item(characters)};
    }
    unbatched_field.send_event(event);
    unbatched_field.run_frame();
    batched_field.send_event(event);
    if (keystroke_index % 8 != 7) continue;
    batched_field.run_frame();
    REQUIRE(batched_field.text == unbatched_field.text);
    REQUIRE(count_code_points(batched_field.text) <= 12);
  }
}

TEST_CASE_METHOD(TextFieldFixture,
                 "The virtual keyboard can enter every printable ASCII character") {
  run_frame();
  tap_control(input::GamepadButton::a);
  std::set<char> typed_characters;
  for (int layout_index = 0; layout_index < 2; ++layout_index) {
    for (const Widget& key : std::vector(ui.get_widgets())) {
      if (key.id.size() > 1 && key.id != "Space") continue;
      ui.virtual_keyboard.value().text.clear();
      click_widget(key.id);
      typed_characters.insert(text.at(0));
    }
    click_widget("Capitals");
  }
  CHECK(typed_characters.size() == '~' - ' ' + 1);
}

}  // namespace
}  // namespace fivefold::ui
