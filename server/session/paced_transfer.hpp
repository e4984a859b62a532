// Divides a large message into chunks, and releases them no faster than the link delivers them.
// ENet alone would send 64 KiB at once, most of which a slow link drops.
#pragma once

#include <memory>
#include <optional>

#include "shared/net/secure_endpoint.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold {

/// The window is twice the measured bandwidth-delay product, as in BBR. It does not shrink in
/// response to loss as such, which on a wireless link does not indicate congestion.
class PacedTransfer {
 public:
  PacedTransfer(std::shared_ptr<const Bytes> bytes, Time now)
      : bytes_(std::move(bytes)), round_start_time_(now) {}

  /// Returns the next chunk to send, or std::nullopt if the window is full or none remains.
  std::optional<ByteSpan> take_next_chunk(const net::ConnectionQuality& quality, Time now);
  /// Returns true once every chunk has been taken.
  bool is_finished() const { return sent_bytes_ == bytes_->size(); }

 private:
  static constexpr std::size_t min_window_bytes = 4 * protocol::max_chunk_bytes;
  static constexpr std::size_t initial_window_bytes = 10 * protocol::max_chunk_bytes;
  static constexpr std::size_t max_window_bytes = 64 * 1024;

  void update_window(const net::ConnectionQuality& quality, Time now);

  std::shared_ptr<const Bytes> bytes_;
  std::size_t sent_bytes_ = 0;
  std::size_t window_bytes_ = initial_window_bytes;
  Duration min_round_trip_time_ = Duration::max();
  Time round_start_time_;
  std::size_t delivered_bytes_at_round_start_ = 0;
};

}  // namespace fivefold
