// Loading screen and modal dialogs for errors, confirmations and messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/connection/connection_error.hpp"
#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

/// Draws a spinner, `status_text` and a bar at `progress` (0 to 1). Returns true if canceled.
bool draw_loading_screen(UiContext& ui, std::string_view title, std::string_view status_text,
                         float progress);

enum class ErrorDialogChoice : std::uint8_t { none, back, retry, trust_key };

/// Draws `error` and returns the choice made in this frame. For
/// `ConnectionErrorKind::wrong_password`, includes a text field that edits `password`.
ErrorDialogChoice draw_error_dialog(UiContext& ui, const ConnectionError& error,
                                    std::string& password);

/// Requests confirmation of an irreversible action. Returns true if confirmed, false if canceled,
/// and std::nullopt while the dialog remains open.
std::optional<bool> draw_confirmation_dialog(UiContext& ui, std::string_view action_label,
                                             std::string_view warning_text);

/// Draws `text`, word-wrapped, in a dialog sized to fit. Returns true if it is dismissed.
bool draw_message_dialog(UiContext& ui, std::string_view title, std::string_view text);

}  // namespace fivefold::ui
