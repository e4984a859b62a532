// Single-line text field with keyboard, clipboard and virtual keyboard (gamepad) input.
#pragma once

#include <string>
#include <string_view>

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/player.hpp"
#include "shared/protocol/password.hpp"

namespace fivefold::ui {

struct TextFieldOptions {
  std::string_view id;         ///< Widget id; also displayed as the label of the field.
  std::size_t max_length = 0;  ///< In Unicode code points.
  std::string_view placeholder;
  bool is_masked = false;
};

/// Holds one character more than any valid password, so that a longer one is refused and not
/// truncated.
inline constexpr TextFieldOptions password_field{"Password", protocol::max_password_bytes + 1,
                                                 "None", true};

/// Draws the field and edits `text` in place. Returns true if the field is submitted with Enter or
/// from the virtual keyboard.
bool draw_text_field(UiContext& ui, const TextFieldOptions& field, const Rect& area,
                     std::string& text);

inline constexpr TextFieldOptions name_field{"Your name", max_player_name_length, "Player"};

/// Opens the virtual keyboard for `field`, initialized with `text`.
void open_virtual_keyboard(UiContext& ui, const TextFieldOptions& field, const std::string& text);

/// Draws the virtual keyboard and processes its input. Requires `ui.virtual_keyboard` to be set.
void draw_virtual_keyboard(UiContext& ui);

}  // namespace fivefold::ui
