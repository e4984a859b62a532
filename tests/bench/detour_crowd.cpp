#include "tests/bench/detour_crowd.hpp"

#include <new>
#include <vector>

#include <DetourCrowd.h>

namespace fivefold::bench {

DetourCrowd::DetourCrowd(const Navmesh& mesh, std::span<const Vec2> agent_positions, float speed)
    : crowd_(std::make_unique<dtCrowd>()) {
  if (!crowd_->init(static_cast<int>(agent_positions.size()), horde_agent_radius,
                    &mesh.get_detour_mesh())) {
    throw std::bad_alloc();
  }
  // Typical Detour parameters, converted from meters to world units.
  const dtCrowdAgentParams agent_parameters{.radius = horde_agent_radius,
                                            .height = 200,
                                            .maxAcceleration = 800,
                                            .maxSpeed = speed,
                                            .collisionQueryRange = 4 * horde_agent_radius,
                                            .pathOptimizationRange = 30 * horde_agent_radius,
                                            .separationWeight = 200,
                                            .updateFlags = DT_CROWD_SEPARATION};
  for (const Vec2 position : agent_positions)
    crowd_->addAgent(std::array{position.x, 0.0F, position.y}.data(), &agent_parameters);
}

DetourCrowd::~DetourCrowd() = default;

void DetourCrowd::step_with_pathfinding(std::span<const Vec2> player_positions) {
  struct DetourMoveTarget {
    dtPolyRef polygon = 0;
    std::array<float, 3> position{};
  };
  std::vector<DetourMoveTarget> targets(player_positions.size());
  for (std::size_t i = 0; i < player_positions.size(); ++i) {
    crowd_->getNavMeshQuery()->findNearestPoly(
        std::array{player_positions[i].x, 0.0F, player_positions[i].y}.data(),
        crowd_->getQueryExtents(), crowd_->getFilter(0), &targets[i].polygon,
        targets[i].position.data());
  }

  constexpr int retarget_interval_ticks = ticks_per_second / 2;
  for (int agent_index = elapsed_ticks_++ % retarget_interval_ticks;
       agent_index < crowd_->getAgentCount(); agent_index += retarget_interval_ticks) {
    const Vec2 position(crowd_->getAgent(agent_index)->npos[0],
                        crowd_->getAgent(agent_index)->npos[2]);
    const auto nearest_player = std::ranges::min_element(player_positions, [&](Vec2 a, Vec2 b) {
      return compute_length_squared(a - position) < compute_length_squared(b - position);
    });
    const DetourMoveTarget& target = targets[nearest_player - player_positions.begin()];
    crowd_->requestMoveTarget(agent_index, target.polygon, target.position.data());
  }
  crowd_->update(tick_seconds, nullptr);
}

void DetourCrowd::step_with_velocities(std::span<const Vec2> velocities, Tick tick_count) {
  for (int agent_index = 0; agent_index < crowd_->getAgentCount(); ++agent_index) {
    const Vec2 velocity = velocities[agent_index];
    crowd_->requestMoveVelocity(agent_index, std::array{velocity.x, 0.0F, velocity.y}.data());
  }
  crowd_->update(static_cast<float>(tick_count) * tick_seconds, nullptr);
}

std::vector<Vec2> DetourCrowd::get_positions() const {
  std::vector<Vec2> positions;
  for (int agent_index = 0; agent_index < crowd_->getAgentCount(); ++agent_index) {
    const dtCrowdAgent& agent = *crowd_->getAgent(agent_index);
    positions.emplace_back(agent.npos[0], agent.npos[2]);
  }
  return positions;
}

}  // namespace fivefold::bench
