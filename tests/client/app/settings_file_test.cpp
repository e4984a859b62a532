#include "client/app/settings_file.hpp"

#include <format>

#include "shared/core/error.hpp"
#include "shared/core/random.hpp"
#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/common/temporary_directory.hpp"

namespace fivefold::app {
namespace {

ui::ClientSettings make_random_settings(Random& random) {
  ui::ClientSettings settings{
      .player_name = "Мира \"민지\" \\", .mode = "classic", .completed_hint_ids = {"dash", "melt"}};
  for (int i = 0; i < 7; ++i)
    settings.add_recent_server(std::format("host{}:1", random.next_int(0, 9)));
  for (const ui::ToggleSetting& setting : ui::toggle_settings)
    settings.*setting.member = random.next_bool(0.5F);
  for (const ui::SliderSetting& setting : ui::slider_settings)
    settings.*setting.member = random.next_int(setting.min_value, setting.max_value);
  for (int i = 0; i < 30; ++i) {
    const auto key = static_cast<sf::Keyboard::Key>(random.next_int(0, sf::Keyboard::KeyCount - 1));
    settings.bindings.bind_control(random.choose_item(input::action_definitions).action,
                                   random.next_int(0, 1),
                                   random.next_bool(0.2F) ? input::InputControl{} : key);
    settings.bindings.bind_control(random.choose_item(input::action_definitions).action,
                                   input::gamepad_slot_index,
                                   static_cast<input::GamepadButton>(random.next_int(0, 16)));
  }
  return settings;
}

TEST_CASE("Random settings round-trip through save_settings and load_settings") {
  const test::TemporaryDirectory directory;
  Random random(3);
  for (int iteration = 0; iteration < 20; ++iteration) {
    const ui::ClientSettings settings = make_random_settings(random);
    save_settings(directory.get_path() / "설정 файл.toml", settings);
    const LoadedSettings result = load_settings(directory.get_path() / "설정 файл.toml");
    REQUIRE(result.warning.empty());
    REQUIRE((result.settings == settings));
  }
}

TEST_CASE("load_settings uses the defaults for a missing file and for missing keys") {
  const test::TemporaryDirectory directory;
  CHECK(load_settings(directory.get_path() / "none.toml").warning.empty());
  const LoadedSettings result = load_settings(directory.write_file("settings.toml",
                                                                   "\xEF\xBB\xBF"
                                                                   "format = 1\r\nshake = 20\r\n"));
  CHECK(result.warning.empty());
  CHECK((result.settings == ui::ClientSettings{.screen_shake_percent = 20}));
}

TEST_CASE("load_settings renames an invalid file without modifying it and reports the reason") {
  using InvalidSettingsCase = std::pair<std::string, std::string>;
  std::string deeply_nested_text = "format = 1\n";
  for (int depth = 0; depth < 20000; ++depth) deeply_nested_text += "a.";
  const auto [text, expected_reason] = GENERATE_COPY(
      InvalidSettingsCase{"", "format = 1"}, InvalidSettingsCase{"format = 2", "format = 1"},
      InvalidSettingsCase{"format = '1'", "without quotes"},
      InvalidSettingsCase{"format = 1\nname = \"Mi", "settings.toml:2"},
      InvalidSettingsCase{std::string("\0\xFF\x01", 3), "UTF-8"},
      InvalidSettingsCase{"format = 1\ncontrols = 3", "line 2: controls must be"},
      InvalidSettingsCase{"format = 1\ninterface_scale = 0",
                          "line 2: interface_scale must be an integer from 70 to 125, got 0"},
      InvalidSettingsCase{"format = 1\nshake = nan", "shake must be"},
      InvalidSettingsCase{"format = 1\nhints = \"no\"", "true or false"},
      InvalidSettingsCase{"format = 1\n[controls]\nup = [\"Pad A\"]", "line 3: up must be"},
      InvalidSettingsCase{"format = 1\n[controls]\nup = [\"Unknown\"]", "up must be"},
      InvalidSettingsCase{deeply_nested_text + "a = 1", "nested"},
      InvalidSettingsCase{std::string(100000, '#'), "settings.toml"});
  const test::TemporaryDirectory directory;
  const auto existing_backup = directory.write_file("settings.toml.damaged", "existing backup");
  const auto path = directory.write_file("settings.toml", text);
  const LoadedSettings result = load_settings(path);
  CHECK((result.settings == ui::ClientSettings{}));
  CHECK_THAT(result.warning,
             contains_text(expected_reason) && contains_text("settings.toml.damaged-2"));
  CHECK_FALSE(std::filesystem::exists(path));
  CHECK((read_file(path.string() + ".damaged-2", text.size()) == text));
  CHECK(read_file(existing_backup, 100) == "existing backup");
}

TEST_CASE("save_settings throws an error that names the path if the directory does not exist") {
  const test::TemporaryDirectory directory;
  CHECK_THROWS_WITH(save_settings(directory.get_path() / "missing/settings.toml", {}),
                    contains_text("missing/settings.toml"));
}

TEST_CASE("load_settings suggests a correction for an unknown key and loads the other keys") {
  using UnknownKeyCase = std::pair<std::string, std::string>;
  const auto [line, expected_suggestion] =
      GENERATE(UnknownKeyCase{"frame_limt = 30\n[controls]", "did you mean 'frame_limit'?"},
               UnknownKeyCase{"[controls]\nrelod = ['T']", "did you mean 'reload'?"});
  const test::TemporaryDirectory directory;
  const auto path = directory.write_file("settings.toml",
                                         "format = 1\nshake = 20\n" + line + "\ndash = ['shift']");
  const LoadedSettings result = load_settings(path);
  CHECK_THAT(result.warning, contains_text(expected_suggestion));
  CHECK(result.settings.screen_shake_percent == 20);
  CHECK(result.settings.bindings.get_control_label(input::InputAction::dash, false) == "Shift");
  CHECK(std::filesystem::exists(path));
}

TEST_CASE(
    "load_settings reads the arena name case-insensitively and replaces an unknown one with the "
    "default") {
  const test::TemporaryDirectory directory;
  CHECK(load_settings(directory.write_file("a.toml", "format = 1\nmap = 'Caldera'")).settings.map ==
        "caldera");
  CHECK(load_settings(directory.write_file("b.toml", "format = 1\nmap = 'unknown'")).settings.map ==
        default_arena_name);
}

}  // namespace
}  // namespace fivefold::app
