// Target selection for lock-on and auto-aim.
#pragma once

#include <optional>

#include "shared/game_state/frame.hpp"

namespace fivefold::input {

enum class TargetCategory : std::uint8_t { horde, actors, players };

/// Identifies a target across frames.
struct AimTargetId {
  TargetCategory category{};
  std::uint32_t entity_key = 0;  ///< An actor or player ID, or a horde slot and its generation.
  bool operator==(const AimTargetId&) const = default;
};

/// Lock-on priority, in ascending order. A shielded boss is lowest because it takes no damage.
/// Sentries, flyers and horde enemies with `is_special` have the priority `special`. Opposing
/// players have the priority `boss`.
enum class TargetPriority : std::uint8_t { shielded_boss, common, special, boss, orb };

struct AimTarget {
  AimTargetId id;
  TargetPriority priority{};
  Vec2 position{};
  Vec2 velocity{};  ///< Units per second.
  float radius = 0;
};

/// Maximum distances from the player, in units, at which a target is acquired and retained.
inline constexpr float target_acquisition_range = 1300;
inline constexpr float target_retention_range = 1900;

/// Returns the highest-priority target within `target_acquisition_range` and in line of sight, or
/// std::nullopt if there is none. Ties are broken by distance to `preferred_position`.
std::optional<AimTarget> find_highest_priority_target(const Frame& frame, Vec2 preferred_position);

/// Returns the nearest target within `target_acquisition_range` and in line of sight, or
/// std::nullopt if there is none. Returns a shielded boss only if there is no other target.
std::optional<AimTarget> find_nearest_target(const Frame& frame);

/// Returns the target with this `id`, or std::nullopt if it is dead, beyond
/// `target_retention_range` or outside the area that the camera can show.
std::optional<AimTarget> find_target_by_id(const Frame& frame, AimTargetId id);

}  // namespace fivefold::input
