// Runs the UI without a window: injects input events and exposes the widgets and vertices.
#pragma once

#include <functional>

#include "client/ui/screens/main_menu.hpp"
#include "client/ui/screens/match_screen.hpp"
#include "tests/support/input_fixture/input_fixture.hpp"

namespace fivefold::test {

class UiFixture {
 public:
  UiFixture();

  /// Draws the main menu in subsequent frames.
  void show_main_menu();
  /// Draws the match screen for `frame` in subsequent frames.
  void show_match_screen();

  /// Advances time by `seconds` in four equal frames.
  void run_for_seconds(float seconds);
  void run_frame(float seconds = 0.02F);

  // Each of these functions injects input events and runs at least one frame.
  void tap_control(input::InputControl control);
  void tap_key_with_ctrl(sf::Keyboard::Key key);
  void type_text(std::u32string_view text);
  void click_widget(std::string_view widget_id);
  /// Moves the focus to `widget_id` using only the directional pad, then presses A.
  void activate_with_gamepad(std::string_view widget_id);

  void send_event(const sf::Event& event) { devices.handle_event(event); }
  bool has_widget(std::string_view widget_id) const;
  /// Returns the id of the focused widget, or "" if no widget of the last frame has the focus.
  std::string get_focused_widget_id() const;

  Canvas& canvas;
  input::InputDeviceState devices;
  ui::ClientSettings settings;
  ui::UiContext ui{canvas, devices, settings};
  Vec2 window_size{1920, 1080};
  std::function<void()> draw_widgets;

  std::optional<ui::LaunchRequest> launch_request;

  Frame frame = make_frame({"Ana"});
  protocol::MatchDescription description{.mode = "survival"};
  std::optional<protocol::MatchResultsMessage> match_results;
  bool is_reconnecting = false;
  std::optional<protocol::HostingStatus> hosting_status;
  ui::MatchScreen match_screen;
  ui::MatchScreenRequests requests;  ///< Accumulated over all frames.

 private:
  /// Throws std::runtime_error if the current page has no widget `widget_id`.
  Rect get_widget_area(std::string_view widget_id) const;

  std::optional<ui::MainMenu> main_menu_;
  Camera camera_;
};

}  // namespace fivefold::test
