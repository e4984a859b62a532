// Immediate-mode UI context. Each frame, a screen draws its widgets, which return their interaction
// state. The context holds the state that persists between frames, such as the focus.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/audio/ui_sound.hpp"
#include "client/input/menu_navigation.hpp"
#include "client/render/canvas/canvas.hpp"
#include "client/ui/toolkit/client_settings.hpp"

namespace fivefold::ui {

/// Minimum layout size in points, for any window size and UI scale. One point is one pixel in a
/// 1920 x 1080 window at 100% scale.
inline constexpr Vec2 min_layout_size{1536, 864};

float compute_pixels_per_point(Vec2 window_size, int ui_scale_percent);

struct Widget {
  std::string id;
  Rect area;
};

struct WidgetInteraction {
  bool is_focused = false;
  /// True if hovered while the mouse is in use, or focused while the keyboard or gamepad is.
  bool is_highlighted = false;
  bool is_activated = false;  ///< Clicked, or focused when the accept control was pressed.
  bool is_dragged = false;    ///< The left mouse button was pressed on it and is still down.
};

/// State of the virtual (on-screen) keyboard with which a gamepad edits a text field.
struct VirtualKeyboardState {
  std::string field_id;
  std::string text;
  std::size_t max_length = 0;
  bool is_masked = false;
  bool is_uppercase = false;
  bool is_submitted = false;
};

/// Caret and text selection of the focused text field.
struct TextCaret {
  std::string field_id;
  std::size_t bytes_after_caret = 0;
  bool is_all_selected = true;  ///< If true, the next insertion replaces the entire text.
};

/// Accessors for the system clipboard. Text is UTF-8.
struct Clipboard {
  std::function<std::string()> read_text;
  std::function<void(std::string_view)> write_text;
};

class UiContext {
 public:
  UiContext(Canvas& target_canvas, const input::InputDeviceState& input_state,
            ClientSettings& client_settings)
      : canvas(target_canvas), devices(input_state), settings(client_settings) {}

  /// Advances the timers by `elapsed_seconds`, calls `draw_widgets` with the canvas scaled to
  /// points, and then applies focus navigation.
  void run_frame(float elapsed_seconds, const std::function<void()>& draw_widgets);

  /// Returns the window size in points.
  Vec2 get_size() const { return canvas.get_window_size() / pixels_per_point_; }
  Vec2 get_center() const { return get_size() / 2.0F; }
  /// Returns the number of pixels per point.
  float get_pixels_per_point() const { return pixels_per_point_; }
  Vec2 get_pointer_position() const { return devices.get_pointer_position() / pixels_per_point_; }
  /// Returns the time since the previous frame.
  float get_frame_seconds() const { return frame_seconds_; }
  /// Returns the current value of a sine wave that oscillates between 0 and 1 at `frequency_hz`.
  float compute_pulse(float frequency_hz) const;

  /// Sets the current page (screen or dialog). If `page` differs from the previous one, resets the
  /// page age, consumes this frame's input and focuses the first widget that is registered.
  void open_page(std::string_view page);
  const std::string& get_page() const { return page_; }
  /// Returns the time since the current page was opened.
  float get_page_age_seconds() const { return page_age_seconds_; }

  /// Registers `area` as the widget `id` for this frame and returns its interaction state.
  WidgetInteraction register_widget(std::string_view id, const Rect& area,
                                    UiSound hover_sound = UiSound::hover);
  void focus_widget(std::string_view id) { focused_widget_id_ = id; }
  const std::vector<Widget>& get_widgets() const { return widgets_; }

  /// Returns the horizontal navigation step (-1, 0 or 1) and clears it, so that only one widget
  /// handles it.
  int consume_horizontal_step();
  /// Returns true, at most once per frame, if the back control was pressed.
  bool consume_back_action();
  /// Disables input for the widgets that are registered later in this frame.
  void consume_input();
  /// Makes the widgets that are registered later in this frame ignore the keyboard and the gamepad.
  void restrict_input_to_pointer();

  /// Marks this frame's key presses as text or binding input, so that was_action_pressed() returns
  /// false.
  void capture_keyboard() { is_keyboard_captured_ = true; }

  bool was_action_pressed(input::InputAction action) const {
    return !is_keyboard_captured_ && devices.was_pressed(settings.bindings[action]);
  }
  std::string get_binding_label(input::InputAction action) const {
    return settings.bindings.get_control_label(action, devices.is_gamepad_active());
  }

  /// Appends `sound` to get_sounds(), which the application plays after the frame.
  void play_sound(UiSound sound) { sounds_.push_back(sound); }
  const std::vector<UiSound>& get_sounds() const { return sounds_; }

  Canvas& canvas;
  const input::InputDeviceState& devices;
  ClientSettings& settings;
  Clipboard clipboard;
  TextCaret caret;
  std::optional<VirtualKeyboardState> virtual_keyboard;

 private:
  void move_focus();

  input::MenuInputReader menu_input_reader_;
  input::MenuInput menu_input_;
  std::vector<Widget> widgets_;
  std::vector<UiSound> sounds_;
  std::string page_;
  std::string focused_widget_id_;
  std::string pressed_widget_id_;  ///< The widget on which the left mouse button was pressed.
  std::string highlighted_widget_id_;
  double time_seconds_ = 0;
  float frame_seconds_ = 0;
  float page_age_seconds_ = 0;
  float pixels_per_point_ = 1;
  bool is_pointer_active_ = false;  ///< True if the mouse is the most recently used menu input.
  bool is_input_enabled_ = true;
  bool is_keyboard_captured_ = false;
};

}  // namespace fivefold::ui
