// The match state replicated to one client for one tick, excluding the horde and events.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/game_state/entities.hpp"
#include "shared/game_state/match.hpp"
#include "shared/game_state/player.hpp"

namespace fivefold {

/// Interest management: a client receives the entities within `view_half_size` of the player that
/// its camera follows. This covers a 4400 x 2600 view whose center is up to `max_camera_offset`
/// from that player.
inline constexpr float max_camera_offset = 150;
inline constexpr Vec2 view_half_size{2200 + max_camera_offset, 1300 + max_camera_offset};

/// Horde occupancy bitmap for the minimap. The arena is divided into 32 x 32 cells; cell (x, y) is
/// bit x of element y.
using MinimapGrid = std::array<std::uint32_t, 32>;

/// Every list is sorted by id. Players, bosses, orbs and crates are included regardless of
/// distance.
struct Snapshot {
  Tick tick = 0;  ///< The server tick.
  MatchState match;
  LocalPlayerState local_player;
  std::vector<PlayerState> players;
  std::vector<PlayerProfile> profiles;
  std::vector<ActorState> actors;
  std::vector<ProjectileState> projectiles;
  std::vector<ZoneState> zones;
  std::vector<DropState> drops;
  std::vector<CrateState> crates;
  MinimapGrid minimap_grid{};
  bool operator==(const Snapshot&) const = default;
};

}  // namespace fivefold
