// The one rule for passwords, which the server and its clients both apply.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fivefold::protocol {

inline constexpr std::size_t max_password_bytes = 256;

/// Returns `text` without surrounding whitespace, in composed Unicode. An empty `text` means no
/// password. Throws a UserError, which does not quote `text`, if it is blank, too long or not
/// printable.
std::string parse_password(std::string_view text);

}  // namespace fivefold::protocol
