// toml++ wrapper with diagnostics for common syntax errors. toml++ is slow to compile, so include
// this header in few source files.
#pragma once

#include <string_view>

#include <toml++/toml.h>

namespace fivefold {

/// Throws a UserError with `file_name`, the line number, the probable cause and a hint. The message
/// never quotes a value, because the value may be a password.
toml::table parse_toml(std::string_view text, std::string_view file_name);

}  // namespace fivefold
