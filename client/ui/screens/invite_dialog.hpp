// The host's view of how friends can reach the game, and the button that copies the invite.
#pragma once

#include <string>

#include "client/ui/toolkit/ui_context.hpp"
#include "client/ui/toolkit/widgets.hpp"
#include "shared/protocol/hosting_status.hpp"

namespace fivefold::ui {

/// Returns true if the game is hosted with the "Internet" option.
inline bool is_hosted_on_internet(const protocol::HostingStatus& status) {
  return status.port_mapping.state != protocol::PortMappingState::off;
}

class InviteDialog {
 public:
  static constexpr float summary_height = 142;

  /// Draws the dialog. Returns true if it is closed.
  bool draw_dialog(UiContext& ui, const protocol::HostingStatus& status);
  /// Draws who can join, and the button, in `area` of the lobby. If `is_interactive`, the pointer
  /// can press the button; the keyboard and the gamepad keep controlling the character.
  void draw_summary(UiContext& ui, const protocol::HostingStatus& status, const Rect& area,
                    bool is_interactive);

 private:
  void draw_copy_button(UiContext& ui, const protocol::HostingStatus& status, const Rect& area);

  /// Differs from the current invite once the addresses change.
  std::string copied_invite_;
};

}  // namespace fivefold::ui
