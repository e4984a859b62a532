#include "shared/gameplay/player_movement.hpp"

#include "shared/arena/arena.hpp"
#include "shared/gameplay/projectile_trajectory.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/rules/random_input.hpp"
#include "tests/support/rules/test_rules.hpp"

namespace fivefold::test {
namespace {

constexpr Vec2 start_position{3000, 3000};
constexpr float wall_x = 4000;

/// Returns a square arena with one thin wall 1000 units to the right of its center.
Arena make_single_wall_arena() {
  return Arena({.name = "Yard",
                .size = start_position * 2.0F,
                .walls = {{{wall_x, 2000}, {4020, 2000}, {4020, 4000}, {wall_x, 4000}}},
                .player_starts = {start_position},
                .spawners = {{100, 100}},
                .boss_gates = {{3000, 300}}});
}

/// Simulates one player by applying `input` on every tick.
struct PlayerMovementFixture {
  explicit PlayerMovementFixture(const std::string& rules_overlay = "")
      : rules(load_test_rules(rules_overlay)) {
    select_weapon("rifle");
  }

  void select_weapon(std::string_view name) {
    equip_weapon(motion, get_definition_index(rules.weapons, name), rules);
  }
  const WeaponDefinition& get_weapon() const { return rules.weapons[motion.weapon_index]; }
  void set_card_level(std::string_view card_name, int level = 1) {
    inventory.card_levels[get_definition_index(rules.cards, card_name)] = level;
  }
  PlayerActions run_ticks(Tick tick_count = 1) {
    PlayerActions last_actions;
    for (Tick i = 0; i < tick_count; ++i) {
      ++input.sequence;
      last_actions =
          simulate_player_input(motion, input, compute_loadout(inventory, rules), rules, arena);
    }
    return last_actions;
  }
  /// Runs `tick_count` ticks and returns the 0-based ticks on which the ability was activated.
  std::vector<Tick> collect_activation_ticks(std::string_view ability_name, Tick tick_count) {
    std::vector<Tick> activation_ticks;
    for (Tick i = 0; i < tick_count; ++i) {
      if (run_ticks().used_abilities[get_definition_index(rules.abilities, ability_name)])
        activation_ticks.push_back(i);
    }
    return activation_ticks;
  }
  std::vector<Trajectory> get_trajectories(std::string_view ability_name) const {
    return compute_trajectories(get_definition_index(rules.abilities, ability_name),
                                motion.weapon_index, motion.position, input, rules, arena);
  }

  Rules rules;
  Arena arena = make_single_wall_arena();
  CardInventory inventory;
  MotionState motion{.position = start_position};
  InputFrame input{.aim_x = -500};
};

using TickList = std::vector<Tick>;

bool is_near(Vec2 a, Vec2 b) { return is_within_distance(a, b, 0.5F); }
bool is_same_angle(float a, float b) { return std::abs(wrap_angle(a - b)) < 0.01F; }

}  // namespace

TEST_CASE(
    "vertical and diagonal walk speed is 600 units per second, and the Run card increases it") {
  PlayerMovementFixture fixture;
  fixture.input.move_x = GENERATE(-127, 0, 127);
  fixture.input.move_y = GENERATE(-127, 127);
  fixture.run_ticks(60);
  CHECK(is_near(fixture.motion.position, start_position + fixture.input.get_movement() * 600.0F));
  fixture.motion.position = start_position;
  fixture.set_card_level("run");
  fixture.run_ticks(60);
  CHECK(distance(fixture.motion.position, start_position) > 601);
}

TEST_CASE("a wall blocks walking and dashing, and the player slides along it") {
  PlayerMovementFixture fixture("player.dash_speed = 6000");
  fixture.input = {.move_x = 127, .buttons = {.dash = GENERATE(false, true)}};
  fixture.run_ticks(150);
  CHECK(fixture.motion.position.x == Approx(wall_x - fixture.rules.player.radius).margin(2));
  fixture.input = {.move_x = 127, .move_y = 127};
  fixture.run_ticks(60);
  CHECK(fixture.motion.position.x < wall_x);
  CHECK(fixture.motion.position.y > start_position.y + 400);
}

TEST_CASE(
    "a dash follows the movement direction, or the facing direction if there is no movement") {
  PlayerMovementFixture fixture("player = { dash_speed = 1800, dash_time = 0.25 }");
  fixture.motion.facing_angle = pi / 2;
  const bool is_moving = GENERATE(true, false);
  fixture.input = {.move_x = static_cast<std::int8_t>(is_moving ? -127 : 0),
                   .buttons = {.dash = true}};
  fixture.input.aim_y = -300;
  CHECK(fixture.run_ticks().has_dashed);
  fixture.input.move_x = 127;  // Later input must not change the dash direction.
  fixture.run_ticks(14);
  CHECK(is_near(fixture.motion.position,
                start_position + (is_moving ? Vec2{-450, 0} : Vec2{0, 450})));
}

TEST_CASE("a dash cannot start until the cooldown and the previous dash have ended") {
  const auto [cooldown_seconds, interval_ticks] = GENERATE(std::pair(2.0, 120), std::pair(0.0, 30));
  PlayerMovementFixture fixture("player = { dash_time = 0.5, stats.dash_cooldown = " +
                                std::to_string(cooldown_seconds) + " }");
  fixture.input.buttons.dash = true;
  TickList dash_ticks;
  for (Tick tick = 0; tick <= 2 * interval_ticks; ++tick) {
    if (fixture.run_ticks().has_dashed) dash_ticks.push_back(tick);
  }
  CHECK(dash_ticks == TickList{0, interval_ticks, 2 * interval_ticks});
}

TEST_CASE("a dash interrupts firing") {
  PlayerMovementFixture fixture("player.dash_time = 0.5\nweapons.rifle.interval = 0.1");
  fixture.input.buttons.fire = true;
  CHECK(fixture.collect_activation_ticks("attack", 6) == TickList{0});
  fixture.input.buttons.dash = true;
  CHECK(fixture.collect_activation_ticks("attack", 29).empty());
}

TEST_CASE("compute_roll_direction selects one of 8 octants, clockwise from the facing direction") {
  const float facing_angle = GENERATE(0.0F, 1.0F, -2.5F, pi);
  for (int octant_index = 0; octant_index < 8; ++octant_index) {
    for (const float offset_degrees : {-22.5F, 0.0F, 22.4F}) {
      const Vec2 dash_direction =
          to_direction(facing_angle + to_radians(45.0F * octant_index + offset_degrees));
      CHECK(compute_roll_direction(facing_angle, dash_direction) == RollDirection(octant_index));
    }
  }
  // The y axis points down, so +y is 90 degrees clockwise from a facing angle of 0.
  CHECK(compute_roll_direction(0, {0, 1}) == RollDirection::right);
}

TEST_CASE("a player faces the movement direction unless firing or locked on") {
  PlayerMovementFixture fixture;
  fixture.input.move_y = 127;
  fixture.run_ticks(30);
  CHECK(is_same_angle(fixture.motion.facing_angle, pi / 2));
  fixture.input.buttons = GENERATE(InputButtons{.fire = true}, InputButtons{.is_locked_on = true});
  fixture.run_ticks(30);
  CHECK(is_same_angle(fixture.motion.facing_angle, pi));
  CHECK(is_near(fixture.motion.position, start_position + Vec2{0, 600}));
}

TEST_CASE("a locked-on player who dashes away from the aim point rolls backward") {
  PlayerMovementFixture fixture;
  fixture.input.move_x = 127;
  fixture.input.buttons.is_locked_on = true;
  fixture.run_ticks(30);
  fixture.input.buttons.dash = true;
  fixture.run_ticks();
  CHECK(fixture.motion.roll_direction == RollDirection::back);
}

TEST_CASE(
    "the rifle fires immediately, and releasing the fire button does not reset its cooldown") {
  PlayerMovementFixture fixture("weapons.rifle.interval = 0.2");
  CHECK(fixture.collect_activation_ticks("attack", 30).empty());
  fixture.input.buttons.fire = true;
  CHECK(fixture.collect_activation_ticks("attack", 37) == TickList{0, 12, 24, 36});
  fixture.input.buttons.fire = false;
  fixture.run_ticks();
  fixture.input.buttons.fire = true;
  CHECK(fixture.collect_activation_ticks("attack", 11) == TickList{10});
}

TEST_CASE(
    "the E, Q and Tesla abilities activate only when unlocked and triggered, once per cooldown") {
  const auto [name, trigger_buttons] = GENERATE(std::pair("e", InputButtons{.ability_e = true}),
                                                std::pair("q", InputButtons{.ability_q = true}),
                                                std::pair("tesla", InputButtons{.fire = true}));
  PlayerMovementFixture fixture(std::string("weapons.rifle.magazine = 0\nabilities.") + name +
                                ".cooldown = 2");
  fixture.input.buttons = trigger_buttons;
  CHECK(fixture.collect_activation_ticks(name, 200).empty());
  fixture.set_card_level(name);
  fixture.input.buttons = {};
  CHECK(fixture.collect_activation_ticks(name, 200).empty());
  fixture.input.buttons = trigger_buttons;
  CHECK(fixture.collect_activation_ticks(name, 241) == TickList{0, 120, 240});
}

TEST_CASE(
    "a reload completes after reload_seconds and is limited by magazine size and reserve "
    "ammunition") {
  PlayerMovementFixture fixture("weapons.pistol = { magazine = 12, carried = 100, reload = 1 }");
  fixture.select_weapon("pistol");
  CHECK((fixture.motion.magazine_ammo == 12 && fixture.motion.reserve_ammo == 100));
  const auto [reserve_ammo, expected_magazine_ammo, expected_reserve_ammo] =
      GENERATE(std::tuple(100, 12, 93), std::tuple(3, 8, 0));
  fixture.motion.magazine_ammo = 5;
  fixture.motion.reserve_ammo = reserve_ammo;
  fixture.input.buttons = {.reload = true};
  CHECK(fixture.run_ticks().has_started_reload);
  fixture.input.buttons = {.fire = true};
  CHECK(fixture.collect_activation_ticks("attack", 58).empty());
  CHECK(fixture.motion.magazine_ammo == 5);
  fixture.input.buttons = {};
  fixture.run_ticks(2);
  CHECK(fixture.motion.magazine_ammo == expected_magazine_ammo);
  CHECK(fixture.motion.reserve_ammo == expected_reserve_ammo);
}

TEST_CASE("a reload does not start with a full magazine or an empty reserve") {
  PlayerMovementFixture fixture;
  fixture.select_weapon("pistol");
  fixture.input.buttons.reload = true;
  CHECK_FALSE(fixture.run_ticks().has_started_reload);
  fixture.motion.magazine_ammo = 1;
  fixture.motion.reserve_ammo = 0;
  CHECK_FALSE(fixture.run_ticks().has_started_reload);
}

TEST_CASE("an empty magazine reloads automatically, and the rifle has unlimited ammunition") {
  PlayerMovementFixture fixture("weapons.rifle = { magazine = 2, interval = 0.1, reload = 1 }");
  fixture.input.buttons.fire = true;
  const TickList fire_ticks = fixture.collect_activation_ticks("attack", 6000);
  REQUIRE(fire_ticks.size() > 160);
  CHECK(fire_ticks[1] - fire_ticks[0] == 6);
  CHECK(fire_ticks[2] - fire_ticks[1] >= 60);
}

TEST_CASE("a weapon with limited ammunition fires all of it and is then replaced by the rifle") {
  PlayerMovementFixture fixture;
  fixture.select_weapon(GENERATE("pistol", "smg", "shotgun", "rocket"));
  const DefinitionIndex weapon_index = fixture.motion.weapon_index;
  const int expected_shot_count =
      fixture.get_weapon().magazine_size + fixture.get_weapon().reserve_ammo;
  fixture.input.buttons.fire = true;
  int shot_count = 0;
  for (Tick tick = 0; tick < 60'000 && fixture.motion.weapon_index == weapon_index; ++tick) {
    const PlayerActions actions = fixture.run_ticks();
    shot_count += actions.used_abilities.any() && actions.weapon_index == weapon_index;
  }
  CHECK(shot_count == expected_shot_count);
  CHECK(fixture.get_weapon().name == "rifle");
}

TEST_CASE("a bullet travels from the muzzle at 1300 units per second until its range or a wall") {
  PlayerMovementFixture fixture("weapons.rifle.scatter_radius = 0");
  const ProjectileDefinition& bullet = fixture.get_weapon().projectile;
  const Trajectory trajectory = fixture.get_trajectories("attack").at(0);
  CHECK(is_near(trajectory.from, start_position - Vec2{fixture.rules.player.muzzle_offset, 0}));
  CHECK(is_near(trajectory.to, trajectory.from - Vec2{bullet.range, 0}));
  const ProjectileState projectile = make_projectile_state(trajectory, bullet, 100);
  CHECK(distance(projectile.get_position(100), projectile.get_position(130)) ==
        Approx(650).epsilon(0.015));
  fixture.input.aim_x = 1500;
  CHECK(fixture.get_trajectories("attack").at(0).to.x == Approx(wall_x).margin(2));
}

TEST_CASE("a projectile from the muzzle or the drone does not pass through an adjacent wall") {
  PlayerMovementFixture fixture("player = { muzzle = 200, drone_distance = 200 }");
  fixture.motion.position.x = wall_x - fixture.rules.player.radius;
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const Vec2 aim_offset = to_direction(to_radians(degrees)) * 500.0F;
    fixture.input = {.aim_x = std::int16_t(aim_offset.x), .aim_y = std::int16_t(aim_offset.y)};
    // Skip the directions that are parallel to the wall: the projectile can pass the wall's end.
    if (degrees == 90 || degrees == 270) continue;
    for (const char* ability_name : {"attack", "e", "tesla"}) {
      CAPTURE(degrees, ability_name);
      CHECK(fixture.get_trajectories(ability_name).at(0).to.x <= wall_x + 1);
    }
  }
}

TEST_CASE("the drone fires from its own position toward the player's aim point") {
  const PlayerMovementFixture fixture;
  const Trajectory trajectory = fixture.get_trajectories("tesla").at(0);
  CHECK(is_near(trajectory.from, compute_drone_position(start_position, pi, fixture.rules)));
  CHECK(distance(trajectory.from, start_position) == Approx(fixture.rules.player.drone_distance));
  const Vec2 aim_point = start_position + fixture.input.get_aim_offset();
  CHECK(is_near(compute_closest_point_on_segment(aim_point, trajectory.from, trajectory.to),
                aim_point));
}

TEST_CASE("a bomb passes over walls to the aim point, clamped to its range") {
  PlayerMovementFixture fixture("abilities.q.shot.range = 1300");
  fixture.input.aim_x = 1200;
  CHECK(is_near(fixture.get_trajectories("q").at(0).to, start_position + Vec2{1200, 0}));
  fixture.input.aim_x = 2500;
  CHECK(fixture.get_trajectories("q").at(0).to.x ==
        Approx(4300).margin(fixture.rules.player.muzzle_offset));
}

TEST_CASE(
    "shotgun scatter is deterministic for one input sequence number and differs for the next") {
  PlayerMovementFixture fixture;
  fixture.select_weapon("shotgun");
  const auto first_trajectories = fixture.get_trajectories("attack");
  REQUIRE(std::ssize(first_trajectories) == fixture.get_weapon().pellet_count);
  CHECK((first_trajectories[0].to != first_trajectories[1].to));
  CHECK((fixture.get_trajectories("attack")[0].to == first_trajectories[0].to));
  ++fixture.input.sequence;
  CHECK((fixture.get_trajectories("attack")[0].to != first_trajectories[0].to));
  for (const Trajectory& pellet : first_trajectories) {
    CHECK(distance(pellet.from, pellet.to) ==
          Approx(fixture.get_weapon().projectile.range).epsilon(0.001));
  }
}

TEST_CASE("apply_scatter is bounded by asin(radius / distance) and has the expected distribution") {
  const WeaponDefinition weapon{.scatter_radius = GENERATE(50.0F, 400.0F),
                                .scatter_distance = 1000};
  const float max_angle = std::asin(weapon.scatter_radius / weapon.scatter_distance);
  const Vec2 aim_direction = to_direction(2);
  Random random(1);
  std::vector<float> deviations(40'000);
  for (float& deviation : deviations) {
    deviation = wrap_angle(to_angle(apply_scatter(aim_direction, weapon, random)) - 2) / max_angle;
  }
  const auto compute_fraction_between = [&](float low, float high) {
    return std::ranges::count_if(
               deviations, [&](float deviation) { return deviation > low && deviation < high; }) /
           40'000.0;
  };
  CHECK(compute_fraction_between(-1.001F, 1.001F) == 1);
  CHECK(compute_fraction_between(0.9F, 1) > 0);
  CHECK(compute_fraction_between(0, 2) == Approx(0.5).margin(0.01));
  // One coordinate of a random 3D unit vector is uniform on [-1, 1]. Multiplied by a uniform
  // length, its magnitude is less than x with probability x * (1 - ln x). Sampling a disc or a ball
  // yields a different distribution.
  for (const float x : {0.1F, 0.25F, 0.5F, 0.75F}) {
    CHECK(compute_fraction_between(-x, x) == Approx(x * (1 - std::log(x))).margin(0.015));
  }
}

TEST_CASE("intersect_circle returns the entry point as a fraction of the trajectory") {
  const Trajectory trajectory{{0, 0}, {100, 0}};
  CHECK(intersect_circle(trajectory, {50, 0}, 10).value() == Approx(0.4));
  CHECK(intersect_circle(trajectory, {50, 6}, 10).value() == Approx(0.42));
  CHECK(intersect_circle(trajectory, {-5, 0}, 10).value() == 0);
  CHECK_FALSE(intersect_circle(trajectory, {50, 11}, 10));
  CHECK_FALSE(intersect_circle(trajectory, {-11, 0}, 10));
  CHECK_FALSE(intersect_circle(trajectory, {111, 0}, 10));
}

TEST_CASE("random inputs preserve the wall, speed and ammunition invariants") {
  PlayerMovementFixture fixture;
  for (const char* card_name : {"e", "q", "tesla", "passive", "dash"})
    fixture.set_card_level(card_name, 5);
  Random random(GENERATE(1, 2, 3));
  const float max_step_distance =
      std::max(600.0F, fixture.rules.player.dash_speed) * tick_seconds + 0.5F;
  for (int tick = 0; tick < 6000; ++tick) {
    if (random.next_bool(0.03F)) fixture.input = make_random_input(random);
    if (random.next_bool(0.002F))
      fixture.select_weapon(random.choose_item(fixture.rules.weapons).name);
    const Vec2 previous_position = fixture.motion.position;
    fixture.run_ticks();
    const MotionState& motion = fixture.motion;
    REQUIRE((is_within_distance(previous_position, motion.position, max_step_distance) &&
             std::isfinite(motion.facing_angle)));
    REQUIRE_FALSE(fixture.arena.is_blocked(motion.position, fixture.rules.player.radius - 1));
    REQUIRE((motion.magazine_ammo >= 0 &&
             motion.magazine_ammo <= fixture.get_weapon().magazine_size &&
             motion.reserve_ammo >= 0));
  }
}

}  // namespace fivefold::test
