// Size limit of unreliable packets.
#pragma once

#include <cstddef>

#include "shared/core/bytes.hpp"

namespace fivefold::protocol {

/// Maximum size of an unreliable packet. With encryption and ENet headers, it fits in a 1200-byte
/// UDP payload.
inline constexpr std::size_t max_datagram_bytes = 1140;

}  // namespace fivefold::protocol
