// These loops are written for auto-vectorization: they are branchless, and they accumulate in fixed
// point so that summation order cannot change the result. Loads that may miss the cache have
// separate loops, so that the misses overlap.
#include "server/simulation/crowd/steering.hpp"

namespace fivefold::simulation {
namespace {

constexpr float steering_interval_seconds = steering_interval_ticks * tick_seconds;

/// Distance below which agents repel each other: slightly more than one agent diameter.
constexpr float onscreen_separation_distance = 66;
/// Separation speed (units per second) per unit of overlap. A much higher gain makes a dense crowd
/// oscillate.
constexpr float separation_gain = 15;
/// An agent brakes in proportion to its obstruction, and stops at this value. Each neighbor ahead
/// adds (`AgentStorage::cell_size` - distance) * cos(angle from the heading) to the obstruction.
/// Without braking, the back of a crowd compresses the front.
constexpr float max_obstruction = 33;
/// An agent faster than this brakes proportionally earlier, to avoid running into slower agents.
constexpr float braking_reference_speed = 600;
/// Limit on the desired speed including separation, as a multiple of the agent's base speed.
constexpr float max_speed_factor = 1.2F;
/// Interpolation factor from the current to the desired velocity, for an agent that is updated
/// every steering step.
constexpr float velocity_blend_factor = 0.37F;
/// Maximum approach speed toward a wall or the steering target, per unit of remaining distance
/// (1/s).
constexpr float wall_braking_gain = 6;
constexpr float arrival_braking_gain = 12;
/// Hard limit on the distance to a wall. `horde_agent_radius` is only a soft constraint.
constexpr float min_wall_clearance = 15;
/// A segment this short cannot cross a wall if both endpoints have `min_wall_clearance`.
constexpr float max_safe_chord_length = 1.5F * min_wall_clearance;

/// Agents within this distance of a player's view count as on-screen, so that a speed-boosted agent
/// has almost returned to its normal speed before it is replicated.
constexpr float offscreen_margin = 100;
/// Level of detail: the update interval of an off-screen agent, in steering steps. It is at most
/// `max_queued_step_count` for an agent that is queued behind others, and `unobstructed_step_count`
/// for one with no neighbor or wall nearby.
constexpr float max_queued_step_count = 8;
constexpr float unobstructed_step_count = 2;
constexpr int max_clearance_half_units =
    navigation::DistanceField::DistanceSample{}.clearance_half_units;
/// Agents that update less often react later, so they use a larger separation distance and blend
/// factor.
constexpr float offscreen_separation_distance = AgentStorage::cell_size;
constexpr float multi_step_blend_factor = 0.8F;

/// Agents are steered in batches whose working set fits in the L1 cache.
constexpr int batch_size = 256;
/// Neighbors loaded at once from each of three rows of cells, and the maximum loaded per row.
constexpr int lane_count = 8;
constexpr int max_neighbor_count = AgentStorage::simd_padding;
constexpr float fixed_point_scale = 256;

/// Returns the length of (`x`, `y`) plus an epsilon, so that it is a safe divisor.
float compute_nonzero_length(float x, float y) { return std::sqrt(x * x + y * y) + 1e-3F; }

class SteeringBatch {
 public:
  SteeringBatch(AgentStorage& agents, const TargetSelector& target_selector,
                const NavigationData& navigation_data)
      : agents_(agents), target_selector_(target_selector), navigation_data_(navigation_data) {}

  void steer_range(AgentIndexRange range, Tick now) {
    while (range.begin < range.end) {
      range.begin = select_due_agents(range);
      load_agents();
      sample_navigation_grid();
      find_neighbor_ranges();
      compute_offscreen_distances();
      select_targets(now);
      compute_directions_and_speeds();
      for (int i = 0; i < count_; ++i) accumulate_separation(i);
      compute_desired_velocities();
      select_update_intervals();
      blend_velocities();
      resolve_wall_collisions();
      store_agents();
    }
  }

 private:
  using FloatBatch = std::array<float, batch_size>;
  using IntegerBatch = std::array<int, batch_size>;

  /// Index range of the agents in three horizontally adjacent cells.
  struct NeighborRange {
    int begin;
    int end;
  };

  /// Fills the batch with agents in `range` that are due for an update, and decrements
  /// `remaining_steps` of the others. Returns the first index that it did not process.
  int select_due_agents(AgentIndexRange range) {
    std::uint8_t* remaining_steps = agents_.remaining_steps.data();
    int index = range.begin;
    int count = 0;
    for (; index < range.end && count < batch_size; ++index) {
      index_[count] = index;
      count += remaining_steps[index]-- == 0 ? 1 : 0;
    }
    count_ = count;
    return index;
  }

  void load_agents() {
    for (int i = 0; i < count_; ++i) {
      const int index = index_[i];
      slot_[i] = agents_.slots[index];
      __builtin_prefetch(&agents_.states[slot_[i]]);
      x_[i] = agents_.x[index];
      y_[i] = agents_.y[index];
      velocity_x_[i] = agents_.velocity_x[index];
      velocity_y_[i] = agents_.velocity_y[index];
    }
  }

  void sample_navigation_grid() {
    const navigation::NavigationGrid& navigation_grid = navigation_data_.grid;
    const Grid grid = navigation_grid.get_grid();
    const int count = count_;
    IntegerBatch columns;
    IntegerBatch rows;
    for (int i = 0; i < count; ++i) {
      columns[i] = grid.to_column(x_[i]);
      rows[i] = grid.to_row(y_[i]);
      center_offset_x_[i] = x_[i] - (static_cast<float>(columns[i]) + 0.5F) * grid.get_cell_size();
      center_offset_y_[i] = y_[i] - (static_cast<float>(rows[i]) + 0.5F) * grid.get_cell_size();
    }
    IntegerBatch tiles;
    for (int i = 0; i < count; ++i) tiles[i] = navigation_grid.get_tile(columns[i], rows[i]);
    for (int i = 0; i < count; ++i) {
      const navigation::NavigationGrid::NavigationCell cell =
          navigation_grid.get_cell(tiles[i], columns[i], rows[i]);
      wall_sample_[i] = cell.wall;
      region_[i] = cell.region;
    }
    for (int i = 0; i < count; ++i) target_selector_.prefetch_region(region_[i]);
  }

  void find_neighbor_ranges() {
    const AgentStorage::PaddedGrid cells = agents_.get_cells();
    const int count = count_;
    IntegerBatch cell_indices;
    for (int i = 0; i < count; ++i) cell_indices[i] = cells.get_cell_index({x_[i], y_[i]});
    const int column_count = cells.get_column_count();
    for (int i = 0; i < count; ++i) {
      const int* cell_offsets = &agents_.get_cell_offsets()[cell_indices[i]];
      // If the row has more than `max_neighbor_count` agents, each agent reads a different subset,
      // so that the overlapping agents still disperse.
      const int center_row_begin = std::max(
          cell_offsets[-1], std::min(index_[i] - lane_count, cell_offsets[2] - max_neighbor_count));
      neighbor_rows_[i] = {{{cell_offsets[-column_count - 1], cell_offsets[-column_count + 2]},
                            {center_row_begin, cell_offsets[2]},
                            {cell_offsets[column_count - 1], cell_offsets[column_count + 2]}}};
    }
  }

  void compute_offscreen_distances() {
    offscreen_distance_.fill(2 * max_arena_side_length);
    for (const navigation::FlowGoal& player : target_selector_.get_goals()) {
      const Vec2 player_position = player.position;
      for (int i = 0; i < count_; ++i) {
        offscreen_distance_[i] = std::min(
            offscreen_distance_[i],
            compute_offscreen_distance(x_[i] - player_position.x, y_[i] - player_position.y) -
                offscreen_margin);
      }
    }
  }

  void select_targets(Tick now) {
    const Tick step_start_tick = now - now % steering_interval_ticks;
    for (int i = 0; i < count_; ++i) {
      AgentState& agent_state = agents_.states[slot_[i]];
      const Vec2 position(x_[i], y_[i]);
      const SteeringTarget target = agent_state.halt_end_tick > step_start_tick
                                        ? SteeringTarget{position}
                                        : target_selector_.select_steering_target(
                                              slot_[i], agent_state, position, region_[i], now);
      direction_x_[i] = target.position.x - position.x;
      direction_y_[i] = target.position.y - position.y;
      stop_distance_[i] = target.stop_distance;
      // `base_speed_` stays nonzero for a halted agent, so that neighbors can push it. Otherwise a
      // few halted agents could block a doorway permanently.
      base_speed_[i] = agent_state.speed;
    }
  }

  void compute_directions_and_speeds() {
    const float offscreen_min_speed = target_selector_.get_offscreen_min_speed();
    for (int i = 0; i < count_; ++i) {
      const bool should_boost_speed = std::min(offscreen_distance_[i], base_speed_[i]) > 0;
      base_speed_[i] = std::max(base_speed_[i], should_boost_speed ? offscreen_min_speed : 0.0F);
      const float target_distance = compute_nonzero_length(direction_x_[i], direction_y_[i]);
      direction_x_[i] /= target_distance;
      direction_y_[i] /= target_distance;
      // A target with no stop distance is a waypoint, which the agent passes at full speed.
      const float arrival_speed = stop_distance_[i] > 0
                                      ? (target_distance - stop_distance_[i]) * arrival_braking_gain
                                      : base_speed_[i];
      preferred_speed_[i] = std::min(std::max(arrival_speed, 0.0F), base_speed_[i]);
    }
  }

  void accumulate_separation(int i) {
    const float* x = agents_.x.data();
    const float* y = agents_.y.data();
    const Vec2 position(x_[i], y_[i]);
    const Vec2 direction(direction_x_[i], direction_y_[i]);
    const float separation_distance =
        offscreen_distance_[i] > 0 ? offscreen_separation_distance : onscreen_separation_distance;
    const auto [upper_row, center_row, lower_row] = neighbor_rows_[i];
    const int max_row_size =
        std::max({upper_row.end - upper_row.begin, center_row.end - center_row.begin,
                  lower_row.end - lower_row.begin});
    const int read_count = max_row_size > lane_count ? max_neighbor_count : lane_count;
    int separation_x = 0;
    int separation_y = 0;
    int obstruction = 0;
    for (int read_offset = 0; read_offset < read_count; read_offset += lane_count) {
#pragma GCC unroll 1
      for (int lane = 0; lane < lane_count; ++lane) {
        float lane_x = 0;
        float lane_y = 0;
        float lane_obstruction = 0;
        const auto accumulate_row = [&](const NeighborRange& row) {
          const float dx = x[row.begin + read_offset + lane] - position.x;
          const float dy = y[row.begin + read_offset + lane] - position.y;
          const float neighbor_distance = compute_nonzero_length(dx, dy);
          // 1 within the row and 0 past its end. With a condition on `lane`, GCC splits the loop
          // into parts that are too short to vectorize.
          const int lane_mask = std::clamp(row.end - row.begin - read_offset - lane, 0, 1);
          const float weight =
              static_cast<float>(lane_mask) * fixed_point_scale / neighbor_distance;
          const float repulsion = std::max(0.0F, separation_distance - neighbor_distance) * weight;
          lane_x -= repulsion * dx;
          lane_y -= repulsion * dy;
          lane_obstruction += std::max(0.0F, AgentStorage::cell_size - neighbor_distance) * weight *
                              std::max(0.0F, dx * direction.x + dy * direction.y);
        };
        accumulate_row(upper_row);
        accumulate_row(center_row);
        accumulate_row(lower_row);
        separation_x += static_cast<int>(lane_x);
        separation_y += static_cast<int>(lane_y);
        obstruction += static_cast<int>(lane_obstruction);
      }
    }
    separation_x_[i] = separation_x;
    separation_y_[i] = separation_y;
    obstruction_[i] = obstruction;
  }

  void compute_desired_velocities() {
    for (int i = 0; i < count_; ++i) {
      const float braking_gain = std::max(base_speed_[i], braking_reference_speed) *
                                 (1 / (braking_reference_speed * max_obstruction));
      const float speed_fraction =
          1 - static_cast<float>(obstruction_[i]) * (1 / fixed_point_scale) * braking_gain;
      const float forward_speed = preferred_speed_[i] * std::max(0.0F, speed_fraction);
      constexpr float gain = separation_gain / fixed_point_scale;
      desired_velocity_x_[i] =
          direction_x_[i] * forward_speed + static_cast<float>(separation_x_[i]) * gain;
      desired_velocity_y_[i] =
          direction_y_[i] * forward_speed + static_cast<float>(separation_y_[i]) * gain;
    }
  }

  /// Selects each agent's level of detail. On-screen agents are updated every steering step.
  void select_update_intervals() {
    for (int i = 0; i < count_; ++i) {
      // For an off-screen agent limited to 1/n of its base speed, spread one steering step's
      // displacement over n steps (n <= `max_queued_step_count`). A larger displacement overshoots
      // and makes queued agents oscillate.
      const float effective_speed =
          std::max(compute_nonzero_length(desired_velocity_x_[i], desired_velocity_y_[i]),
                   compute_nonzero_length(velocity_x_[i], velocity_y_[i]));
      const float speed_ratio =
          offscreen_distance_[i] > 0 ? base_speed_[i] / effective_speed : 0.0F;
      slowdown_factor_[i] =
          std::floor(std::min(std::max(speed_ratio, 1.0F), max_queued_step_count));

      // Zero only if no neighbor affects the agent and no wall is in range.
      const int obstacle_bits = obstruction_[i] | separation_x_[i] | separation_y_[i] |
                                (wall_sample_[i].clearance_half_units ^ max_clearance_half_units);
      const float unobstructed_distance =
          obstacle_bits == 0 ? offscreen_distance_[i] - offscreen_margin : 0.0F;
      step_count_[i] =
          std::max(slowdown_factor_[i], unobstructed_distance > 0 ? unobstructed_step_count : 1.0F);
    }
  }

  void blend_velocities() {
    for (int i = 0; i < count_; ++i) {
      float x = desired_velocity_x_[i];
      float y = desired_velocity_y_[i];
      const float normal_x = static_cast<float>(wall_sample_[i].normal_x) * (1.0F / 127);
      const float normal_y = static_cast<float>(wall_sample_[i].normal_y) * (1.0F / 127);
      const float clearance = wall_sample_[i].get_clearance() + normal_x * center_offset_x_[i] +
                              normal_y * center_offset_y_[i];
      const float wall_correction =
          std::max(0.0F, (horde_agent_radius - clearance) * wall_braking_gain -
                             (x * normal_x + y * normal_y));
      x += normal_x * wall_correction;
      y += normal_y * wall_correction;

      const float desired_scale =
          std::min(1.0F, base_speed_[i] * max_speed_factor / compute_nonzero_length(x, y)) /
          slowdown_factor_[i];
      const float blend_factor =
          step_count_[i] > 1 ? multi_step_blend_factor : velocity_blend_factor;
      x = velocity_x_[i] + (x * desired_scale - velocity_x_[i]) * blend_factor;
      y = velocity_y_[i] + (y * desired_scale - velocity_y_[i]) * blend_factor;
      // Snapping low speeds to zero also avoids slow denormal arithmetic.
      const float speed = compute_nonzero_length(x, y);
      const float clamp_scale = speed > 0.1F ? std::min(1.0F, max_agent_speed / speed) : 0.0F;
      velocity_x_[i] = x * clamp_scale;
      velocity_y_[i] = y * clamp_scale;

      // A positive margin means that the move ends well inside the wall-free disc around the cell
      // center, and needs no collision test.
      const float duration_seconds = step_count_[i] * steering_interval_seconds;
      const float end_distance =
          compute_nonzero_length(center_offset_x_[i] + velocity_x_[i] * duration_seconds,
                                 center_offset_y_[i] + velocity_y_[i] * duration_seconds);
      clearance_margin_[i] = wall_sample_[i].get_clearance() - min_wall_clearance - end_distance;
    }
  }

  void resolve_wall_collisions() {
    const Arena& arena = navigation_data_.arena;
    for (int i = 0; i < count_; ++i) {
      if (clearance_margin_[i] > 0) continue;
      const Vec2 from(x_[i], y_[i]);
      const float duration_seconds = step_count_[i] * steering_interval_seconds;
      const Vec2 displacement = Vec2(velocity_x_[i], velocity_y_[i]) * duration_seconds;
      Vec2 to = arena.move_and_slide(from, displacement, min_wall_clearance);
      // The agent moves along the chord of a slide path that may bend, and only a short chord is
      // guaranteed not to cross a wall.
      if (!is_within_distance(from, to, max_safe_chord_length) &&
          !arena.has_line_of_sight(from, to)) {
        to = arena.move_and_slide(from, clamp_length(displacement, max_safe_chord_length),
                                  min_wall_clearance);
      }
      velocity_x_[i] = (to.x - from.x) / duration_seconds;
      velocity_y_[i] = (to.y - from.y) / duration_seconds;
    }
  }

  void store_agents() {
    float* velocity_x = agents_.velocity_x.data();
    float* velocity_y = agents_.velocity_y.data();
    std::uint8_t* remaining_steps = agents_.remaining_steps.data();
    const int count = count_;
    for (int i = 0; i < count; ++i) {
      const int index = index_[i];
      velocity_x[index] = velocity_x_[i];
      velocity_y[index] = velocity_y_[i];
      remaining_steps[index] = static_cast<std::uint8_t>(step_count_[i] - 1);
    }
  }

  AgentStorage& agents_;
  const TargetSelector& target_selector_;
  const NavigationData& navigation_data_;
  int count_ = 0;

  IntegerBatch index_;  ///< Index in `agents_`.
  std::array<EnemySlot, batch_size> slot_;
  FloatBatch x_;
  FloatBatch y_;
  FloatBatch velocity_x_;
  FloatBatch velocity_y_;
  IntegerBatch region_;
  std::array<navigation::DistanceField::DistanceSample, batch_size> wall_sample_;
  FloatBatch center_offset_x_;  ///< Offset from the center of the agent's DistanceField cell.
  FloatBatch center_offset_y_;
  std::array<std::array<NeighborRange, 3>, batch_size> neighbor_rows_;
  FloatBatch offscreen_distance_;  ///< Distance outside the nearest view, minus `offscreen_margin`.
  FloatBatch direction_x_;
  FloatBatch direction_y_;
  FloatBatch stop_distance_;
  FloatBatch base_speed_;       ///< `AgentState::speed` with any off-screen boost.
  FloatBatch preferred_speed_;  ///< Speed before braking for neighbors.
  IntegerBatch separation_x_;
  IntegerBatch separation_y_;
  IntegerBatch obstruction_;
  FloatBatch desired_velocity_x_;
  FloatBatch desired_velocity_y_;
  FloatBatch step_count_;       ///< Steering steps until the next update.
  FloatBatch slowdown_factor_;  ///< Divisor of the desired velocity.
  FloatBatch clearance_margin_;
};

[[gnu::flatten]] void steer_generic(AgentStorage& agents, AgentIndexRange range,
                                    const TargetSelector& target_selector,
                                    const NavigationData& navigation_data, Tick now) {
  SteeringBatch(agents, target_selector, navigation_data).steer_range(range, now);
}

#ifdef __x86_64__
[[gnu::flatten, gnu::target("avx2")]] void steer_avx2(AgentStorage& agents, AgentIndexRange range,
                                                      const TargetSelector& target_selector,
                                                      const NavigationData& navigation_data,
                                                      Tick now) {
  SteeringBatch(agents, target_selector, navigation_data).steer_range(range, now);
}
#endif

}  // namespace

void steer_agents(AgentStorage& agents, AgentIndexRange range,
                  const TargetSelector& target_selector, const NavigationData& navigation_data,
                  Tick now, [[maybe_unused]] SimdMode simd_mode) {
#ifdef __x86_64__
  if (simd_mode == SimdMode::widest && __builtin_cpu_supports("avx2")) {
    return steer_avx2(agents, range, target_selector, navigation_data, now);
  }
#endif
  steer_generic(agents, range, target_selector, navigation_data, now);
}

}  // namespace fivefold::simulation
