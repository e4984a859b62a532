// Runs game windows on a virtual X display (Xvfb) and controls them with xdotool.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "shared/core/geometry.hpp"
#include "tests/support/subprocess/process.hpp"

namespace fivefold::test {

class VirtualDisplay {
 public:
  /// Starts Xvfb, or throws std::runtime_error. Unless `xvfb_arguments` contains "-noreset", the X
  /// server resets whenever its last client disconnects, as under xvfb-run.
  explicit VirtualDisplay(const StringList& xvfb_arguments = {});

  std::string get_environment_entry() const { return "DISPLAY=:" + display_number_; }

  /// Runs xdotool and returns its standard output. Throws std::runtime_error if it fails.
  std::string run_xdotool(const StringList& arguments) const;

  /// Returns the id of a game window that no earlier call has returned. Throws std::runtime_error
  /// if there is none.
  std::string find_new_window();

  /// Returns the number of pixels in `area` that approximately match `color` (0xRRGGBB).
  int count_pixels(const Rect& area, std::uint32_t color) const;

 private:
  TemporaryDirectory temporary_directory_;
  TestProcess xvfb_process_;
  std::string display_number_;
  std::set<std::string> known_window_ids_;
};

class GameWindow {
 public:
  struct GameWindowOptions {
    StringList arguments;
    StringList environment;  ///< If empty, selects the null audio driver.
    Vec2 position{};
    std::string bind_address = "127.0.0.1";  ///< For the server of a hosted game.
    std::string settings;                    ///< Additional lines of settings.toml.
  };

  /// Starts the game and blocks until its window is mapped and focused. The game runs at 10 FPS
  /// with the lowest effect detail.
  GameWindow(VirtualDisplay& display, const GameWindowOptions& options);

  /// Returns the value of `key` in the --describe file, or "" if the key is absent.
  std::string operator[](const std::string& key) const;
  /// Parses the value of `key` as "X Y". Throws std::runtime_error if it is absent or malformed.
  Vec2 read_point(const std::string& key) const;

  /// Waits until `page` has been open long enough to accept input. Returns false on timeout.
  bool wait_for_page(const std::string& page) const;

  /// Waits until the game has processed the input that was sent so far.
  void wait_for_frames() const;

  void focus_window() const { display_.run_xdotool({"windowfocus", "--sync", window_id_}); }
  void resize_window(int width, int height) const;
  void hover_widget(const std::string& widget_id) const;
  void click_widget(const std::string& widget_id) const;

  TestProcess& get_process() { return process_; }
  /// Returns the default data directory, which the game derives from HOME.
  std::filesystem::path get_data_directory() const {
    return home_directory_ / ".local/share/fivefold";
  }
  /// Returns the process id of the game's local server, or 0 if it has none.
  int get_server_pid() const;

 private:
  /// Writes the settings file and returns the game's environment variables.
  StringList prepare_environment(const GameWindowOptions& options) const;

  VirtualDisplay& display_;
  TemporaryDirectory temporary_directory_;
  std::filesystem::path home_directory_ = temporary_directory_.get_path() / "дом 민지";
  std::filesystem::path describe_file_path_ = temporary_directory_.get_path() / "screen.tsv";
  TestProcess process_;
  std::string window_id_;
};

}  // namespace fivefold::test
