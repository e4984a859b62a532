// libsodium initialization. Internal to shared/net.
#pragma once

#include <stdexcept>

#include <sodium.h>

namespace fivefold::net {

/// Initializes libsodium. Idempotent and thread-safe.
inline void initialize_sodium() {
  if (sodium_init() < 0)
    throw std::runtime_error("cannot initialize libsodium: sodium_init failed");
}

}  // namespace fivefold::net
