#include "server/session/server_loop.hpp"

#include <utility>

#include "shared/platform/platform.hpp"

namespace fivefold {

ServerLoop::ServerLoop(GameServer& server, net::UdpTransport& transport,
                       std::function<void(Duration)> on_tick)
    : server_(server), transport_(transport), on_tick_(std::move(on_tick)) {}

void ServerLoop::run_until_stopped(const std::function<void(Time)>& on_iteration) {
  while (!server_.is_stopped()) {
    if (is_stop_requested()) server_.begin_shutdown();
    const std::uint64_t previous_tick_count = server_.get_counters().tick_count;
    const Time start_time = Clock::now();
    const Time next_update_time = server_.update_server(start_time);
    const Time end_time = Clock::now();
    const auto tick_count =
        static_cast<int>(server_.get_counters().tick_count - previous_tick_count);
    for (int tick = 0; tick < tick_count; ++tick) on_tick_((end_time - start_time) / tick_count);
    on_iteration(end_time);
    transport_.wait_for_datagram(next_update_time - Clock::now());
  }
}

}  // namespace fivefold
