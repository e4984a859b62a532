// Reproducible identities for tests.
#pragma once

#include "shared/net/identity.hpp"

namespace fivefold::test {

/// Returns the same identity for the same `name`, so the key is not secret.
inline net::Identity make_test_identity(std::string_view name) {
  return net::Identity::from_secret_key(net::Identity{}.derive_secret(name));
}

}  // namespace fivefold::test
