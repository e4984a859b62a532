// Displays the current card offer and converts input into pick and reroll commands.
#pragma once

#include <optional>

#include "client/ui/cards/card_description.hpp"
#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

/// Duration for which a new offer ignores input, so that a click to fire the weapon does not
/// pick a card by accident.
inline constexpr float offer_input_lock_seconds = 0.45F;

class CardOfferPanel {
 public:
  /// Advances the timers and detects a new offer. Call once per frame, even if nothing is drawn.
  void update_offer(const Frame& frame, float elapsed_seconds);

  /// Draws the centered modal offer that is used while a solo match is paused. Returns the pick or
  /// reroll command issued in this frame, or std::nullopt.
  std::optional<PlayerCommand> draw_large_offer(UiContext& ui, const Frame& frame);

  /// Draws the non-modal offer with its corner at `bottom_right`. Returns the pick or reroll
  /// command issued in this frame, or std::nullopt. Ignores input unless `is_input_enabled`.
  std::optional<PlayerCommand> draw_compact_offer(UiContext& ui, const Frame& frame,
                                                  Vec2 bottom_right, bool is_input_enabled);

  /// Draws the picked card's medallion moving to the player status bar.
  void draw_pick_animation(UiContext& ui) const;

  static constexpr Vec2 compact_size{450, 178};

 private:
  struct CardPickAnimation {
    std::shared_ptr<const Rules> rules;  ///< Keeps `card.definition` alive.
    CardDescription card;
    Transform2D start_transform;
    float age_seconds = 0;
  };

  PlayerCommand pick_card(const Frame& frame, std::size_t choice_index,
                          const Transform2D& medallion_transform);
  bool is_input_locked() const { return offer_age_seconds_ < input_lock_seconds_; }
  /// Returns the progress, from 0 to 1, of the slide-in animation of the card at `choice_index`.
  float get_slide_in_progress(std::size_t choice_index) const;

  std::optional<std::uint16_t> offer_id_;
  std::optional<CardPickAnimation> pick_animation_;
  float offer_age_seconds_ = 0;
  float input_lock_seconds_ = 0;
  std::array<float, cards_per_offer> hover_offsets_{};
};

}  // namespace fivefold::ui
