#include "client/ui/screens/dialogs.hpp"

#include "client/ui/toolkit/text_field.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

constexpr float dialog_width = 900;
constexpr float dialog_text_width = dialog_width - 88;
constexpr TextStyle dialog_text_style = make_body_style(22, palette::white);

std::string_view get_error_title(ConnectionErrorKind kind) {
  switch (kind) {
    case ConnectionErrorKind::key_changed:
      return "The server's key has changed";
    case ConnectionErrorKind::wrong_password:
      return "Password needed";
    case ConnectionErrorKind::invite_required:
      return "Invite needed";
    case ConnectionErrorKind::server_full:
      return "The server is full";
    case ConnectionErrorKind::connection_lost:
      return "Connection lost";
    case ConnectionErrorKind::kicked:
    case ConnectionErrorKind::session_replaced:
    case ConnectionErrorKind::server_stopped:
      return "Disconnected";
    case ConnectionErrorKind::rejected:
      return "Could not play";
    default:
      return "Could not join";
  }
}

}  // namespace

bool draw_loading_screen(UiContext& ui, std::string_view title, std::string_view status_text,
                         float progress) {
  Canvas& canvas = ui.canvas;
  const Vec2 center = ui.get_center();
  canvas.draw_glow(center - Vec2(0, 130), 190,
                   to_additive(palette::brass, 0.25F + 0.15F * ui.compute_pulse(0.6F)));
  const float rotation_steps = ui.get_page_age_seconds() / 0.8F;
  canvas.draw_sprite("ui/emblem", {center - Vec2(0, 130), 1.2F,
                                   (std::floor(rotation_steps) +
                                    ease_out(rotation_steps - std::floor(rotation_steps), 0.6F)) *
                                       two_pi / 5});
  canvas.draw_text(to_upper_ascii(title), center + Vec2(0, 20), make_title_style(40));
  draw_progress_bar(canvas, Rect::from_center(center + Vec2(0, 52), {260, 5}),
                    {progress, palette::brass});
  draw_fitted_text(canvas, status_text, center + Vec2(0, 94),
                   make_outlined_style(20, palette::bone, TextAlignment::center), 1200);
  return draw_back_button(ui, "Cancel", Rect::from_center(center + Vec2(0, 170), {110, 26}));
}

ErrorDialogChoice draw_error_dialog(UiContext& ui, const ConnectionError& error,
                                    std::string& password) {
  Canvas& canvas = ui.canvas;
  const bool has_key_changed = error.kind == ConnectionErrorKind::key_changed;
  const bool is_password_required = error.kind == ConnectionErrorKind::wrong_password;
  ui.open_page(has_key_changed ? "changed key" : "failure");
  // "Trust the new key" appears at the position of "Try again" in the previous dialog. Ignore input
  // for 0.5 s, so that a double click on "Try again" does not trust the key.
  if (has_key_changed && ui.get_page_age_seconds() < 0.5F) ui.consume_input();
  constexpr TextStyle hint_style = make_body_style(21, palette::bone);
  const float message_height =
      measure_paragraph_height(canvas, error.message, dialog_text_style, dialog_text_width);
  const float hint_height =
      measure_paragraph_height(canvas, error.hint, hint_style, dialog_text_width);
  const float height = 270 + message_height + (error.hint.empty() ? 0 : hint_height + 62) +
                       (is_password_required ? 70.0F : 0.0F);
  draw_dim_overlay(canvas, ui.get_size(), 0.45F);
  const Rect content_area = draw_dialog_panel(
      ui, get_error_title(error.kind), {dialog_width, height}, darken_color(theme::warning, 0.2F));
  draw_paragraph(canvas, error.message, content_area.min + Vec2(0, 22), dialog_text_style,
                 dialog_text_width);
  if (!error.hint.empty()) {
    draw_section_header(canvas, "WHAT TO TRY", content_area.min + Vec2(0, message_height + 42),
                        dialog_text_width);
    draw_paragraph(canvas, error.hint, content_area.min + Vec2(0, message_height + 84), hint_style,
                   dialog_text_width);
  }
  if (is_password_required &&
      draw_text_field(
          ui, {password_field.id, password_field.max_length, "Type the password", true},
          make_rect(content_area.min.x, content_area.max.y - 130, dialog_text_width, 50),
          password)) {
    return ErrorDialogChoice::retry;
  }
  // Register the back button before "Trust the new key", so that it has the default focus and an
  // accidental Enter cannot trust a new key.
  CellLayout cells = CellLayout::make_row(
      {{content_area.min.x, content_area.max.y - 56}, content_area.max}, 2, 20);
  if (draw_back_button(ui, "Back to the menu", cells.take_next_cell()))
    return ErrorDialogChoice::back;
  if (!draw_button(ui, has_key_changed ? "Trust the new key" : "Try again", cells.take_next_cell()))
    return ErrorDialogChoice::none;
  return has_key_changed ? ErrorDialogChoice::trust_key : ErrorDialogChoice::retry;
}

std::optional<bool> draw_confirmation_dialog(UiContext& ui, std::string_view action_label,
                                             std::string_view warning_text) {
  ui.open_page("question");
  const Rect content_area = draw_dialog_panel(ui, std::string(action_label) + "?", {760, 300});
  ui.canvas.draw_text(warning_text, {content_area.get_center().x, content_area.min.y + 28},
                      make_body_style(22, palette::white, TextAlignment::center));
  CellLayout cells = CellLayout::make_row(
      {{content_area.min.x, content_area.max.y - 56}, content_area.max}, 2, 20);
  if (draw_back_button(ui, "Cancel", cells.take_next_cell())) return false;
  return draw_button(ui, action_label, cells.take_next_cell()) ? std::optional(true) : std::nullopt;
}

bool draw_message_dialog(UiContext& ui, std::string_view title, std::string_view text) {
  ui.open_page("message");
  const float height =
      260 + measure_paragraph_height(ui.canvas, text, dialog_text_style, dialog_text_width);
  const Rect content_area = draw_dialog_panel(ui, title, {dialog_width, height});
  draw_paragraph(ui.canvas, text, content_area.min + Vec2(0, 22), dialog_text_style,
                 dialog_text_width);
  return draw_back_button(
      ui, "Continue",
      Rect::from_center({content_area.get_center().x, content_area.max.y - 28}, {150, 28}));
}

}  // namespace fivefold::ui
