// Distance field: the distance to the nearest wall, and its gradient, for each cell of the arena.
#pragma once

#include <cstdint>
#include <vector>

#include "shared/arena/arena.hpp"
#include "shared/arena/grid.hpp"

namespace fivefold::navigation {

/// Built from the exact wall edges and the arena border. Distances are unsigned, so a cell inside a
/// wall is indistinguishable from one outside it.
class DistanceField {
 public:
  static constexpr float cell_size = 25;
  /// Larger distances are clamped to this value.
  static constexpr float max_distance = 127;

  /// Measured at the cell center. Packed into four bytes to keep the crowd's lookups in the cache.
  struct alignas(4) DistanceSample {
    /// Unit vector pointing away from the nearest wall, scaled by 127.
    std::int8_t normal_x = 0;
    std::int8_t normal_y = 0;
    /// Twice the distance to the nearest wall, rounded down.
    std::uint8_t clearance_half_units = static_cast<std::uint8_t>(2 * max_distance);

    float get_clearance() const { return static_cast<float>(clearance_half_units) * 0.5F; }
  };

  explicit DistanceField(const Arena& arena);

  const Grid& get_grid() const { return grid_; }
  DistanceSample at(int cell_index) const { return samples_[cell_index]; }

 private:
  Grid grid_;
  std::vector<DistanceSample> samples_;
};

}  // namespace fivefold::navigation
