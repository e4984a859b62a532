// Durable file replacement, and locking between processes. Neither requires hard links.
#pragma once

#include <filesystem>
#include <string_view>

#include "shared/platform/file_descriptor.hpp"

namespace fivefold {

/// Replaces `path`, or its target if it is a symbolic link. After a power failure, the file has the
/// new contents if this function returned, and otherwise either the old or the new ones. It is
/// readable only by its owner. Throws a UserError that names the file on failure.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Creates the missing ancestors of `path`, and syncs all ancestors to disk. Throws a UserError on
/// failure.
void create_parent_directories(const std::filesystem::path& path);

/// An exclusive advisory lock on a path, among all threads and processes. It locks a temporary
/// sibling, PATH.lock, because the file itself may be missing or be replaced.
class ScopedFileLock {
 public:
  /// Throws a UserError if the directory is not writable, or the lock is not acquired within 10 s.
  explicit ScopedFileLock(const std::filesystem::path& path);
  ScopedFileLock(const ScopedFileLock&) = delete;
  ScopedFileLock& operator=(const ScopedFileLock&) = delete;
  ~ScopedFileLock();

 private:
  std::filesystem::path lock_path_;
  FileDescriptor lock_file_;
};

}  // namespace fivefold
