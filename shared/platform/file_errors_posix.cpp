// POSIX (Linux) implementation of file_errors.hpp.
#include <cerrno>
#include <cstring>

#include <sys/stat.h>
#include <unistd.h>

#include "shared/platform/file_errors.hpp"

namespace fivefold {
namespace {

/// Returns the hint for EACCES. `path` requires the chmod symbols `permissions`. If it cannot be
/// examined, the hint applies to its nearest ancestor that can.
std::string format_permission_hint(std::filesystem::path path, std::string_view permissions) {
  struct stat status{};
  std::error_code ignored_error;
  path = std::filesystem::absolute(path, ignored_error);
  while (stat(path.c_str(), &status) != 0) {
    if (!path.has_relative_path()) return "check the permissions of its directories";
    if (errno == EACCES) permissions = "x";
    path = path.parent_path();
  }
  if (status.st_uid == geteuid())
    return std::format("change the permissions (chmod u+{} {})", permissions, path.string());
  // The directory may be a system directory, so the hint contains no chown command for it.
  if (S_ISDIR(status.st_mode)) {
    return std::format("user {} owns {}: run as that user, or use a directory that user {} owns",
                       status.st_uid, path.string(), geteuid());
  }
  return std::format("change its owner (chown {} {}) or run as user {}", geteuid(), path.string(),
                     status.st_uid);
}

std::string_view get_error_hint(int error_number) {
  switch (error_number) {
    case ENOENT:
    case ENOTDIR:
    case ENAMETOOLONG:
      return "check the path";
    case ELOOP:
      return "check the path for a cycle of symbolic links";
    case EISDIR:
      return "specify a file, not a directory";
    case ENXIO:
      return "specify a regular file";
    case EPERM:
      return "check the file's owner and attributes, and the sandbox's policy";
    case EROFS:
      return "use a path on a writable file system";
    case ENOSPC:
    case EDQUOT:
      return "free some disk space";
    case EMFILE:
    case ENFILE:
      return "raise the limit on open files (ulimit -n)";
    case EIO:
      return "check the device";
    default:
      return "";
  }
}

}  // namespace

UserError make_read_error(const std::filesystem::path& path, int error_number) {
  const UserError error("{}: cannot read the file ({})", path.string(),
                        std::strerror(error_number));
  if (error_number == EACCES) return error.with_hint("{}", format_permission_hint(path, "r"));
  return error.with_hint("{}", get_error_hint(error_number));
}

UserError make_write_error(const std::filesystem::path& path, int error_number) {
  const UserError error("{}: cannot write the file ({})", path.string(),
                        std::strerror(error_number));
  if (error_number != EACCES) return error.with_hint("{}", get_error_hint(error_number));
  return error.with_hint(
      "{}", format_permission_hint(path.has_parent_path() ? path.parent_path() : ".", "wx"));
}

void reject_special_file(const std::filesystem::path& path) {
  std::error_code ignored_error;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored_error);
  if (!is_other(status)) return;
  const char* type_name = is_fifo(status) ? "FIFO" : is_socket(status) ? "socket" : "device";
  throw UserError("{}: expected a regular file, got a {}", path.string(), type_name)
      .with_hint("specify the path of a file on disk");
}

}  // namespace fivefold
