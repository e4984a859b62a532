// POSIX (Linux) implementation of secret_file.hpp.
#include <format>

#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "shared/platform/secret_file.hpp"

namespace fivefold {

std::optional<std::string> find_permission_warning(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const mode_t forbidden_bits = S_IROTH | S_IWOTH | S_IWGRP | (status.st_uid == 0 ? 0 : S_IRGRP);
  if ((status.st_mode & forbidden_bits) == 0) return std::nullopt;
  return std::format(
      "{}: other users can access this secret file (mode {:04o}); run chmod 600 on it as its "
      "owner, or change the mode in its mount options",
      path.string(), status.st_mode & ALLPERMS);
}

void restrict_file_permissions(const std::filesystem::path& path) {
  if (!find_permission_warning(path)) return;
  // Some file systems report success and ignore the mode, so the result is checked with stat().
  chmod(path.c_str(), S_IRUSR | S_IWUSR);
  if (const auto warning = find_permission_warning(path)) {
    spdlog::warn("{}", *warning);
  } else {
    spdlog::warn("{}: other users could access this secret file; changed its mode to 0600",
                 path.string());
  }
}

}  // namespace fivefold
