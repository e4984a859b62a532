// Permission checks for a file that contains a secret.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fivefold {

/// Returns a warning if `path` is a regular file that its group or other users can read or write.
/// Root may grant read access to a group, as a Kubernetes secret mount with fsGroup does.
std::optional<std::string> find_permission_warning(const std::filesystem::path& path);

/// If find_permission_warning() applies, sets the mode to 0600. Logs the change, or the warning if
/// the mode cannot be changed.
void restrict_file_permissions(const std::filesystem::path& path);

}  // namespace fivefold
