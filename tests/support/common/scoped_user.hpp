// Applies file permissions to a test that runs as root.
#pragma once

#include <cerrno>
#include <exception>
#include <system_error>

#include <unistd.h>

namespace fivefold::test {

inline bool is_root() { return getuid() == 0; }

/// If the process runs as root, sets its effective user to `user_id` for the lifetime of this
/// object. Otherwise has no effect.
class ScopedUnprivilegedUser {
 public:
  /// Has no entry in the password database.
  static constexpr uid_t user_id = 54321;

  ScopedUnprivilegedUser() {
    if (is_root() && seteuid(user_id) != 0)
      throw std::system_error(errno, std::generic_category(), "seteuid");
  }
  ScopedUnprivilegedUser(const ScopedUnprivilegedUser&) = delete;
  ScopedUnprivilegedUser& operator=(const ScopedUnprivilegedUser&) = delete;
  ~ScopedUnprivilegedUser() {
    if (seteuid(getuid()) != 0) std::terminate();
  }
};

}  // namespace fivefold::test
