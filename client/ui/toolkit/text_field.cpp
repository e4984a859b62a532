#include "client/ui/toolkit/text_field.hpp"

#include <format>
#include <iterator>

#include <SFML/System/Utf.hpp>

#include "client/ui/toolkit/widgets.hpp"
#include "shared/core/text.hpp"

namespace fivefold::ui {
namespace {

using sf::Keyboard;

/// Clipboard text is truncated to this size, which exceeds the capacity of every field.
constexpr std::size_t max_paste_bytes = 4096;

void append_text(std::string& text, std::string_view suffix, std::size_t max_length) {
  text += suffix;
  while (count_code_points(text) > max_length) text.resize(drop_last_code_point(text).size());
}

void erase_last_character(std::string& text) { text.resize(drop_last_code_point(text).size()); }

/// The text being edited, split at the caret.
struct TextEditBuffer {
  std::string before_caret;
  std::string after_caret;
  bool is_all_selected = false;

  void insert_text(std::string_view inserted_text, std::size_t max_length) {
    if (inserted_text.empty()) return;
    if (is_all_selected) *this = {};
    append_text(before_caret, inserted_text,
                max_length - std::min(max_length, count_code_points(after_caret)));
  }

  /// Moves the caret to `bytes_after_caret` bytes before the end of the text and clears the
  /// selection.
  void move_caret(std::size_t bytes_after_caret) {
    const std::string text = before_caret + after_caret;
    *this = {text.substr(0, text.size() - bytes_after_caret),
             text.substr(text.size() - bytes_after_caret)};
  }
};

TextEditBuffer make_edit_buffer(const std::string& text, const TextCaret& caret) {
  const std::size_t caret_offset = text.size() - std::min(caret.bytes_after_caret, text.size());
  return {text.substr(0, caret_offset), text.substr(caret_offset),
          caret.is_all_selected && !text.empty()};
}

bool is_function_key(const input::Keystroke& keystroke) {
  return keystroke.key >= Keyboard::F1 && keystroke.key <= Keyboard::F15;
}

void apply_editing_key(TextEditBuffer& buffer, const input::Keystroke& keystroke) {
  const std::size_t byte_count = buffer.before_caret.size() + buffer.after_caret.size();
  const bool is_erase_key =
      keystroke.key == Keyboard::BackSpace || keystroke.key == Keyboard::Delete;
  if (is_erase_key && (buffer.is_all_selected || keystroke.is_ctrl_down)) {
    buffer = {};
  } else if (keystroke.key == Keyboard::BackSpace) {
    erase_last_character(buffer.before_caret);
  } else if (keystroke.key == Keyboard::Delete) {
    buffer.after_caret = std::string(drop_first_code_point(buffer.after_caret));
  } else if (keystroke.key == Keyboard::Left) {
    buffer.move_caret(buffer.is_all_selected
                          ? byte_count
                          : byte_count - drop_last_code_point(buffer.before_caret).size());
  } else if (keystroke.key == Keyboard::Right) {
    buffer.move_caret(drop_first_code_point(buffer.after_caret).size());
  } else if (keystroke.key == Keyboard::Home || keystroke.key == Keyboard::End) {
    buffer.move_caret(keystroke.key == Keyboard::Home ? byte_count : 0);
  } else if (keystroke.key == Keyboard::A && keystroke.is_ctrl_down) {
    buffer = {buffer.before_caret + buffer.after_caret, "", true};
  }
}

void apply_keystrokes(UiContext& ui, const TextFieldOptions& field, std::string& text) {
  TextEditBuffer buffer = make_edit_buffer(text, ui.caret);
  for (const input::Keystroke& keystroke : ui.devices.get_keystrokes()) {
    std::string inserted_text;
    if (keystroke.character != 0) {
      sf::Utf8::encode(keystroke.character, std::back_inserter(inserted_text));
    } else if (keystroke.key == Keyboard::V && keystroke.is_ctrl_down) {
      inserted_text = ui.clipboard.read_text().substr(0, max_paste_bytes);
    }
    if (keystroke.character != U' ') inserted_text = sanitize_text(inserted_text, field.max_length);
    buffer.insert_text(inserted_text, field.max_length);
    apply_editing_key(buffer, keystroke);
  }
  text = buffer.before_caret + buffer.after_caret;
  ui.caret = {std::string(field.id), buffer.after_caret.size(), buffer.is_all_selected};
}

void draw_field_contents(UiContext& ui, const TextFieldOptions& field, const Rect& area,
                         TextEditBuffer buffer, const WidgetInteraction& interaction) {
  Canvas& canvas = ui.canvas;
  const Color unfocused_border_color =
      interaction.is_highlighted ? palette::muted_gray : theme::disabled;
  canvas.draw_polygon(make_chamfered_rect(area, 8), palette::near_black);
  canvas.draw_outline(
      make_chamfered_rect(area, 8), 2,
      interaction.is_focused ? lighten_color(palette::local_player, 0.3F) : unfocused_border_color);

  constexpr TextStyle style{21};
  const Vec2 text_origin{area.min.x + 16, area.get_center().y + 7};
  const std::size_t length = count_code_points(buffer.before_caret + buffer.after_caret);
  if (length == 0)
    canvas.draw_text(field.placeholder, text_origin + Vec2(6, 0),
                     make_body_style(19, make_color(0x66718A)));
  if (field.is_masked) {
    for (std::string* part : {&buffer.before_caret, &buffer.after_caret})
      part->assign(count_code_points(*part), '*');
  }
  // Elide the text farthest from the caret if the field overflows.
  const float max_text_width = area.size().x - 110;
  std::string_view visible_prefix = buffer.before_caret;
  while (canvas.measure_text_width(visible_prefix, style) > max_text_width - 40)
    visible_prefix = drop_first_code_point(visible_prefix);
  const std::string prefix_text =
      (visible_prefix.size() < buffer.before_caret.size() ? "…" : "") + std::string(visible_prefix);
  const float prefix_width = canvas.measure_text_width(prefix_text, style);
  const bool has_selection = interaction.is_focused && buffer.is_all_selected;
  if (has_selection)
    canvas.draw_rect(make_rect(text_origin - Vec2(3, 20), {prefix_width + 6, 27}),
                     apply_opacity(palette::local_player, 0.6F));
  canvas.draw_text(prefix_text, text_origin, style);
  const auto suffix_lines =
      wrap_text(canvas, buffer.after_caret, style, max_text_width - prefix_width);
  if (!suffix_lines.empty())
    canvas.draw_text(std::string(suffix_lines[0]) + (suffix_lines.size() > 1 ? "…" : ""),
                     text_origin + Vec2(prefix_width, 0), style);
  if (!interaction.is_focused) return;
  if (!has_selection && (ui.compute_pulse(1) > 0.3F || !ui.devices.get_keystrokes().empty()))
    canvas.draw_rect(make_rect(text_origin.x + prefix_width, text_origin.y - 19, 2, 24),
                     palette::white);
  canvas.draw_text(std::format("{} / {}", length, field.max_length),
                   {area.max.x - 14, text_origin.y - 1},
                   {15, palette::muted_gray, TextAlignment::right});
}

void draw_character_keys(UiContext& ui, VirtualKeyboardState& keyboard, CellLayout& rows) {
  // The lowercase and uppercase layouts and the space key cover printable ASCII, so any ASCII
  // password can be entered.
  using VirtualKeyRow = std::pair<std::string_view, std::string_view>;
  constexpr std::array<VirtualKeyRow, 5> key_rows{{{"1234567890:!", "1234567890:!"},
                                                   {"qwertyuiop-?", "QWERTYUIOP-?"},
                                                   {"asdfghjkl_'@", "ASDFGHJKL_'@"},
                                                   {"zxcvbnm.,/+#", "ZXCVBNM.,/+#"},
                                                   {"$%&*=;()<>[]", "\"\\|^~`{}<>[]"}}};
  for (const auto& [lowercase, uppercase] : key_rows) {
    CellLayout cells = CellLayout::make_row(rows.take_next_cell(), lowercase.size(), 10);
    for (std::size_t i = 0; i < lowercase.size(); ++i) {
      const std::string_view key_id = lowercase.substr(i, 1);
      const std::string_view key_label =
          (keyboard.is_uppercase ? uppercase : lowercase).substr(i, 1);
      const Rect cell = cells.take_next_cell();
      if (draw_button_background(ui, key_id, cell).is_activated)
        append_text(keyboard.text, key_label, keyboard.max_length);
      ui.canvas.draw_text(key_label, cell.get_center() + Vec2(0, 9),
                          {26, palette::white, TextAlignment::center});
    }
  }
}

}  // namespace

bool draw_text_field(UiContext& ui, const TextFieldOptions& field, const Rect& area,
                     std::string& text) {
  const WidgetInteraction interaction = ui.register_widget(field.id, area);
  if (interaction.is_focused && ui.caret.field_id != field.id) ui.caret = {std::string(field.id)};
  if (!interaction.is_focused && ui.caret.field_id == field.id) ui.caret = {};
  bool is_submitted = false;
  if (ui.virtual_keyboard && ui.virtual_keyboard->field_id == field.id) {
    text = ui.virtual_keyboard->text;
    ui.caret.bytes_after_caret = 0;
    is_submitted = ui.virtual_keyboard->is_submitted;
    if (is_submitted) ui.virtual_keyboard.reset();
  } else if (interaction.is_activated && ui.devices.is_gamepad_active()) {
    open_virtual_keyboard(ui, field, text);
  } else if (interaction.is_focused) {
    // Function keys produce no text, so they still trigger their bound actions.
    if (std::ranges::none_of(ui.devices.get_keystrokes(), is_function_key)) ui.capture_keyboard();
    // Left and Right move the caret, so they must not also move the focus.
    if (!ui.devices.is_gamepad_active()) ui.consume_horizontal_step();
    apply_keystrokes(ui, field, text);
    is_submitted = interaction.is_activated && !interaction.is_dragged;
  }
  draw_field_contents(
      ui, field, area,
      interaction.is_focused ? make_edit_buffer(text, ui.caret) : TextEditBuffer{text},
      interaction);
  return is_submitted;
}

void open_virtual_keyboard(UiContext& ui, const TextFieldOptions& field, const std::string& text) {
  ui.virtual_keyboard =
      VirtualKeyboardState{std::string(field.id), text, field.max_length, field.is_masked};
}

void draw_virtual_keyboard(UiContext& ui) {
  VirtualKeyboardState& keyboard = *ui.virtual_keyboard;
  draw_dim_overlay(ui.canvas, ui.get_size(), 0.6F);
  const Rect content_area = draw_dialog_panel(ui, keyboard.field_id, {960, 680});
  CellLayout rows =
      CellLayout::make_column(make_rect(content_area.min, {content_area.size().x, 58}), 12);
  draw_field_contents(ui, {keyboard.field_id, keyboard.max_length, "", keyboard.is_masked},
                      rows.take_next_cell(), {keyboard.text}, {.is_focused = true});
  draw_character_keys(ui, keyboard, rows);
  CellLayout cells = CellLayout::make_row(rows.take_next_cell(), 4, 10);
  if (draw_button(ui, "Capitals", cells.take_next_cell(),
                  keyboard.is_uppercase ? ButtonStyle::selected : ButtonStyle::normal))
    keyboard.is_uppercase = !keyboard.is_uppercase;
  if (draw_button(ui, "Space", cells.take_next_cell()) ||
      ui.devices.was_pressed(input::GamepadButton::y))
    append_text(keyboard.text, " ", keyboard.max_length);
  if (draw_button(ui, "Erase", cells.take_next_cell()) ||
      ui.devices.was_pressed(input::GamepadButton::x))
    erase_last_character(keyboard.text);
  keyboard.is_submitted = draw_button(ui, "Done", cells.take_next_cell(), ButtonStyle::primary) ||
                          ui.devices.was_pressed(input::GamepadButton::start);
  ui.canvas.draw_text("A types     X erases     Y adds a space     Start finishes     B closes",
                      {content_area.get_center().x, content_area.max.y + 4},
                      make_body_style(18, palette::muted_gray, TextAlignment::center));
  const bool is_canceled = ui.consume_back_action();
  if (!keyboard.is_submitted && !is_canceled) return;
  ui.focus_widget(keyboard.field_id);
  ui.consume_input();
  if (is_canceled) ui.virtual_keyboard.reset();
}

}  // namespace fivefold::ui
