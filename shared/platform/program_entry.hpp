// Logging setup and top-level exception handling for every Fivefold program.
#pragma once

#include <functional>
#include <string_view>

namespace fivefold {

/// Returns the release version, such as "1.2.3".
std::string_view get_version();

/// Directs the log to standard error and returns the result of `entry_point`. If it throws, prints
/// one line to standard error and returns 2 for a UserError or 1 for any other exception.
int run_program(std::string_view name, const std::function<int()>& entry_point) noexcept;

}  // namespace fivefold
