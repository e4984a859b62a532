// Selects enemy spawn positions that are walkable and at a distance from players.
#pragma once

#include <span>

#include "server/simulation/state/player_registry.hpp"
#include "server/simulation/state/simulation_context.hpp"
#include "shared/navmesh/navmesh.hpp"

namespace fivefold::simulation {

struct SpawnLocator {
  SimulationContext& context;
  const Navmesh& mesh;
  const PlayerRegistry& registry;

  /// Returns true if every point within `radius` of `position` is at least
  /// `HordeRules::spawn_clearance` from every spawned player.
  bool is_clear_of_players(Vec2 position, float radius = 0) const;

  /// Returns `desired_position` if it is clear of players. Otherwise returns the nearest of
  /// `alternatives` that is clear of players, or find_random_position() if there is none.
  Vec2 find_clear_position(Vec2 desired_position, std::span<const Vec2> alternatives,
                           float radius = 0) const;
  /// Returns a random navmesh point that is clear of players. If sampling finds none, as in a small
  /// arena, returns the sample farthest from them.
  Vec2 find_random_position(float radius = 0) const;
  /// Returns a random point within `radius` of `center` and in line of sight of it, which is either
  /// clear of players or no closer to them than `center`. Returns `center` if sampling finds none.
  Vec2 find_position_near(Vec2 center, float radius) const;

 private:
  /// Considers only spawned players.
  float compute_nearest_player_distance(Vec2 position) const;
};

}  // namespace fivefold::simulation
