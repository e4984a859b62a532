#include "client/prediction/interpolation_buffer.hpp"

#include "tests/support/common/catch.hpp"

namespace fivefold {
namespace {

TEST_CASE("InterpolationBuffer extrapolates for 6 ticks, then reports a stationary entity") {
  InterpolationBuffer<ActorState> buffer;
  buffer.add_samples(10, {{.id = 1, .position = {0, 0}}}, 1, 1);
  buffer.add_samples(14, {{.id = 1, .position = {8, 0}}}, 1, 1);
  const auto [tick, expected_x, expected_speed] =
      GENERATE(table<double, float, float>({{12, 4, 120}, {19, 18, 120}, {40, 20, 0}}));
  std::vector<std::pair<float, float>> results;
  buffer.for_each_interpolated(tick, [&](const ActorState& state, Vec2 velocity) {
    results.emplace_back(state.position.x, velocity.x);
  });
  REQUIRE(results.size() == 1);
  CHECK(results[0].first == Approx(expected_x));
  CHECK(results[0].second == Approx(expected_speed));
}

}  // namespace
}  // namespace fivefold
