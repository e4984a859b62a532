#include "shared/net/rate_limiter.hpp"

#include "tests/support/common/catch.hpp"

namespace fivefold::net {

using namespace std::chrono_literals;

TEST_CASE("RateLimiter allows a burst and refills one token per interval up to the burst size") {
  RateLimiter limiter(3, 10s);
  const auto acquire_all_tokens = [&](Duration elapsed) {
    int token_count = 0;
    while (limiter.try_acquire(Time(1h + elapsed))) ++token_count;
    return token_count;
  };
  CHECK(acquire_all_tokens(0s) == 3);
  CHECK(acquire_all_tokens(9s) == 0);
  CHECK(acquire_all_tokens(10s) == 1);
  CHECK(acquire_all_tokens(5h) == 3);
}

}  // namespace fivefold::net
