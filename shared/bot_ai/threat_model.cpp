#include "shared/bot_ai/threat_model.hpp"

#include <algorithm>
#include <array>

namespace fivefold::bot {
namespace {

/// Times, in seconds, at which a trajectory is sampled. Later samples have less weight, because the
/// bot replans before reaching them.
constexpr std::array<float, 6> sample_times{0.08F, 0.18F, 0.3F, 0.45F, 0.65F, 0.9F};
constexpr float max_threat_distance = 1400;

/// Returns 1 if `edge_distance` <= 0, falling quadratically to 0 at `margin`.
float compute_falloff(float edge_distance, float margin) {
  return compute_square(std::clamp(1 - edge_distance / margin, 0.0F, 1.0F));
}

float get_seconds_until(Tick tick, const Frame& frame) {
  return static_cast<float>(tick - frame.world_tick) * tick_seconds;
}

const MeleeDefinition& get_melee_definition(const ActorState& actor, const Rules& rules) {
  if (actor.kind == ActorKind::sentry) return rules.sentry.strike;
  return actor.pose == ActorPose::slam ? rules.boss.slam : rules.boss.swing;
}

}  // namespace

ThreatModel::ThreatModel(const Perception& perception) {
  const Rules& rules = perception.rules;
  for (const EnemyState* enemy : perception.nearest_enemies) {
    const BodyDefinition& body = rules.enemies[enemy->definition_index].body;
    if (!is_within_distance(enemy->position, perception.position, max_threat_distance)) break;
    if (body.contact_damage == 0 || !perception.has_line_of_sight(enemy->position)) continue;
    contact_threats_.push_back({enemy->position, std::max(length(enemy->velocity), body.speed),
                                body.radius + rules.player.radius});
  }
  for (const PerceivedActor& actor : perception.actors) {
    if (is_within_distance(actor.position, perception.position, max_threat_distance))
      add_actor(perception, actor);
  }
  add_projectiles_and_zones(perception);
}

void ThreatModel::add_projectiles_and_zones(const Perception& perception) {
  const Frame& frame = perception.frame;
  const float player_radius = perception.rules.player.radius;
  const auto is_hostile = [&](PlayerId owner_id) {
    return owner_id == invalid_player_id ||
           (perception.rules.match.is_free_for_all && owner_id != frame.local_player.id);
  };
  for (const ProjectileRenderState& projectile : frame.projectiles) {
    if (!is_hostile(projectile.owner_id) ||
        !is_within_distance(projectile.render_position, perception.position, max_threat_distance))
      continue;
    const auto flight_seconds =
        static_cast<float>(to_seconds(projectile.end_tick - projectile.fire_tick));
    projectile_threats_.push_back(
        {projectile.render_position, (projectile.to - projectile.from) / flight_seconds,
         projectile.radius + player_radius, flight_seconds * (1 - projectile.progress)});
  }
  for (const ZoneState& zone : frame.zones) {
    if (!is_hostile(zone.owner_id) ||
        !zone.overlaps_circle(perception.position, max_threat_distance / 2))
      continue;
    damage_areas_.push_back({zone.from, zone.to, zone.radius + player_radius,
                             get_seconds_until(zone.activation_tick, frame),
                             get_seconds_until(zone.end_tick, frame), 1});
  }
}

void ThreatModel::add_actor(const Perception& perception, const PerceivedActor& actor) {
  if (actor.kind == ActorKind::orb) return;
  const float player_radius = perception.rules.player.radius;
  if (actor.kind == ActorKind::flyer) {
    projectile_threats_.push_back({actor.position, actor.velocity,
                                   perception.get_actor_radius(actor) + player_radius,
                                   sample_times.back()});
    return;
  }
  const MeleeDefinition& melee_attack = get_melee_definition(actor, perception.rules);
  const float impact_time = get_seconds_until(
      actor.pose_start_tick + to_ticks(melee_attack.windup_seconds), perception.frame);
  if (actor.pose != ActorPose::swing && actor.pose != ActorPose::slam) {
    // Stay outside the range at which the actor starts a melee attack.
    contact_threats_.push_back(
        {actor.position, length(actor.velocity), 0.8F * melee_attack.range + player_radius});
    return;
  }
  contact_threats_.push_back(
      {actor.position, 0, perception.get_actor_radius(actor) + player_radius});
  constexpr float timing_margin_seconds = 0.1F;
  damage_areas_.push_back({actor.position, actor.position, melee_attack.range + player_radius,
                           impact_time - timing_margin_seconds, impact_time + timing_margin_seconds,
                           4});
}

float ThreatModel::estimate_damage(const CandidateTrajectory& trajectory) const {
  float total_damage = 0;
  float previous_time = 0;
  Vec2 previous_position = trajectory.start;
  for (const float time : sample_times) {
    const Vec2 position = trajectory.get_position_at(time);
    if (time > trajectory.shield_seconds) {
      const float damage =
          estimate_contact_damage(position, time) +
          estimate_projectile_damage(previous_position, position, previous_time, time) +
          estimate_area_damage(position, previous_time, time);
      total_damage += damage * (1 - 0.7F * time);
    }
    previous_time = time;
    previous_position = position;
  }
  return total_damage;
}

float ThreatModel::estimate_contact_damage(Vec2 position, float time) const {
  // Enemies move toward the player's current position, not toward an intercept point, so their
  // closing speed is less than their full speed.
  constexpr float closing_speed_factor = 0.7F;
  constexpr float margin = 130;
  float max_damage = 0;
  float total_damage = 0;
  for (const ContactThreat& threat : contact_threats_) {
    const float radius = threat.radius + closing_speed_factor * threat.speed * time;
    if (!is_within_distance(position, threat.position, radius + margin)) continue;
    const float damage = compute_falloff(distance(position, threat.position) - radius, margin);
    max_damage = std::max(max_damage, damage);
    total_damage += damage;
  }
  // Post-hit invulnerability prevents overlapping threats from stacking damage; they only prolong
  // the exposure.
  return 0.5F * max_damage + 0.05F * total_damage;
}

float ThreatModel::estimate_projectile_damage(Vec2 from, Vec2 to, float start_time,
                                              float end_time) const {
  float damage = 0;
  for (const ProjectileThreat& threat : projectile_threats_) {
    if (threat.end_time < start_time) continue;
    const Vec2 closest_offset =
        compute_closest_point_on_segment({}, threat.position + threat.velocity * start_time - from,
                                         threat.position + threat.velocity * end_time - to);
    damage += 1.5F * compute_falloff(length(closest_offset) - threat.radius, 45);
  }
  return damage;
}

float ThreatModel::estimate_area_damage(Vec2 position, float start_time, float end_time) const {
  float damage = 0;
  for (const DamageArea& area : damage_areas_) {
    if (area.start_time > end_time || area.end_time < start_time) continue;
    const float edge_distance =
        distance(position, compute_closest_point_on_segment(position, area.from, area.to)) -
        area.radius;
    // Add the penetration depth, so that moving outward is preferred even if the bot cannot exit in
    // time.
    damage += area.damage *
              (compute_falloff(edge_distance, 50) + std::max(-edge_distance, 0.0F) / area.radius);
  }
  return damage;
}

}  // namespace fivefold::bot
