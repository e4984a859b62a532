// In-match UI: selects the screen for each match phase and manages the overlays.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/ui/cards/card_offer_panel.hpp"
#include "client/ui/hud/announcement_queue.hpp"
#include "client/ui/hud/chat.hpp"
#include "client/ui/hud/hud.hpp"
#include "client/ui/hud/run_statistics_chart.hpp"
#include "client/ui/hud/tutorial_hints.hpp"
#include "client/ui/screens/invite_dialog.hpp"
#include "client/ui/screens/settings_screen.hpp"

namespace fivefold::ui {

/// Read-only input of `MatchScreen` for one frame.
struct MatchScreenModel {
  const Frame& frame;
  const Camera& camera;
  std::string_view server_name;
  const protocol::MatchDescription& description;
  /// Results of the most recently finished run.
  const std::optional<protocol::MatchResultsMessage>& match_results;
  Vec2 aim_offset{};  ///< Relative to the camera target, in world units.
  ConnectionStatistics connection_statistics;
  bool is_reconnecting = false;
  const protocol::HostingStatus* hosting_status = nullptr;  ///< Null unless the local player hosts.
};

/// Output of `MatchScreen` for one frame.
struct MatchScreenRequests {
  std::vector<PlayerCommand> commands;
  std::string chat_message;
  bool should_leave = false;
  bool should_restart = false;  ///< Requests a new solo run.
};

class MatchScreen {
 public:
  void add_chat_message(protocol::ChatMessage line) {
    chat_panel_.add_chat_message(std::move(line));
  }

  MatchScreenRequests draw_screen(UiContext& ui, const MatchScreenModel& model);

  /// Returns true if input controlled the character, not a menu, in the last draw_screen() call.
  bool is_gameplay_input_active() const { return is_gameplay_input_active_; }

 private:
  enum class MatchOverlay : std::uint8_t {
    none,
    chat,
    pause,
    settings,
    invite,
    confirm_leave,
    confirm_restart
  };

  void update_state(UiContext& ui, const MatchScreenModel& model);
  void draw_match_phase(UiContext& ui, const MatchScreenModel& model);
  void draw_warmup(UiContext& ui, const MatchScreenModel& model);
  void draw_gameplay(UiContext& ui, const MatchScreenModel& model);
  void draw_outcome_or_results(UiContext& ui, const MatchScreenModel& model);
  void draw_overlay(UiContext& ui, const MatchScreenModel& model);
  void open_requested_overlay(const UiContext& ui, const MatchScreenModel& model);
  /// Requests to leave or restart, as selected by `confirmation_overlay`. Opens that overlay first
  /// if exiting would end a run or disconnect other players.
  void request_exit(const MatchScreenModel& model, MatchOverlay confirmation_overlay);
  void queue_command(std::optional<PlayerCommand> command);

  Hud hud_;
  CardOfferPanel card_offer_panel_;
  AnnouncementQueue announcements_;
  TutorialHints tutorial_hints_;
  ChatPanel chat_panel_;
  RunStatisticsChart statistics_chart_;
  SettingsScreen settings_screen_;
  InviteDialog invite_dialog_;
  bool has_shown_invite_dialog_ = false;
  MatchScreenRequests requests_;
  MatchOverlay overlay_ = MatchOverlay::none;
  MatchPhase phase_{};
  float phase_age_seconds_ = 0;
  int countdown_seconds_ = 0;
  bool is_overlay_visible_ = false;  ///< True for a `MatchOverlay` or the reconnection screen.
  bool is_gameplay_input_active_ = false;
  bool is_pause_requested_ = false;
  bool has_window_focus_ = true;
  /// True if the window has lost focus and the resulting automatic pause has not yet occurred.
  bool has_pending_focus_loss_ = false;
};

}  // namespace fivefold::ui
