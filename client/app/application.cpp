#include "client/app/application.hpp"

#include <format>
#include <future>
#include <utility>

#include <spdlog/spdlog.h>

#include "client/app/settings_file.hpp"
#include "client/app/ui_state_dump.hpp"
#include "client/app/window.hpp"
#include "client/audio/audio_system.hpp"
#include "client/render/canvas/render_backend.hpp"
#include "client/ui/screens/dialogs.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"
#include "shared/net/network_interfaces.hpp"
#include "shared/platform/platform.hpp"

namespace fivefold::app {
namespace {

/// Caps the animation time step, so that animations do not jump after a stall.
constexpr float max_frame_seconds = 0.25F;

/// Assets that load on a background thread while the window opens.
struct ClientAssets {
  Canvas canvas;
  ui::ArenaCatalog catalog;
};

class Application {
 public:
  explicit Application(const ClientOptions& options);
  void run_main_loop();

 private:
  /// Handles the pending window events. Returns false if the window was closed or a stop signal was
  /// received.
  bool poll_window() { return window_.poll_events(device_state_) && !is_stop_requested(); }
  /// Shows a progress bar until the assets have loaded. Returns nullptr if the player quits first.
  std::unique_ptr<ClientAssets> wait_for_assets();
  void start_match(const ui::LaunchRequest& request, LaunchOrigin origin = LaunchOrigin::menu);
  void draw_interface(ui::UiContext& ui, ui::MainMenu& main_menu, Time now);
  void handle_hotkeys_and_apply_settings(const ui::UiContext& ui);
  void play_sounds(const ui::UiContext& ui);
  void save_changed_settings();

  const ClientOptions& options_;
  std::future<std::unique_ptr<ClientAssets>> assets_future_ =
      std::async(std::launch::async, [] { return std::make_unique<ClientAssets>(); });
  std::filesystem::path settings_path_ = options_.data_directory / "settings.toml";
  const LoadedSettings loaded_settings_ = load_settings(settings_path_);
  ui::ClientSettings settings_ = loaded_settings_.settings;
  /// The value of `settings_` at startup or at the last save attempt, for detecting changes.
  ui::ClientSettings previous_settings_;
  std::string settings_warning_ = loaded_settings_.warning;
  input::InputDeviceState device_state_;
  ApplicationWindow window_{options_.window_size, settings_.is_fullscreen && !options_.window_size};
  AudioSystem audio_;
  std::optional<MatchClient> match_client_;
};

Application::Application(const ClientOptions& options) : options_(options) {
  if (!settings_warning_.empty()) spdlog::warn("{}", sanitize_text(settings_warning_, 1000));
  // Command-line overrides apply to this session. They are saved only if a setting is also changed
  // in the game.
  if (!options.player_name.empty()) settings_.player_name = options.player_name;
  if (options.window_size) settings_.is_fullscreen = false;
  previous_settings_ = settings_;
}

void Application::run_main_loop() {
  ui::LaunchRequest initial_request = options_.launch_request;
  const bool is_solo = options_.should_skip_menu && initial_request.kind == ui::LaunchKind::solo;
  if (initial_request.mode.empty()) initial_request.mode = ui::get_default_mode(settings_, is_solo);
  if (initial_request.map.empty()) initial_request.map = settings_.map;
  if (options_.should_skip_menu) {
    start_match(initial_request, LaunchOrigin::command_line);
    // The password was given for that server only.
    initial_request.password.clear();
  }
  const std::unique_ptr<ClientAssets> assets = wait_for_assets();
  if (!assets) return;

  Canvas& canvas = assets->canvas;
  RenderBackend render_backend;
  const std::vector<net::IpAddress> addresses = net::list_reachable_addresses();
  ui::MainMenu main_menu(std::move(assets->catalog),
                         addresses.empty() ? "" : net::format_ip(addresses.front()),
                         initial_request);
  ui::UiContext ui(canvas, device_state_, settings_);
  ui.clipboard = {read_clipboard, write_clipboard};
  const Time start_time = Clock::now();
  for (Time previous_frame_time = start_time; poll_window() && !main_menu.is_quit_requested();) {
    const Time now = Clock::now();
    const float frame_seconds = std::min(
        std::chrono::duration<float>(now - std::exchange(previous_frame_time, now)).count(),
        max_frame_seconds);
    canvas.begin_frame(window_.get_size());
    if (match_client_) match_client_->update_and_draw_world(ui, now, frame_seconds);
    if (!match_client_ || match_client_->get_frame() == nullptr)
      draw_menu_background(canvas, std::chrono::duration<double>(now - start_time).count());
    ui.run_frame(frame_seconds, [&] { draw_interface(ui, main_menu, now); });
    play_sounds(ui);
    render_backend.submit_frame(canvas, window_.get_render_target());
    window_.present_frame(settings_.max_fps);
    if (!options_.ui_state_path.empty())
      write_ui_state(options_.ui_state_path, ui, match_client_ ? &*match_client_ : nullptr);
    handle_hotkeys_and_apply_settings(ui);
  }
  save_changed_settings();
}

std::unique_ptr<ClientAssets> Application::wait_for_assets() {
  constexpr auto poll_interval = std::chrono::milliseconds(30);
  for (float progress = 0.1F; assets_future_.wait_for(poll_interval) != std::future_status::ready;
       progress = std::lerp(progress, 1.0F, 0.1F)) {
    if (!poll_window()) return nullptr;
    window_.draw_progress_bar(progress);
    window_.present_frame(settings_.max_fps);
  }
  return assets_future_.get();
}

void Application::start_match(const ui::LaunchRequest& request, LaunchOrigin origin) {
  const std::string player_name = sanitize_text(settings_.player_name, max_player_name_length);
  match_client_.emplace(request, origin,
                        player_name.empty() ? ui::ClientSettings{}.player_name : player_name,
                        options_);
}

void Application::draw_interface(ui::UiContext& ui, ui::MainMenu& main_menu, Time now) {
  if (match_client_) {
    const MatchTransition transition = match_client_->draw_interface(ui);
    if (transition == MatchTransition::relaunch)
      start_match(ui::LaunchRequest(match_client_->get_launch_request()));
    if (transition == MatchTransition::return_to_menu) match_client_.reset();
  } else if (!settings_warning_.empty()) {
    if (ui::draw_message_dialog(ui, "Settings", settings_warning_)) settings_warning_.clear();
  } else if (const std::optional<ui::LaunchRequest> request = main_menu.draw_menu(ui, now)) {
    start_match(*request);
  }
}

void Application::handle_hotkeys_and_apply_settings(const ui::UiContext& ui) {
  if (ui.was_action_pressed(input::InputAction::fullscreen))
    settings_.is_fullscreen = !settings_.is_fullscreen;
  if (ui.was_action_pressed(input::InputAction::network_statistics))
    settings_.should_show_network_overlay = !settings_.should_show_network_overlay;
  window_.set_fullscreen(settings_.is_fullscreen, device_state_);
  const bool is_gameplay_input_active = match_client_ && match_client_->is_gameplay_input_active();
  window_.set_cursor_visible(!is_gameplay_input_active && !device_state_.is_gamepad_active());
  window_.set_cursor_confined(is_gameplay_input_active && settings_.should_confine_mouse &&
                              device_state_.has_focus());
  // Saving blocks on disk I/O, so save only in the first frame of a UI page, and never during
  // gameplay.
  if (!is_gameplay_input_active && ui.get_page_age_seconds() == 0) save_changed_settings();
}

void Application::play_sounds(const ui::UiContext& ui) {
  const auto to_fraction = [](int percent) { return static_cast<float>(percent) / 100; };
  audio_.set_volumes({to_fraction(settings_.master_volume), to_fraction(settings_.effects_volume),
                      to_fraction(settings_.music_volume)});
  audio_.update_audio(match_client_ ? match_client_->get_frame() : nullptr);
  for (const UiSound ui_sound : ui.get_sounds()) audio_.play_ui_sound(ui_sound);
}

void Application::save_changed_settings() {
  if (settings_ == previous_settings_) return;
  previous_settings_ = settings_;
  try {
    save_settings(settings_path_, settings_);
  } catch (const UserError& error) {
    spdlog::warn("{}", error.what());
    settings_warning_ = std::format("Your settings were not saved. {}", error.what());
  }
}

}  // namespace

void run_application(const ClientOptions& options) {
  const auto display = open_display_connection();
  std::error_code error_code;
  std::filesystem::create_directories(options.data_directory, error_code);
  if (error_code)
    throw UserError("cannot create the data directory {} ({})", options.data_directory.string(),
                    error_code.message())
        .with_hint("choose another directory with --data-dir");
  install_stop_signal_handlers();
  Application(options).run_main_loop();
}

}  // namespace fivefold::app
