#include <set>

#include "client/input/menu_navigation.hpp"
#include "client/input/player_controller.hpp"
#include "shared/arena/arena.hpp"
#include "shared/core/random.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/input_fixture/input_fixture.hpp"

namespace fivefold::input {
namespace {

using sf::Keyboard;

struct PlayerControllerFixture {
  void press_control(InputControl control) {
    devices.handle_event(test::make_control_event(control, true));
  }
  void release_control(InputControl control) {
    devices.handle_event(test::make_control_event(control, false));
  }
  void tap_control(InputControl control) {
    press_control(control);
    release_control(control);
  }
  void move_axis(sf::Joystick::Axis axis, float position) {
    devices.handle_event(test::make_axis_event(axis, position));
  }
  void add_enemy(std::string_view enemy_name, Vec2 offset) {
    frame.horde.push_back(
        {.slot = next_slot++,
         .definition_index = test::find_definition_index(frame.rules->enemies, enemy_name),
         .position = frame.camera_target + offset});
  }

  /// Returns the input with the pointer 500 units right of the player, and begins the next frame.
  InputState poll_input() {
    const InputState result = controller.compute_input(devices, bindings, aim_assist, frame,
                                                       frame.camera_target + Vec2(500, 0));
    devices.begin_frame();
    return result;
  }

  InputDeviceState devices;
  InputBindings bindings;
  AimAssistOptions aim_assist;
  PlayerController controller;
  Frame frame = test::make_frame({"Ana"});
  EnemySlot next_slot = 0;
};

TEST_CASE("Each action's default keyboard or mouse binding has the expected label") {
  const InputBindings bindings;
  std::string labels;
  for (const InputActionDefinition& definition : action_definitions)
    labels += bindings.get_control_label(definition.action, false) + " ";
  CHECK(labels == "W S A D LMB E Q Space R Tab F 1 2 3 4 V C Enter Esc F3 F11 ");
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "WASD and arrow keys produce normalized movement, and the pointer sets the aim") {
  press_control(Keyboard::W);
  CHECK(poll_input().movement == Vec2(0, -1));
  press_control(Keyboard::Right);
  const InputState diagonal_input = poll_input();
  CHECK(length(diagonal_input.movement) == Approx(1));
  CHECK(diagonal_input.movement.x == -diagonal_input.movement.y);
  CHECK(diagonal_input.aim_offset == Vec2(500, 0));
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "A press and release within one frame sets the button for one frame") {
  tap_control(Keyboard::Space);
  CHECK(poll_input().buttons.dash);
  CHECK_FALSE(poll_input().buttons.dash);
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "Losing focus releases all controls and ignores gamepad events while unfocused") {
  press_control(Keyboard::D);
  press_control(sf::Mouse::Left);
  move_axis(sf::Joystick::Y, 1);
  REQUIRE(poll_input().buttons.fire);
  devices.handle_event({.type = sf::Event::LostFocus});
  press_control(GamepadButton::right_trigger);
  const InputState unfocused_input = poll_input();
  CHECK(unfocused_input.movement == Vec2());
  CHECK(unfocused_input.buttons == InputButtons{});
  devices.handle_event({.type = sf::Event::GainedFocus});
  CHECK(poll_input().movement == Vec2());
  press_control(Keyboard::D);
  CHECK(poll_input().movement == Vec2(1, 0));
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "Rebinding movement for AZERTY swaps conflicting keys and updates the labels") {
  bindings.bind_control(InputAction::move_up, 0, Keyboard::Z);
  bindings.bind_control(InputAction::move_left, 0, Keyboard::Q);
  CHECK(bindings.get_control_label(InputAction::move_up, false) == "Z");
  CHECK(bindings.get_control_label(InputAction::ability_q, false) == "A");
  press_control(Keyboard::Q);
  const InputState walking_input = poll_input();
  CHECK(walking_input.movement == Vec2(-1, 0));
  CHECK_FALSE(walking_input.buttons.ability_q);
}

TEST_CASE("Every key round-trips through get_control_name and parse_control_name") {
  for (int code = 0; code < Keyboard::KeyCount; ++code) {
    const InputControl key = static_cast<Keyboard::Key>(code);
    CHECK((parse_control_name(get_control_name(key)) == key));
  }
  CHECK(get_control_name(Keyboard::Down) == "Down");
  CHECK(get_control_name(GamepadButton::right) == "Pad Right");
}

TEST_CASE("InputBindings never binds a control twice under random rebinding") {
  Random random(7);
  InputBindings bindings;
  for (int iteration = 0; iteration < 500; ++iteration) {
    const auto slot_index = static_cast<std::size_t>(random.next_int(0, 2));
    const InputControl control =
        slot_index == gamepad_slot_index
            ? InputControl(static_cast<GamepadButton>(random.next_int(0, 16)))
            : InputControl(static_cast<Keyboard::Key>(random.next_int(0, 40)));
    const InputAction action = random.choose_item(action_definitions).action;
    bindings.bind_control(action, slot_index, control);
    REQUIRE((bindings[action][slot_index] == control));
    std::set<InputControl> bound_controls;
    bool has_duplicate = false;
    for (const InputActionDefinition& definition : action_definitions) {
      for (const InputControl bound_control : bindings[definition.action])
        has_duplicate |=
            bound_control != InputControl{} && !bound_controls.insert(bound_control).second;
    }
    REQUIRE_FALSE(has_duplicate);
  }
}

TEST_CASE_METHOD(PlayerControllerFixture, "Gamepad axis drift of 0.1 produces no input") {
  for (const auto axis : {sf::Joystick::X, sf::Joystick::Y, sf::Joystick::U, sf::Joystick::V,
                          sf::Joystick::Z, sf::Joystick::R})
    move_axis(axis, 0.1F);
  const MenuInput menu_input = MenuInputReader().read_input(devices, 1);
  CHECK((menu_input.x == 0 && menu_input.y == 0));
  const InputState idle_input = poll_input();
  CHECK(idle_input.movement == Vec2());
  CHECK(idle_input.aim_offset == Vec2(500, 0));
  CHECK(idle_input.buttons == InputButtons{});
  CHECK_FALSE(devices.is_gamepad_active());
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "A connected gamepad produces input, and disconnecting it releases its controls") {
  poll_input();
  devices.handle_event({.type = sf::Event::JoystickConnected});
  move_axis(sf::Joystick::X, -1);
  move_axis(sf::Joystick::V, 1);
  press_control(GamepadButton::right_trigger);
  const InputState active_input = poll_input();
  CHECK(active_input.movement == Vec2(-1, 0));
  CHECK(normalize_or(active_input.aim_offset) == Vec2(0, 1));
  CHECK(active_input.buttons.fire);
  CHECK(bindings.get_control_label(InputAction::fire, devices.is_gamepad_active()) == "RT");
  move_axis(sf::Joystick::V, 0);
  CHECK(poll_input().aim_offset == active_input.aim_offset);

  devices.handle_event({.type = sf::Event::JoystickDisconnected});
  const InputState disconnected_input = poll_input();
  CHECK(disconnected_input.movement == Vec2());
  CHECK_FALSE(disconnected_input.buttons.fire);
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "MenuInputReader steps once for a held stick and repeats after a delay") {
  MenuInputReader reader;
  move_axis(sf::Joystick::Y, 1);
  CHECK(reader.read_input(devices, 0.1F).y == 1);
  CHECK(reader.read_input(devices, 0.1F).y == 0);
  CHECK(reader.read_input(devices, 0.5F).y == 1);
}

TEST_CASE_METHOD(
    PlayerControllerFixture,
    "Lock-on prioritizes orbs, unshielded bosses, special enemies, then common enemies") {
  add_enemy("chaser", {100, 0});
  add_enemy("shooter", {0, 600});
  frame.actors = {
      {.id = 1,
       .kind = ActorKind::boss,
       .position = frame.camera_target + Vec2(-900, 0),
       .is_shielded = true},
      {.id = 2, .kind = ActorKind::orb, .position = frame.camera_target + Vec2(0, -800)}};
  tap_control(Keyboard::Tab);
  CHECK(poll_input().aim_offset == Vec2(0, -800));
  frame.actors[1].pose = ActorPose::dead;
  frame.actors[0].is_shielded = false;
  CHECK(poll_input().aim_offset == Vec2(-900, 0));
  frame.actors[0].is_shielded = true;
  CHECK(poll_input().aim_offset == Vec2(0, 600));
  frame.horde.pop_back();
  CHECK(poll_input().aim_offset == Vec2(100, 0));
  frame.horde.clear();
  frame.actors.clear();
  CHECK_FALSE(poll_input().buttons.is_locked_on);
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "Lock-on toggles, retains its target and leads a moving target") {
  add_enemy("chaser", {650, 0});
  tap_control(Keyboard::Tab);
  CHECK(poll_input().buttons.is_locked_on);
  add_enemy("shooter", {-200, 0});
  frame.horde[0].velocity = {0, 200};
  CHECK(poll_input().aim_offset == Vec2(650, 100));
  tap_control(Keyboard::Tab);
  const InputState unlocked_input = poll_input();
  CHECK_FALSE(unlocked_input.buttons.is_locked_on);
  CHECK(unlocked_input.aim_offset == Vec2(500, 0));
}

TEST_CASE_METHOD(PlayerControllerFixture,
                 "Auto-aim and auto-fire select the nearest enemy in line of sight") {
  aim_assist = {.is_auto_aim_enabled = true, .is_auto_fire_enabled = true};
  ArenaDefinition definition = frame.arena->get_definition();
  definition.walls = {{{4100, 3900}, {4150, 3900}, {4150, 4100}, {4100, 4100}}};
  frame.arena = std::make_shared<const Arena>(definition);
  add_enemy("chaser", {300, 0});
  CHECK_FALSE(poll_input().buttons.fire);
  add_enemy("shooter", {-900, 0});
  add_enemy("chaser", {0, 700});
  const InputState assisted_input = poll_input();
  CHECK(assisted_input.buttons.fire);
  CHECK(assisted_input.aim_offset == Vec2(0, 700));
  press_control(sf::Mouse::Left);
  CHECK(poll_input().aim_offset == Vec2(500, 0));
}

TEST_CASE_METHOD(
    PlayerControllerFixture,
    "Lock-on targets a remote player only if it is a connected free-for-all opponent") {
  const bool is_versus = GENERATE(false, true);
  frame = test::make_frame({"Ana", "Bo"}, is_versus ? "versus" : "survival");
  frame.players[1].is_disconnected = GENERATE(false, true);
  tap_control(Keyboard::Tab);
  CHECK(poll_input().buttons.is_locked_on == (is_versus && !frame.players[1].is_disconnected));
}

}  // namespace
}  // namespace fivefold::input
