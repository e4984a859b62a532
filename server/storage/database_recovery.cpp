#include "server/storage/database_recovery.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>

#include <spdlog/spdlog.h>

#include "server/storage/database.hpp"

namespace fivefold::server {
namespace {

/// The database is last, because SQLite deletes the journals that it finds next to a new database.
constexpr std::array file_suffixes{"-journal", "-wal", "-shm", ""};

bool has_directory_entry(const std::string& path) {
  return exists(std::filesystem::symlink_status(path));
}

/// Creates an empty file with an unused name, so that a concurrent process selects another name.
std::string reserve_backup_path(const std::string& file) {
  for (int index = 1;; ++index) {
    std::string path = std::format("{}.damaged-{}", file, index);
    if (std::ranges::any_of(file_suffixes,
                            [&](const char* suffix) { return has_directory_entry(path + suffix); }))
      continue;
    if (std::ofstream(path, std::ios::noreplace)) return path;
    if (!has_directory_entry(path)) {
      throw UserError("{}: cannot create this file to rename the damaged database", path)
          .with_hint("check the free disk space");
    }
  }
}

std::string rename_database(const std::string& file) {
  std::string backup_path = reserve_backup_path(file);
  for (const char* suffix : file_suffixes) {
    std::error_code error;
    std::filesystem::rename(file + suffix, backup_path + suffix, error);
    if (error && error != std::errc::no_such_file_or_directory) {
      throw UserError("{}{}: cannot rename the damaged database ({})", file, suffix,
                      error.message())
          .with_hint("move it to start with an empty database");
    }
  }
  return backup_path;
}

}  // namespace

std::string rename_database_if_damaged(const std::filesystem::path& file) {
  try {
    // Validate read-only first, because a writable connection deletes an invalid journal.
    if (!Database::validate_file(file)) const Database rolled_back_database(file);
    return "";
  } catch (const DamagedDatabaseError& error) {
    const std::filesystem::path backup_path = rename_database(file.string());
    spdlog::warn("{}; renamed the damaged database to {}, and starting with no records or bans",
                 error.get_cause(), backup_path.string());
    return std::format(
        "The records database was damaged and was renamed to {}. Records start empty.",
        backup_path.filename().string());
  }
}

}  // namespace fivefold::server
