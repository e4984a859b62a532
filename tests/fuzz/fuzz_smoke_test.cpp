// Smoke test that runs the fuzz targets without libFuzzer.
#include "shared/core/random.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::fuzz {

TEST_CASE("each fuzz target accepts its seed inputs and does not throw on mutated seeds") {
  Random random(1);
  for (const FuzzTarget& target : fuzz_targets) {
    INFO(target.name);
    for (const Bytes& seed : target.make_seeds()) {
      CHECK(target.run_input(seed));
      for (int iteration = 0; iteration < 10; ++iteration) {
        Bytes mutated_input = seed;
        mutated_input[random.next_uint64() % mutated_input.size()] = random.next_uint64();
        if (iteration % 2 == 0) mutated_input.resize(random.next_uint64() % mutated_input.size());
        CHECK_NOTHROW(target.run_input(mutated_input));
      }
    }
  }
}

}  // namespace fivefold::fuzz
