// Keeps secrets out of logs and error messages.
#pragma once

#include <string>
#include <string_view>

namespace fivefold {

/// Returns `text` with the contents of each fivefold:// invite replaced by "(hidden)", and
/// also each run of 32 or more hexadecimal digits, unless it is a component of a path.
std::string redact_invites(std::string_view text);

}  // namespace fivefold
