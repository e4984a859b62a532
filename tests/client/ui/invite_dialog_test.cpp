#include "tests/client/ui/ui_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {

TEST_CASE_METHOD(UiFixture,
                 "An internet game opens the invite dialog, which copies only a complete invite") {
  std::string clipboard_text;
  ui.clipboard.write_text = [&](std::string_view text) { clipboard_text = text; };
  hosting_status = {.invite = "partial", .port_mapping = {protocol::PortMappingState::pending}};
  show_match_screen();
  run_frame();
  activate_with_gamepad("Copy invite");
  CHECK(clipboard_text.empty());
  hosting_status = {.invite = "complete", .port_mapping = {protocol::PortMappingState::mapped}};
  activate_with_gamepad("Copy invite");
  CHECK(clipboard_text == "complete");
  tap_control(input::GamepadButton::b);
  run_frame();
  CHECK(match_screen.is_gameplay_input_active());
}

TEST_CASE_METHOD(UiFixture,
                 "In the host's lobby, a click copies the invite and Enter opens the chat") {
  std::string clipboard_text;
  ui.clipboard.write_text = [&](std::string_view text) { clipboard_text = text; };
  hosting_status = {.invite = "link"};
  frame.match.phase = MatchPhase::warmup;
  show_match_screen();
  tap_control(sf::Keyboard::Enter);
  CHECK(ui.get_page() == "chat");
  CHECK(clipboard_text.empty());
  tap_control(sf::Keyboard::Escape);
  click_widget("Copy invite");
  CHECK(clipboard_text == "link");
}

}  // namespace fivefold::test
