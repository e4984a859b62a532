// Errors for failed file operations, each with a hint that fits the cause.
#pragma once

#include <filesystem>

#include "shared/core/error.hpp"

namespace fivefold {

/// `error_number` is the errno of the failed call.
UserError make_read_error(const std::filesystem::path& path, int error_number);

/// As make_read_error(), for a failure to create or replace `path` in its directory.
UserError make_write_error(const std::filesystem::path& path, int error_number);

/// Throws a UserError if `path` is a FIFO, a device or a socket. Does not open it.
void reject_special_file(const std::filesystem::path& path);

}  // namespace fivefold
