#include "client/ui/screens/dialogs.hpp"
#include "client/ui/toolkit/text_format.hpp"
#include "shared/core/text.hpp"
#include "shared/net/invite.hpp"
#include "tests/client/ui/ui_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::ui {
namespace {

using input::GamepadButton;
using test::UiFixture;

TEST_CASE_METHOD(
    UiFixture,
    "Menu widgets are on-screen and do not overlap at several window sizes and UI scales") {
  window_size = GENERATE(Vec2(1280, 720), Vec2(1920, 1080), Vec2(3840, 2160), Vec2(3440, 1440),
                         Vec2(1280, 1024), Vec2(800, 600), Vec2(600, 900));
  settings.ui_scale_percent = GENERATE(70, 100, 125);
  show_main_menu();
  for (const char* widget_id : {"Play solo", "Back", "Host a game", "Back", "Join a game", "Back",
                                "Settings", "Display", "Controls", "Done", "Play solo"}) {
    click_widget(widget_id);
    run_frame();
    for (const Widget& widget : ui.get_widgets()) {
      INFO(widget.id);
      const Rect screen_area{{}, ui.get_size()};
      REQUIRE((screen_area.contains(widget.area.min) && screen_area.contains(widget.area.max)));
      REQUIRE(std::ranges::count_if(ui.get_widgets(), [&](const Widget& other) {
                return other.area.overlaps_rect(widget.area);
              }) == 1);
    }
  }
  click_widget("Start");
  CHECK(launch_request);
}

TEST_CASE("compute_pixels_per_point is proportional to the window height, but larger at 720p") {
  CHECK(compute_pixels_per_point({1920, 1080}, 100) == 1);
  CHECK(compute_pixels_per_point({3840, 2160}, 100) == 2);
  CHECK(compute_pixels_per_point({2560, 1080}, 100) == 1);
  CHECK(compute_pixels_per_point({1280, 720}, 100) * 15 >= Approx(11));
  CHECK(compute_pixels_per_point({3840, 2160}, 125) == 2.5F);
}

TEST_CASE_METHOD(UiFixture, "A click hits its widget after the window is resized") {
  show_main_menu();
  window_size = {2560, 1080};
  run_frame();
  click_widget("Join a game");
  CHECK(ui.get_page() == "join");
}

TEST_CASE_METHOD(UiFixture,
                 "Pressing Enter twice starts a solo game, and Escape returns to the title page") {
  show_main_menu();
  tap_control(sf::Keyboard::Enter);
  tap_control(sf::Keyboard::Escape);
  CHECK(ui.get_page() == "title");
  tap_control(sf::Keyboard::Enter);
  CHECK_FALSE(launch_request);
  tap_control(sf::Keyboard::Enter);
  REQUIRE(launch_request);
  CHECK(launch_request->kind == LaunchKind::solo);
  CHECK(launch_request->mode == "survival");
}

TEST_CASE_METHOD(UiFixture, "A password-protected game can be hosted using only a gamepad") {
  show_main_menu();
  for (const char* widget_id : {"Host a game", "versus", "caldera", "Password", "a", "Capitals",
                                "b", "7", "x", "Erase", "Done", "Start"}) {
    activate_with_gamepad(widget_id);
    run_frame();
  }
  REQUIRE(launch_request);
  CHECK(launch_request->kind == LaunchKind::host);
  CHECK(launch_request->mode == "versus");
  CHECK(launch_request->map == "caldera");
  CHECK(launch_request->password == "aB7");
  CHECK(settings.map == "caldera");
}

TEST_CASE_METHOD(UiFixture, "Settings and bindings can be changed using only a gamepad") {
  show_main_menu();
  for (const char* widget_id : {"Settings", "Auto-aim", "Sound", "Music"})
    activate_with_gamepad(widget_id);
  const int initial_volume = settings.music_volume;
  tap_control(GamepadButton::left);
  CHECK(settings.music_volume == initial_volume - 5);
  CHECK(settings.is_auto_aim_enabled);
  for (const char* widget_id : {"Controls", "Dash 3"}) activate_with_gamepad(widget_id);
  tap_control(GamepadButton::b);
  CHECK(settings.bindings.get_control_label(input::InputAction::dash, true) == "B");
  CHECK(ui.get_page() == "settings");
}

TEST_CASE_METHOD(UiFixture,
                 "Binding capture accepts a key or mouse button, and Escape cancels it") {
  show_main_menu();
  for (const char* widget_id : {"Settings", "Controls", "Move up 1"}) click_widget(widget_id);
  tap_control(sf::Keyboard::Z);
  click_widget("Dash 1");
  tap_control(sf::Mouse::Right);
  click_widget("Fire 1");
  tap_control(sf::Keyboard::Escape);
  CHECK(ui.get_binding_label(input::InputAction::move_up) == "Z");
  CHECK(ui.get_binding_label(input::InputAction::dash) == "RMB");
  CHECK(ui.get_binding_label(input::InputAction::fire) == "LMB");
  click_widget("Default controls");
  CHECK((settings.bindings == input::InputBindings{}));
}

TEST_CASE_METHOD(UiFixture,
                 "Pasting an address strips surrounding spaces and the line terminator") {
  ui.clipboard.read_text = [] { return "  play.example:4000\r\n"; };
  show_main_menu();
  click_widget("Join a game");
  tap_control(sf::Keyboard::Enter);
  CHECK_FALSE(launch_request);
  tap_key_with_ctrl(sf::Keyboard::V);
  type_text(U"\x16");  // The control character that Ctrl+V also generates.
  tap_control(sf::Keyboard::Enter);
  REQUIRE(launch_request);
  CHECK(launch_request->address == "play.example:4000");
}

TEST_CASE_METHOD(UiFixture,
                 "Clicking a recent server joins it without the password from the host page") {
  settings.add_recent_server("one:1");
  settings.add_recent_server("two:2");
  show_main_menu();
  for (const char* widget_id : {"Host a game", "Password"}) click_widget(widget_id);
  type_text(U"secret");
  for (const char* widget_id : {"Back", "Join a game", "Recent one:1"}) click_widget(widget_id);
  REQUIRE(launch_request);
  CHECK(launch_request->password.empty());
  CHECK(launch_request->address == "one:1");
}

TEST_CASE_METHOD(UiFixture,
                 "A password is used for a listed server only if no other address was entered") {
  const std::u32string typed_address = GENERATE(U"", U"one:1", U"two:2");
  settings.add_recent_server("one:1");
  show_main_menu();
  click_widget("Join a game");
  type_text(typed_address);
  click_widget("Password");
  type_text(std::u32string(70, U'x'));
  click_widget("Recent one:1");
  CHECK(launch_request.value().password == (typed_address == U"two:2" ? "" : std::string(70, 'x')));
}

TEST_CASE_METHOD(UiFixture,
                 "The host page defaults to this network, and refuses a blank password") {
  const bool should_choose_internet = GENERATE(false, true);
  show_main_menu();
  click_widget("Host a game");
  if (should_choose_internet) activate_with_gamepad("Internet");
  click_widget("Password");
  type_text(U"  ");
  click_widget("Start");
  CHECK_FALSE(launch_request);
  type_text(U"secret");
  click_widget("Start");
  CHECK(launch_request.value().is_internet_access_enabled == should_choose_internet);
}

TEST_CASE_METHOD(UiFixture,
                 "A recent invite replaces the earlier one, and its widget id has no secret") {
  const std::string invite = net::format_invite({{1}, {2}, {{"203.0.113.2"}}});
  settings.add_recent_server(net::format_invite({{1}, {1}, {{"203.0.113.1"}}}));
  settings.add_recent_server("Join me: " + invite);
  CHECK(settings.recent_servers == std::vector{invite});
  show_main_menu();
  for (const char* widget_id : {"Join a game", "Recent 203.0.113.2:27555 (invite)"})
    click_widget(widget_id);
  CHECK(launch_request.value().address == invite);
}

TEST_CASE_METHOD(UiFixture, "The name field inserts, erases and truncates by code point") {
  show_main_menu();
  click_widget("Join a game");
  click_widget("Your name");
  tap_control(sf::Keyboard::Delete);
  type_text(U"Ми\tра 민지수");
  tap_control(sf::Keyboard::BackSpace);
  CHECK(settings.player_name == "Мира 민지");
  type_text(std::u32string(40, U'한'));
  CHECK(count_code_points(settings.player_name) == max_player_name_length);
  CHECK(sanitize_text(settings.player_name, max_player_name_length) == settings.player_name);
}

TEST_CASE_METHOD(UiFixture, "Latin, Cyrillic and Korean characters do not use the fallback glyph") {
  const auto get_glyph_uv = [&](std::string_view character) {
    canvas.begin_frame(window_size);
    canvas.draw_text(character, {100, 100}, {20});
    REQUIRE(canvas.get_vertices().size() == 4);
    return canvas.get_vertices().front().uv;
  };
  for (const char* character : {"é", "Ж", "я", "민", "한", "›", "×", "∞", "…", "·", "–"}) {
    INFO(character);
    CHECK(get_glyph_uv(character) != get_glyph_uv("?"));
  }
  CHECK(get_glyph_uv("\U0001F9CC") == get_glyph_uv("?"));
  CHECK(get_glyph_uv("\xFF") == get_glyph_uv("?"));
}

TEST_CASE_METHOD(UiFixture,
                 "Truncated and wrapped text fits max_width, and wrapping splits no code point") {
  canvas.begin_frame(window_size);
  const std::string text = GENERATE(as<std::string>(), "Достопримечательность и ещё одно слово",
                                    "가나다라마바사아자차카타파하가나다라", "a  b");
  CHECK(draw_fitted_text(canvas, text, {}, {20}, 90) <= 90);
  std::string joined_lines;
  for (const std::string_view line : wrap_text(canvas, text, {20}, 90)) {
    CHECK(canvas.measure_text_width(line, {20}) <= 90);
    CHECK(sanitize_text(line, 100) == trim_whitespace(line));
    joined_lines += line;
  }
  std::string expected = text;
  std::erase(expected, ' ');
  std::erase(joined_lines, ' ');
  CHECK(joined_lines == expected);
}

TEST_CASE_METHOD(UiFixture,
                 "Every error dialog can return to the menu, and Enter trusts no new server key") {
  const auto kind = static_cast<ConnectionErrorKind>(
      GENERATE(range(0, static_cast<int>(ConnectionErrorKind::rejected) + 1)));
  std::string password;
  std::vector<ErrorDialogChoice> choices;
  draw_widgets = [&] {
    const ErrorDialogChoice choice =
        draw_error_dialog(ui, {kind, std::string(400, 'w'), "Try this."}, password);
    if (choice != ErrorDialogChoice::none) choices.push_back(choice);
  };
  run_for_seconds(1);
  type_text(U"secret");
  tap_control(sf::Keyboard::Enter);
  tap_control(GamepadButton::b);
  const bool is_password_required = kind == ConnectionErrorKind::wrong_password;
  CHECK(choices ==
        std::vector{is_password_required ? ErrorDialogChoice::retry : ErrorDialogChoice::back,
                    ErrorDialogChoice::back});
  CHECK(password == (is_password_required ? "secret" : ""));
  CHECK(has_widget("Trust the new key") == (kind == ConnectionErrorKind::key_changed));
}

TEST_CASE_METHOD(UiFixture,
                 "The button that trusts a new server key ignores clicks when it first appears") {
  std::string password;
  // `none` is the smallest enumerator, so the maximum retains a choice made in any frame.
  ErrorDialogChoice max_choice{};
  draw_widgets = [&] {
    max_choice =
        std::max(max_choice, draw_error_dialog(ui, {ConnectionErrorKind::key_changed}, password));
  };
  run_frame();
  click_widget("Trust the new key");
  CHECK(max_choice == ErrorDialogChoice::none);
  run_for_seconds(1);
  click_widget("Trust the new key");
  CHECK(max_choice == ErrorDialogChoice::trust_key);
}

TEST_CASE_METHOD(UiFixture, "MainMenu clears the password after each launch request") {
  settings.add_recent_server("other:1");
  show_main_menu();
  click_widget("Join a game");
  type_text(U"first");
  click_widget("Password");
  type_text(U"secret");
  click_widget("Join");
  CHECK(launch_request.value().password == "secret");
  click_widget("Recent other:1");
  CHECK(launch_request.value().address == "other:1");
  CHECK(launch_request.value().password.empty());
}

TEST_CASE_METHOD(UiFixture,
                 "The host page rejects an invalid port and copies the address to the clipboard") {
  std::string clipboard_text;
  ui.clipboard.write_text = [&](std::string_view text) { clipboard_text = text; };
  show_main_menu();
  click_widget("Host a game");
  for (const char32_t* invalid_port : {U"x", U"65536", U"-1", U"80a"}) {
    click_widget("Port");
    tap_key_with_ctrl(sf::Keyboard::A);
    type_text(invalid_port);
    click_widget("Start");
    CHECK_FALSE(launch_request);
    CHECK(get_focused_widget_id() == "Port");
  }
  tap_key_with_ctrl(sf::Keyboard::A);
  type_text(U"4000");
  click_widget("Copy");
  CHECK(clipboard_text == "192.0.2.7:4000");
  click_widget("Start");
  CHECK(launch_request.value().port == "4000");
}

TEST_CASE("get_default_mode returns the saved mode unless it is unknown or unavailable in solo") {
  CHECK(get_default_mode({.mode = "classic"}, true) == "classic");
  CHECK(get_default_mode({.mode = "versus"}, false) == "versus");
  CHECK(get_default_mode({.mode = "versus"}, true) == "survival");
  CHECK(get_default_mode({.mode = "unknown"}, false) == "survival");
}

TEST_CASE_METHOD(UiFixture, "Tab cycles the focus through all widgets, and Shift+Tab reverses it") {
  show_main_menu();
  click_widget(GENERATE("Host a game", "Join a game", "Settings"));
  const std::string initial_focused_id = get_focused_widget_id();
  std::set<std::string> visited_ids;
  for (std::size_t remaining_count = ui.get_widgets().size(); remaining_count > 0;
       --remaining_count) {
    tap_control(sf::Keyboard::Tab);
    visited_ids.insert(get_focused_widget_id());
  }
  CHECK_FALSE(visited_ids.contains(""));
  CHECK(visited_ids.size() == ui.get_widgets().size());
  tap_control(sf::Keyboard::Tab);
  send_event(test::make_control_event(sf::Keyboard::LShift, true));
  tap_control(sf::Keyboard::Tab);
  CHECK(get_focused_widget_id() == initial_focused_id);
}

TEST_CASE_METHOD(UiFixture, "The title font face applies kerning") {
  constexpr TextStyle style{.size = 100, .face = FontFace::title};
  CHECK(canvas.measure_text_width("AV", style) <
        canvas.measure_text_width("A", style) + canvas.measure_text_width("V", style) - 5);
  CHECK(canvas.measure_text_width("HH", style) ==
        Approx(2 * canvas.measure_text_width("H", style)));
}

}  // namespace
}  // namespace fivefold::ui
