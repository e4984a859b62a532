// Client-side prediction of the local player's attacks, tested against the rendered entities. The
// server tests the same attacks against the same positions (lag compensation) and sends only the
// damage.
#pragma once

#include "client/prediction/movement_predictor.hpp"
#include "shared/gameplay/projectile_trajectory.hpp"

namespace fivefold {

class PredictedAbilities {
 public:
  /// Appends the events of `step` to `frame` and spawns its projectiles. The horde, actors and
  /// players in `frame` must already be interpolated.
  void apply_step(const MovementPredictor::PredictedStep& step, Frame& frame);
  /// Advances the projectiles by `elapsed_ticks`, and appends them and their impact events to
  /// `frame`.
  void update_projectiles(double elapsed_ticks, Frame& frame);
  void clear() { projectiles_.clear(); }

 private:
  void activate_ability(DefinitionIndex ability_index, const MovementPredictor::PredictedStep& step,
                        Frame& frame);

  std::vector<ProjectileRenderState> projectiles_;
  EntityId next_projectile_id_ = EntityId{1} << 31;  ///< Starts far above the server-assigned ids.
};

}  // namespace fivefold
