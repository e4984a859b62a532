#include <set>

#include "client/render/world/floating_text.hpp"
#include "client/render/world/player_renderer.hpp"
#include "client/render/world/wall_tessellation.hpp"
#include "shared/arena/arena.hpp"
#include "shared/arena/tmx_loader.hpp"
#include "shared/rules/loader.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/scripted_frames/scripted_frames.hpp"

namespace fivefold::world {
namespace {

Canvas& get_shared_canvas() {
  static Canvas canvas;
  return canvas;
}

Rules load_survival_rules() { return parse_rules(read_rules_layers("survival")); }

/// Renders frames from a ScriptedFrameGenerator.
struct ScriptedRenderFixture {
  explicit ScriptedRenderFixture(const Rules& rules = load_survival_rules(),
                                 std::string_view arena_name = default_arena_name)
      : frame_generator(std::make_shared<Rules>(rules),
                        std::make_shared<Arena>(load_arena(arena_name).definition), 400, 1) {}

  std::span<const CanvasVertex> draw_frame(const Frame& frame) {
    camera.update_view(frame, {1280, 720}, {}, 0, tick_seconds);
    canvas.begin_frame({1280, 720});
    renderer.draw_world(canvas, frame, camera, options, LockOnMarker{frame.camera_target, 30},
                        tick_seconds);
    return canvas.get_vertices();
  }

  bool are_vertices_finite(int frame_count) {
    for (int i = 0; i < frame_count; ++i) {
      for (const CanvasVertex& vertex : draw_frame(frame_generator.generate_next_frame())) {
        if (!std::isfinite(vertex.position.x + vertex.position.y + vertex.uv.x + vertex.uv.y))
          return false;
      }
    }
    return true;
  }

  Canvas& canvas = get_shared_canvas();
  test::ScriptedFrameGenerator frame_generator;
  WorldRenderer renderer{canvas.get_atlas()};
  Camera camera;
  WorldRenderOptions options;
};

TEST_CASE("The atlas has a sprite for every bundled card, weapon, reaction and enemy") {
  const TextureAtlas& atlas = get_shared_canvas().get_atlas();
  for (const std::string& mode : list_bundled_modes()) {
    const Rules rules = parse_rules(read_rules_layers(mode));
    for (const CardDefinition& card : rules.cards)
      CHECK(atlas.find_sprite("icon/" + card.icon_name) != nullptr);
    for (const WeaponDefinition& weapon : rules.weapons)
      CHECK(atlas.find_sprite("weapon/" + weapon.name) != nullptr);
    for (const ReactionDefinition& reaction : rules.reactions)
      CHECK(atlas.find_sprite("reaction/" + reaction.name) != nullptr);
    for (const EnemyDefinition& enemy : rules.enemies) {
      const EnemyAppearance appearance = resolve_enemy_appearance(enemy, atlas);
      CHECK(
          appearance.frames.front() ==
          atlas.find_sprite((appearance.is_upright ? "walker/" : "crawler/") + enemy.sprite_name));
    }
  }
}

TEST_CASE("Unknown sprite names resolve to fallback sprites") {
  const TextureAtlas& atlas = get_shared_canvas().get_atlas();
  const std::string name = GENERATE("dragon", "", "../icon/skull", "chaser:pale");
  CHECK(resolve_enemy_appearance({.sprite_name = name, .attack = EnemyAttackKind::circle}, atlas)
            .frames.front() == &atlas["walker/boomer"]);
  CHECK(&atlas.get_sprite_or_fallback("icon", name) == &atlas["icon/stock"]);
}

TEST_CASE("WorldRenderer emits finite vertices for each effect level, each in a different arena") {
  const auto level_index = GENERATE(0, 1, 2);
  ScriptedRenderFixture fixture(load_survival_rules(), bundled_arena_names[level_index]);
  fixture.options.effect_level = static_cast<EffectLevel>(level_index);
  CHECK(fixture.are_vertices_finite(500));
}

TEST_CASE("WorldRenderer emits finite vertices for unknown sprite names and zero durations") {
  Rules rules = load_survival_rules();
  for (EnemyDefinition& enemy : rules.enemies) enemy.sprite_name = "unknown";
  for (WeaponDefinition& weapon : rules.weapons)
    weapon = {.name = "unknown", .fire_interval_seconds = 0.1};
  for (ReactionDefinition& reaction : rules.reactions) reaction = {.name = "unknown"};
  rules.boss.swing = rules.boss.slam = rules.sentry.strike = {};
  rules.boss.volley_windup_seconds = rules.boss.orb_respawn_seconds = rules.player.dash_seconds =
      rules.match.corpse_seconds = 0;
  CHECK(ScriptedRenderFixture(rules).are_vertices_finite(500));
}

TEST_CASE("WorldRenderer adds under 5000 quads for 300 events of each replicated kind per frame") {
  ScriptedRenderFixture fixture;
  Frame frame = fixture.frame_generator.generate_next_frame();
  const std::size_t initial_quad_count = fixture.draw_frame(frame).size() / 4;
  Random random(3);
  for (int kind = 0; kind <= static_cast<int>(EventKind::drop_collected); ++kind) {
    for (int i = 0; i < 300; ++i) {
      frame.events.push_back({.kind = static_cast<EventKind>(kind),
                              .player_id = 0,
                              .count = 1,
                              .amount = 300,
                              .position = frame.camera_target + random.next_point_in_disc(1000),
                              .end_position = frame.camera_target});
    }
  }
  for (int i = 0; i < 60; ++i)
    REQUIRE(fixture.draw_frame(frame).size() / 4 < initial_quad_count + 5000);
}

TEST_CASE("EffectRateLimiter allows at most three large flashes per second") {
  EffectRateLimiter rate_limiter;
  std::vector<double> acquisition_times;
  for (int frame_index = 0; frame_index < 1440; ++frame_index) {
    if (rate_limiter.try_acquire(frame_index / 144.0, large_flash_interval_seconds))
      acquisition_times.push_back(frame_index / 144.0);
  }
  REQUIRE(acquisition_times.size() > 20);
  for (std::size_t i = 3; i < acquisition_times.size(); ++i)
    CHECK(acquisition_times[i] - acquisition_times[i - 3] > 1);
}

TEST_CASE("HordeRenderer flashes damaged enemies, at most 48 at a time") {
  ScriptedRenderFixture fixture;
  Frame frame = fixture.frame_generator.generate_next_frame();
  frame.events.clear();
  for (EnemyState& enemy : frame.horde)
    enemy.definition_index = frame.rules->horde.default_enemy_index;
  const auto count_flashing_enemies = [&] {
    const auto tintable_sprites =
        fixture.canvas.get_atlas().get_sprite_sequence("crawler/chaser", ":pale");
    return std::ranges::count_if(fixture.draw_frame(frame), [&](const CanvasVertex& vertex) {
      return vertex.color == palette::white &&
             std::ranges::any_of(tintable_sprites, [&](const Sprite* sprite) {
               return std::ranges::contains(sprite->texture_rects, vertex.uv, &Rect::min);
             });
    });
  };

  CHECK(count_flashing_enemies() == 0);
  --frame.horde[1].quantized_health;
  CHECK(count_flashing_enemies() == 1);
  for (int hit_index = 0; hit_index < 3; ++hit_index) {
    for (EnemyState& enemy : frame.horde) --enemy.quantized_health;
    CHECK(count_flashing_enemies() == 48);
  }
}

TEST_CASE("FloatingText shows one number for 100 nearby hits and one label for 100 reactions") {
  const Rules rules = load_survival_rules();
  Frame frame;
  std::vector<GameEvent> reactions;
  for (int i = 0; i < 100; ++i) {
    const Vec2 position(1000 + i, 500);
    frame.events.push_back(
        {.kind = EventKind::damage_dealt, .count = 1, .amount = 12, .position = position});
    reactions.push_back({.kind = EventKind::reaction_triggered, .position = position});
  }
  const WorldRenderOptions options{.should_show_damage_numbers = GENERATE(true, false)};
  FloatingText floating_text;
  floating_text.update_text({get_shared_canvas(), frame, rules, options, {{}, {4000, 2250}}},
                            reactions);
  CHECK(floating_text.get_reaction_labels().size() == 1);
  REQUIRE(floating_text.get_damage_numbers().size() ==
          (options.should_show_damage_numbers ? 1 : 0));
  for (const FloatingText::DamageNumber& number : floating_text.get_damage_numbers()) {
    CHECK(number.amount == 1200);
    CHECK(number.hit_count == 100);
  }
}

TEST_CASE("FloatingText bounds do not overlap each other, a player or a boss for random hits") {
  const Rules rules = load_survival_rules();
  const WorldRenderOptions options;
  const Rect visible_area{{}, {4000, 2250}};
  Random random(GENERATE(1, 2, 3));
  Frame frame;
  frame.players.push_back({{.position = visible_area.get_center()}});
  frame.actors.push_back({.id = 1, .kind = ActorKind::boss, .position = {1200, 900}});
  FloatingText floating_text;
  std::size_t max_box_count = 0;
  for (int step = 0; step < 200; ++step) {
    const auto choose_random_position = [&] {
      return visible_area.get_center() + random.next_point_in_disc(1000);
    };
    frame.events = {{.kind = EventKind::damage_dealt,
                     .count = 1,
                     .amount = 50,
                     .position = choose_random_position()}};
    const GameEvent reaction{.definition_index = static_cast<DefinitionIndex>(step % 4),
                             .position = choose_random_position()};
    floating_text.update_text(
        {get_shared_canvas(), frame, rules, options, visible_area, step * 0.05, 0.05F},
        {&reaction, 1});
    std::vector<Rect> boxes{
        Rect::from_center(visible_area.get_center(), Vec2(100)),
        Rect::from_center(frame.actors[0].position, Vec2(rules.boss.body.radius))};
    for (const FloatingText::ReactionLabel& label : floating_text.get_reaction_labels())
      boxes.push_back(label.bounds);
    for (const FloatingText::DamageNumber& number : floating_text.get_damage_numbers())
      boxes.push_back(number.bounds);
    for (const Rect& box : boxes) {
      REQUIRE(std::ranges::count_if(
                  boxes, [&](const Rect& other) { return other.overlaps_rect(box); }) == 1);
    }
    max_box_count = std::max(max_box_count, boxes.size());
  }
  CHECK(max_box_count >= 10);
}

TEST_CASE("compute_roll_transform is distinct for each direction and ends upright") {
  std::set<std::pair<long, long>> unique_poses;
  for (int i = 0; i < 8; ++i) {
    const Transform2D mid_roll_transform =
        compute_roll_transform(static_cast<RollDirection>(i), 0.35F);
    unique_poses.emplace(std::lround(wrap_angle(mid_roll_transform.angle) * 4),
                         std::lround(mid_roll_transform.axis_scale.x));
    const Transform2D final_transform = compute_roll_transform(static_cast<RollDirection>(i), 1);
    CHECK(wrap_angle(final_transform.angle) == Approx(0).margin(1e-4));
    CHECK(distance(final_transform.axis_scale, {1, 1}) < 1e-4F);
  }
  CHECK(unique_poses.size() == 8);
}

TEST_CASE("tessellate_walls covers the area of bundled and random wall polygons") {
  Random random(4);
  std::vector<Polygon> walls;
  for (const std::string_view arena_name : bundled_arena_names) {
    std::ranges::copy(load_arena(arena_name).definition.walls, std::back_inserter(walls));
  }
  for (int i = 0; i < 100; ++i) {
    Polygon& star_polygon = walls.emplace_back();
    const int vertex_count = random.next_int(3, 30);
    for (int k = 0; k < vertex_count; ++k) {
      const float turn_fraction =
          static_cast<float>(i % 2 == 0 ? k : -k) / static_cast<float>(vertex_count);
      star_polygon.push_back(to_direction(turn_fraction * two_pi) * random.next_float(60, 900));
    }
  }
  for (const Polygon& wall : walls) {
    float covered_area = 0;
    for (const WallBlock& block : tessellate_walls({&wall, 1})) {
      for (const WallQuad& quad : block.quads) {
        covered_area += compute_signed_area({quad.vertices.begin(), quad.vertices.end()});
      }
    }
    REQUIRE(covered_area == Approx(std::abs(compute_signed_area(wall))).epsilon(0.02));
  }
}

}  // namespace
}  // namespace fivefold::world
