// The game window: creation, event polling, cursor state and frame pacing.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include <SFML/Graphics/RenderWindow.hpp>

#include "client/input/input_device_state.hpp"
#include "shared/core/time.hpp"

namespace fivefold::app {

/// Connects to the display. Throws a UserError on failure; without this check, SFML would abort the
/// process. Keep the result alive until the last window has closed: an X server resets when its
/// last client disconnects.
[[nodiscard]] std::shared_ptr<void> open_display_connection();

/// Returns the clipboard text as UTF-8.
std::string read_clipboard();
void write_clipboard(std::string_view text);

class ApplicationWindow {
 public:
  /// If `size` is std::nullopt, uses the largest 16:9 size within 85% of the desktop.
  ApplicationWindow(std::optional<Vec2> size, bool is_fullscreen);

  /// Forwards the pending window events to `device_state`. Returns false if the player closed the
  /// window.
  bool poll_events(input::InputDeviceState& device_state);

  void set_fullscreen(bool is_fullscreen, input::InputDeviceState& device_state);
  void set_cursor_visible(bool is_visible);
  void set_cursor_confined(bool is_confined);

  /// Draws a progress bar without textures, for use before the sprites and fonts have loaded.
  void draw_progress_bar(float progress);

  /// Displays the frame, then sleeps to limit the frame rate to `frames_per_second`.
  void present_frame(int frames_per_second);

  Vec2 get_size() const { return {window_.getSize().x, window_.getSize().y}; }
  sf::RenderTarget& get_render_target() { return window_; }

 private:
  void create_window();

  sf::RenderWindow window_;
  Vec2 windowed_size_;
  Time next_frame_time_{};
  bool is_fullscreen_;
  bool is_cursor_visible_ = true;
  bool is_cursor_confined_ = false;
};

}  // namespace fivefold::app
