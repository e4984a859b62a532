// The reasons for which a decoder rejects its input.
#pragma once

#include <cstdint>

namespace fivefold::protocol {

/// The first error that a decoder detected.
enum class DecodeError : std::uint8_t {
  too_large,      ///< The input exceeds the size limit of its message type.
  truncated,      ///< The input ends before the last field.
  out_of_range,   ///< A value, index, count or variant tag is outside its valid range.
  trailing_data,  ///< Extra bytes or nonzero padding bits follow the last field.
};

}  // namespace fivefold::protocol
