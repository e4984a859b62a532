#include "client/prediction/remote_projectiles.hpp"

#include "shared/protocol/snapshot_packet.hpp"

namespace fivefold {

void RemoteProjectiles::apply_snapshot(const Snapshot& snapshot) {
  constexpr std::size_t max_projectile_count = 65536;
  // A projectile that disappears before its `end_tick` hit something since the previous snapshot;
  // estimate the hit at the midpoint of the interval.
  const double estimated_hit_tick =
      snapshot.match.world_tick - protocol::snapshot_interval_ticks / 2.0;
  for (auto it = projectiles_.begin(); it != projectiles_.end();) {
    TrackedProjectile& tracked_projectile = it->second;
    const bool is_absent =
        !std::ranges::binary_search(snapshot.projectiles, it->first, {}, &ProjectileState::id);
    if (is_absent && tracked_projectile.state.end_tick > snapshot.match.world_tick) {
      tracked_projectile.removal_tick =
          std::min(tracked_projectile.removal_tick, estimated_hit_tick);
    }
    const bool is_expired =
        is_absent && tracked_projectile.removal_tick < estimated_hit_tick - max_rewind_ticks;
    it = is_expired ? projectiles_.erase(it) : std::next(it);
  }
  for (const ProjectileState& projectile : snapshot.projectiles) {
    if (projectiles_.size() == max_projectile_count) break;
    projectiles_.try_emplace(
        projectile.id, TrackedProjectile{projectile, static_cast<double>(projectile.end_tick)});
  }
}

void RemoteProjectiles::add_to_frame(Frame& frame) {
  for (const auto& [id, tracked_projectile] : projectiles_) {
    const ProjectileState& projectile = tracked_projectile.state;
    const double tick =
        projectile.owner_id == invalid_player_id ? frame.world_tick : frame.render_world_tick;
    if (tick < projectile.fire_tick || tick >= tracked_projectile.removal_tick) continue;
    frame.projectiles.push_back(
        {projectile, projectile.get_progress(tick), projectile.get_position(tick)});
  }
}

}  // namespace fivefold
