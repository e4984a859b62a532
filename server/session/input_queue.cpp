#include "server/session/input_queue.hpp"

#include <algorithm>

namespace fivefold {

void InputQueue::push(std::span<const InputFrame> inputs) {
  queue_.insert(queue_.end(), inputs.begin(), inputs.end());
  while (get_queued_count() > token_count_ + max_excess_input_count) queue_.pop_front();
}

void InputQueue::dequeue_inputs(PlayerId player, Tick now,
                                std::vector<simulation::PlayerInput>& output) {
  const int allowed_count = token_count_ + 1;
  const int desired_count =
      std::clamp(get_queued_count() - jitter_buffer_size, 1, max_inputs_per_tick);
  const int count = std::min({desired_count, allowed_count, get_queued_count()});
  token_count_ = std::min(allowed_count - count, max_token_count);
  for (int i = 0; i < count; ++i) {
    InputFrame input = queue_.front();
    queue_.pop_front();
    input.render_tick =
        std::clamp(input.render_tick, std::max(0, now + 1 - max_rewind_ticks), now + 1);
    output.push_back({player, input});
  }
}

}  // namespace fivefold
