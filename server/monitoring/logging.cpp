#include "server/monitoring/logging.hpp"

#include <array>
#include <format>
#include <memory>
#include <mutex>
#include <string>

#include <spdlog/details/os.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include "server/monitoring/async_writer.hpp"
#include "server/monitoring/json.hpp"
#include "shared/core/redaction.hpp"
#include "shared/core/text.hpp"

namespace fivefold::server {
namespace {

class SanitizingLogFormatter : public spdlog::custom_flag_formatter {
 public:
  explicit SanitizingLogFormatter(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    constexpr std::size_t max_message_length = 1000;
    std::string text = sanitize_text(
        redact_invites({message.payload.data(), message.payload.size()}), max_message_length);
    if (format_ == LogFormat::json) text = to_json(text);
    line.append(text.data(), text.data() + text.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<SanitizingLogFormatter>(format_);
  }

 private:
  LogFormat format_;
};

std::unique_ptr<spdlog::formatter> make_formatter(LogFormat format) {
  const bool is_json = format == LogFormat::json;
  auto formatter = std::make_unique<spdlog::pattern_formatter>(
      is_json ? spdlog::pattern_time_type::utc : spdlog::pattern_time_type::local);
  formatter->add_flag<SanitizingLogFormatter>('*', format)
      .set_pattern(is_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})"
                           : "%Y-%m-%d %H:%M:%S %^%l%$ %*");
  return formatter;
}

/// Returns one log line. The level is colored if standard error is a color terminal.
std::string format_line(spdlog::formatter& formatter, const spdlog::details::log_msg& message) {
  static const bool has_color =
      spdlog::details::os::in_terminal(stderr) && spdlog::details::os::is_color_terminal();
  // ANSI SGR parameters, indexed by log level.
  constexpr std::array<const char*, spdlog::level::n_levels> level_colors{
      "37", "36", "32", "1;33", "1;31", "1;41", "0"};
  spdlog::memory_buf_t buffer;
  formatter.format(message, buffer);
  std::string line(buffer.data(), buffer.size());
  if (has_color && message.color_range_end > message.color_range_start) {
    line.insert(message.color_range_end, "\033[m");
    line.insert(message.color_range_start, std::format("\033[{}m", level_colors[message.level]));
  }
  return line;
}

std::string format_drop_notice(LogFormat format, std::uint64_t dropped_count) {
  const std::string text =
      std::format("Dropped {} log lines, because standard error was not writable", dropped_count);
  return format_line(*make_formatter(format), {"", spdlog::level::warn, text});
}

class AsyncWriterSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  AsyncWriterSink(LogFormat format, AsyncWriter& writer)
      : base_sink(make_formatter(format)), writer_(writer) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    writer_.write_message(format_line(*formatter_, message));
  }
  void flush_() override {}

  AsyncWriter& writer_;
};

}  // namespace

ServerLog::ServerLog(LogFormat format)
    : writer_(std::make_shared<AsyncWriter>(OutputStream::standard_error,
                                            std::bind_front(format_drop_notice, format))) {
  spdlog::default_logger()->sinks() = {std::make_shared<AsyncWriterSink>(format, *writer_)};
}

ServerLog::~ServerLog() {
  spdlog::default_logger()->sinks().clear();
  // The writer may have other owners, so its destructor may not run before the process exits.
  writer_->flush_messages(AsyncWriter::exit_flush_timeout);
}

}  // namespace fivefold::server
