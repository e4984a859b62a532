// Runs executables as child processes of a test.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/platform/child_process.hpp"
#include "shared/platform/platform.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::test {

using StringList = std::vector<std::string>;

/// Allows for a heavily loaded machine. Only a failing test reaches this timeout.
inline constexpr std::chrono::seconds default_timeout{120};

/// Polls `condition` until it holds. Returns false if `timeout` expires first.
bool wait_until(const std::function<bool()>& condition, Duration timeout = default_timeout);

/// Returns the path of an executable in the test executable's directory, such as "fivefold-bot".
std::filesystem::path get_program_path(std::string_view program);

struct ProcessResult {
  int exit_code = 0;
  std::string standard_output;
  std::string standard_error;
};

/// A child process whose output is captured. The destructor terminates it.
class TestProcess {
 public:
  /// `environment` contains NAME=value entries. XDG_DATA_HOME defaults to a temporary directory.
  TestProcess(const std::filesystem::path& program, const StringList& arguments,
              const StringList& environment = {});

  /// Both functions return the output written so far.
  std::string read_standard_output() const;
  std::string read_standard_error() const;

  bool is_running() { return !child_.wait_for_exit(); }
  void send_signal(int signal_number) const;
  int get_pid() const { return child_.get_pid(); }

  /// Waits for the process to exit. Throws after `default_timeout`.
  ProcessResult wait_for_exit();
  /// Sends SIGTERM and returns the exit code.
  int terminate_process() { return child_.terminate_process(); }

 private:
  TemporaryDirectory directory_;
  ChildProcess child_;
};

/// Runs `program` and waits for it to exit.
ProcessResult run_process(const std::filesystem::path& program, const StringList& arguments,
                          const StringList& environment = {});

}  // namespace fivefold::test
