// One-time hints for controls and reactions, each shown when it first becomes relevant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

struct TutorialHint {
  std::string id;  ///< Saved under `lessons_learnt` in the settings file, so it must not change.
  std::string text;
  /// Drawn as key caps. Using any of these actions completes the hint.
  std::vector<input::InputAction> actions;
  std::vector<Element> elements;  ///< Drawn as icons.
};

/// Returns the highest-priority hint that applies to `frame` and is not in
/// `settings.completed_hint_ids`, or std::nullopt if there is none.
std::optional<TutorialHint> find_next_hint(const Frame& frame, const ClientSettings& settings,
                                           bool is_gamepad_active);

class TutorialHints {
 public:
  /// Draws the current hint to the left of `max_x`. When the hint expires, adds its id to
  /// `ui.settings.completed_hint_ids`.
  void draw_current_hint(UiContext& ui, const Frame& frame, float max_x);

 private:
  std::optional<TutorialHint> current_hint_;
  float age_seconds_ = 0;
  float remaining_seconds_ = 0;
  bool is_action_used_ = false;
};

}  // namespace fivefold::ui
