// POSIX (Linux) implementation of platform.hpp.
#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <unistd.h>

#include "shared/core/error.hpp"
#include "shared/platform/file_descriptor.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> has_received_stop_signal = false;

std::string_view get_environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::filesystem::path get_home_directory() {
  std::filesystem::path home = get_environment_variable("HOME");
  if (home.is_absolute()) return home;
  passwd entry{};
  passwd* result = nullptr;
  std::array<char, 16384> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &result);
  if (result != nullptr && entry.pw_dir[0] == '/') return entry.pw_dir;
  throw UserError(
      "there is no default data directory: HOME is not an absolute path, and user {} has no home "
      "directory in the password database",
      geteuid())
      .with_hint("pass --data-dir, or set HOME or XDG_DATA_HOME");
}

}  // namespace

std::filesystem::path get_executable_directory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path get_user_data_directory() {
  const std::filesystem::path data_home = get_environment_variable("XDG_DATA_HOME");
  if (data_home.is_absolute()) return data_home / "fivefold";
  return get_home_directory() / ".local/share/fivefold";
}

bool wait_until_readable(int descriptor, Duration timeout) {
  timeout = std::max(timeout, Duration::zero());
  pollfd poll_descriptor{.fd = descriptor, .events = POLLIN};
  const timespec timeout_spec{timeout / 1s, timeout % 1s / 1ns};
  return ppoll(&poll_descriptor, 1, &timeout_spec, nullptr) > 0;
}

void install_stop_signal_handlers() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { has_received_stop_signal = true; };
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_stop_requested() { return has_received_stop_signal; }

ScopedStderrSuppressor::ScopedStderrSuppressor() : saved_descriptor_(dup(STDERR_FILENO)) {
  const FileDescriptor null_device(open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(null_device.get_value(), STDERR_FILENO);
}

ScopedStderrSuppressor::~ScopedStderrSuppressor() {
  dup2(saved_descriptor_, STDERR_FILENO);
  close(saved_descriptor_);
}

}  // namespace fivefold
