// Renders drops, their collection animation, and weapon crates.
#pragma once

#include <unordered_map>

#include "client/render/world/render_context.hpp"

namespace fivefold::world {

class PickupRenderer {
 public:
  void draw_drops(const RenderContext& context);
  /// Draws collected drops moving to the collecting player. Call after drawing the horde.
  void draw_collected_drops(const RenderContext& context);

 private:
  struct DropAnimationState {
    double first_seen_time = 0;
    double last_seen_time = 0;
    std::uint8_t size_tier = 0;
  };
  struct CollectedDrop {
    DropState drop;
    PlayerId player_id = invalid_player_id;
    float age_seconds = 0;
  };

  std::unordered_map<EntityId, DropAnimationState> animations_;
  std::vector<CollectedDrop> collected_drops_;
};

/// Draws the crates, with the weapon and price of each stocked crate.
void draw_crates(const RenderContext& context);

}  // namespace fivefold::world
