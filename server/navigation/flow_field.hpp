// Flow field: the direction of the shortest path from every region to its nearest goal.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/navigation/region_graph.hpp"

namespace fivefold::navigation {

struct FlowGoal {
  int region = RegionGraph::invalid_region;
  Vec2 position{};
  bool operator==(const FlowGoal&) const = default;
};

/// Computed by an incremental, multi-source fast marching search outward from the goals. A search
/// overwrites the previous result in place, which is safe: updated regions lead to the new goals,
/// and stale regions lead into updated ones.
class FlowField {
 public:
  explicit FlowField(const RegionGraph& regions);

  bool is_search_finished() const { return queued_count_ == 0; }
  /// Starts a search from `goals`, discarding any search in progress.
  void begin_search(std::span<const FlowGoal> goals);
  /// Settles (finalizes the cost and direction of) up to `region_budget` more regions.
  void advance_search(int region_budget);

  void prefetch_region(int region) const { __builtin_prefetch(&samples_[region]); }
  /// Returns false if no search has reached `region`; get_target_point() is then meaningless.
  bool is_reachable(int region) const { return samples_[region].cost < unreachable_cost; }

  /// Returns a point to steer directly toward from anywhere in `region`. In an interior region, the
  /// direction is rotated clockwise by atan(`heading_offset`).
  Vec2 get_target_point(int region, float heading_offset = 0) const {
    const FlowSample& sample = samples_[region];
    return sample.target_point +
           get_perpendicular(sample.target_point) * (heading_offset * sample.heading_offset_scale);
  }

  /// Returns the region whose direction an agent should follow: `entered_region` only if its cost
  /// is lower than that of `followed_region`. Sliding along a wall can move an agent into a
  /// higher-cost region whose direction points back to the previous region.
  int select_region(int followed_region, int entered_region) const {
    return samples_[entered_region].cost < samples_[followed_region].cost ? entered_region
                                                                          : followed_region;
  }

 private:
  /// Cost range of one bucket of the circular bucket queue (as in Dial's algorithm).
  static constexpr float bucket_width = RegionGraph::tile_size / 12;
  /// Spans at least twice the maximum traversal cost of a region.
  static constexpr unsigned bucket_count = 128;

  static constexpr float unreachable_cost = std::numeric_limits<float>::max();

  struct FlowSample {
    Vec2 target_point{};
    float cost = unreachable_cost;
    float heading_offset_scale = 0;  ///< 1 in interior regions, otherwise 0.
  };

  void enqueue_neighbors(int region);
  void settle_region(int region);

  const RegionGraph& regions_;
  std::vector<float> costs_;  ///< Path cost from each settled region to its goal.
  /// Cost of the cheapest settled neighbor of each queued region.
  std::vector<float> min_neighbor_costs_;
  std::vector<std::uint8_t> goal_indices_;  ///< Index of the goal of each settled region.
  std::vector<FlowSample> samples_;
  std::array<std::vector<int>, bucket_count> buckets_;
  unsigned current_bucket_ = 0;
  int queued_count_ = 0;
};

}  // namespace fivefold::navigation
