// Child processes, and the functions with which a child reports to its parent and limits itself.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shared/core/bytes.hpp"
#include "shared/core/time.hpp"
#include "shared/platform/file_descriptor.hpp"

namespace fivefold {

/// Starts the running program again, even if its file has been renamed or replaced.
inline constexpr const char* current_executable_path = "/proc/self/exe";

struct ChildProcessOptions {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  ///< NAME=value entries that override inherited ones.
  std::filesystem::path stdout_path;     ///< If empty, standard output is inherited.
  std::filesystem::path stderr_path;     ///< If empty, standard error is inherited.
  bool has_report_channel = false;       ///< Enables send_report_to_parent() in the child.
};

/// A child process that is terminated when the thread that started it exits, even if the parent
/// process is killed.
class ChildProcess {
 public:
  /// Searches PATH if `program` has no directory component. The child's standard input is
  /// /dev/null, and it inherits no other file descriptors than its standard streams and its report
  /// channel. If `program` cannot be executed, the exit code is 127.
  ChildProcess(const std::filesystem::path& program, const ChildProcessOptions& options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { terminate_process(); }

  /// Returns the exit code, 128 plus the signal number if a signal terminated the process, or
  /// std::nullopt if it is still running after `timeout`.
  std::optional<int> wait_for_exit(Duration timeout = {});

  /// Sends SIGTERM, then SIGKILL after 5 seconds, and returns the exit code.
  int terminate_process();

  /// Returns the next message from the child's send_report_to_parent(), if one is waiting.
  std::optional<Bytes> receive_report() const;

  int get_pid() const { return pid_; }

 private:
  int pid_ = 0;
  std::optional<FileDescriptor> report_socket_;
  std::optional<int> exit_code_;
};

/// Sends one message to the parent's ChildProcess::receive_report(). Requires that the parent set
/// `has_report_channel`. Never blocks, and discards the message if the parent has exited.
void send_report_to_parent(ByteSpan report);

/// Makes this process's allocations fail once its heap would exceed `max_bytes`.
void limit_process_heap(std::size_t max_bytes);

/// Terminates this process if the object still exists after `timeout`. Objects must not overlap.
class ScopedProcessDeadline {
 public:
  explicit ScopedProcessDeadline(std::chrono::seconds timeout);
  ScopedProcessDeadline(const ScopedProcessDeadline&) = delete;
  ScopedProcessDeadline& operator=(const ScopedProcessDeadline&) = delete;
  ~ScopedProcessDeadline();
};

}  // namespace fivefold
