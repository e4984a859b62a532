// Screen for editing the client settings and input bindings.
#pragma once

#include <optional>

#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

class SettingsScreen {
 public:
  /// Draws the screen and edits `ui.settings` in place. Returns true if the player closes it.
  bool draw_screen(UiContext& ui);

 private:
  /// A pending rebind, which assigns the next valid control that is pressed.
  struct BindingCapture {
    input::InputAction action;
    std::size_t slot_index;
    float remaining_seconds;
  };

  void draw_controls_page(UiContext& ui, const Rect& area);
  void update_binding_capture(UiContext& ui);

  SettingsPage page_ = SettingsPage::game;
  std::optional<BindingCapture> binding_capture_;
};

}  // namespace fivefold::ui
