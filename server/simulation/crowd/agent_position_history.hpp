// Past positions of crowd agents, for lag compensation.
#pragma once

#include <array>
#include <vector>

#include "server/simulation/crowd/agent_storage.hpp"
#include "shared/game_state/input.hpp"

namespace fivefold::simulation {

/// Ring buffer of positions by slot, sampled once per steering step. Agents move in a straight line
/// within a step, so linear interpolation recovers the ticks between samples.
class AgentPositionHistory {
 public:
  /// Interpolates the positions of many agents at one past tick.
  struct RewindSampler {
    const std::vector<Vec2>* earlier_positions;
    const std::vector<Vec2>* later_positions;  ///< Null if the later sample is the current tick.
    float alpha;

    Vec2 get_position(EnemySlot slot, Vec2 current_position) const {
      return lerp_point((*earlier_positions)[slot],
                        later_positions != nullptr ? (*later_positions)[slot] : current_position,
                        alpha);
    }
  };

  /// Fills the entire history of a newly spawned agent with `position`.
  void initialize_slot(EnemySlot slot, Vec2 position) {
    for (std::vector<Vec2>& sample : samples_) {
      if (slot >= sample.size()) sample.resize(slot + 1);
      sample[slot] = position;
    }
  }

  /// Records a sample. Call once per steering step. If a slot has been reused, the live agent has a
  /// higher index than the tombstone of the removed one, so its position is written last.
  void record_positions(const AgentStorage& agents, Tick now) {
    std::vector<Vec2>& sample = samples_[get_sample_index(now)];
    for (int index = 0; index < agents.size(); ++index) {
      sample[agents.slots[index]] = agents.get_position(index);
    }
  }

  /// Returns a sampler for tick `now - rewind_ticks`. `rewind_ticks` must be from 1 to
  /// `max_rewind_ticks`, and at most `now`.
  RewindSampler make_sampler(Tick now, Tick rewind_ticks) const {
    const Tick ticks_since_sample = (now - rewind_ticks) % steering_interval_ticks;
    const Tick earlier_tick = now - rewind_ticks - ticks_since_sample;
    const Tick later_tick = std::min(earlier_tick + steering_interval_ticks, now);
    return {&samples_[get_sample_index(earlier_tick)],
            later_tick == now ? nullptr : &samples_[get_sample_index(later_tick)],
            static_cast<float>(ticks_since_sample) / static_cast<float>(later_tick - earlier_tick)};
  }

 private:
  static constexpr int sample_count = max_rewind_ticks / steering_interval_ticks + 1;
  static_assert(max_rewind_ticks % steering_interval_ticks == 0);

  static int get_sample_index(Tick tick) { return tick / steering_interval_ticks % sample_count; }

  std::array<std::vector<Vec2>, sample_count> samples_;
};

}  // namespace fivefold::simulation
