// The game client's parsed command-line options.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/ui/screens/main_menu.hpp"

namespace fivefold::app {

struct ClientOptions {
  /// An empty `mode` or `map` selects the most recently played one.
  ui::LaunchRequest launch_request;
  bool should_skip_menu = false;
  std::string player_name;  ///< If empty, the name in the settings is used.
  std::optional<Vec2> window_size;
  std::filesystem::path data_directory;
  std::filesystem::path ui_state_path;  ///< The output file of --describe; empty if not given.
  std::vector<std::string> server_arguments;  ///< Forwarded to the local server.
};

}  // namespace fivefold::app
