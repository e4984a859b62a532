#include "tests/support/input_fixture/input_fixture.hpp"

#include "shared/arena/arena.hpp"
#include "shared/rules/loader.hpp"

namespace fivefold::test {
namespace {

using input::GamepadButton;

sf::Event make_gamepad_event(GamepadButton button, bool is_down) {
  const float deflection = is_down ? 1 : 0;
  switch (button) {
    case GamepadButton::left_trigger:
      return make_axis_event(sf::Joystick::Z, deflection * 2 - 1);
    case GamepadButton::right_trigger:
      return make_axis_event(sf::Joystick::R, deflection * 2 - 1);
    case GamepadButton::up:
      return make_axis_event(sf::Joystick::PovY, -deflection);
    case GamepadButton::down:
      return make_axis_event(sf::Joystick::PovY, deflection);
    case GamepadButton::left:
      return make_axis_event(sf::Joystick::PovX, -deflection);
    case GamepadButton::right:
      return make_axis_event(sf::Joystick::PovX, deflection);
    default:
      sf::Event event{.type = is_down ? sf::Event::JoystickButtonPressed
                                      : sf::Event::JoystickButtonReleased};
      event.joystickButton = {0, static_cast<unsigned>(button)};
      return event;
  }
}

}  // namespace

sf::Event make_control_event(input::InputControl control, bool is_down) {
  if (control.device == input::InputDeviceKind::gamepad)
    return make_gamepad_event(static_cast<GamepadButton>(control.code), is_down);
  sf::Event event{};
  if (control.device == input::InputDeviceKind::keyboard) {
    event.type = is_down ? sf::Event::KeyPressed : sf::Event::KeyReleased;
    event.key = {static_cast<sf::Keyboard::Key>(control.code)};
  } else {
    event.type = is_down ? sf::Event::MouseButtonPressed : sf::Event::MouseButtonReleased;
    event.mouseButton = {static_cast<sf::Mouse::Button>(control.code)};
  }
  return event;
}

sf::Event make_axis_event(sf::Joystick::Axis axis, float position) {
  sf::Event event{.type = sf::Event::JoystickMoved};
  event.joystickMove = {0, axis, position * 100};
  return event;
}

sf::Event make_pointer_event(Vec2 screen_position) {
  sf::Event event{.type = sf::Event::MouseMoved};
  event.mouseMove = {static_cast<int>(screen_position.x), static_cast<int>(screen_position.y)};
  return event;
}

Frame make_frame(const std::vector<std::string>& player_names, std::string_view mode,
                 const std::string& rules_toml) {
  constexpr Vec2 arena_center{4000, 4000};
  std::vector<RulesLayer> layers = read_rules_layers(mode);
  // Pin these stats, so that balance changes do not affect the tests' expected values.
  layers.push_back({"pinned", "player.stats = { max_health = 100, damage = 1 }"});
  layers.push_back({"test", rules_toml});
  Frame frame{
      .rules = std::make_shared<const Rules>(parse_rules(layers)),
      .arena = std::make_shared<const Arena>(ArenaDefinition{.name = "Field",
                                                             .size = arena_center * 2.0F,
                                                             .player_starts = {arena_center},
                                                             .spawners = {{200, 200}},
                                                             .boss_gates = {{4000, 400}}}),
      .match = {.phase = MatchPhase::in_progress},
      .camera_target = arena_center,
      .local_player = {.id = 0, .spectated_player_id = 0}};
  frame.loadout = compute_loadout(frame.local_player.inventory, *frame.rules);
  frame.local_player.motion.magazine_ammo = frame.rules->weapons[0].magazine_size;
  for (const std::string& name : player_names) {
    const auto id = static_cast<PlayerId>(frame.players.size());
    frame.players.push_back({{.id = id,
                              .state = CharacterState::alive,
                              .position = arena_center + Vec2(id * 150, 0),
                              .health = 50}});
    frame.profiles.push_back({id, name});
  }
  return frame;
}

}  // namespace fivefold::test
