// Writes to a standard stream on a background thread, so that a blocked reader cannot block the
// caller.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "shared/platform/server_platform.hpp"

namespace fivefold::server {

/// Writes messages in order. Drops a message if its write fails or the queue is full, and writes a
/// notice with the number of dropped messages once output resumes. Thread-safe.
class AsyncWriter {
 public:
  /// Runs on the writer thread.
  using DropNoticeFormatter = std::function<std::string(std::uint64_t dropped_count)>;

  static constexpr std::size_t max_queued_bytes = 1 << 20;
  static constexpr std::chrono::milliseconds exit_flush_timeout{500};

  AsyncWriter(OutputStream stream, DropNoticeFormatter format_drop_notice);
  AsyncWriter(const AsyncWriter&) = delete;
  AsyncWriter& operator=(const AsyncWriter&) = delete;
  /// Waits up to `exit_flush_timeout` for the queued messages, then discards the remainder.
  ~AsyncWriter();

  /// Never blocks on the stream.
  void write_message(std::string text);
  /// Blocks until the queue is empty or `timeout` expires.
  void flush_messages(Duration timeout) const;
  std::uint64_t get_dropped_count() const;

 private:
  struct SharedState;

  /// Shared with the writer thread, which is detached because a write may never return.
  std::shared_ptr<SharedState> state_;
};

}  // namespace fivefold::server
