#include <set>
#include <utility>

#include "shared/arena/tmx_loader.hpp"
#include "tests/client/prediction/prediction_fixture.hpp"
#include "tests/support/common/catch.hpp"

namespace fivefold::test {
namespace {

/// Runs one tick as `frames_per_tick` client frames, and calls `on_frame(frame_index)` after each.
template <class Callback>
void run_tick_in_frames(PredictionFixture& fixture, int frames_per_tick, Callback on_frame) {
  fixture.step_frame();
  on_frame(0);
  for (int frame_index = 1; frame_index < frames_per_tick; ++frame_index) {
    fixture.client.session.update_session(
        fixture.get_time() + ClientServerFixture::frame_duration * frame_index / frames_per_tick,
        fixture.client.input_state);
    on_frame(frame_index);
  }
}

TEST_CASE("Client-side prediction of the local player's movement needs no corrections") {
  const LinkImpairments impairments = GENERATE(
      LinkImpairments{}, LinkImpairments{.round_trip_time = 250ms}, LinkImpairments(lossy_link));
  PredictionFixture fixture(impairments, "", load_arena(default_arena_name).definition);
  const int initial_correction_count =
      fixture.client.session.get_frame_statistics().correction_count;
  float total_distance = 0;
  Vec2 previous_position = fixture.get_predicted_player().position;
  fixture.on_frame = [&] {
    InputState& input_state = fixture.client.input_state;
    if (fixture.random.next_bool(0.02F)) input_state.movement = fixture.random.next_direction();
    input_state.aim_offset = fixture.random.next_point_in_disc(900);
    input_state.buttons = {.fire = fixture.random.next_bool(0.8F),
                           .dash = fixture.random.next_bool(0.05F)};
    total_distance +=
        distance(std::exchange(previous_position, fixture.get_predicted_player().position),
                 fixture.get_predicted_player().position);
  };
  fixture.run_for(60s);
  CHECK(fixture.client.session.get_frame_statistics().correction_count == initial_correction_count);
  CHECK(total_distance > 15'000);

  fixture.on_frame = {};
  fixture.client.input_state = {};
  fixture.run_for(1s);
  CHECK(is_within_distance(fixture.get_predicted_player().position,
                           fixture.get_server_player().get_position(), 0.01F));
}

TEST_CASE("A reconciliation correction is smoothed over several frames") {
  PredictionFixture fixture({.round_trip_time = 100ms});
  fixture.get_server_player().motion.position.x += 120;
  float max_step_distance = 0;
  Vec2 previous_position = fixture.get_predicted_player().position;
  fixture.on_frame = [&] {
    max_step_distance = std::max(
        max_step_distance, distance(previous_position, fixture.get_predicted_player().position));
    previous_position = fixture.get_predicted_player().position;
  };
  fixture.run_for(1s);
  CHECK(max_step_distance < 25);
  CHECK(is_within_distance(previous_position, fixture.get_server_player().get_position(), 0.5F));
}

TEST_CASE(
    "At 240 FPS, a single-frame button press is predicted in that frame and reaches the server") {
  constexpr int frames_per_tick = 4;
  const int press_frame_index = GENERATE(0, 1, 2, 3);
  PredictionFixture fixture({.round_trip_time = 150ms});
  fixture.client.input_state.aim_offset = {500, 0};
  const auto check_single_frame_press = [&](bool InputButtons::* button, EventKind kind) {
    int immediate_event_count = 0;
    int client_event_count = 0;
    int server_event_count = 0;
    fixture.on_tick = [&] {
      server_event_count += count_events(fixture.server.get_simulation().get_events(), kind);
    };
    for (int tick = 0; tick < 30; ++tick) {
      run_tick_in_frames(fixture, frames_per_tick, [&](int frame_index) {
        bool& is_pressed = fixture.client.input_state.buttons.*button;
        client_event_count += count_events(fixture.client.get_frame().events, kind);
        if (is_pressed) immediate_event_count = client_event_count;
        is_pressed = tick == 0 && frame_index == press_frame_index;
      });
    }
    CHECK(immediate_event_count == 1);
    CHECK(client_event_count == 1);
    CHECK(server_event_count == 1);
  };
  check_single_frame_press(&InputButtons::fire, EventKind::ability_used);
  check_single_frame_press(&InputButtons::dash, EventKind::dash_started);
  check_single_frame_press(&InputButtons::reload, EventKind::reload_started);
}

TEST_CASE("The local player moves in the next frame, and at a constant speed at 60 to 420 FPS") {
  const int frames_per_tick = GENERATE(1, 3, 7);
  PredictionFixture fixture(lossy_link);
  Vec2 previous_position = fixture.get_predicted_player().position;
  fixture.client.input_state.movement = {1, 0};
  fixture.step_frame();
  CHECK(fixture.get_predicted_player().position.x > previous_position.x);

  const float expected_step = 600 * tick_seconds / static_cast<float>(frames_per_tick);
  float max_error = 0;
  for (int tick = 0; tick < 120; ++tick) {
    run_tick_in_frames(fixture, frames_per_tick, [&](int /*frame_index*/) {
      const float step_distance =
          fixture.get_predicted_player().position.x -
          std::exchange(previous_position, fixture.get_predicted_player().position).x;
      if (tick > 2) max_error = std::max(max_error, std::abs(step_distance - expected_step));
    });
  }
  CHECK(max_error < 0.05F * expected_step);
}

TEST_CASE(
    "Over a lossy link, a remote player never moves backward, and its speed error exceeds 20% in "
    "under 10% of frames") {
  PredictionFixture fixture(lossy_link);
  TestClient& remote_client = fixture.join_match("Bo");
  remote_client.input_state.movement = {1, 0};
  fixture.run_for(1s);
  const auto get_remote_position = [&] {
    return find_by_id(fixture.client.get_frame().players, remote_client.get_player_id())->position;
  };
  Vec2 previous_position = get_remote_position();
  int uneven_step_count = 0;
  fixture.on_frame = [&] {
    const float step_distance = get_remote_position().x - previous_position.x;
    previous_position = get_remote_position();
    REQUIRE(step_distance >= 0);
    uneven_step_count += std::abs(step_distance - 10) > 2 ? 1 : 0;
  };
  fixture.run_for(4s);
  CHECK(uneven_step_count < 24);
}

TEST_CASE(
    "Rendered positions are constant while the match is paused and continuous when it resumes") {
  PredictionFixture fixture({.round_trip_time = 100ms});
  fixture.spawn_enemy("chaser", {1800, 0});
  fixture.client.input_state.movement = {0, 1};
  fixture.run_for(1s);
  fixture.server.get_simulation().set_paused(true);
  fixture.run_for(2s);
  const Frame paused_frame = fixture.client.get_frame();
  fixture.run_for(2s);
  CHECK(is_within_distance(fixture.client.get_frame().camera_target, paused_frame.camera_target,
                           0.01F));
  CHECK(fixture.client.get_frame().world_tick == paused_frame.world_tick);
  CHECK(fixture.client.get_frame().horde.at(0).position == paused_frame.horde.at(0).position);

  fixture.server.get_simulation().set_paused(false);
  Vec2 previous_position = paused_frame.horde.at(0).position;
  fixture.on_frame = [&] {
    const Vec2 position = fixture.client.get_frame().horde.at(0).position;
    REQUIRE(distance(std::exchange(previous_position, position), position) < 15);
  };
  fixture.run_for(1s);
  CHECK(fixture.client.get_frame().camera_target.y > paused_frame.camera_target.y + 400);
}

TEST_CASE(
    "A predicted projectile hits the rendered enemy, whose death event has its rendered position") {
  PredictionFixture fixture({.round_trip_time = 150ms});
  const Rules& rules = *fixture.client.get_frame().rules;
  const float hit_radius = get_definition(rules.enemies, "chaser").body.radius +
                           rules.weapons[rules.player.default_weapon_index].projectile.radius;
  fixture.spawn_enemy("chaser", {1200, 0}, 0.01F);
  fixture.run_for(1s);
  fixture.client.input_state = {.aim_offset = fixture.client.get_frame().horde.at(0).position -
                                              fixture.get_predicted_player().position,
                                .buttons = {.fire = true}};
  fixture.step_frame();
  fixture.client.input_state.buttons = {};
  REQUIRE(fixture.client.get_frame().projectiles.size() == 1);

  Vec2 enemy_position{};
  std::vector<EventKind> event_kinds;
  fixture.on_frame = [&] {
    const Frame& frame = fixture.client.get_frame();
    REQUIRE(frame.projectiles.size() <= 1);
    for (const GameEvent& event : frame.events) {
      if (event.kind == EventKind::projectile_ended) {
        CHECK(distance(event.position, frame.horde.at(0).position) == Approx(hit_radius).margin(6));
      } else if (event.kind == EventKind::enemy_died) {
        CHECK(event.position == enemy_position);
        CHECK(frame.horde.empty());
      } else {
        continue;
      }
      event_kinds.push_back(event.kind);
    }
    if (!frame.horde.empty()) enemy_position = frame.horde[0].position;
  };
  fixture.run_for(2s);
  CHECK(event_kinds == std::vector{EventKind::projectile_ended, EventKind::enemy_died});
  CHECK(fixture.client.get_frame().horde.empty());
}

TEST_CASE(
    "1000 simultaneous deaths produce at most one event per enemy over a severely impaired link") {
  PredictionFixture fixture(make_severe_impairments());
  for (int i = 0; i < 1000; ++i)
    fixture.spawn_enemy("chaser", fixture.random.next_point_in_disc(1100));
  fixture.run_for(2s);
  REQUIRE(fixture.client.get_frame().horde.size() == 1000);
  fixture.get_simulation_state().buffers.damage_requests.push_back(
      {.hit = {fixture.client.get_player_id(), Element::physical, 1000},
       .position = fixture.get_server_player().get_position(),
       .radius = 3000});
  std::multiset<std::uint32_t> dead_slots;
  fixture.on_frame = [&] {
    for (const GameEvent& event : fixture.client.get_frame().events) {
      if (event.kind == EventKind::enemy_died) dead_slots.insert(event.subject_id);
    }
  };
  fixture.run_for(3s);
  CHECK(fixture.client.get_frame().horde.empty());
  CHECK(dead_slots.size() == std::set(dead_slots.begin(), dead_slots.end()).size());
  // No death is inferred near the edge of the view, where the enemy may have left the view.
  CHECK(dead_slots.size() > 980);
}

TEST_CASE("A timer-triggered pulse, which is not predicted, is centered on the rendered player") {
  PredictionFixture fixture({.round_trip_time = 150ms}, "abilities.passive.unlocked = true");
  int pulse_count = 0;
  fixture.on_frame = [&] {
    apply_random_movement(fixture.client, fixture.random);
    for (const GameEvent& event : fixture.client.get_frame().events) {
      if (event.kind != EventKind::explosion) continue;
      REQUIRE(event.position == fixture.get_predicted_player().position);
      ++pulse_count;
    }
  };
  fixture.run_for(10s);
  CHECK(pulse_count >= 2);
}

}  // namespace
}  // namespace fivefold::test
