// The presentation state of one frame. It is the only game state that rendering, audio and bots
// read.
#pragma once

#include <memory>
#include <vector>

#include "shared/game_state/event.hpp"
#include "shared/game_state/input.hpp"
#include "shared/game_state/snapshot.hpp"

namespace fivefold {

class Arena;

/// The current controls of a player or bot. They remain in effect until replaced.
struct InputState {
  Vec2 movement{};    ///< Length at most 1.
  Vec2 aim_offset{};  ///< The aim point, in units from the player.
  InputButtons buttons;
};

struct PlayerRenderState : PlayerState {
  Vec2 velocity{};  ///< Units per second.
};

struct ProjectileRenderState : ProjectileState {
  float progress = 0;  ///< 0 to 1.
  Vec2 render_position{};
};

/// The local player uses client-side prediction, and enemy projectiles and zones are positioned at
/// the same predicted time. Remote players, their projectiles, actors and the horde are
/// interpolated at `render_tick`, slightly in the past. Drops and crates come from the latest
/// snapshot.
struct Frame {
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const Arena> arena;

  MatchState match;
  double render_tick = 0;        ///< The server tick at which remote entities are rendered.
  double world_tick = 0;         ///< The predicted world tick.
  double render_world_tick = 0;  ///< The world tick at `render_tick`.
  Vec2 camera_target{};          ///< The render position of the player that the camera follows.

  LocalPlayerState local_player;           ///< `local_player.motion` is predicted.
  Loadout loadout;                         ///< Derived from `local_player.inventory`.
  std::vector<PlayerRenderState> players;  ///< Includes the local player.
  std::vector<PlayerProfile> profiles;
  std::vector<EnemyState> horde;  ///< Sorted by slot.
  std::vector<ActorState> actors;
  std::vector<ProjectileRenderState> projectiles;
  std::vector<ZoneState> zones;
  std::vector<DropState> drops;
  std::vector<CrateState> crates;
  MinimapGrid minimap_grid{};

  /// Events since the previous frame, each delivered once. The local player's action events come
  /// from client-side prediction.
  std::vector<GameEvent> events;
};

struct FrameBuilderStatistics {
  int snapshot_count = 0;
  Duration max_snapshot_interval{};  ///< Between consecutive snapshots of the same joined match.
  int correction_count = 0;          ///< Reconciliations that changed the predicted position.
};

/// Returns the element of `list` with this `id`, or nullptr if there is none.
template <class Item, class Id>
const Item* find_by_id(const std::vector<Item>& list, Id id) {
  for (const Item& item : list) {
    if (item.id == id) return &item;
  }
  return nullptr;
}

}  // namespace fivefold
