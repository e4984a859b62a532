#include "server/session/input_queue.hpp"

#include "server/session/tick_scheduler.hpp"
#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold {
namespace {

using namespace std::chrono_literals;

struct InputQueueFixture {
  void push_inputs(int count) {
    std::vector<InputFrame> inputs(count);
    for (InputFrame& input : inputs) input.sequence = ++last_sequence;
    queue.push(inputs);
  }
  int run_tick() {
    const std::size_t previous_count = dequeued_inputs.size();
    queue.dequeue_inputs(0, 100, dequeued_inputs);
    return static_cast<int>(dequeued_inputs.size() - previous_count);
  }

  InputQueue queue;
  std::uint32_t last_sequence = 0;
  std::vector<simulation::PlayerInput> dequeued_inputs;
};

}  // namespace

TEST_CASE("InputQueue dequeues one input per tick when inputs arrive in pairs") {
  InputQueueFixture fixture;
  for (int tick = 0; tick < 100; ++tick) {
    if (tick % 2 == 0) fixture.push_inputs(2);
    CHECK(fixture.run_tick() == 1);
  }
}

TEST_CASE("InputQueue drains the backlog after each stall without dropping inputs") {
  InputQueueFixture fixture;
  for (int stall_index = 0; stall_index < 5; ++stall_index) {
    for (int tick = 0; tick < 12; ++tick) fixture.run_tick();
    fixture.push_inputs(12);
    for (int tick = 0; tick < 10; ++tick) {
      fixture.push_inputs(1);
      fixture.run_tick();
    }
    CHECK(fixture.queue.get_queued_count() <= InputQueue::jitter_buffer_size);
  }
  CHECK(fixture.dequeued_inputs.back().input.sequence == fixture.dequeued_inputs.size());
}

TEST_CASE("InputQueue dequeues at most one input per tick plus max_token_count in any interval") {
  Random random(GENERATE(1, 2, 3));
  InputQueueFixture fixture;
  // The maximum of (inputs - ticks) over all intervals that end at this tick (Kadane's algorithm).
  int excess_input_count = 0;
  int peak_excess_input_count = 0;
  int max_queue_size = 0;
  for (int tick = 0; tick < 5000; ++tick) {
    if (tick / 50 % 3 != 0) fixture.push_inputs(random.next_int(0, 40));
    max_queue_size = std::max(max_queue_size, fixture.queue.get_queued_count());
    excess_input_count = std::max(0, excess_input_count + fixture.run_tick() - 1);
    peak_excess_input_count = std::max(peak_excess_input_count, excess_input_count);
  }
  CHECK(peak_excess_input_count == InputQueue::max_token_count);
  CHECK(max_queue_size <= InputQueue::max_token_count + InputQueue::max_excess_input_count);
}

TEST_CASE("InputQueue clamps render_tick to between 400 ms in the past and the next tick") {
  const auto get_clamped_tick = [](Tick render_tick_from_client) {
    InputQueueFixture fixture;
    fixture.queue.push(std::vector{InputFrame{.render_tick = render_tick_from_client}});
    fixture.run_tick();
    return fixture.dequeued_inputs.at(0).input.render_tick;
  };
  CHECK(get_clamped_tick(90) == 90);
  CHECK(get_clamped_tick(1'000'000) == 101);
  CHECK(get_clamped_tick(-1'000'000) == 101 - to_ticks(0.4));
}

TEST_CASE("TickScheduler maintains 60 Hz despite late calls, and skips the ticks of a stall") {
  Random random(1);
  TickScheduler scheduler;
  const Time start_time(1h);
  int tick_count = 0;
  for (Time now = start_time; now < start_time + 60s; now += random.next_int(1, 40) * 1ms) {
    tick_count += scheduler.consume_due_ticks(now);
  }
  CHECK(tick_count + scheduler.consume_due_ticks(start_time + 60s) == 3601);
  CHECK(scheduler.get_skipped_tick_count() == 0);
  CHECK(scheduler.consume_due_ticks(start_time + 70s) == 1);
  CHECK(scheduler.get_skipped_tick_count() == 599);
}

}  // namespace fivefold
