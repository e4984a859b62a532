#include "client/input/aim_assist.hpp"

#include <utility>

#include "shared/arena/arena.hpp"

namespace fivefold::input {
namespace {

TargetPriority get_target_priority(const ActorState& actor) {
  if (actor.kind == ActorKind::boss)
    return actor.is_shielded ? TargetPriority::shielded_boss : TargetPriority::boss;
  return actor.kind == ActorKind::orb ? TargetPriority::orb : TargetPriority::special;
}

template <class Visitor>
void for_each_target(const Frame& frame, float range, Visitor visitor) {
  const Rules& rules = *frame.rules;
  const auto visit_if_in_range = [&](const AimTarget& target) {
    if (is_within_distance(target.position, frame.camera_target, range)) visitor(target);
  };
  for (const EnemyState& enemy : frame.horde) {
    const EnemyDefinition& definition = rules.enemies[enemy.definition_index];
    visit_if_in_range({{TargetCategory::horde, std::uint32_t{enemy.slot} << 8U | enemy.generation},
                       definition.is_special ? TargetPriority::special : TargetPriority::common,
                       enemy.position,
                       enemy.velocity,
                       definition.body.radius});
  }
  for (const ActorState& actor : frame.actors) {
    if (actor.pose == ActorPose::dead) continue;
    visit_if_in_range({{TargetCategory::actors, actor.id},
                       get_target_priority(actor),
                       actor.position,
                       {},
                       get_actor_radius(actor.kind, rules)});
  }
  if (!rules.match.is_free_for_all) return;
  for (const PlayerRenderState& opponent : frame.players) {
    if (opponent.id == frame.local_player.id || opponent.state != CharacterState::alive ||
        opponent.is_disconnected)
      continue;
    visit_if_in_range({{TargetCategory::players, opponent.id},
                       TargetPriority::boss,
                       opponent.position,
                       opponent.velocity,
                       rules.player.radius});
  }
}

/// Returns the target within `target_acquisition_range` and in line of sight that maximizes
/// `compute_score(target)`.
template <class ScoreFunction>
std::optional<AimTarget> find_highest_scoring_target(const Frame& frame,
                                                     ScoreFunction compute_score) {
  std::optional<AimTarget> best_target;
  for_each_target(frame, target_acquisition_range, [&](const AimTarget& target) {
    if (best_target && compute_score(target) <= compute_score(*best_target)) return;
    if (frame.arena->has_line_of_sight(frame.camera_target, target.position)) best_target = target;
  });
  return best_target;
}

}  // namespace

std::optional<AimTarget> find_highest_priority_target(const Frame& frame, Vec2 preferred_position) {
  return find_highest_scoring_target(frame, [&](const AimTarget& target) {
    return std::pair(target.priority,
                     -compute_length_squared(target.position - preferred_position));
  });
}

std::optional<AimTarget> find_nearest_target(const Frame& frame) {
  return find_highest_scoring_target(frame, [&](const AimTarget& target) {
    return std::pair(target.priority != TargetPriority::shielded_boss,
                     -compute_length_squared(target.position - frame.camera_target));
  });
}

std::optional<AimTarget> find_target_by_id(const Frame& frame, AimTargetId id) {
  // Bosses and opponents are replicated at any distance, so exclude those that the camera cannot
  // show.
  const Rect viewable_area = Rect::from_center(frame.camera_target, view_half_size);
  std::optional<AimTarget> result;
  for_each_target(frame, target_retention_range, [&](const AimTarget& target) {
    if (target.id == id && viewable_area.contains(target.position)) result = target;
  });
  return result;
}

}  // namespace fivefold::input
