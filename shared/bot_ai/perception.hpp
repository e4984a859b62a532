// The subset of a Frame that one bot decision needs, so that the planners do not iterate over the
// whole horde.
#pragma once

#include <vector>

#include "shared/arena/arena.hpp"
#include "shared/arena/grid.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::bot {

/// Enemy counts per cell of a uniform grid centered on the player.
class EnemyDensityGrid {
 public:
  struct EnemyCluster {
    Vec2 center{};
    Vec2 velocity{};
    int enemy_count = 0;
  };

  EnemyDensityGrid(Vec2 player_position, const std::vector<EnemyState>& horde);

  /// Returns the number of enemies in the cell that contains `position`.
  int get_enemy_count(Vec2 position) const {
    return cell_sums_[grid_.to_cell_index(position - origin_)].enemy_count;
  }
  /// Returns the centroid, mean velocity and count of the enemies in the 2 x 2 block of cells with
  /// the most enemies, among the blocks whose enemy centroid is within `range` of `position`.
  EnemyCluster find_densest_cluster(Vec2 position, float range) const;

 private:
  Vec2 origin_;
  Grid grid_;
  std::vector<EnemyCluster> cell_sums_;  ///< `center` and `velocity` are sums, not means.
};

struct PerceivedActor : ActorState {
  Vec2 velocity{};
};

struct Perception {
  /// `current_frame.players` must contain the local player. `previous_actors` holds the actors from
  /// `elapsed_seconds` earlier.
  Perception(const Frame& current_frame, const std::vector<PerceivedActor>& previous_actors,
             float elapsed_seconds);

  float get_distance_to(Vec2 point) const { return distance(position, point); }
  bool has_line_of_sight(Vec2 point) const { return arena.has_line_of_sight(position, point); }
  float get_health_fraction() const { return local_player.health / frame.loadout.stats.max_health; }
  float get_actor_radius(const ActorState& actor) const {
    return fivefold::get_actor_radius(actor.kind, rules);
  }

  const Frame& frame;
  const Rules& rules;
  const Arena& arena;
  const PlayerRenderState& local_player;
  Vec2 position;
  EnemyDensityGrid density_grid;
  /// The nearest 40 horde enemies, sorted by distance.
  std::vector<const EnemyState*> nearest_enemies;
  /// The nearest 6 horde enemies that have a ranged attack, sorted by distance.
  std::vector<const EnemyState*> ranged_enemies;
  std::vector<PerceivedActor> actors;               ///< Excludes dead actors.
  std::vector<const PlayerRenderState*> allies;     ///< Alive and connected.
  std::vector<const PlayerRenderState*> opponents;  ///< Alive and connected.
};

}  // namespace fivefold::bot
