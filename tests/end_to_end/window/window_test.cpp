#include <csignal>
#include <cstring>
#include <format>
#include <fstream>

#include "shared/platform/file_io.hpp"
#include "tests/support/common/catch.hpp"
#include "tests/support/subprocess/server_process.hpp"
#include "tests/support/virtual_display/virtual_display.hpp"

namespace fivefold::test {
namespace {

constexpr std::string_view small_map_tmx =
    R"(<map orientation="orthogonal" width="30" height="30" tilewidth="100" tileheight="100">
<objectgroup>
<object id="1" type="player_start" x="1500" y="1500"><point/></object>
<object id="2" type="spawner" x="400" y="400"><point/></object>
<object id="3" type="spawner" x="2600" y="2600"><point/></object>
<object id="4" type="boss_gate" x="1500" y="400"><point/></object>
</objectgroup></map>)";

/// Any shot kills all nearby enemies and grants one level. Any enemy contact kills the player,
/// which occurs once the player stops firing.
constexpr std::string_view one_hit_kill_rules = R"(
match = { corpse_time = 1, results_time = 300, spawn_safety = 0 }
player.stats = { max_health = 1, pickup_radius = 3000 }
progression = { first_level = 1, level_growth = 10 }
weapons.rifle = { magazine = 0, interval = 0.1, shot = { range = 100, damage = 1000, blast_radius = 900 } }
horde.spawn_clearance = 900
waves = { opening_pack = 0, pack = 1, pack_per_minute = 0, spawn_base = 60, schedule = { first = 2 } }
enemies.chaser.body = { speed = 600, experience = 1, contact_damage = 10 }
)";

std::string read_proc_file(int pid, std::string_view name) {
  std::string text;
  std::getline(std::ifstream(std::format("/proc/{}/{}", pid, name)), text);
  return text;
}

/// Returns true if process `pid` does not exist or is a zombie (exited but not yet reaped).
bool has_exited(int pid) {
  const std::string stat_line = read_proc_file(pid, "stat");
  return stat_line.empty() || stat_line.contains(") Z ");
}

std::size_t count_occurrences(const std::string& text, std::string_view substring) {
  std::size_t count = 0;
  for (std::size_t offset = text.find(substring); offset != std::string::npos;
       offset = text.find(substring, offset + 1))
    ++count;
  return count;
}

/// Returns the peak absolute amplitude, from 0 to 1, of a 16-bit WAV file.
float measure_peak_amplitude(const std::filesystem::path& recording_path) {
  const std::string file_contents = read_file(recording_path, 1U << 30U);
  int peak = 0;
  for (std::size_t offset = file_contents.find("data") + 8; offset + 1 < file_contents.size();
       offset += 2) {
    std::int16_t sample = 0;
    std::memcpy(&sample, &file_contents[offset], sizeof sample);
    peak = std::max(peak, std::abs(int{sample}));
  }
  return static_cast<float>(peak) / 32768;
}

void check_single_line_error(const ProcessResult& result, const std::string& expected_message) {
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.standard_error, contains_text(expected_message));
  CHECK(count_occurrences(result.standard_error, "\n") == 1);
}

TEST_CASE("Keyboard and mouse input drives a solo game from the title page to a second run") {
  VirtualDisplay display;
  const TemporaryDirectory directory;
  const auto recording_path = directory.get_path() / "sound.wav";
  const auto audio_config_path = directory.write_file(
      "alsoft.conf",
      "sample-type = int16\noutput-limiter = false\n[wave]\nfile = " + recording_path.string());
  GameWindow game_window(
      display,
      {.arguments = {"--map", directory.write_file("small.tmx", small_map_tmx), "--rules",
                     directory.write_file("short.toml", one_hit_kill_rules), "--seed", "1"},
       .environment = {"ALSOFT_DRIVERS=wave", "ALSOFT_CONF=" + audio_config_path.string()}});
  REQUIRE(game_window.wait_for_page("title"));
  display.run_xdotool({"key", "Return"});
  REQUIRE(game_window.wait_for_page("solo"));
  game_window.resize_window(840, 360);

  // Keep the left mouse button down after it activates "Start", so that the rifle fires from the
  // first tick regardless of test timing.
  game_window.hover_widget("Start");
  display.run_xdotool({"mousedown", "1"});
  REQUIRE(game_window.wait_for_page("cards"));
  display.run_xdotool({"mouseup", "1"});
  CHECK(game_window["cards"] == "0");  // The sum of the player's card levels.
  const std::string paused_elapsed_ticks = game_window["clock"];
  const float initial_page_age = std::stof(game_window["age"]);
  REQUIRE(wait_until([&] { return std::stof(game_window["age"]) > initial_page_age + 0.5F; }));
  CHECK(game_window["clock"] == paused_elapsed_ticks);
  game_window.click_widget("Card 1");
  REQUIRE(wait_until([&] { return game_window["page"] != "cards"; }));
  CHECK(game_window["cards"] == "1");

  REQUIRE(game_window.wait_for_page("cooldown"));  // The results screen.
  const std::string first_run_number = game_window["run"];
  game_window.click_widget("Play again");
  REQUIRE(wait_until([&] {
    return game_window["run"] != first_run_number && game_window["page"] == "in_progress";
  }));
  CHECK(game_window["cards"] == "0");

  const int server_pid = game_window.get_server_pid();
  REQUIRE(server_pid > 0);
  display.run_xdotool({"key", "Escape"});
  REQUIRE(game_window.wait_for_page("pause"));
  game_window.click_widget("Leave");
  REQUIRE(game_window.wait_for_page("question"));  // The confirmation dialog.
  game_window.click_widget("Leave");
  REQUIRE(game_window.wait_for_page("solo"));
  CHECK(has_exited(server_pid));
  display.run_xdotool({"key", "Escape"});
  REQUIRE(game_window.wait_for_page("title"));
  game_window.click_widget("Quit");
  CHECK(game_window.get_process().wait_for_exit().exit_code == 0);
  CHECK(std::filesystem::exists(game_window.get_data_directory() / "player.key"));

  const float peak = measure_peak_amplitude(recording_path);
  CHECK(peak > 0.05F);
  CHECK(peak < 0.99F);
}

TEST_CASE("Keyboard movement in the guest's window is replicated to the host's window") {
  VirtualDisplay display;
  const TemporaryDirectory directory;
  GameWindow host_window(
      display,
      {{"--host", "--port", "0", "--name", "Мира", "--password", "open sesame", "--warmup", "600",
        "--invulnerable", "--map", directory.write_file("small.tmx", small_map_tmx), "--rules",
        directory.write_file("no_waves.toml",
                             "waves = { opening_pack = 0, schedule = { first = 900 } }")}});
  REQUIRE(host_window.wait_for_page("warmup"));
  const int server_pid = host_window.get_server_pid();
  CHECK_THAT(read_proc_file(server_pid, "cmdline"),
             contains_text("fivefold-server") && !contains_text("sesame"));
  const std::string host_log = host_window.get_process().read_standard_error();
  const std::string port =
      std::to_string(std::stoi(host_log.substr(host_log.find(':', host_log.find("join at")) + 1)));
  display.run_xdotool({"key", "v"});
  REQUIRE(host_window.wait_for_page("in_progress"));

  GameWindow guest_window(
      display,
      {{"--connect", " localhost:" + port, "--name", "민지"}, {"ALSOFT_DRIVERS=none"}, {640, 0}});
  REQUIRE(guest_window.wait_for_page("failure"));
  display.run_xdotool({"type", "open sesame\r"});
  REQUIRE(guest_window.wait_for_page("in_progress"));
  CHECK(count_occurrences(guest_window.get_process().read_standard_error(), "no sound device") ==
        1);
  CHECK(count_occurrences(guest_window.get_process().read_standard_error(), "\n") < 5);

  // The host's window draws the guest in teal.
  const auto count_teal_pixels_near = [&](Vec2 pixel_position) {
    return display.count_pixels(Rect::from_center(pixel_position, {16, 24}), 0x19C2B0);
  };
  // "player NAME" is a world position, and "pixel NAME" is the corresponding window position.
  const Vec2 start_position = host_window.read_point("player 민지");
  display.run_xdotool({"keydown", "d"});
  REQUIRE(wait_until([&] { return host_window.read_point("player 민지").x > 2900; }));
  CHECK(host_window.read_point("player 민지").y == Approx(start_position.y).margin(2));
  CHECK(host_window.read_point("pixel 민지").x > host_window.read_point("pixel Мира").x + 150);
  CHECK(
      wait_until([&] { return count_teal_pixels_near(host_window.read_point("pixel 민지")) > 3; }));
  CHECK(count_teal_pixels_near(host_window.read_point("pixel 민지") - Vec2(80, 0)) == 0);

  // During gameplay, the pointer is confined to the guest's window (x >= 640).
  CHECK(wait_until([&] {
    const std::string mouse_location =
        display.run_xdotool({"mousemove", "100", "100", "getmouselocation"});
    return std::stoi(mouse_location.substr(2)) >= 640;
  }));

  // Release D while the guest's window is unfocused, so that it receives no release event. The game
  // must clear its key state on focus loss; otherwise D and A would sum to zero movement.
  host_window.focus_window();
  display.run_xdotool({"keyup", "d"});
  guest_window.focus_window();
  display.run_xdotool({"keydown", "a"});
  CHECK(wait_until([&] { return host_window.read_point("player 민지").x < 2700; }));
  display.run_xdotool({"keyup", "a"});

  host_window.get_process().send_signal(SIGKILL);
  CHECK(wait_until([&] { return has_exited(server_pid); }));
  REQUIRE(guest_window.wait_for_page("failure"));
  guest_window.click_widget("Back to the menu");
  CHECK(guest_window.wait_for_page("title"));
}

TEST_CASE("Joining a server whose key has changed requires the player to trust the new key") {
  VirtualDisplay display;
  std::optional<ServerProcess> server(ServerProcessOptions{.arguments = {"--warmup", "600"}});
  const std::uint16_t port = server->get_port();
  GameWindow game_window(display, {{"--connect", server->get_address()}});
  REQUIRE(game_window.wait_for_page("warmup"));
  server.emplace(ServerProcessOptions{.arguments = {"--warmup", "600"}, .port = port});
  REQUIRE(game_window.wait_for_page("failure"));
  game_window.click_widget("Try again");
  REQUIRE(game_window.wait_for_page("changed key"));
  CHECK(server->query_status().players == 0);
  game_window.click_widget("Trust the new key");
  CHECK(game_window.wait_for_page("warmup"));

  check_single_line_error(
      run_process(
          get_program_path("fivefold"),
          {"--host", "--port", std::to_string(port), "--window", "640x360"},
          {display.get_environment_entry(), "ALSOFT_DRIVERS=null", "FIVEFOLD_BIND=127.0.0.1"}),
      "in use");
}

TEST_CASE("A missing display, invalid option or missing asset produces a single-line error") {
  const TemporaryDirectory directory;
  const std::filesystem::path executable_path = get_program_path("fivefold");
  check_single_line_error(run_process(executable_path, {}, {"DISPLAY="}), "no display");
  check_single_line_error(
      run_process(executable_path, {"--connect", "localhost:99999"}, {"DISPLAY="}), "--connect");
  check_single_line_error(run_process(executable_path, {"--window", "big"}, {"DISPLAY="}),
                          "1280x720");
  check_single_line_error(run_process(executable_path, {"--solo", "--host"}, {"DISPLAY="}),
                          "--solo");

  const VirtualDisplay display({"-noreset"});
  // The suffix ".7" selects an X screen that does not exist.
  check_single_line_error(
      run_process(executable_path, {}, {display.get_environment_entry() + ".7"}), "no display");
  check_single_line_error(
      run_process(executable_path,
                  {"--data-dir", directory.write_file("file", "") / "subdirectory"},
                  {display.get_environment_entry()}),
      "--data-dir");
  // --describe PATH first writes PATH.new. Every write to /dev/full fails as on a full disk.
  std::filesystem::create_symlink("/dev/full", directory.get_path() / "state.new");
  check_single_line_error(
      run_process(executable_path, {"--describe", directory.get_path() / "state"},
                  {display.get_environment_entry(), "ALSOFT_DRIVERS=null"}),
      "No space left on device");
  std::filesystem::create_directory(directory.get_path() / "bin");
  std::filesystem::copy(executable_path, directory.get_path() / "bin");
  check_single_line_error(run_process(directory.get_path() / "bin/fivefold", {},
                                      {display.get_environment_entry(), "ALSOFT_DRIVERS=null"}),
                          "share/fivefold");
}

}  // namespace
}  // namespace fivefold::test
