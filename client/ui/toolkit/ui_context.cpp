#include "client/ui/toolkit/ui_context.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/ui/toolkit/text_field.hpp"

namespace fivefold::ui {
namespace {

constexpr Vec2 reference_size{1920, 1080};

/// Below `reference_size`, the UI is scaled up by at most this factor to keep text legible.
constexpr float small_window_scale_factor = 1.1F;

float compute_fit_scale(Vec2 inner_size, Vec2 outer_size) {
  return std::min(outer_size.x / inner_size.x, outer_size.y / inner_size.y);
}

/// Returns the cost of moving the focus from `from` to `to` in `direction`; the lowest cost is
/// chosen. In a vertical move, widgets in the opposite direction rank last, farthest first, so that
/// the focus wraps around. In a horizontal move, their cost is infinite.
float compute_navigation_cost(const Rect& from, const Rect& to, Vec2 direction) {
  constexpr float wrap_cost = 1e5F;
  constexpr float infinite_cost = std::numeric_limits<float>::infinity();
  const Vec2 offset = to.get_center() - from.get_center();
  const Vec2 half_size_sum = (from.size() + to.size()) / 2.0F;
  const float forward_gap = dot(offset, direction) - std::abs(dot(half_size_sum, direction));
  const float lateral_center_offset = std::abs(compute_cross_product(offset, direction));
  const float lateral_gap = std::max(
      0.0F, lateral_center_offset - std::abs(compute_cross_product(half_size_sum, direction)));
  const float cost = forward_gap + lateral_gap * 3 + lateral_center_offset * 0.01F;
  if (forward_gap >= 0) return cost;
  return offset.y * direction.y < -half_size_sum.y ? wrap_cost + cost : infinite_cost;
}

}  // namespace

float compute_pixels_per_point(Vec2 window_size, int ui_scale_percent) {
  const float fit_scale = compute_fit_scale(reference_size, window_size);
  const float adjusted_scale =
      std::max(fit_scale, std::min(1.0F, fit_scale * small_window_scale_factor));
  return std::min(adjusted_scale * static_cast<float>(ui_scale_percent) / 100,
                  compute_fit_scale(min_layout_size, window_size));
}

void UiContext::run_frame(float elapsed_seconds, const std::function<void()>& draw_widgets) {
  frame_seconds_ = elapsed_seconds;
  time_seconds_ += elapsed_seconds;
  page_age_seconds_ += elapsed_seconds;
  // Freeze the scale during a drag; otherwise the UI scale slider would move under the pointer.
  if (pressed_widget_id_.empty())
    pixels_per_point_ =
        compute_pixels_per_point(canvas.get_window_size(), settings.ui_scale_percent);
  menu_input_ = menu_input_reader_.read_input(devices, elapsed_seconds);
  if (devices.has_pointer_moved()) is_pointer_active_ = true;
  if (menu_input_ != input::MenuInput{} || devices.is_gamepad_active()) is_pointer_active_ = false;
  widgets_.clear();
  sounds_.clear();
  is_keyboard_captured_ = false;

  const auto scale_scope = canvas.push_transform({.scale = pixels_per_point_});
  const bool is_virtual_keyboard_visible = virtual_keyboard && !virtual_keyboard->is_submitted;
  is_input_enabled_ = !is_virtual_keyboard_visible;
  draw_widgets();
  if (is_virtual_keyboard_visible && virtual_keyboard) {
    is_input_enabled_ = true;
    widgets_.clear();
    draw_virtual_keyboard(*this);
  }
  move_focus();
  if (!devices.is_down(sf::Mouse::Left)) pressed_widget_id_.clear();
}

float UiContext::compute_pulse(float frequency_hz) const {
  return static_cast<float>(0.5 + 0.5 * std::sin(time_seconds_ * frequency_hz * two_pi));
}

void UiContext::open_page(std::string_view page) {
  if (page == page_) return;
  page_ = page;
  page_age_seconds_ = 0;
  focused_widget_id_.clear();
  pressed_widget_id_.clear();
  highlighted_widget_id_.clear();
  virtual_keyboard.reset();
  caret = {};
  consume_input();
}

WidgetInteraction UiContext::register_widget(std::string_view id, const Rect& area,
                                             UiSound hover_sound) {
  widgets_.push_back({std::string(id), area});
  if (focused_widget_id_.empty()) focused_widget_id_ = id;
  const bool is_hovered = area.contains(get_pointer_position());
  const bool is_clicked = is_input_enabled_ && is_hovered && devices.was_pressed(sf::Mouse::Left);
  if (is_clicked) pressed_widget_id_ = focused_widget_id_ = id;

  WidgetInteraction result{.is_focused = focused_widget_id_ == id,
                           .is_dragged = pressed_widget_id_ == id};
  result.is_highlighted = is_pointer_active_ ? is_hovered : result.is_focused;
  result.is_activated =
      is_clicked || (is_input_enabled_ && result.is_focused && menu_input_.is_accept_pressed);
  if (result.is_highlighted && is_input_enabled_ && highlighted_widget_id_ != id) {
    if (!highlighted_widget_id_.empty()) play_sound(hover_sound);
    highlighted_widget_id_ = id;
  }
  if (result.is_activated) {
    play_sound(UiSound::click);
    consume_input();
  }
  return result;
}

int UiContext::consume_horizontal_step() {
  return is_input_enabled_ ? std::exchange(menu_input_.x, 0) : 0;
}

bool UiContext::consume_back_action() {
  if (!is_input_enabled_ || !menu_input_.is_back_pressed) return false;
  play_sound(UiSound::back);
  consume_input();
  return true;
}

void UiContext::consume_input() { is_input_enabled_ = false; }

void UiContext::restrict_input_to_pointer() {
  menu_input_ = {};
  is_pointer_active_ = true;
}

void UiContext::move_focus() {
  const auto focused_widget = std::ranges::find(widgets_, focused_widget_id_, &Widget::id);
  if (focused_widget == widgets_.end()) {
    if (is_input_enabled_ && !widgets_.empty()) focused_widget_id_ = widgets_.front().id;
    return;
  }
  if (is_input_enabled_ && menu_input_.tab_step != 0) {
    const std::ptrdiff_t widget_count = std::ssize(widgets_);
    focused_widget_id_ =
        widgets_[(focused_widget - widgets_.begin() + menu_input_.tab_step + widget_count) %
                 widget_count]
            .id;
    return;
  }
  const Vec2 direction = menu_input_.y != 0 ? Vec2(0, menu_input_.y) : Vec2(menu_input_.x, 0);
  if (!is_input_enabled_ || direction == Vec2{}) return;
  const auto compute_cost = [&](const Widget& widget) {
    return compute_navigation_cost(focused_widget->area, widget.area, direction);
  };
  const auto next_widget = std::ranges::min_element(widgets_, {}, compute_cost);
  if (std::isfinite(compute_cost(*next_widget))) focused_widget_id_ = next_widget->id;
}

}  // namespace fivefold::ui
