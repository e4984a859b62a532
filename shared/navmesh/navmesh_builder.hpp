// Builds a tiled Detour navigation mesh from a `WalkableGrid`.
#pragma once

#include <memory>

#include <DetourNavMesh.h>

#include "shared/navmesh/walkable_grid.hpp"

namespace fivefold {

/// Returns a planar mesh at Detour's y = 0, in world units. The arena's y axis maps to Detour's z
/// axis.
std::unique_ptr<dtNavMesh> build_navmesh(const WalkableGrid& walkable_grid);

}  // namespace fivefold
