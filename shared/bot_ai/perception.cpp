#include "shared/bot_ai/perception.hpp"

#include <algorithm>

namespace fivefold::bot {
namespace {

constexpr float density_cell_size = 250;

void retain_nearest_enemies(std::vector<const EnemyState*>& enemies, Vec2 position,
                            std::ptrdiff_t max_count) {
  const auto retained_end = enemies.begin() + std::min(max_count, std::ssize(enemies));
  std::ranges::partial_sort(enemies, retained_end, {}, [&](const EnemyState* enemy) {
    return compute_length_squared(enemy->position - position);
  });
  enemies.erase(retained_end, enemies.end());
}

void accumulate_cluster(EnemyDensityGrid::EnemyCluster& sum,
                        const EnemyDensityGrid::EnemyCluster& addend) {
  sum = {sum.center + addend.center, sum.velocity + addend.velocity,
         sum.enemy_count + addend.enemy_count};
}

}  // namespace

EnemyDensityGrid::EnemyDensityGrid(Vec2 player_position, const std::vector<EnemyState>& horde)
    : origin_(player_position - view_half_size),
      grid_(2.0F * view_half_size, density_cell_size),
      cell_sums_(grid_.size()) {
  for (const EnemyState& enemy : horde) {
    accumulate_cluster(cell_sums_[grid_.to_cell_index(enemy.position - origin_)],
                       {enemy.position, enemy.velocity, 1});
  }
}

EnemyDensityGrid::EnemyCluster EnemyDensityGrid::find_densest_cluster(Vec2 position,
                                                                      float range) const {
  EnemyCluster densest_cluster;
  for (int row = 1; row < grid_.get_row_count(); ++row) {
    for (int column = 1; column < grid_.get_column_count(); ++column) {
      EnemyCluster sum;
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        accumulate_cluster(
            sum, cell_sums_[grid_.get_cell_index(column - quadrant % 2, row - quadrant / 2)]);
      }
      if (sum.enemy_count <= densest_cluster.enemy_count) continue;
      const auto enemy_count = static_cast<float>(sum.enemy_count);
      const EnemyCluster mean_cluster{sum.center / enemy_count, sum.velocity / enemy_count,
                                      sum.enemy_count};
      if (is_within_distance(mean_cluster.center, position, range)) densest_cluster = mean_cluster;
    }
  }
  return densest_cluster;
}

Perception::Perception(const Frame& current_frame,
                       const std::vector<PerceivedActor>& previous_actors, float elapsed_seconds)
    : frame(current_frame),
      rules(*current_frame.rules),
      arena(*current_frame.arena),
      local_player(*find_by_id(current_frame.players, current_frame.local_player.id)),
      position(current_frame.local_player.motion.position),
      density_grid(position, current_frame.horde) {
  for (const EnemyState& enemy : frame.horde) {
    nearest_enemies.push_back(&enemy);
    if (rules.enemies[enemy.definition_index].attack != EnemyAttackKind::none)
      ranged_enemies.push_back(&enemy);
  }
  retain_nearest_enemies(nearest_enemies, position, 40);
  retain_nearest_enemies(ranged_enemies, position, 6);

  for (const ActorState& actor : frame.actors) {
    if (actor.pose == ActorPose::dead) continue;
    const PerceivedActor* previous_state =
        elapsed_seconds > 0 ? find_by_id(previous_actors, actor.id) : nullptr;
    actors.push_back({actor, previous_state
                                 ? (actor.position - previous_state->position) / elapsed_seconds
                                 : Vec2{}});
  }
  for (const PlayerRenderState& player : frame.players) {
    if (player.id == local_player.id || player.state != CharacterState::alive ||
        player.is_disconnected)
      continue;
    (rules.match.is_free_for_all ? opponents : allies).push_back(&player);
  }
}

}  // namespace fivefold::bot
