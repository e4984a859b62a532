// Tests the animations and indicators of players and actors, by inspecting the rendered quads, and
// the camera's response to lock-on and recoil.
#include <set>

#include "client/input/player_controller.hpp"
#include "client/render/world/world_renderer.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/input_fixture/input_fixture.hpp"

namespace fivefold {
namespace {

using QuadVertices = std::array<CanvasVertex, 4>;

/// Renders Ana (the local player) and Bo in an empty arena. Each has 50 of 100 health.
struct WorldRenderFixture {
  static Canvas& get_shared_canvas() {
    static Canvas shared_canvas;
    return shared_canvas;
  }

  /// Advances time by `delta_seconds`, draws `frame` and clears its events.
  void draw_frame(float delta_seconds = 0) {
    frame.render_world_tick += delta_seconds * ticks_per_second;
    camera.update_view(frame, window_size, aim_offset, shake_strength, delta_seconds);
    canvas.begin_frame(window_size);
    renderer.draw_world(canvas, frame, camera, {}, lock_on_marker, delta_seconds);
    frame.events.clear();
  }

  ActorState& add_actor(ActorKind kind) {
    return frame.actors.emplace_back(ActorState{.id = 1,
                                                .kind = kind,
                                                .position = frame.camera_target + Vec2(-600, 0),
                                                .health_fraction = 1});
  }

  std::optional<QuadVertices> find_sprite_quad(std::string_view sprite_name) const {
    const auto& texture_rects = canvas.get_atlas()[sprite_name].texture_rects;
    for (auto remaining_vertices = canvas.get_vertices(); !remaining_vertices.empty();
         remaining_vertices = remaining_vertices.subspan(4)) {
      if (std::ranges::contains(texture_rects,
                                Rect{remaining_vertices[0].uv, remaining_vertices[2].uv}))
        return QuadVertices{remaining_vertices[0], remaining_vertices[1], remaining_vertices[2],
                            remaining_vertices[3]};
    }
    return std::nullopt;
  }

  /// Returns the sprite's clockwise rotation in radians; about pi if it is mirrored.
  float get_sprite_angle(std::string_view sprite_name) const {
    const QuadVertices quad = find_sprite_quad(sprite_name).value();
    return to_angle(quad[1].position - quad[0].position);
  }

  /// Draws `frame` and returns the area, in square pixels, of the quads with a vertex of `color`.
  float measure_color_area(Color color) {
    draw_frame();
    float area = 0;
    for (auto remaining_vertices = canvas.get_vertices(); !remaining_vertices.empty();
         remaining_vertices = remaining_vertices.subspan(4)) {
      if (std::ranges::contains(remaining_vertices.first(4), color, &CanvasVertex::color))
        area += std::abs(compute_cross_product(
                    remaining_vertices[2].position - remaining_vertices[0].position,
                    remaining_vertices[3].position - remaining_vertices[1].position)) /
                2;
    }
    return area;
  }

  static bool is_red(Color color) { return color.r > 60 && color.r > 2 * color.g; }
  bool is_window_corner_red() const {
    return std::ranges::any_of(canvas.get_vertices(), [](const CanvasVertex& vertex) {
      return length(vertex.position) < 1 && is_red(vertex.color);
    });
  }

  Canvas& canvas = get_shared_canvas();
  Frame frame = test::make_frame({"Ana", "Bo"});
  WorldRenderer renderer{canvas.get_atlas()};
  Camera camera;
  Vec2 window_size{1920, 1080};
  Vec2 aim_offset{};
  float shake_strength = 0;
  std::optional<LockOnMarker> lock_on_marker;
};

/// Renders only the local player.
struct SoloWorldRenderFixture : WorldRenderFixture {
  SoloWorldRenderFixture() { frame.players.pop_back(); }
  PlayerRenderState& get_local_player() { return frame.players[0]; }
};

TEST_CASE_METHOD(WorldRenderFixture, "A player is not drawn in the unspawned or loading state") {
  PlayerRenderState player = frame.players[GENERATE(0, 1)];
  frame.players.clear();
  draw_frame();
  const std::size_t initial_vertex_count = canvas.get_vertices().size();

  player.state = GENERATE(CharacterState::unspawned, CharacterState::loading);
  frame.players = {player};
  draw_frame();
  CHECK(canvas.get_vertices().size() == initial_vertex_count);
  frame.players[0].state = CharacterState::alive;
  draw_frame();
  CHECK(find_sprite_quad("hero/torso").has_value());
}

TEST_CASE_METHOD(WorldRenderFixture,
                 "A player's health bar is proportional to health and is hidden after death") {
  // Versus mode draws no revive ring, which has the same color as the health bar.
  frame = test::make_frame({"Ana", "Bo"}, "versus");
  frame.players = {frame.players[GENERATE(0, 1)]};
  PlayerRenderState& player = frame.players[0];
  player.health = 100;
  const float full_bar_area = measure_color_area(palette::health);
  REQUIRE(full_bar_area > 0);
  player.health = 50;
  CHECK(measure_color_area(palette::health) / full_bar_area == Approx(0.5).margin(0.05));
  player.health = 20;
  CHECK(measure_color_area(palette::health) == 0);
  CHECK(measure_color_area(palette::damage) / full_bar_area == Approx(0.2).margin(0.05));

  player.health = 100;
  player.state = CharacterState::dead;
  CHECK(measure_color_area(palette::health) == 0);
}

TEST_CASE_METHOD(WorldRenderFixture,
                 "An actor's health bar is proportional to health and is hidden after death") {
  const float initial_area = measure_color_area(palette::danger);
  ActorState& actor = add_actor(GENERATE(ActorKind::sentry, ActorKind::boss));
  const float full_bar_area = measure_color_area(palette::danger) - initial_area;
  REQUIRE(full_bar_area > 0);
  actor.health_fraction = 0.5F;
  CHECK((measure_color_area(palette::danger) - initial_area) / full_bar_area ==
        Approx(0.5).margin(0.01));
  actor.pose = ActorPose::dead;
  CHECK(measure_color_area(palette::danger) == initial_area);
}

TEST_CASE_METHOD(SoloWorldRenderFixture,
                 "Player, sentry and boss death animations rotate the body by about 90 degrees") {
  get_local_player().state = CharacterState::dead;
  const bool is_boss = GENERATE(false, true);
  add_actor(is_boss ? ActorKind::boss : ActorKind::sentry).pose = ActorPose::dead;
  const std::string_view sprite_name = GENERATE(false, true) ? "hero/torso"
                                       : is_boss             ? "boss/body"
                                                             : "sentry/warden";
  draw_frame();
  CHECK(get_sprite_angle(sprite_name) == Approx(0).margin(0.01));
  draw_frame(0.1F);
  const float early_angle = std::abs(get_sprite_angle(sprite_name));
  draw_frame(1);
  CHECK(early_angle > 0.2F);
  CHECK(std::abs(get_sprite_angle(sprite_name)) > early_angle + 0.2F);
  CHECK(std::abs(get_sprite_angle(sprite_name)) == Approx(pi / 2).margin(0.2));
}

TEST_CASE_METHOD(WorldRenderFixture,
                 "A dead player's revive icon is drawn only while a teammate is alive") {
  frame.players[0].state = CharacterState::dead;
  draw_frame(1);
  CHECK(find_sprite_quad("icon/cross"));
  frame.players[1].state = CharacterState::dead;
  draw_frame(1);
  CHECK_FALSE(find_sprite_quad("icon/cross"));
}

TEST_CASE_METHOD(WorldRenderFixture, "Only an opponent's projectile is drawn with a warning ring") {
  const bool is_versus = GENERATE(false, true);
  const auto owner_id = static_cast<PlayerId>(GENERATE(0, 1));
  frame = test::make_frame({"Ana", "Bo"}, is_versus ? "versus" : "survival");
  frame.projectiles.push_back(
      {{.owner_id = owner_id, .radius = 16, .to = {1, 0}}, 0.5F, frame.camera_target});
  CHECK((measure_color_area(lighten_color(palette::danger, 0.25F)) > 0) ==
        (is_versus && owner_id == 1));
}

TEST_CASE_METHOD(SoloWorldRenderFixture,
                 "Damage triggers a temporary red tint, damage vignette and flinch") {
  get_local_player().health = GENERATE(90.0F, 50.0F);
  frame.events = {
      {.kind = EventKind::player_damaged, .player_id = 0, .position = frame.camera_target}};
  draw_frame();
  CHECK(is_red(find_sprite_quad("hero/torso").value()[0].color));
  CHECK(is_window_corner_red());
  CHECK(get_sprite_angle("hero/torso") < -0.2F);
  draw_frame(1);
  CHECK(find_sprite_quad("hero/torso").value()[0].color == palette::white);
  CHECK_FALSE(is_window_corner_red());
  CHECK(get_sprite_angle("hero/torso") == Approx(0).margin(0.01));
}

TEST_CASE_METHOD(SoloWorldRenderFixture, "The damage vignette persists while health is low") {
  get_local_player().health = 20;
  draw_frame(1);
  CHECK(is_window_corner_red());
}

TEST_CASE_METHOD(SoloWorldRenderFixture,
                 "A dash is drawn with a distinct pose for each of the 8 roll directions") {
  get_local_player().is_dashing = true;
  draw_frame(static_cast<float>(frame.rules->player.dash_seconds) / 3);
  std::vector<QuadVertices> previous_quads;
  for (int roll_index = 0; roll_index < 8; ++roll_index) {
    get_local_player().roll_direction = static_cast<RollDirection>(roll_index);
    draw_frame();
    const QuadVertices torso_quad = find_sprite_quad("hero/torso").value();
    for (const QuadVertices& other : previous_quads)
      CHECK(distance(torso_quad[0].position, other[0].position) +
                distance(torso_quad[1].position, other[1].position) >
            5);
    previous_quads.push_back(torso_quad);
  }
}

TEST_CASE_METHOD(
    SoloWorldRenderFixture,
    "A locked-on player's movement animates the legs and tilts the torso but not the weapon") {
  get_local_player().is_locked_on = true;
  const auto measure_torso_angle = [&](Vec2 velocity) {
    get_local_player().velocity = velocity;
    draw_frame(0.05F);
    const Vec2 foot_position = find_sprite_quad("hero/leg").value()[2].position;
    draw_frame(0.1F);
    CHECK(distance(find_sprite_quad("hero/leg").value()[2].position, foot_position) > 0.5F);
    CHECK(get_sprite_angle("weapon/rifle") == Approx(0).margin(0.03));
    return get_sprite_angle("hero/torso");
  };
  CHECK(measure_torso_angle({600, 0}) == Approx(0.11).margin(0.04));
  CHECK(measure_torso_angle({-600, 0}) == Approx(-0.11).margin(0.04));
  CHECK(measure_torso_angle({0, 600}) == Approx(0).margin(0.06));
}

TEST_CASE_METHOD(SoloWorldRenderFixture,
                 "The lock-on marker contracts and stays outside the target's radius") {
  lock_on_marker = {frame.camera_target + Vec2(600, 0), GENERATE(30.0F, 150.0F)};
  const auto measure_marker_distance = [&](float delta_seconds) {
    draw_frame(delta_seconds);
    const Vec2 marker_vertex = camera.to_world(find_sprite_quad("ui/lock-on").value()[2].position);
    return distance(marker_vertex, lock_on_marker->position) - lock_on_marker->radius;
  };
  const float initial_distance = measure_marker_distance(0);
  const float final_distance = measure_marker_distance(1);
  CHECK(final_distance < initial_distance);
  CHECK(final_distance > 0.5F * lock_on_marker->radius);
}

TEST_CASE_METHOD(SoloWorldRenderFixture,
                 "Camera keeps the player and the lock-on target visible until lock-on ends") {
  window_size = GENERATE(Vec2(1920, 1080), Vec2(1024, 768), Vec2(3440, 1440));
  const Vec2 direction = to_direction(static_cast<float>(GENERATE(range(0, 8))) * pi / 4);
  ActorState& boss = add_actor(ActorKind::boss);
  boss.position = frame.camera_target + direction * (input::target_acquisition_range - 1);
  input::InputDeviceState devices;
  input::PlayerController controller;
  const input::InputBindings bindings;
  const auto update_lock_on = [&](float delta_seconds) {
    const InputState input_state =
        controller.compute_input(devices, bindings, {}, frame, frame.camera_target);
    devices.begin_frame();
    get_local_player().is_locked_on = input_state.buttons.is_locked_on;
    camera.update_view(frame, window_size, input_state.aim_offset, 0, delta_seconds);
    return get_local_player().is_locked_on;
  };

  devices.handle_event(test::make_control_event(sf::Keyboard::Tab, true));
  REQUIRE(update_lock_on(1));
  do {
    REQUIRE(camera.get_visible_area().expand_by(1).contains(boss.position));
    REQUIRE(camera.get_visible_area().contains(frame.camera_target));
    const Rect replicated_area = Rect::from_center(frame.camera_target, view_half_size + 0.01F);
    REQUIRE((replicated_area.contains(camera.get_visible_area().min) &&
             replicated_area.contains(camera.get_visible_area().max)));
    boss.position += direction * 40.0F;
  } while (update_lock_on(0.1F));
}

TEST_CASE_METHOD(WorldRenderFixture,
                 "Camera recoil applies only to the local player's shots and decays") {
  shake_strength = 1;
  const auto measure_recoil = [&](PlayerId shooter_id) {
    frame.events = {{.kind = EventKind::ability_used,
                     .player_id = shooter_id,
                     .position = frame.camera_target,
                     .end_position = frame.camera_target + Vec2(500, 0)}};
    draw_frame();
    return camera.get_visible_area().get_center() - frame.camera_target;
  };
  CHECK(length(measure_recoil(1)) < 0.01F);
  const Vec2 recoil = measure_recoil(0);
  CHECK(recoil.x < -5);
  CHECK(recoil.y == Approx(0).margin(0.01));
  draw_frame(0.5F);
  CHECK(distance(camera.get_visible_area().get_center(), frame.camera_target) < 0.1F);
}

TEST_CASE_METHOD(
    WorldRenderFixture,
    "A projectile_ended event spawns a temporary impact effect for wall and entity hits") {
  const Vec2 impact_position = frame.camera_target + Vec2(700, -300);
  frame.events = {{.kind = EventKind::projectile_ended,
                   .player_id = 0,
                   .count = GENERATE(0U, 1U),
                   .position = impact_position}};
  draw_frame(0.02F);
  const QuadVertices impact_quad = find_sprite_quad("fx/twinkle").value();
  CHECK(distance(lerp_point(impact_quad[0].position, impact_quad[2].position, 0.5F),
                 camera.to_screen(impact_position)) < 5);
  draw_frame(1);
  draw_frame();
  CHECK_FALSE(find_sprite_quad("fx/twinkle").has_value());
}

TEST_CASE_METHOD(SoloWorldRenderFixture, "Reloading raises the weapon and fills a gauge") {
  const auto quarter_reload_seconds =
      static_cast<float>(frame.rules->weapons[0].reload_seconds) / 4;
  const float initial_area = measure_color_area(palette::brass);
  get_local_player().is_reloading = true;
  draw_frame(quarter_reload_seconds);
  const float quarter_gauge_area = measure_color_area(palette::brass) - initial_area;
  draw_frame(quarter_reload_seconds);
  CHECK(get_sprite_angle("weapon/rifle") < -0.5F);
  CHECK((measure_color_area(palette::brass) - initial_area) / quarter_gauge_area ==
        Approx(2).margin(0.2));
  get_local_player().is_reloading = false;
  CHECK(measure_color_area(palette::brass) == initial_area);
  CHECK(get_sprite_angle("weapon/rifle") == Approx(0).margin(0.01));
}

TEST_CASE_METHOD(WorldRenderFixture, "Each sentry variant is drawn with distinct sprites") {
  ActorState& sentry = add_actor(ActorKind::sentry);
  std::set<std::vector<float>> unique_uv_lists;
  for (int variant = 0; variant < frame.rules->sentry.variant_count; ++variant) {
    sentry.variant = static_cast<std::uint8_t>(variant);
    draw_frame();
    std::vector<float> uvs;
    for (const CanvasVertex& vertex : canvas.get_vertices())
      uvs.insert(uvs.end(), {vertex.uv.x, vertex.uv.y});
    unique_uv_lists.insert(uvs);
  }
  CHECK(unique_uv_lists.size() > 1);
  CHECK(std::ssize(unique_uv_lists) == frame.rules->sentry.variant_count);
}

}  // namespace
}  // namespace fivefold
