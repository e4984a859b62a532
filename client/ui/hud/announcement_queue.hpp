// Banners that announce match events.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "client/render/canvas/camera.hpp"
#include "client/ui/toolkit/ui_context.hpp"

namespace fivefold::ui {

struct Announcement {
  std::string title;
  std::string detail;
  Color color;
  std::optional<Vec2> source_position;  ///< World position for an off-screen indicator.
};

/// Returns the announcement for `event`, or std::nullopt if the event is not announced.
std::optional<Announcement> make_announcement(const GameEvent& event, const Frame& frame);

/// Displays one announcement at a time. The front entry ages at a rate proportional to the queue
/// length, so that a backlog drains quickly.
class AnnouncementQueue {
 public:
  /// Expires and enqueues announcements. Call once per frame, even if nothing is drawn.
  void update_announcements(const Frame& frame, float delta_seconds);
  void draw_announcement(UiContext& ui, const Camera& camera) const;

  /// Draws the respawn or revive status and the spectated player, if the local player is dead.
  void draw_death_notice(UiContext& ui, const Frame& frame) const;

 private:
  std::deque<Announcement> queue_;
  float age_seconds_ = 0;  ///< Age of the front entry.
  /// Largest `MatchState::elapsed_ticks` observed in this run; std::nullopt before its first frame.
  std::optional<Tick> max_elapsed_ticks_;
  std::string killer_name_;  ///< Empty unless another player killed the local player.
};

/// Draws `announcement` on a dark horizontal band that is vertically centered at `y`.
void draw_banner(UiContext& ui, const Announcement& announcement, float y, float font_size);

}  // namespace fivefold::ui
