// The server's log format and output.
#pragma once

#include <cstdint>
#include <memory>

namespace fivefold::server {

class AsyncWriter;

enum class LogFormat : std::uint8_t { text, json };

/// Sends the log to standard error through an AsyncWriter, for the lifetime of this object. Formats
/// each message as one line of text or JSON, and strips control characters, which user-supplied
/// text may contain. No other thread may log during construction or destruction.
class ServerLog {
 public:
  explicit ServerLog(LogFormat format);
  ServerLog(const ServerLog&) = delete;
  ServerLog& operator=(const ServerLog&) = delete;
  ~ServerLog();

  const std::shared_ptr<AsyncWriter>& get_writer() const { return writer_; }

 private:
  std::shared_ptr<AsyncWriter> writer_;
};

}  // namespace fivefold::server
