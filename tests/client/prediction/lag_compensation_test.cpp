// Compares the client's rendered state with the server's hit results, at a 150 ms round-trip time
// with 5% packet loss. Run with -s to print the measured values.
#include <deque>

#include "shared/gameplay/player_movement.hpp"
#include "shared/gameplay/projectile_trajectory.hpp"
#include "tests/client/prediction/prediction_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

/// Returns the edge-to-edge distance in `frame` between the player and the damage source, which is
/// the enemy, projectile or zone nearest to `source_position`.
float compute_distance_to_source(const Frame& frame, Vec2 source_position) {
  float min_source_distance = std::numeric_limits<float>::max();
  float player_distance = min_source_distance;
  const auto evaluate_candidate = [&](Vec2 from, Vec2 to, float radius) {
    const auto compute_distance_from = [&](Vec2 point) {
      return distance(point, compute_closest_point_on_segment(point, from, to)) - radius;
    };
    if (compute_distance_from(source_position) >= min_source_distance) return;
    min_source_distance = compute_distance_from(source_position);
    player_distance = compute_distance_from(frame.camera_target) - frame.rules->player.radius;
  };
  for (const EnemyState& enemy : frame.horde) {
    const BodyDefinition& body = frame.rules->enemies[enemy.definition_index].body;
    if (body.contact_damage > 0) evaluate_candidate(enemy.position, enemy.position, body.radius);
  }
  for (const ActorState& flyer : frame.actors) {
    evaluate_candidate(flyer.position, flyer.position, frame.rules->flyer.body.radius);
  }
  for (const ProjectileRenderState& projectile : frame.projectiles)
    evaluate_candidate(projectile.render_position, projectile.render_position, projectile.radius);
  for (const ZoneState& zone : frame.zones) evaluate_candidate(zone.from, zone.to, zone.radius);
  return player_distance;
}

TEST_CASE("In at least 95% of hits, the damage source is rendered within 20 units of the player") {
  const std::string enemy_name = GENERATE("chaser", "shooter", "boomer", "blaster");
  PredictionFixture fixture(lossy_link);
  for (int i = 0; i < 25; ++i)
    fixture.spawn_enemy(enemy_name, fixture.random.next_point_in_disc(2000));
  fixture.run_for(1s);

  std::deque<Frame> recent_frames;
  int hit_count = 0;
  int nearby_source_hit_count = 0;
  fixture.on_frame = [&] {
    apply_random_movement(fixture.client, fixture.random);
    recent_frames.push_back(fixture.client.get_frame());
    if (recent_frames.size() > ticks_per_second) recent_frames.pop_front();
  };
  fixture.step_frame();
  fixture.on_tick = [&] {
    for (const GameEvent& event : fixture.server.get_simulation().get_events()) {
      if (event.kind != EventKind::player_damaged) continue;
      // Find the frame that rendered the player at the position where the server applied the hit.
      const auto matching_frame =
          std::ranges::min_element(recent_frames, {}, [&](const Frame& frame) {
            const double tick_difference =
                std::abs(frame.render_tick - fixture.get_server_player().input.render_tick);
            return std::tuple(tick_difference > 2, distance(frame.camera_target, event.position),
                              tick_difference);
          });
      ++hit_count;
      nearby_source_hit_count +=
          compute_distance_to_source(*matching_frame, event.end_position) <= 20 ? 1 : 0;
    }
  };
  fixture.run_for(300s);
  CAPTURE(enemy_name, hit_count);
  REQUIRE(hit_count > 40);
  CHECK(static_cast<double>(nearby_source_hit_count) / hit_count >= 0.95);
}

TEST_CASE("At least 95% of predicted hitscan hits are also hits on the server") {
  const std::string weapon_name = GENERATE("pistol", "smg");
  PredictionFixture fixture(
      lossy_link, "weapons." + weapon_name + " = { magazine = 0, carried = 0, interval = 0.1 }");
  const Rules& rules = fixture.get_simulation_state().context.rules;
  const DefinitionIndex weapon_index = get_definition_index(rules.weapons, weapon_name);
  equip_weapon(fixture.get_server_player().motion, weapon_index, rules);
  fixture.run_for(1s);

  // Spawn one high-health enemy at a time, so that a miss hits no other enemy. It spawns at the
  // weapon's maximum range.
  std::optional<EnemySlot> target_slot;
  std::vector<bool> predicted_hits;
  std::vector<bool> server_hits;
  fixture.on_tick = [&] {
    const auto events = fixture.server.get_simulation().get_events();
    if (count_events(events, EventKind::hitscan_fired) > 0) {
      // A `subject_id` of 0 means that the target is a horde enemy, not an actor.
      server_hits.push_back(std::ranges::any_of(events, [](const GameEvent& event) {
        return event.kind == EventKind::damage_dealt && event.subject_id == 0;
      }));
    }
    if (fixture.get_simulation_state().tick % 300 != 0) return;
    if (target_slot) fixture.get_simulation_state().enemies.crowd.remove_agent(*target_slot);
    target_slot = fixture.spawn_enemy(
        "chaser", fixture.random.next_direction() * rules.weapons[weapon_index].projectile.range,
        1e6F);
  };
  fixture.on_frame = [&] {
    const Frame& frame = fixture.client.get_frame();
    for (const GameEvent& event : frame.events) {
      if (event.kind != EventKind::hitscan_fired) continue;
      const float hit_radius =
          rules.weapons[weapon_index].projectile.radius + rules.enemies[0].body.radius + 0.5F;
      predicted_hits.push_back(
          !frame.horde.empty() &&
          is_within_distance(event.end_position, frame.horde[0].position, hit_radius));
    }

    apply_random_movement(fixture.client, fixture.random);
    const Tick cycle_tick = fixture.get_simulation_state().tick % 300;
    fixture.client.input_state.buttons.fire =
        cycle_tick > 30 && cycle_tick < 270 && !frame.horde.empty();
    if (frame.horde.empty()) return;
    // Distribute the aim uniformly across and beyond the body, so that many shots are grazing hits.
    const Vec2 target_offset = frame.horde[0].position - frame.camera_target;
    fixture.client.input_state.aim_offset =
        target_offset +
        get_perpendicular(normalize_or(target_offset)) * fixture.random.next_float(-60, 60);
  };
  fixture.run_for(300s);

  int predicted_hit_count = 0;
  int confirmed_hit_count = 0;
  for (std::size_t shot_index = 0; shot_index < server_hits.size(); ++shot_index) {
    predicted_hit_count += predicted_hits.at(shot_index) ? 1 : 0;
    confirmed_hit_count += predicted_hits[shot_index] && server_hits[shot_index] ? 1 : 0;
  }
  CAPTURE(weapon_name, predicted_hit_count);
  REQUIRE(predicted_hit_count > 300);
  CHECK(static_cast<double>(confirmed_hit_count) / predicted_hit_count >= 0.95);
}

}  // namespace
}  // namespace fivefold::test
