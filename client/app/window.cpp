#include "client/app/window.hpp"

#include <thread>
#include <utility>

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/RectangleShape.hpp>
#include <SFML/System/Err.hpp>
#include <SFML/Window/Clipboard.hpp>

#include "client/render/canvas/palette.hpp"
#include "shared/platform/file_io.hpp"

namespace fivefold::app {
namespace {

Vec2 compute_default_window_size() {
  const sf::VideoMode desktop_mode = sf::VideoMode::getDesktopMode();
  const Vec2 aspect_ratio{16, 9};
  const Vec2 max_scale = Vec2(desktop_mode.width, desktop_mode.height) * 0.85F / aspect_ratio;
  return aspect_ratio * std::floor(std::min(max_scale.x, max_scale.y));
}

sf::Color to_sfml_color(Color color) { return {color.r, color.g, color.b}; }

}  // namespace

std::string read_clipboard() {
  const auto utf8 = sf::Clipboard::getString().toUtf8();
  return {utf8.begin(), utf8.end()};
}

void write_clipboard(std::string_view text) {
  sf::Clipboard::setString(sf::String::fromUtf8(text.begin(), text.end()));
}

ApplicationWindow::ApplicationWindow(std::optional<Vec2> size, bool is_fullscreen)
    : windowed_size_(size ? *size : compute_default_window_size()), is_fullscreen_(is_fullscreen) {
  create_window();
}

void ApplicationWindow::create_window() {
  sf::Image icon;
  icon.loadFromFile(get_asset_path("art/icon.png").string());
  const sf::VideoMode windowed_mode(static_cast<unsigned>(windowed_size_.x),
                                    static_cast<unsigned>(windowed_size_.y));
  // Suppress SFML's warning about a driver without vertical sync; present_frame() limits the frame
  // rate.
  std::streambuf* original_error_buffer = sf::err().rdbuf(nullptr);
  window_.create(is_fullscreen_ ? sf::VideoMode::getDesktopMode() : windowed_mode, "Fivefold",
                 is_fullscreen_ ? sf::Style::Fullscreen : sf::Style::Default);
  window_.setVerticalSyncEnabled(true);
  sf::err().rdbuf(original_error_buffer);
  // SFML 2.5 centers a window using the desktop width for both axes, which can position it
  // off-screen.
  const sf::VideoMode desktop_mode = sf::VideoMode::getDesktopMode();
  const int vertical_margin =
      static_cast<int>(desktop_mode.height) - static_cast<int>(window_.getSize().y);
  if (vertical_margin >= 0 && window_.getPosition().y > vertical_margin)
    window_.setPosition({window_.getPosition().x, vertical_margin / 2});
  window_.setIcon(icon.getSize().x, icon.getSize().y, icon.getPixelsPtr());
  is_cursor_visible_ = true;
  is_cursor_confined_ = false;
}

bool ApplicationWindow::poll_events(input::InputDeviceState& device_state) {
  device_state.begin_frame();
  for (sf::Event event{}; window_.pollEvent(event);) {
    if (event.type == sf::Event::Closed) return false;
    device_state.handle_event(event);
  }
  return true;
}

void ApplicationWindow::set_fullscreen(bool is_fullscreen, input::InputDeviceState& device_state) {
  if (std::exchange(is_fullscreen_, is_fullscreen) == is_fullscreen) return;
  if (is_fullscreen) windowed_size_ = get_size();
  create_window();
  // Release events for pressed keys are lost with the old window, so reset the input state by
  // simulating a focus change.
  for (const auto event_type : {sf::Event::LostFocus, sf::Event::GainedFocus})
    device_state.handle_event({.type = event_type});
}

void ApplicationWindow::set_cursor_visible(bool is_visible) {
  if (std::exchange(is_cursor_visible_, is_visible) != is_visible)
    window_.setMouseCursorVisible(is_visible);
}

void ApplicationWindow::set_cursor_confined(bool is_confined) {
  if (std::exchange(is_cursor_confined_, is_confined) != is_confined)
    window_.setMouseCursorGrabbed(is_confined);
}

void ApplicationWindow::draw_progress_bar(float progress) {
  const Vec2 window_size = get_size();
  sf::RectangleShape bar({window_size.x / 4 * progress, window_size.y / 150});
  bar.setPosition(window_size.x * 3 / 8, window_size.y / 2);
  bar.setFillColor(to_sfml_color(palette::brass));
  window_.clear(to_sfml_color(palette::near_black));
  window_.draw(bar);
}

void ApplicationWindow::present_frame(int frames_per_second) {
  window_.display();
  next_frame_time_ = std::max(
      next_frame_time_ + Duration(std::chrono::seconds(1)) / frames_per_second, Clock::now());
  std::this_thread::sleep_until(next_frame_time_);
}

}  // namespace fivefold::app
