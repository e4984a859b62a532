#include "server/monitoring/agones.hpp"

#include <condition_variable>
#include <format>
#include <set>
#include <utility>

#include <httplib.h>
#include <spdlog/spdlog.h>

#include "server/monitoring/json.hpp"

namespace fivefold::server {
namespace {

using namespace std::chrono_literals;

constexpr auto health_interval = 2s;
constexpr auto allocation_poll_interval = 2s;
constexpr auto metrics_poll_interval = 200ms;

class AgonesSidecarClient {
 public:
  explicit AgonesSidecarClient(std::uint16_t port) : client_("localhost", port) {
    client_.set_connection_timeout(1s);
    client_.set_read_timeout(2s);
  }

  /// Sends state changes, and a health report every `health_interval`. Returns true once the
  /// server is unused and the sidecar has accepted the shutdown request.
  bool report_state(const ServerMetrics& metrics, Time now) {
    if (!is_ready_) is_ready_ = report_transition("/ready");
    if (!is_ready_) return false;
    if (now >= next_health_time_ && metrics.is_healthy(now) && send_post_request("/health")) {
      next_health_time_ = now + health_interval;
    }
    const bool has_player_joined = metrics.counters.join_count > 0;
    if (has_player_joined && !is_allocated_) is_allocated_ = report_transition("/allocate");
    if (reported_player_count_ != metrics.players.size())
      report_player_count(metrics.players.size(), metrics.status.max_player_count);
    // `players` includes slots reserved for reconnection, so a disconnected player also defers the
    // shutdown.
    const bool is_unused =
        has_player_joined ? metrics.players.empty() : check_first_join_timeout(now);
    return is_unused && report_transition("/shutdown");
  }

  bool report_transition(const std::string& path) {
    const bool is_accepted = send_post_request(path);
    if (is_accepted) spdlog::info("Agones request {} succeeded", path);
    return is_accepted;
  }

 private:
  /// Returns true if the server has been in the Allocated state for `first_join_timeout`.
  bool check_first_join_timeout(Time now) {
    if (now >= next_allocation_poll_time_) poll_allocation_state(now);
    if (!allocation_time_ || now - *allocation_time_ < first_join_timeout) return false;
    if (!std::exchange(is_timeout_logged_, true)) {
      spdlog::info("No player joined within {} minutes of the Agones allocation; shutting down",
                   first_join_timeout.count());
    }
    return true;
  }

  void poll_allocation_state(Time now) {
    next_allocation_poll_time_ = now + allocation_poll_interval;
    const std::string path = "/gameserver";
    const httplib::Result result = client_.Get(path);
    if (!check_response(path, result)) return;
    const std::optional<std::string> state = parse_agones_state(result->body);
    if (!state) return;
    if (*state != "Allocated") {
      allocation_time_.reset();
    } else if (!allocation_time_) {
      allocation_time_ = now;
    }
  }

  bool send_post_request(const std::string& path) {
    return check_response(path, client_.Post(path, "{}", "application/json"));
  }

  void report_player_count(std::size_t player_count, int capacity) {
    const std::string path = "/v1beta1/counters/players";
    const std::string body =
        std::format(R"({{"count":"{}","capacity":"{}"}})", player_count, capacity);
    if (check_response(path, client_.Patch(path, body, "application/json")))
      reported_player_count_ = player_count;
  }

  bool check_response(const std::string& path, const httplib::Result& result) {
    if (result && result->status == 200) {
      failing_paths_.erase(path);
      return true;
    }
    if (failing_paths_.insert(path).second) {
      spdlog::warn("Agones request {} failed ({}); retrying", path,
                   result ? std::format("status {}", result->status) : "no response");
    }
    return false;
  }

  httplib::Client client_;
  std::set<std::string> failing_paths_;  ///< Paths whose failure has been logged.
  bool is_ready_ = false;
  bool is_allocated_ = false;
  bool is_timeout_logged_ = false;
  Time next_health_time_{};
  Time next_allocation_poll_time_{};
  std::optional<Time> allocation_time_;  ///< When the Allocated state was first observed.
  std::optional<std::size_t> reported_player_count_;
};

/// Returns true once the sidecar has accepted the shutdown request, or false if `stop_token` is
/// signaled first.
bool report_until_shutdown(AgonesSidecarClient& sidecar, const SharedServerMetrics& metrics,
                           const std::function<Time()>& get_time,
                           const std::stop_token& stop_token) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stop_condition;
  while (!stop_token.stop_requested()) {
    if (sidecar.report_state(metrics.get_metrics(), get_time())) return true;
    stop_condition.wait_for(lock, stop_token, metrics_poll_interval, [] { return false; });
  }
  return false;
}

}  // namespace

AgonesReporter::AgonesReporter(std::uint16_t port, const SharedServerMetrics& metrics,
                               std::function<Time()> get_time)
    : thread_([this, port, &metrics,
               get_time = std::move(get_time)](const std::stop_token& stop_token) {
        AgonesSidecarClient sidecar(port);
        is_shutdown_accepted_ = report_until_shutdown(sidecar, metrics, get_time, stop_token);
        if (!is_shutdown_accepted_) sidecar.report_transition("/shutdown");
      }) {}

}  // namespace fivefold::server
