#include "server/monitoring/async_writer.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace fivefold::server {

struct AsyncWriter::SharedState {
  struct Message {
    std::string text;
    std::uint64_t reported_drop_count = 0;  ///< Nonzero only in a drop notice.
  };

  std::mutex mutex;
  std::condition_variable state_changed;
  std::deque<Message> messages;  ///< The front message stays queued while it is being written.
  std::size_t queued_bytes = 0;
  std::uint64_t dropped_count = 0;
  std::uint64_t unreported_drop_count = 0;
  /// Set from an overflow until the queue is half empty, so that one notice covers the whole gap.
  bool is_overflowing = false;
  bool is_closed = false;

  void push_message(Message message) {
    queued_bytes += message.text.size();
    messages.push_back(std::move(message));
  }

  void pop_message(bool is_written) {
    const Message& message = messages.front();
    if (!is_written) {
      dropped_count += message.reported_drop_count == 0 ? 1 : 0;
      unreported_drop_count += std::max<std::uint64_t>(message.reported_drop_count, 1);
    }
    queued_bytes -= message.text.size();
    messages.pop_front();
    if (queued_bytes <= max_queued_bytes / 2) is_overflowing = false;
  }

  void run_writer_loop(OutputStream stream, const DropNoticeFormatter& format_drop_notice) {
    std::unique_lock lock(mutex);
    while (true) {
      state_changed.wait(lock, [&] { return is_closed || !messages.empty(); });
      if (is_closed) return;
      const std::string_view text = messages.front().text;
      lock.unlock();
      const bool is_written = write_to_stream(stream, text);
      lock.lock();
      if (is_closed) return;
      pop_message(is_written);
      if (is_written && !is_overflowing && unreported_drop_count > 0) {
        const std::uint64_t drop_count = std::exchange(unreported_drop_count, 0);
        push_message({format_drop_notice(drop_count), drop_count});
      }
      state_changed.notify_all();
    }
  }
};

AsyncWriter::AsyncWriter(OutputStream stream, DropNoticeFormatter format_drop_notice)
    : state_(std::make_shared<SharedState>()) {
  std::thread(&SharedState::run_writer_loop, state_, stream, std::move(format_drop_notice))
      .detach();
}

AsyncWriter::~AsyncWriter() {
  flush_messages(exit_flush_timeout);
  const std::scoped_lock lock(state_->mutex);
  state_->is_closed = true;
  state_->state_changed.notify_all();
}

void AsyncWriter::write_message(std::string text) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->queued_bytes >= max_queued_bytes) state_->is_overflowing = true;
  if (state_->is_overflowing) {
    ++state_->dropped_count;
    ++state_->unreported_drop_count;
    return;
  }
  state_->push_message({.text = std::move(text)});
  state_->state_changed.notify_all();
}

void AsyncWriter::flush_messages(Duration timeout) const {
  std::unique_lock lock(state_->mutex);
  state_->state_changed.wait_for(lock, timeout, [&] { return state_->messages.empty(); });
}

std::uint64_t AsyncWriter::get_dropped_count() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->dropped_count;
}

}  // namespace fivefold::server
