// In-match pause menu.
#pragma once

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

enum class PauseChoice : std::uint8_t { none, resume, settings, invite, restart, leave };

/// Draws the menu buttons, the card inventory, the reaction list and a controls reference, and
/// returns the choice made in this frame.
PauseChoice draw_pause_menu(UiContext& ui, const Frame& frame, bool is_solo, bool is_host);

}  // namespace fivefold::ui
