// Projectiles that are replicated by the server, not predicted by the client. Enemy projectiles
// are rendered at the predicted world tick, like the local player, so that one that misses on
// screen also misses in the server's hit test. Player projectiles are rendered with the
// interpolation delay, like remote players.
#pragma once

#include <map>

#include "shared/game_state/frame.hpp"

namespace fivefold {

class RemoteProjectiles {
 public:
  void apply_snapshot(const Snapshot& snapshot);
  /// Appends the projectiles that are in flight to `frame.projectiles`.
  void add_to_frame(Frame& frame);

 private:
  struct TrackedProjectile {
    ProjectileState state;
    double removal_tick = 0;  ///< The world tick at which rendering stops.
  };

  std::map<EntityId, TrackedProjectile> projectiles_;
};

}  // namespace fivefold
