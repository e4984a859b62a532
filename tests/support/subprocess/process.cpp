#include "tests/support/subprocess/process.hpp"

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "shared/platform/file_io.hpp"

namespace fivefold::test {
namespace {

constexpr std::size_t max_output_bytes = 64 << 20;

StringList add_default_data_home(StringList environment, const std::filesystem::path& directory) {
  const std::string prefix = "XDG_DATA_HOME=";
  if (std::ranges::none_of(environment, [&](auto& entry) { return entry.starts_with(prefix); })) {
    environment.push_back(prefix + directory.string());
  }
  return environment;
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, Duration timeout) {
  using namespace std::chrono_literals;
  const Time deadline = Clock::now() + timeout;
  // Use exponential backoff, because many conditions spawn a process.
  for (auto poll_interval = 5ms; !condition(); poll_interval = std::min(poll_interval * 2, 200ms)) {
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(poll_interval);
  }
  return true;
}

std::filesystem::path get_program_path(std::string_view program) {
  return get_executable_directory() / program;
}

TestProcess::TestProcess(const std::filesystem::path& program, const StringList& arguments,
                         const StringList& environment)
    : child_(program, {.arguments = arguments,
                       .environment = add_default_data_home(environment, directory_.get_path()),
                       .stdout_path = directory_.write_file("stdout", ""),
                       .stderr_path = directory_.write_file("stderr", "")}) {}

std::string TestProcess::read_standard_output() const {
  return read_file(directory_.get_path() / "stdout", max_output_bytes);
}
std::string TestProcess::read_standard_error() const {
  return read_file(directory_.get_path() / "stderr", max_output_bytes);
}

void TestProcess::send_signal(int signal_number) const { kill(get_pid(), signal_number); }

ProcessResult TestProcess::wait_for_exit() {
  const auto exit_code = child_.wait_for_exit(default_timeout);
  if (!exit_code)
    throw std::runtime_error("the process did not exit before the timeout; standard error:\n" +
                             read_standard_error());
  return {*exit_code, read_standard_output(), read_standard_error()};
}

ProcessResult run_process(const std::filesystem::path& program, const StringList& arguments,
                          const StringList& environment) {
  return TestProcess(program, arguments, environment).wait_for_exit();
}

}  // namespace fivefold::test
