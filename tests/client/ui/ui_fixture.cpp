#include "tests/client/ui/ui_fixture.hpp"

#include <algorithm>
#include <format>
#include <stdexcept>

#include "shared/core/random.hpp"

namespace fivefold::test {
namespace {

Canvas& get_shared_canvas() {
  static Canvas canvas;
  return canvas;
}

}  // namespace

UiFixture::UiFixture() : canvas(get_shared_canvas()) {}

void UiFixture::show_main_menu() {
  static const ui::ArenaCatalog catalog;
  main_menu_.emplace(catalog, "192.0.2.7",
                     ui::LaunchRequest{.mode = settings.mode, .map = settings.map});
  draw_widgets = [this] {
    if (auto request = main_menu_->draw_menu(ui, {})) launch_request = std::move(request);
  };
  run_for_seconds(0.1F);
}

void UiFixture::show_match_screen() {
  draw_widgets = [this] {
    camera_.update_view(frame, window_size, {}, 0, ui.get_frame_seconds());
    const ui::MatchScreenRequests frame_requests =
        match_screen.draw_screen(ui, {frame,
                                      camera_,
                                      "Test",
                                      description,
                                      match_results,
                                      {},
                                      {},
                                      is_reconnecting,
                                      hosting_status ? &*hosting_status : nullptr});
    requests.commands.append_range(frame_requests.commands);
    requests.chat_message += frame_requests.chat_message;
    requests.should_leave |= frame_requests.should_leave;
    requests.should_restart |= frame_requests.should_restart;
  };
  run_frame();
}

void UiFixture::run_for_seconds(float seconds) {
  for (int i = 0; i < 4; ++i) run_frame(seconds / 4);
}

void UiFixture::run_frame(float seconds) {
  canvas.begin_frame(window_size);
  ui.run_frame(seconds, draw_widgets);
  canvas.get_atlas().take_pending_uploads();
  devices.begin_frame();
}

void UiFixture::tap_control(input::InputControl control) {
  for (const bool is_down : {true, false}) {
    send_event(make_control_event(control, is_down));
    run_frame();
  }
}

void UiFixture::tap_key_with_ctrl(sf::Keyboard::Key key) {
  sf::Event event = make_control_event(key, true);
  event.key.control = true;
  send_event(event);
  send_event(make_control_event(key, false));
  run_frame();
}

void UiFixture::type_text(std::u32string_view text) {
  for (const char32_t character : text) {
    sf::Event event{.type = sf::Event::TextEntered};
    event.text = {character};
    send_event(event);
  }
  run_frame();
}

void UiFixture::click_widget(std::string_view widget_id) {
  const sf::Event move_event =
      make_pointer_event(get_widget_area(widget_id).get_center() * ui.get_pixels_per_point());
  send_event(move_event);
  for (const bool is_down : {true, false}) {
    sf::Event event = make_control_event(sf::Mouse::Left, is_down);
    event.mouseButton = {sf::Mouse::Left, move_event.mouseMove.x, move_event.mouseMove.y};
    send_event(event);
    run_frame();
  }
}

void UiFixture::activate_with_gamepad(std::string_view widget_id) {
  using input::GamepadButton;
  const Vec2 target_position = get_widget_area(widget_id).get_center();
  Random random(1);
  constexpr int max_press_count = 500;
  for (int press_count = 0; get_focused_widget_id() != widget_id; ++press_count) {
    if (press_count == max_press_count)
      throw std::runtime_error(std::format(
          "widget '{}' has no focus after {} directional pad presses", widget_id, max_press_count));
    // Move toward the target with probability 0.8, otherwise randomly to escape local minima.
    const std::string focused_widget_id = get_focused_widget_id();
    const bool should_approach_target = !focused_widget_id.empty() && random.next_bool(0.8F);
    const Vec2 direction = should_approach_target
                               ? target_position - get_widget_area(focused_widget_id).get_center()
                               : random.next_direction();
    if (std::abs(direction.y) > 0.5F) {
      tap_control(direction.y > 0 ? GamepadButton::down : GamepadButton::up);
    } else {
      tap_control(direction.x > 0 ? GamepadButton::right : GamepadButton::left);
    }
  }
  tap_control(GamepadButton::a);
}

bool UiFixture::has_widget(std::string_view widget_id) const {
  return std::ranges::contains(ui.get_widgets(), widget_id, &ui::Widget::id);
}

std::string UiFixture::get_focused_widget_id() const {
  // Query a copy, because registering a widget modifies the context.
  ui::UiContext context_copy = ui;
  for (const ui::Widget& widget : ui.get_widgets()) {
    if (context_copy.register_widget(widget.id, widget.area).is_focused) return widget.id;
  }
  return "";
}

Rect UiFixture::get_widget_area(std::string_view widget_id) const {
  const auto it = std::ranges::find(ui.get_widgets(), widget_id, &ui::Widget::id);
  if (it == ui.get_widgets().end())
    throw std::runtime_error(std::format("page '{}' has no widget '{}'", ui.get_page(), widget_id));
  return it->area;
}

}  // namespace fivefold::test
