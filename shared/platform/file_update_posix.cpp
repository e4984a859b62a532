// POSIX (Linux) implementation of file_update.hpp.
#include <cerrno>
#include <cstdlib>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/core/time.hpp"
#include "shared/platform/file_errors.hpp"
#include "shared/platform/file_update.hpp"

namespace fivefold {
namespace {

std::filesystem::path get_parent_directory(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Like Linux's fs.protected_symlinks, distrusts another user's link in a sticky directory such as
/// /tmp, which could redirect a write to any file.
bool is_trusted_symlink(const std::filesystem::path& path) {
  struct stat link_status{};
  struct stat directory_status{};
  if (lstat(path.c_str(), &link_status) != 0 || !S_ISLNK(link_status.st_mode) ||
      stat(get_parent_directory(path).c_str(), &directory_status) != 0) {
    return false;
  }
  return (directory_status.st_mode & S_ISVTX) == 0 || link_status.st_uid == geteuid() ||
         link_status.st_uid == directory_status.st_uid;
}

/// Follows the last component of `path`. The returned target may not exist.
std::filesystem::path resolve_symlinks(const std::filesystem::path& path) {
  constexpr int max_link_count = 40;
  std::filesystem::path target = path;
  for (int link_count = 0; is_trusted_symlink(target); ++link_count) {
    if (link_count == max_link_count) throw make_write_error(path, ELOOP);
    std::error_code error;
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
    if (error) throw make_write_error(path, error.value());
  }
  return target;
}

bool write_and_sync(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written_bytes = write(descriptor, bytes.data(), bytes.size());
    if (written_bytes < 0) return false;
    bytes.remove_prefix(written_bytes);
  }
  return fsync(descriptor) == 0;
}

/// Makes the directory entry of `path` durable, unless the directory is unreadable or its file
/// system does not support that.
void sync_parent_directory(const std::filesystem::path& path) {
  const FileDescriptor directory(
      open(get_parent_directory(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (directory.is_open() && fsync(directory.get_value()) == 0) return;
  if (errno != EACCES && errno != EINVAL && errno != EROFS && errno != ENOTSUP)
    throw make_write_error(path, errno);
}

bool is_same_file(const FileDescriptor& file, const std::filesystem::path& path) {
  struct stat file_status{};
  struct stat path_status{};
  return fstat(file.get_value(), &file_status) == 0 && stat(path.c_str(), &path_status) == 0 &&
         file_status.st_dev == path_status.st_dev && file_status.st_ino == path_status.st_ino;
}

FileDescriptor acquire_lock_file(const std::filesystem::path& lock_path) {
  constexpr std::chrono::seconds timeout{10};
  constexpr std::chrono::milliseconds retry_interval{2};
  for (const Time deadline = Clock::now() + timeout; Clock::now() < deadline;) {
    FileDescriptor file(
        open(lock_path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file.is_open()) throw make_write_error(lock_path, errno);
    if (flock(file.get_value(), LOCK_EX | LOCK_NB) == 0) {
      // The previous holder may have removed the file between open() and flock().
      if (is_same_file(file, lock_path)) return file;
    } else if (errno != EWOULDBLOCK) {
      throw make_write_error(lock_path, errno);
    }
    std::this_thread::sleep_for(retry_interval);
  }
  throw UserError("{}: cannot acquire the lock within {} s", lock_path.string(), timeout.count())
      .with_hint("resume or stop the process that holds it");
}

}  // namespace

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  reject_special_file(path);
  const std::filesystem::path target = resolve_symlinks(path);
  std::string temporary_path = target.string() + ".XXXXXX";
  const FileDescriptor file(mkostemp(temporary_path.data(), O_CLOEXEC));
  if (!file.is_open()) throw make_write_error(target, errno);
  if (!write_and_sync(file.get_value(), bytes) ||
      rename(temporary_path.c_str(), target.c_str()) != 0) {
    const int error_number = errno;
    unlink(temporary_path.c_str());
    throw make_write_error(target, error_number);
  }
  sync_parent_directory(target);
}

void create_parent_directories(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(get_parent_directory(path), error);
  if (error) throw make_write_error(path, error.value());
  // An existing ancestor may also be new, and not yet on disk.
  for (auto ancestor = path.parent_path(); ancestor.has_relative_path();
       ancestor = ancestor.parent_path()) {
    sync_parent_directory(ancestor);
  }
}

ScopedFileLock::ScopedFileLock(const std::filesystem::path& path)
    : lock_path_(resolve_symlinks(path).string() + ".lock"),
      lock_file_(acquire_lock_file(lock_path_)) {}

ScopedFileLock::~ScopedFileLock() { unlink(lock_path_.c_str()); }

}  // namespace fivefold
