#include "server/navigation/flow_field.hpp"

namespace fivefold::navigation {
namespace {

/// Sentinel values in `costs_` for regions that are not settled.
constexpr float queued_cost = 1e30F;
constexpr float unvisited_cost = 2 * queued_cost;

/// The target point of an unobstructed region is its flow direction scaled to about this length, so
/// that the direction to that point is the same from anywhere in the arena.
constexpr float far_target_distance = 1e8F;

/// Solves the discretized eikonal equation: returns a region's cost, given the cost of one neighbor
/// on each axis.
inline float solve_eikonal(std::array<float, 2> neighbor_costs, float traversal_cost) {
  // If the costs differ by `traversal_cost` or more, only the cheaper neighbor contributes.
  const float cost_difference =
      std::min(std::abs(neighbor_costs[0] - neighbor_costs[1]), traversal_cost);
  return std::min(neighbor_costs[0], neighbor_costs[1]) +
         (cost_difference +
          std::sqrt(2 * compute_square(traversal_cost) - compute_square(cost_difference))) /
             2;
}

}  // namespace

FlowField::FlowField(const RegionGraph& regions)
    : regions_(regions),
      costs_(regions.size()),
      min_neighbor_costs_(regions.size()),
      goal_indices_(regions.size()),
      samples_(regions.size()) {}

void FlowField::begin_search(std::span<const FlowGoal> goals) {
  std::ranges::fill(costs_, unvisited_cost);
  for (std::vector<int>& bucket : buckets_) bucket.clear();
  current_bucket_ = 0;
  queued_count_ = 0;
  for (const FlowGoal& goal : goals) {
    goal_indices_[goal.region] = static_cast<std::uint8_t>(&goal - goals.data());
    samples_[goal.region] = {goal.position, 0};
    costs_[goal.region] = 0;
  }
  for (const FlowGoal& goal : goals) enqueue_neighbors(goal.region);
}

void FlowField::advance_search(int region_budget) {
  while (region_budget > 0 && !is_search_finished()) {
    std::vector<int>& bucket = buckets_[current_bucket_ % bucket_count];
    if (bucket.empty()) {
      ++current_bucket_;
      continue;
    }
    const int region = bucket.back();
    bucket.pop_back();
    --queued_count_;
    if (costs_[region] < queued_cost) continue;
    --region_budget;
    settle_region(region);
    enqueue_neighbors(region);
  }
}

/// Instead of a decrease-key operation, a queued region is enqueued again with a lower estimate
/// when another neighbor is settled. advance_search() skips the duplicate entries.
void FlowField::enqueue_neighbors(int region) {
  const float cost = costs_[region];
  for (const RegionGraph::RegionEdge& edge : regions_.get_edges(region)) {
    const int neighbor = edge.get_destination();
    if (costs_[neighbor] < queued_cost) continue;
    const bool is_first_visit = costs_[neighbor] == unvisited_cost;
    const float estimated_cost =
        solve_eikonal({cost, is_first_visit ? unvisited_cost : min_neighbor_costs_[neighbor]},
                      regions_[neighbor].traversal_cost);
    if (is_first_visit) min_neighbor_costs_[neighbor] = cost;
    costs_[neighbor] = queued_cost;
    const auto bucket_index = static_cast<unsigned>(estimated_cost * (1 / bucket_width));
    buckets_[std::max(current_bucket_, bucket_index) % bucket_count].push_back(neighbor);
    ++queued_count_;
  }
}

void FlowField::settle_region(int region) {
  const std::span<const RegionGraph::RegionEdge> edges = regions_.get_edges(region);
  std::array<float, 2> neighbor_costs{unvisited_cost, unvisited_cost};
  std::array<int, 2> edge_indices{};
  for (int i = 0; i < std::ssize(edges); ++i) {
    const int axis = edges[i].get_axis();
    const float cost = costs_[edges[i].get_destination()];
    edge_indices[axis] += (i - edge_indices[axis]) * static_cast<int>(cost < neighbor_costs[axis]);
    neighbor_costs[axis] = std::min(neighbor_costs[axis], cost);
  }
  const int primary_axis = neighbor_costs[1] < neighbor_costs[0] ? 1 : 0;
  goal_indices_[region] = goal_indices_[edges[edge_indices[primary_axis]].get_destination()];
  // Ignore a neighbor with a different goal: a blend of both directions would reach neither goal.
  if (goal_indices_[edges[edge_indices[1 - primary_axis]].get_destination()] !=
      goal_indices_[region])
    neighbor_costs[1 - primary_axis] = unvisited_cost;
  const float cost = costs_[region] =
      solve_eikonal(neighbor_costs, regions_[region].traversal_cost);

  if (regions_[region].is_unobstructed) {
    const auto compute_descent = [&](int axis) {
      return std::max(0.0F, cost - neighbor_costs[axis]) * edges[edge_indices[axis]].get_sign();
    };
    samples_[region] = {Vec2(compute_descent(0), compute_descent(1)) *
                            (far_target_distance / RegionGraph::tile_size),
                        cost, regions_[region].is_interior ? 1.0F : 0.0F};
  } else {
    samples_[region] = {regions_.get_portal(edges[edge_indices[primary_axis]]), cost};
  }
}

}  // namespace fivefold::navigation
