// Operating system services that the standard library does not provide. Porting to another
// platform requires a new implementation of this header.
#pragma once

#include <filesystem>

#include "shared/core/time.hpp"

namespace fivefold {

std::filesystem::path get_executable_directory();

/// Returns Fivefold's subdirectory of the XDG data directory. It may not exist yet. Without an
/// absolute HOME, uses the password database, and throws a UserError if that has no home directory.
std::filesystem::path get_user_data_directory();

/// Blocks until `descriptor` is readable, a signal arrives or `timeout` expires. Returns true if
/// `descriptor` is readable. ENet's own timeout has millisecond resolution, which is too coarse for
/// tick scheduling.
bool wait_until_readable(int descriptor, Duration timeout);

/// Makes SIGTERM and SIGINT set the flag that is_stop_requested() returns, and ignores SIGPIPE so
/// that writing to a closed pipe fails with EPIPE.
void install_stop_signal_handlers();
bool is_stop_requested();

/// Redirects the process's standard error, including library output, to /dev/null for the lifetime
/// of this object.
class ScopedStderrSuppressor {
 public:
  ScopedStderrSuppressor();
  ScopedStderrSuppressor(const ScopedStderrSuppressor&) = delete;
  ScopedStderrSuppressor& operator=(const ScopedStderrSuppressor&) = delete;
  ~ScopedStderrSuppressor();

 private:
  int saved_descriptor_;
};

}  // namespace fivefold
