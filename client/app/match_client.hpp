// Client state for one server session, from launching or connecting until the return to the menus.
#pragma once

#include <optional>
#include <string>

#include "client/app/local_server_process.hpp"
#include "client/input/player_controller.hpp"
#include "client/prediction/client_session.hpp"
#include "client/render/world/world_renderer.hpp"
#include "client/ui/screens/match_screen.hpp"

namespace fivefold::app {

enum class LaunchOrigin : std::uint8_t { menu, command_line };

/// The application's next action. `relaunch` starts a new MatchClient with the same LaunchRequest.
enum class MatchTransition : std::uint8_t { none, return_to_menu, relaunch };

class MatchClient {
 public:
  /// Starts the local server immediately for a solo or hosted match, so that it loads in parallel
  /// with the client's assets.
  MatchClient(ui::LaunchRequest request, LaunchOrigin origin, std::string player_name,
              const ClientOptions& options);

  /// Reads the input devices, updates the session, and draws the world if a frame is available.
  void update_and_draw_world(ui::UiContext& ui, Time now, float frame_seconds);

  /// Draws the match UI, loading screen or error dialog, and handles the player's UI actions.
  MatchTransition draw_interface(ui::UiContext& ui);

  /// Returns null while loading and after an error.
  const Frame* get_frame() const {
    return session_ && !error_ && !session_->get_download_progress() ? session_->get_frame()
                                                                     : nullptr;
  }
  const Camera& get_camera() const { return camera_; }
  bool is_gameplay_input_active() const {
    return get_frame() != nullptr && match_screen_.is_gameplay_input_active();
  }
  const ui::LaunchRequest& get_launch_request() const { return launch_request_; }

 private:
  void connect_to_server();
  InputState read_input_state(const ui::UiContext& ui);
  void check_for_errors();
  MatchTransition draw_error_dialog(ui::UiContext& ui);
  MatchTransition draw_loading_screen(ui::UiContext& ui);
  MatchTransition draw_match_screen(ui::UiContext& ui);

  ui::LaunchRequest launch_request_;
  LaunchOrigin origin_;
  std::string player_name_;
  std::filesystem::path data_directory_;
  // Declared before `session_`, so that the client disconnects before the local server stops.
  std::optional<LocalServerProcess> local_server_;
  std::optional<ClientSession> session_;
  std::optional<ConnectionError> error_;
  std::optional<WorldRenderer> world_renderer_;
  Camera camera_;
  input::PlayerController player_controller_;
  ui::MatchScreen match_screen_;
  float loading_progress_ = 0;
  bool is_warning_dismissed_ = false;
};

}  // namespace fivefold::app
