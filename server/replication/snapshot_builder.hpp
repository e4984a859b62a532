// Interest management: selects the part of the simulation state that is replicated to one player.
#pragma once

#include <vector>

#include "shared/game_state/snapshot.hpp"

namespace fivefold {

namespace simulation {
struct SimulationState;
}

/// Returns the area that is replicated to `viewer_id`, who must be in the player registry.
Rect compute_interest_area(const simulation::SimulationState& state, PlayerId viewer_id);

/// Overwrites `snapshot` with the state visible to `viewer_id`, reusing its allocations.
/// Horde enemies are not included; see collect_horde_in_area().
void build_snapshot(const simulation::SimulationState& state, PlayerId viewer_id,
                    Snapshot& snapshot);

/// Overwrites `enemies` with the horde enemies inside `area`, sorted by slot.
void collect_horde_in_area(const simulation::SimulationState& state, const Rect& area,
                           std::vector<EnemyState>& enemies);

}  // namespace fivefold
