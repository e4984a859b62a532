#include "server/simulation/systems/combat/hit_query.hpp"

namespace fivefold::simulation {

std::optional<HitQuery::HitResult> HitQuery::find_first_hit(const Trajectory& trajectory,
                                                            float radius, PlayerId attacker,
                                                            Tick rewind_ticks) const {
  // Query in short segments, because the bounding box of a long diagonal can contain thousands of
  // enemies.
  constexpr float max_segment_length = 250;
  const int segment_count =
      1 + static_cast<int>(distance(trajectory.from, trajectory.to) / max_segment_length);
  const Vec2 segment_offset = (trajectory.to - trajectory.from) / static_cast<float>(segment_count);

  Trajectory segment{trajectory.from, trajectory.from};
  std::optional<HitResult> first_hit;
  for (int i = 0; i < segment_count && !first_hit; ++i) {
    segment = {segment.to, segment.to + segment_offset};
    float min_fraction = 2;
    for_each_target_near(Rect::from_corners(segment.from, segment.to).expand_by(radius), attacker,
                         rewind_ticks, [&](HitTarget target, Vec2 position, float body_radius) {
                           const auto fraction =
                               intersect_circle(segment, position, radius + body_radius);
                           // A wide shot must not hit through a thin wall.
                           if (!fraction || *fraction >= min_fraction ||
                               !arena.has_line_of_sight(segment.from, position))
                             return;
                           min_fraction = *fraction;
                           first_hit = {target, lerp_point(segment.from, segment.to, min_fraction)};
                         });
  }
  return first_hit;
}

}  // namespace fivefold::simulation
