#include "server/simulation/crowd/target_selection.hpp"

#include <algorithm>
#include <cassert>

#include "server/navigation/visibility_map.hpp"

namespace fivefold::simulation {
namespace {

/// Interval between visibility checks of one player. The checks are staggered by player ID.
constexpr Tick visibility_interval_ticks = 12;
/// A search is spread over this many calls of update_flow_field(). Agents near a player pursue by
/// line of sight, so a flow field that is one second old is acceptable.
constexpr int updates_per_search = ticks_per_second;
/// Distant flow directions barely change when a player moves, so most searches are partial: they
/// settle this many regions times (player count + 2). A view contains about 1,400 regions.
constexpr int partial_search_regions_per_player = 700;
/// One search in `full_search_interval` covers the entire arena, as does any search after a player
/// has moved more than `max_goal_drift` since the last full search.
constexpr int full_search_interval = 10;
constexpr float max_goal_drift = 3000;
/// Only arenas much larger than the bundled ones reach this limit; their searches then take more
/// than `updates_per_search` calls.
constexpr int max_regions_per_update = 1000;
/// A line of sight is `LineOfSight::walkable` if it passes no wall corner closer than this. It is
/// less than `horde_agent_radius`, because an agent that slightly overlaps a corner slides past it.
constexpr float min_corner_clearance = 22;
/// A crowd can block an agent from reaching `last_seen_position`, so direct pursuit times out this
/// long after the expected arrival.
constexpr Tick direct_pursuit_timeout_ticks = ticks_per_second;

}  // namespace

TargetSelector::TargetSelector(const NavigationData& navigation_data, float sight_range)
    : navigation_data_(navigation_data),
      sight_range_(sight_range),
      flow_field_(navigation_data.regions) {}

void TargetSelector::update_perception(std::span<const PursuitTarget> pursuit_targets,
                                       AgentStorage& agents, Tick now) {
  const bool had_no_goals = goals_.empty();
  clear_targets();
  for (const PursuitTarget& player : pursuit_targets) {
    assert(player.id < max_player_count);
    player_positions_[player.id] = player.position;
    int region = navigation_data_.get_region(player.position);
    if (region == navigation::RegionGraph::invalid_region) {
      region =
          navigation_data_.get_region(navigation_data_.find_walkable_position(player.position));
    }
    if (region != navigation::RegionGraph::invalid_region)
      goals_.push_back({region, player.position});
  }
  for (const PursuitTarget& player : pursuit_targets) {
    if ((now + player.id) % visibility_interval_ticks == 0) update_visibility(player, agents, now);
  }
  if (had_no_goals && !goals_.empty()) {
    full_search_goals_.clear();
    begin_search();
    flow_field_.advance_search(search_.region_budget);
  }
}

void TargetSelector::update_flow_field() {
  const bool has_search_stopped = flow_field_.is_search_finished() || search_.region_budget <= 0;
  if (has_search_stopped && search_.update_count >= updates_per_search &&
      (goals_ != search_.goals || !flow_field_.is_search_finished())) {
    begin_search();
  }
  const int update_budget =
      std::min(navigation_data_.regions.size() / updates_per_search + 1, max_regions_per_update);
  flow_field_.advance_search(std::min(update_budget, search_.region_budget));
  search_.region_budget = std::max(search_.region_budget - update_budget, 0);
  search_.update_count = std::min(search_.update_count + 1, updates_per_search);
}

/// Regions that a partial search does not reach keep their previous directions, which lead into the
/// updated area.
void TargetSelector::begin_search() {
  const bool is_full_search =
      search_.partial_search_count + 1 >= full_search_interval || is_full_search_stale();
  if (is_full_search) full_search_goals_ = goals_;
  const int partial_budget =
      partial_search_regions_per_player * (2 + static_cast<int>(goals_.size()));
  search_ = {goals_, is_full_search ? 0 : search_.partial_search_count + 1,
             is_full_search ? navigation_data_.regions.size() : partial_budget};
  flow_field_.begin_search(goals_);
}

bool TargetSelector::is_full_search_stale() const {
  using navigation::FlowGoal;
  return !std::ranges::equal(
      goals_, full_search_goals_, [](const FlowGoal& current_goal, const FlowGoal& previous_goal) {
        return is_within_distance(current_goal.position, previous_goal.position, max_goal_drift);
      });
}

void TargetSelector::clear_targets() {
  goals_.clear();
  player_positions_.fill(std::nullopt);
}

bool TargetSelector::is_approaching_player(Vec2 from, Vec2 to) const {
  return std::ranges::any_of(goals_, [&](const navigation::FlowGoal& player) {
    return is_within_distance(to, player.position,
                              std::min(sight_range_, distance(from, player.position)));
  });
}

bool TargetSelector::is_in_any_view(Vec2 point) const {
  return std::ranges::any_of(goals_, [&](const navigation::FlowGoal& player) {
    return compute_offscreen_distance(point.x - player.position.x, point.y - player.position.y) <=
           0;
  });
}

void TargetSelector::update_visibility(const PursuitTarget& player, AgentStorage& agents,
                                       Tick now) const {
  using navigation::LineOfSight;
  const navigation::VisibilityMap visibility_map(navigation_data_.arena, player.position,
                                                 sight_range_, min_corner_clearance);
  agents.for_each_candidate(Rect::from_center(player.position, Vec2(sight_range_)), [&](int index) {
    const Vec2 position = agents.get_position(index);
    const LineOfSight line_of_sight = visibility_map.get_line_of_sight(position);
    if (line_of_sight == LineOfSight::hidden) return;
    AgentState& agent_state = agents.states[agents.slots[index]];
    const float player_distance = distance(position, player.position);
    const PlayerId current_target = get_visible_player(agent_state, now);
    if (current_target != invalid_player_id && current_target != player.id &&
        is_within_distance(position, *player_positions_[current_target], player_distance))
      return;

    agent_state.target = player.id;
    agent_state.sight_end_tick = now + visibility_interval_ticks;
    agent_state.has_straight_path = line_of_sight == LineOfSight::walkable;
    if (!agent_state.has_straight_path) return;
    agent_state.last_seen_position = player.position;
    const float travel_seconds = player_distance / std::max(agent_state.speed, 1.0F);
    agent_state.direct_pursuit_end_tick =
        now + direct_pursuit_timeout_ticks + static_cast<Tick>(travel_seconds * ticks_per_second);
  });
}

}  // namespace fivefold::simulation
