#include "server/simulation/crowd/crowd_simulation.hpp"

namespace fivefold::simulation {
namespace {

constexpr Tick sort_interval_ticks = 2 * steering_interval_ticks;
/// Every query scans all unsorted agents, so exceeding this count triggers an early sort.
constexpr int max_unsorted_count = 64;

/// Returns a small initial velocity, as a fraction of the agent's speed. Without it, agents at
/// exactly the same position would have no separation direction.
Vec2 compute_spawn_jitter(EnemySlot slot) {
  constexpr float max_jitter = 0.02F;
  return Random(slot).next_point_in_rect(Rect::from_center({}, Vec2(max_jitter)));
}

}  // namespace

CrowdSimulation::CrowdSimulation(const Arena& arena, const Navmesh& mesh, float sight_range,
                                 SimdMode simd_mode)
    : navigation_data_(std::make_unique<NavigationData>(arena, mesh)),
      simd_mode_(simd_mode),
      agents_(arena.get_definition().size),
      target_selector_(*navigation_data_, sight_range) {}

EnemySlot CrowdSimulation::spawn_agent(Vec2 desired_position, float speed) {
  const EnemySlot slot = slot_allocator_.allocate_slot();
  const Vec2 position = navigation_data_->find_walkable_position(desired_position);
  speed = std::min(speed, max_agent_speed);
  agents_.add_agent(slot, position, speed);
  agents_.queue_impulse(slot, compute_spawn_jitter(slot) * speed);
  position_history_.initialize_slot(slot, position);
  return slot;
}

Vec2 CrowdSimulation::find_uncrowded_position(Vec2 desired_position, Random& random) const {
  constexpr int max_step_count = 12;
  constexpr float step_distance = 3 * AgentStorage::cell_size;
  // About 15 agents fit in the 3x3 cells that count_neighbors() covers.
  constexpr int crowded_neighbor_count = 8;
  Vec2 direction{};
  for (int step = 0;
       step < max_step_count && agents_.count_neighbors(desired_position) >= crowded_neighbor_count;
       ++step) {
    if (direction == Vec2()) direction = random.next_direction();
    const Vec2 next_position = desired_position + direction * step_distance;
    if (navigation_data_->arena.get_bounds().contains(next_position) &&
        !target_selector_.is_approaching_player(desired_position, next_position) &&
        navigation_data_->arena.has_line_of_sight(desired_position, next_position)) {
      desired_position = next_position;
    } else {
      direction = {};
    }
  }
  // In winding corridors or a very wide crowd, the loop above does not reach the edge of the crowd.
  // Fall back to random sampling.
  constexpr int max_attempt_count = 16;
  int neighbor_count = agents_.count_neighbors(desired_position);
  for (int attempt = 0; attempt < max_attempt_count && neighbor_count >= crowded_neighbor_count;
       ++attempt) {
    const Vec2 candidate = random.next_point_in_rect(navigation_data_->arena.get_bounds());
    if (navigation_data_->grid.at(candidate).wall.get_clearance() <= horde_agent_radius) continue;
    const int candidate_neighbor_count = agents_.count_neighbors(candidate);
    if (candidate_neighbor_count < neighbor_count && !target_selector_.is_in_any_view(candidate) &&
        !target_selector_.is_approaching_player(desired_position, candidate)) {
      desired_position = candidate;
      neighbor_count = candidate_neighbor_count;
    }
  }
  return desired_position;
}

void CrowdSimulation::remove_agent(EnemySlot slot) {
  slot_allocator_.free_slot(slot);
  agents_.remove_agent(slot);
}

void CrowdSimulation::clear() {
  slot_allocator_ = {};
  agents_ = AgentStorage(navigation_data_->arena.get_definition().size);
  position_history_ = {};
  steered_agent_count_ = 0;
  target_selector_.clear_targets();
}

void CrowdSimulation::halt_agent(EnemySlot slot, Tick duration_ticks) {
  if (duration_ticks <= 0) return;
  const int index = get_index(slot);
  Tick& halt_end_tick = agents_.states[slot].halt_end_tick;
  const bool was_halted = halt_end_tick > now_;
  halt_end_tick = std::max(halt_end_tick, now_ + duration_ticks);
  if (was_halted) return;
  agents_.velocity_x[index] = agents_.velocity_y[index] = 0;
}

void CrowdSimulation::run_tick(std::span<const PursuitTarget> pursuit_targets) {
  if (agents_.size() == 0) return target_selector_.clear_targets();
  ++now_;
  target_selector_.update_perception(pursuit_targets, agents_, now_);
  target_selector_.update_flow_field();

  // Steering is split over two ticks to even out tick durations. finish_steering_step() steers 40%
  // of the agents in the last tick of a step, and the rest are steered here in the first tick of
  // the next. No agent moves between the two calls.
  const Tick tick_in_step = now_ % steering_interval_ticks;
  if (tick_in_step == 1)
    steer_agents(agents_, {steered_agent_count_, agents_.size()}, target_selector_,
                 *navigation_data_, now_, simd_mode_);
  agents_.integrate_positions();
  if (tick_in_step == 0) finish_steering_step();
}

void CrowdSimulation::finish_steering_step() {
  agents_.apply_impulses();
  if (now_ % sort_interval_ticks == 0 || agents_.get_unsorted_count() > max_unsorted_count) {
    agents_.sort_by_cell();
    last_sort_tick_ = now_;
  }
  position_history_.record_positions(agents_, now_);
  steered_agent_count_ = agents_.size() * 2 / 5;
  steer_agents(agents_, {0, steered_agent_count_}, target_selector_, *navigation_data_, now_,
               simd_mode_);
}

}  // namespace fivefold::simulation
