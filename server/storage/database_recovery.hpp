// Renames a damaged database, so that the server can start with an empty one.
#pragma once

#include <filesystem>
#include <string>

namespace fivefold::server {

/// If `file` is damaged, renames it and its journals to "FILE.damaged-N", with an unused N, logs
/// the cause and returns a notice for the player. Otherwise returns an empty string. Throws a
/// UserError if `file` is unusable for another reason or cannot be renamed.
std::string rename_database_if_damaged(const std::filesystem::path& file);

}  // namespace fivefold::server
