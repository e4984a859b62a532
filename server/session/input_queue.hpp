// A per-client input jitter buffer that limits the average rate to one input per tick.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "server/simulation/simulation.hpp"

namespace fivefold {

/// A character advances one step per input, so this limit prevents a client from moving or firing
/// faster by sending more inputs. It is a token bucket: each tick adds one token and each dequeued
/// input consumes one. Unused tokens accumulate up to `max_token_count`, so that the backlog
/// after a delay can drain.
class InputQueue {
 public:
  static constexpr int max_token_count = 15;
  /// Only inputs beyond this backlog are dequeued faster than one per tick, because inputs normally
  /// arrive in pairs and with jitter.
  static constexpr int jitter_buffer_size = 3;
  /// The queue's capacity beyond the available tokens, as a margin for jitter.
  static constexpr int max_excess_input_count = 8;
  static constexpr int max_inputs_per_tick = 3;

  /// Appends `inputs`, then drops the oldest inputs beyond the capacity. The rate limit would never
  /// let that backlog drain, so it would add permanent latency.
  void push(std::span<const InputFrame> inputs);

  /// Appends the inputs for tick `now + 1` to `output`. Clamps each `render_tick` to the lag
  /// compensation window of `max_rewind_ticks`.
  void dequeue_inputs(PlayerId player, Tick now, std::vector<simulation::PlayerInput>& output);

  int get_queued_count() const { return static_cast<int>(queue_.size()); }

 private:
  std::deque<InputFrame> queue_;
  int token_count_ = max_token_count;
};

}  // namespace fivefold
