#include "server/simulation/systems/match_flow/minimap_grid.hpp"

namespace fivefold::simulation {

void update_minimap_grid(const SimulationContext& context, const EnemyStore& enemies,
                         MinimapGrid& grid) {
  if (context.now % (2 * ticks_per_second) != 0) return;
  constexpr int cells_per_side = std::tuple_size_v<MinimapGrid>;
  const Vec2 cells_per_unit = float{cells_per_side} / context.arena.get_definition().size;
  grid = {};
  enemies.crowd.for_each_agent([&](EnemySlot /*slot*/, Vec2 position) {
    const Vec2 cell = position * cells_per_unit;
    grid[std::clamp(static_cast<int>(cell.y), 0, cells_per_side - 1)] |=
        1U << std::clamp(static_cast<int>(cell.x), 0, cells_per_side - 1);
  });
}

}  // namespace fivefold::simulation
