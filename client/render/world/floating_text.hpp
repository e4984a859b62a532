// Merged damage numbers and rate-limited reaction labels. Their bounds do not overlap each other,
// players, bosses or orbs.
#pragma once

#include "client/render/world/effects.hpp"

namespace fivefold::world {

/// Lays out and expires damage numbers and reaction labels. draw_floating_text() draws them.
class FloatingText {
 public:
  struct DamageNumber {
    Rect bounds;
    float amount = 0;  ///< 0 if a shield blocked the hits.
    std::uint32_t hit_count = 0;
    Element element{};
    bool includes_local_hit = false;  ///< Whether the local player dealt any of the hits.
    float age_seconds = 0;
    float seconds_since_hit = 0;
  };
  struct ReactionLabel {
    Rect bounds;
    DefinitionIndex reaction_index = 0;
    Element aura{};
    float age_seconds = 0;
  };

  /// Ages the existing text, then adds numbers for the frame's damage events and labels for
  /// `reactions`, the result of EffectSystem::get_new_large_reactions().
  void update_text(const RenderContext& context, std::span<const GameEvent> reactions);

  const std::vector<DamageNumber>& get_damage_numbers() const { return damage_numbers_; }
  const std::vector<ReactionLabel>& get_reaction_labels() const { return reaction_labels_; }

 private:
  void collect_entity_bounds(const RenderContext& context);
  bool overlaps_entity_or_label(const Rect& bounds) const;
  void add_damage_number(const RenderContext& context, const GameEvent& event);
  void add_reaction_label(const RenderContext& context, const GameEvent& event);

  std::vector<DamageNumber> damage_numbers_;
  std::vector<ReactionLabel> reaction_labels_;
  std::vector<Rect> entity_bounds_;  ///< Bounds of this frame's players, bosses and orbs.
  std::array<EffectRateLimiter, max_reaction_count> label_rate_limiters_{};
};

void draw_floating_text(const RenderContext& context, const FloatingText& floating_text);

}  // namespace fivefold::world
