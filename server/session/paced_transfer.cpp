#include "server/session/paced_transfer.hpp"

#include <algorithm>

namespace fivefold {

std::optional<ByteSpan> PacedTransfer::take_next_chunk(const net::ConnectionQuality& quality,
                                                       Time now) {
  update_window(quality, now);
  if (is_finished() || quality.backlog_bytes >= window_bytes_) return std::nullopt;
  const ByteSpan remainder = ByteSpan(*bytes_).subspan(sent_bytes_);
  const ByteSpan chunk = remainder.first(std::min(remainder.size(), protocol::max_chunk_bytes));
  sent_bytes_ += chunk.size();
  return chunk;
}

void PacedTransfer::update_window(const net::ConnectionQuality& quality, Time now) {
  // A client acknowledges once per frame, however short the link's own round-trip time is.
  constexpr Duration min_round_duration = std::chrono::milliseconds(30);
  min_round_trip_time_ =
      std::min(min_round_trip_time_, std::max(quality.round_trip_time, min_round_duration));
  const Duration round_duration = now - round_start_time_;
  const std::size_t delivered_bytes = sent_bytes_ - std::min(sent_bytes_, quality.backlog_bytes);
  if (round_duration < min_round_trip_time_ || delivered_bytes <= delivered_bytes_at_round_start_)
    return;
  const std::size_t bandwidth_delay_bytes = (delivered_bytes - delivered_bytes_at_round_start_) *
                                            min_round_trip_time_.count() / round_duration.count();
  window_bytes_ = std::clamp(2 * bandwidth_delay_bytes, min_window_bytes, max_window_bytes);
  round_start_time_ = now;
  delivered_bytes_at_round_start_ = delivered_bytes;
}

}  // namespace fivefold
