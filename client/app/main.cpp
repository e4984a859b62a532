// fivefold: the game client's entry point and command-line options.
#include <sstream>

#include "client/app/application.hpp"
#include "shared/core/text.hpp"
#include "shared/net/invite.hpp"
#include "shared/platform/command_line.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::app {
namespace {

using ui::LaunchKind;

Vec2 parse_window_size(const std::string& text) {
  constexpr int min_dimension = 320;
  constexpr int max_dimension = 16384;
  int width = 0;
  int height = 0;
  char separator = 0;
  std::istringstream stream(text);
  if (!(stream >> width >> separator >> height) || !stream.eof() ||
      (separator != 'x' && separator != 'X') || std::min(width, height) < min_dimension ||
      std::max(width, height) > max_dimension) {
    throw UserError(
        "--window: expected WIDTHxHEIGHT, such as 1280x720, with each dimension from {} to {}, got "
        "'{}'",
        min_dimension, max_dimension, text);
  }
  return {width, height};
}

/// Adds the options that are forwarded to the local server. Only the server validates them, so both
/// programs accept the same values and report the same errors.
void add_server_options(CLI::App& app, ClientOptions& options) {
  const std::string group = "Solo and hosted games";
  app.add_option("--mode", options.launch_request.mode, "Game mode: survival, classic or versus")
      ->group(group);
  app.add_option("--map", options.launch_request.map, "Bundled arena name or .tmx file path")
      ->group(group);
  app.add_option("--port", options.launch_request.port, "UDP port to listen on")
      ->group(group)
      ->capture_default_str();
  const auto add_forwarded_option = [&](const std::string& name, const std::string& help) {
    const auto append_argument = [&options, name](const std::string& value) {
      options.server_arguments.insert(options.server_arguments.end(), {name, value});
    };
    app.add_option_function<std::string>(name, append_argument, help)->group(group);
  };
  add_forwarded_option("--rules", "TOML file that overrides the mode's rules");
  add_forwarded_option("--seed", "Random seed, for a reproducible run");
  add_forwarded_option("--warmup", "Seconds to wait for other players to join");
  add_forwarded_option("--start-at", "Practice: initial match time in seconds");
  add_forwarded_option("--hold-enemies", "Practice: number of enemies to keep alive");
  app.add_flag_callback(
         "--invulnerable", [&] { options.server_arguments.emplace_back("--invulnerable"); },
         "Practice: players take no damage")
      ->group(group);
}

std::optional<ClientOptions> parse_options(int argc, const char* const* argv) {
  ClientOptions options;
  CLI::App app("A top-down co-op survivor game. Without options, opens the main menu.", "fivefold");
  auto* connect_option =
      app.add_option("--connect", options.launch_request.address, "Join this server")
          ->type_name("HOST[:PORT]|INVITE");
  auto* solo_flag = app.add_flag("--solo")
                        ->description("Play alone, on a private server")
                        ->excludes(connect_option);
  auto* host_flag = app.add_flag("--host")
                        ->description("Start a server that other players can join")
                        ->excludes(connect_option, solo_flag);
  auto* invite_option =
      app.add_option("invite", options.launch_request.address, "Join with this fivefold:// link")
          ->excludes(connect_option, solo_flag, host_flag);
  app.add_flag("--internet", options.launch_request.is_internet_access_enabled,
               "With --host: map the port on the router, and require the invite or the password")
      ->needs(host_flag);
  app.add_option("--name", options.player_name, "Player name");
  app.add_option("--password", options.launch_request.password,
                 "Password of the server to join or host");
  app.add_option_function<std::string>(
         "--window",
         [&](const std::string& text) { options.window_size = parse_window_size(text); },
         "Open a window of this size")
      ->type_name("WxH");
  app.add_option("--data-dir", options.data_directory,
                 "Directory for settings, keys and match records")
      ->type_name("DIRECTORY");
  app.add_option("--describe", options.ui_state_path,
                 "Write the UI state to this file every frame, for scripts")
      ->type_name("FILE");
  add_server_options(app, options);
  if (!parse_command_line(app, argc, argv)) return std::nullopt;

  if (options.data_directory.empty()) options.data_directory = get_user_data_directory();
  options.player_name = sanitize_text(options.player_name, max_player_name_length);
  options.should_skip_menu = *connect_option || *invite_option || *solo_flag || *host_flag;
  if (*host_flag) options.launch_request.kind = LaunchKind::host;
  if (*connect_option || *invite_option) options.launch_request.kind = LaunchKind::join;
  // A desktop that opens a link shows no error output, so the window reports a damaged INVITE.
  if (*invite_option && !net::contains_invite(options.launch_request.address))
    throw UserError("unknown argument '{}'", options.launch_request.address)
        .with_hint("use --connect for an address, or see --help");
  if (*connect_option) {
    try {
      net::parse_server_target(options.launch_request.address);
    } catch (const UserError& error) {
      throw error.with_location("--connect");
    }
  }
  return options;
}

}  // namespace
}  // namespace fivefold::app

int main(int argc, char** argv) {
  using namespace fivefold;
  return run_program("fivefold", [&] {
    if (const auto options = app::parse_options(argc, argv)) app::run_application(*options);
    return 0;
  });
}
