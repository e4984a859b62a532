// Reports the server's lifecycle to the REST API of an Agones sidecar.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "server/monitoring/metrics.hpp"

namespace fivefold::server {

/// An allocated server shuts down if no player joins within this time.
inline constexpr std::chrono::minutes first_join_timeout{5};

/// Reports Ready, health and the player count; Allocated after the first join; and Shutdown when
/// all player slots are free again, `first_join_timeout` expires or the server stops. Runs on its
/// own thread and retries failed requests until the server stops.
class AgonesReporter {
 public:
  /// `get_time` is called on the reporter's thread.
  AgonesReporter(std::uint16_t port, const SharedServerMetrics& metrics,
                 std::function<Time()> get_time = Clock::now);

  /// Returns true once the server is unused and the sidecar has accepted the shutdown request.
  bool is_shutdown_accepted() const { return is_shutdown_accepted_; }

 private:
  std::atomic<bool> is_shutdown_accepted_ = false;
  std::jthread thread_;
};

}  // namespace fivefold::server
