// Health and Prometheus metrics, which the server loop publishes to other threads.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "server/session/game_server.hpp"

namespace fivefold::server {

/// The server is unhealthy if its loop has not published metrics for this long. The loop publishes
/// them even while the simulation is idle.
inline constexpr std::chrono::seconds heartbeat_timeout{3};

struct TickDurationHistogram {
  /// Inclusive upper bounds in seconds. 0.0167 is one tick period.
  static constexpr std::array bucket_bounds{0.001, 0.002, 0.004, 0.008, 0.0167, 0.05, 0.25};

  /// Cumulative: the number of ticks whose duration was at most the corresponding bound.
  std::array<std::uint64_t, bucket_bounds.size()> bucket_counts{};
  std::uint64_t sample_count = 0;
  double total_seconds = 0;

  void record_duration(Duration duration);
};

struct ServerMetrics {
  Time heartbeat_time;  ///< When the server loop published these metrics.
  protocol::ServerStatusMessage status;
  std::vector<PlayerSlotStatus> players;
  GameServerCounters counters;
  TickDurationHistogram tick_durations;
  std::uint64_t dropped_log_line_count = 0;

  bool is_healthy(Time now) const { return now - heartbeat_time < heartbeat_timeout; }
};

/// Returns `metrics` in the Prometheus text exposition format.
std::string format_prometheus_metrics(const ServerMetrics& metrics);

/// Thread-safe storage for the latest metrics.
class SharedServerMetrics {
 public:
  void publish_metrics(ServerMetrics metrics) {
    const std::scoped_lock lock(mutex_);
    metrics_ = std::move(metrics);
  }
  ServerMetrics get_metrics() const {
    const std::scoped_lock lock(mutex_);
    return metrics_;
  }

 private:
  mutable std::mutex mutex_;
  ServerMetrics metrics_;
};

}  // namespace fivefold::server
