#include "client/ui/screens/settings_screen.hpp"

#include <format>

#include "client/ui/toolkit/text_field.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

constexpr std::array<std::string_view, 4> page_titles{"Game", "Display", "Sound", "Controls"};

/// Every gamepad button is bindable, so on a gamepad only this timeout cancels a rebind.
constexpr float capture_timeout_seconds = 5;

void draw_setting_rows(UiContext& ui, SettingsPage page, const Rect& area) {
  CellLayout rows =
      CellLayout::make_column(make_rect(area.get_center().x - 450, area.min.y + 10, 900, 62), 11);
  if (page == SettingsPage::game) {
    const Rect row = rows.take_next_cell();
    draw_row_background(ui.canvas, row);
    ui.canvas.draw_text(name_field.id, row.min + Vec2(20, 28), {21, palette::bone});
    ui.canvas.draw_text("From the next game that you start or join", row.min + Vec2(20, 50),
                        make_body_style(16));
    draw_text_field(ui, name_field, {row.max - Vec2(400, 55), row.max - Vec2(10, 7)},
                    ui.settings.player_name);
  }
  for (const ToggleSetting& setting : toggle_settings) {
    if (setting.page == page)
      draw_toggle(ui, setting, rows.take_next_cell(), ui.settings.*setting.member);
  }
  for (const SliderSetting& setting : slider_settings) {
    if (setting.page == page)
      draw_slider(ui, setting, rows.take_next_cell(), ui.settings.*setting.member);
  }
}

}  // namespace

bool SettingsScreen::draw_screen(UiContext& ui) {
  ui.open_page("settings");
  if (binding_capture_) update_binding_capture(ui);
  const Rect content_area = draw_dialog_panel(ui, "Settings", {1300, 830});
  CellLayout tabs = CellLayout::make_row(
      make_rect(content_area.get_center().x - 450, content_area.min.y - 4, 900, 48),
      page_titles.size(), 14);
  for (std::size_t i = 0; i < page_titles.size(); ++i) {
    const auto page = static_cast<SettingsPage>(i);
    if (draw_button(ui, page_titles[i], tabs.take_next_cell(),
                    page == page_ ? ButtonStyle::selected : ButtonStyle::normal))
      page_ = page;
  }
  const Rect body_area{content_area.min + Vec2(0, 66), content_area.max - Vec2(0, 66)};
  const Rect reset_button_area = make_rect(content_area.min.x, content_area.max.y - 44, 300, 52);
  if (page_ == SettingsPage::controls) {
    draw_controls_page(ui, body_area);
    if (draw_button(ui, "Default controls", reset_button_area)) ui.settings.bindings = {};
  } else {
    draw_setting_rows(ui, page_, body_area);
    const bool is_tutorial_reset =
        ui.settings.should_show_hints && ui.settings.completed_hint_ids.empty();
    if (page_ == SettingsPage::game && !is_tutorial_reset &&
        draw_button(ui, "Teach me again", reset_button_area)) {
      ui.settings.completed_hint_ids.clear();
      ui.settings.should_show_hints = true;
      ui.focus_widget("Done");
    }
  }
  return draw_button(ui, "Done",
                     make_rect(content_area.max.x - 260, reset_button_area.min.y, 260, 52),
                     ButtonStyle::primary) ||
         ui.consume_back_action();
}

void SettingsScreen::draw_controls_page(UiContext& ui, const Rect& area) {
  constexpr std::size_t rows_per_column = (input::action_count + 1) / 2;
  CellLayout columns = CellLayout::make_row(area, 2, 40);
  for (std::size_t first_action_index = 0; first_action_index < input::action_count;
       first_action_index += rows_per_column) {
    const Rect column = columns.take_next_cell();
    CellLayout rows = CellLayout::make_column(make_rect(column.min, {column.size().x, 40}), 8);
    for (std::size_t i = first_action_index;
         i < std::min(first_action_index + rows_per_column, input::action_count); ++i) {
      const input::InputActionDefinition& definition = input::action_definitions[i];
      const Rect row = rows.take_next_cell();
      ui.canvas.draw_text(definition.title, {row.min.x, row.get_center().y + 7},
                          {20, palette::bone});
      CellLayout cells = CellLayout::make_row({row.min + Vec2(190, 0), row.max},
                                              definition.default_bindings.size(), 12);
      for (std::size_t slot_index = 0; slot_index < definition.default_bindings.size();
           ++slot_index) {
        const Rect cell = cells.take_next_cell();
        const bool is_capturing = binding_capture_ &&
                                  binding_capture_->action == definition.action &&
                                  binding_capture_->slot_index == slot_index;
        const std::string binding_name =
            is_capturing
                ? "Press…"
                : input::get_control_name(ui.settings.bindings[definition.action][slot_index]);
        if (draw_button_background(ui, std::format("{} {}", definition.title, slot_index + 1), cell,
                                   is_capturing ? ButtonStyle::selected : ButtonStyle::normal)
                .is_activated) {
          binding_capture_ = {definition.action, slot_index, capture_timeout_seconds};
        }
        draw_fitted_text(
            ui.canvas, binding_name.empty() ? "–" : binding_name, cell.get_center() + Vec2(0, 6),
            {18, binding_name.empty() ? theme::disabled : palette::white, TextAlignment::center},
            cell.size().x - 10);
      }
    }
  }
  if (!binding_capture_) return;
  const std::string_view expected_input = binding_capture_->slot_index == input::gamepad_slot_index
                                              ? "a gamepad button"
                                              : "a key or mouse button";
  ui.canvas.draw_text(std::format("Press {}. Delete clears, Esc cancels ({:.0f})", expected_input,
                                  std::ceil(binding_capture_->remaining_seconds)),
                      {area.get_center().x + 20, area.max.y + 55},
                      {19, theme::highlight, TextAlignment::center});
}

void SettingsScreen::update_binding_capture(UiContext& ui) {
  ui.consume_input();
  ui.capture_keyboard();
  binding_capture_->remaining_seconds -= ui.get_frame_seconds();
  bool is_finished =
      binding_capture_->remaining_seconds <= 0 || ui.devices.was_pressed(sf::Keyboard::Escape);
  for (input::InputControl control : ui.devices.get_presses()) {
    if (control == sf::Keyboard::Delete) control = {};
    if (is_finished ||
        !input::InputBindings::is_valid_for_slot(binding_capture_->slot_index, control))
      continue;
    ui.settings.bindings.bind_control(binding_capture_->action, binding_capture_->slot_index,
                                      control);
    is_finished = true;
  }
  if (is_finished) binding_capture_.reset();
}

}  // namespace fivefold::ui
