#include "server/monitoring/metrics.hpp"

#include <algorithm>
#include <concepts>
#include <format>

#include "server/monitoring/json.hpp"
#include "shared/core/text.hpp"

namespace fivefold::server {
namespace {

double to_fractional_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

std::string format_metric_header(std::string_view name, std::string_view type,
                                 std::string_view help) {
  return std::format("# HELP fivefold_{0} {2}\n# TYPE fivefold_{0} {1}\n", name, type, help);
}

std::string format_sample_value(std::integral auto value) { return std::to_string(value); }
std::string format_sample_value(std::floating_point auto value) { return format_number(value); }

std::string format_metric(std::string_view name, std::string_view help, auto value) {
  return format_metric_header(name, name.ends_with("_total") ? "counter" : "gauge", help) +
         std::format("fivefold_{} {}\n", name, format_sample_value(value));
}

/// Returns `text` quoted. Without control characters, JSON and Prometheus escaping are identical.
std::string format_label_value(const std::string& text) {
  return to_json(sanitize_text(text, text.size()));
}

std::string format_match_metrics(const protocol::ServerStatusMessage& status) {
  std::string text = format_metric_header("info", "gauge", "Server name, version, mode and map.");
  text += std::format("fivefold_info{{name={},version={},mode={},map={}}} 1\n",
                      format_label_value(status.name), format_label_value(status.release),
                      format_label_value(status.mode), format_label_value(status.map));
  text +=
      format_metric_header("match_state", "gauge", "1 for the current match state, otherwise 0.");
  for (const std::string_view phase_name : match_phase_names) {
    text += std::format("fivefold_match_state{{state=\"{}\"}} {:d}\n", phase_name,
                        phase_name == get_name(status.phase));
  }
  return text +
         format_metric("match_clock_seconds", "Elapsed time of the current run.",
                       to_seconds(status.elapsed_ticks)) +
         format_metric("players", "Players in the match.", status.player_count) +
         format_metric("max_players", "Number of player slots.", status.max_player_count) +
         format_metric("enemies", "Living enemies.", status.enemy_count);
}

std::string format_tick_metrics(const TickDurationHistogram& histogram) {
  std::string text =
      format_metric_header("tick_seconds", "histogram", "Tick duration, including network I/O.");
  for (std::size_t i = 0; i < TickDurationHistogram::bucket_bounds.size(); ++i) {
    text += std::format("fivefold_tick_seconds_bucket{{le=\"{}\"}} {}\n",
                        TickDurationHistogram::bucket_bounds[i], histogram.bucket_counts[i]);
  }
  return text + std::format(
                    "fivefold_tick_seconds_bucket{{le=\"+Inf\"}} {0}\n"
                    "fivefold_tick_seconds_sum {1}\nfivefold_tick_seconds_count {0}\n",
                    histogram.sample_count, format_number(histogram.total_seconds));
}

std::string format_connection_metrics(const std::vector<PlayerSlotStatus>& players) {
  float max_packet_loss = 0;
  Duration max_round_trip_time{};
  for (const PlayerSlotStatus& player : players) {
    if (player.is_disconnected) continue;
    max_packet_loss = std::max(max_packet_loss, player.packet_loss);
    max_round_trip_time = std::max(max_round_trip_time, player.round_trip_time);
  }
  return format_metric("packet_loss_ratio", "Highest recent packet loss of any player.",
                       max_packet_loss) +
         format_metric("round_trip_seconds", "Highest round-trip time of any player.",
                       to_fractional_seconds(max_round_trip_time));
}

}  // namespace

void TickDurationHistogram::record_duration(Duration duration) {
  for (std::size_t i = 0; i < bucket_bounds.size(); ++i)
    bucket_counts[i] += to_fractional_seconds(duration) <= bucket_bounds[i] ? 1 : 0;
  ++sample_count;
  total_seconds += to_fractional_seconds(duration);
}

std::string format_prometheus_metrics(const ServerMetrics& metrics) {
  const GameServerCounters& counters = metrics.counters;
  return format_match_metrics(metrics.status) + format_tick_metrics(metrics.tick_durations) +
         format_metric("skipped_ticks_total", "Ticks skipped after a stall.",
                       counters.skipped_tick_count) +
         format_metric("joins_total", "Accepted join requests.", counters.join_count) +
         format_metric("refusals_total", "Rejected join attempts.", counters.rejection_count) +
         format_metric("sent_bytes_total", "UDP payload bytes sent.", counters.traffic.sent_bytes) +
         format_metric("received_bytes_total", "UDP payload bytes received.",
                       counters.traffic.received_bytes) +
         format_metric("dropped_log_lines_total",
                       "Log lines dropped because standard error was not writable.",
                       metrics.dropped_log_line_count) +
         format_connection_metrics(metrics.players);
}

}  // namespace fivefold::server
