// Crowd perception and target selection: the player that each agent pursues and the point that it
// steers toward.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "server/navigation/flow_field.hpp"
#include "server/simulation/crowd/agent_storage.hpp"
#include "server/simulation/crowd/navigation_data.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold::simulation {

/// Returns the distance outside a player's view of the point at offset (`x`, `y`) from that player.
/// The result is negative inside the view.
inline float compute_offscreen_distance(float x, float y) {
  return std::max(std::abs(x) - view_half_size.x, std::abs(y) - view_half_size.y);
}

/// A player that agents may pursue.
struct PursuitTarget {
  PlayerId id = invalid_player_id;
  Vec2 position{};
};

struct SteeringTarget {
  Vec2 position{};
  /// Distance from `position` at which the agent stops.
  float stop_distance = 0;
};

class TargetSelector {
 public:
  TargetSelector(const NavigationData& navigation_data, float sight_range);

  /// Records the player positions, and updates the visibility of the players whose check is due.
  /// Call once per tick.
  void update_perception(std::span<const PursuitTarget> pursuit_targets, AgentStorage& agents,
                         Tick now);
  /// Advances the time-sliced flow field search toward the players. Call once per tick.
  void update_flow_field();
  void clear_targets();

  /// Sets the minimum speed of agents outside every player's view. Does not affect agents whose
  /// speed is 0.
  void set_offscreen_min_speed(float speed) { offscreen_min_speed_ = speed; }
  float get_offscreen_min_speed() const { return offscreen_min_speed_; }
  std::span<const navigation::FlowGoal> get_goals() const { return goals_; }

  /// Returns true if `to` is within sight range of a player and no farther from that player than
  /// `from` is.
  bool is_approaching_player(Vec2 from, Vec2 to) const;
  /// Returns true if `point` is in the view (area of interest) of any player.
  bool is_in_any_view(Vec2 point) const;
  /// Returns the agent's target if the latest visibility check found a line of sight to it,
  /// otherwise `invalid_player_id`.
  PlayerId get_visible_player(const AgentState& agent_state, Tick now) const {
    return agent_state.sight_end_tick > now && player_positions_[agent_state.target]
               ? agent_state.target
               : invalid_player_id;
  }

  /// Prefetches the flow field data that select_steering_target() reads for `region`.
  void prefetch_region(int region) const { flow_field_.prefetch_region(std::max(region, 0)); }
  /// Returns the steering target of the agent at `position` in `region`, and updates `agent_state`.
  /// If there are no players, the target is `position`.
  SteeringTarget select_steering_target(EnemySlot slot, AgentState& agent_state, Vec2 position,
                                        int region, Tick now) const {
    if (goals_.empty()) return {position};
    if (region == navigation::RegionGraph::invalid_region)
      return {navigation_data_.find_walkable_position(position)};
    if (agent_state.direct_pursuit_end_tick <= now) {
      if (!flow_field_.is_reachable(region))
        return {navigation_data_.find_walkable_position(position)};
      const bool should_reset_region =
          agent_state.followed_region < 0 ||
          (now / steering_interval_ticks + slot) % region_reset_interval == 0;
      agent_state.followed_region = flow_field_.select_region(
          should_reset_region ? region : agent_state.followed_region, region);
      return {
          flow_field_.get_target_point(agent_state.followed_region, compute_heading_offset(slot))};
    }
    agent_state.followed_region = navigation::RegionGraph::invalid_region;
    if (agent_state.has_straight_path &&
        get_visible_player(agent_state, now) != invalid_player_id) {
      return {*player_positions_[agent_state.target], player_stop_distance};
    }
    if (is_within_distance(position, agent_state.last_seen_position, arrival_radius))
      agent_state.direct_pursuit_end_tick = now;
    return {agent_state.last_seen_position};
  }

 private:
  /// Stop distance from a player: well within contact range, but not so small that the direction
  /// becomes unstable.
  static constexpr float player_stop_distance = 36;
  /// A crowd can push an agent far from its `followed_region`, so that region is reset once in this
  /// many steering steps. The value is prime, so that an agent with any update interval is
  /// eventually updated in a reset step.
  static constexpr int region_reset_interval = 11;
  /// Direct pursuit ends within this distance of `last_seen_position`.
  static constexpr float arrival_radius = 60;

  /// Returns the tangent of a per-slot heading offset of up to about 22 degrees to either side.
  /// Shortest paths merge at every corner, so without an offset all agents would converge onto
  /// one line.
  static float compute_heading_offset(EnemySlot slot) {
    constexpr unsigned fibonacci_hash_multiplier = 40503;
    return static_cast<float>(static_cast<std::int16_t>(slot * fibonacci_hash_multiplier)) *
           (0.4F / 32768);
  }

  struct FlowFieldSearch {
    std::vector<navigation::FlowGoal> goals;
    int partial_search_count = 0;  ///< Partial searches since the last full search.
    int region_budget = 0;         ///< Regions that this search may still settle.
    int update_count = 0;          ///< Calls of update_flow_field() since this search began.
  };

  void begin_search();
  bool is_full_search_stale() const;
  void update_visibility(const PursuitTarget& player, AgentStorage& agents, Tick now) const;

  const NavigationData& navigation_data_;
  float sight_range_;
  float offscreen_min_speed_ = 0;
  navigation::FlowField flow_field_;
  std::vector<navigation::FlowGoal> goals_;  ///< The pursued players' regions and positions.
  FlowFieldSearch search_;
  /// Goals of the last search that covered the entire arena.
  std::vector<navigation::FlowGoal> full_search_goals_;
  /// Indexed by PlayerId. The last element, for `invalid_player_id`, is always empty.
  std::array<std::optional<Vec2>, max_player_count + 1> player_positions_;
};

}  // namespace fivefold::simulation
