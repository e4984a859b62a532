#include "tests/support/virtual_display/virtual_display.hpp"

#include <format>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "shared/core/text.hpp"
#include "shared/platform/file_io.hpp"
#include "shared/platform/file_update.hpp"

namespace fivefold::test {
namespace {

constexpr int screen_width = 1280;
constexpr int screen_height = 480;

StringList concatenate_arguments(StringList arguments, const StringList& additional_arguments) {
  arguments.append_range(additional_arguments);
  return arguments;
}

}  // namespace

VirtualDisplay::VirtualDisplay(const StringList& xvfb_arguments)
    : xvfb_process_("Xvfb",
                    concatenate_arguments(xvfb_arguments,
                                          {"-displayfd", "1", "-nolisten", "tcp", "-fbdir",
                                           temporary_directory_.get_path(), "-screen", "0",
                                           std::format("{}x{}x24", screen_width, screen_height)})) {
  wait_until([&] {
    return xvfb_process_.read_standard_output().ends_with('\n') || !xvfb_process_.is_running();
  });
  display_number_ = trim_whitespace(xvfb_process_.read_standard_output());
  if (display_number_.empty())
    throw std::runtime_error("Xvfb reported no display number (check that xvfb is installed): " +
                             xvfb_process_.read_standard_error());
}

std::string VirtualDisplay::run_xdotool(const StringList& arguments) const {
  const ProcessResult result = run_process("xdotool", arguments, {get_environment_entry()});
  if (result.exit_code != 0)
    throw std::runtime_error(
        std::format("xdotool exited with code {} (check that it is installed): {}",
                    result.exit_code, result.standard_error));
  return result.standard_output;
}

std::string VirtualDisplay::find_new_window() {
  std::istringstream window_ids(run_xdotool({"search", "--onlyvisible", "--name", "^Fivefold$"}));
  for (std::string window_id; window_ids >> window_id;) {
    if (known_window_ids_.insert(window_id).second) return window_id;
  }
  throw std::runtime_error("xdotool found no new visible window named 'Fivefold'");
}

int VirtualDisplay::count_pixels(const Rect& area, std::uint32_t color) const {
  // The framebuffer is an XWD file that ends with the pixels in row-major order, as 32-bit BGRX.
  constexpr std::size_t screen_bytes = std::size_t{screen_width} * screen_height * 4;
  const std::string file_contents =
      read_file(temporary_directory_.get_path() / "Xvfb_screen0", 2 * screen_bytes);
  const std::string_view pixels =
      std::string_view(file_contents).substr(file_contents.size() - screen_bytes);
  int pixel_count = 0;
  for (std::size_t pixel_index = 0; pixel_index < pixels.size() / 4; ++pixel_index) {
    const std::size_t row = pixel_index / screen_width;
    if (!area.contains(Vec2(pixel_index % screen_width, row))) continue;
    int color_distance = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      color_distance += std::abs(static_cast<std::uint8_t>(pixels[pixel_index * 4 + channel]) -
                                 static_cast<std::uint8_t>(color >> (8 * channel)));
    }
    if (color_distance < 90) ++pixel_count;
  }
  return pixel_count;
}

GameWindow::GameWindow(VirtualDisplay& display, const GameWindowOptions& options)
    : display_(display),
      process_(get_program_path("fivefold"),
               concatenate_arguments({"--window", "640x360", "--describe", describe_file_path_},
                                     options.arguments),
               prepare_environment(options)) {
  wait_until([&] { return !(*this)["page"].empty() || !process_.is_running(); });
  if (!process_.is_running())
    throw std::runtime_error("fivefold exited during startup: " + process_.read_standard_error());
  window_id_ = display.find_new_window();
  display.run_xdotool({"windowmove", window_id_, std::format("{}", options.position.x),
                       std::format("{}", options.position.y)});
  focus_window();
}

StringList GameWindow::prepare_environment(const GameWindowOptions& options) const {
  std::filesystem::create_directories(get_data_directory());
  write_file_atomically(get_data_directory() / "settings.toml",
                        "format = 1\nframe_limit = 10\ndetail = 1\n" + options.settings);
  return concatenate_arguments(
      {display_.get_environment_entry(), "HOME=" + home_directory_.string(),
       "XDG_DATA_HOME=", "FIVEFOLD_BIND=" + options.bind_address},
      options.environment.empty() ? StringList{"ALSOFT_DRIVERS=null"} : options.environment);
}

std::string GameWindow::operator[](const std::string& key) const {
  std::ifstream file(describe_file_path_);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key + "\t")) return line.substr(key.size() + 1);
  }
  return "";
}

Vec2 GameWindow::read_point(const std::string& key) const {
  Vec2 point{};
  if (!(std::istringstream((*this)[key]) >> point.x >> point.y)) {
    throw std::runtime_error(std::format("page '{}' has no point for the --describe key '{}': {}",
                                         (*this)["page"], key, process_.read_standard_error()));
  }
  return point;
}

bool GameWindow::wait_for_page(const std::string& page) const {
  return wait_until([&] { return (*this)["page"] == page && std::stof((*this)["age"]) > 0.6F; });
}

void GameWindow::wait_for_frames() const {
  // The frame in progress may have read its input already.
  for (int frame = 0; frame < 2; ++frame)
    wait_until([&, age = (*this)["age"]] { return (*this)["age"] != age; });
}

void GameWindow::resize_window(int width, int height) const {
  display_.run_xdotool({"windowsize", window_id_, std::to_string(width), std::to_string(height)});
  if (!wait_until([&] { return read_point("window") == Vec2(width, height); }))
    throw std::runtime_error(std::format(
        "timed out waiting for the game to report a window size of {}x{}", width, height));
}

void GameWindow::hover_widget(const std::string& widget_id) const {
  const Vec2 position = read_point("widget " + widget_id);
  display_.run_xdotool({"mousemove", "--window", window_id_, std::format("{}", position.x),
                        std::format("{}", position.y)});
}

void GameWindow::click_widget(const std::string& widget_id) const {
  hover_widget(widget_id);
  display_.run_xdotool({"click", "1"});
}

int GameWindow::get_server_pid() const {
  int child_pid = 0;
  std::ifstream(std::format("/proc/{0}/task/{0}/children", process_.get_pid())) >> child_pid;
  return child_pid;
}

}  // namespace fivefold::test
