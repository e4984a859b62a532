// Owning and non-owning byte sequences.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace fivefold {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline ByteSpan as_byte_span(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace fivefold
