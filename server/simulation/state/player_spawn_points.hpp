// Selects the positions at which players spawn.
#pragma once

#include <vector>

#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/navmesh/navmesh.hpp"

namespace fivefold::simulation {

class PlayerSpawnPoints {
 public:
  /// Every point on `mesh` must be reachable by a player.
  PlayerSpawnPoints(const SimulationContext& context, const Navmesh& mesh);

  /// Returns a spawn position for player `id`. In co-op, it is the player's start position or, if
  /// every active teammate is far from that position, beside the nearest one. In a free-for-all, it
  /// is far from every opponent.
  Vec2 select_position(const SimulationContext& context, const PlayerRegistry& registry,
                       PlayerId id) const;

 private:
  /// Returns the first candidate that is far enough from every opponent or, if there is none, the
  /// candidate that is farthest from its nearest opponent.
  Vec2 find_most_isolated_position(const PlayerRegistry& registry) const;

  /// Free-for-all spawn positions, sorted by distance from the first player start. They cover the
  /// entire walkable area, because an arena's own starts are clustered for co-op.
  std::vector<Vec2> candidate_positions_;
};

}  // namespace fivefold::simulation
