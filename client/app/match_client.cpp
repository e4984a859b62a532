#include "client/app/match_client.hpp"

#include <format>

#include <spdlog/spdlog.h>

#include "client/ui/screens/dialogs.hpp"
#include "client/ui/toolkit/shapes.hpp"
#include "shared/core/error.hpp"
#include "shared/core/text.hpp"

namespace fivefold::app {

MatchClient::MatchClient(ui::LaunchRequest request, LaunchOrigin origin, std::string player_name,
                         const ClientOptions& options)
    : launch_request_(std::move(request)),
      origin_(origin),
      player_name_(std::move(player_name)),
      data_directory_(options.data_directory) {
  if (launch_request_.kind != ui::LaunchKind::join)
    local_server_.emplace(launch_request_, player_name_, options);
}

void MatchClient::update_and_draw_world(ui::UiContext& ui, Time now, float frame_seconds) {
  if (!session_ && !error_) connect_to_server();
  if (session_) session_->update_session(now, read_input_state(ui));
  if (!error_) check_for_errors();
  const Frame* frame = get_frame();
  if (frame == nullptr) return;

  const ui::ClientSettings& settings = ui.settings;
  if (!world_renderer_) {
    world_renderer_.emplace(ui.canvas.get_atlas());
    session_->send_command(command::SetReady{});
    if (!local_server_)
      ui.settings.add_recent_server(std::string(trim_whitespace(launch_request_.address)));
  }
  camera_.update_view(*frame, ui.canvas.get_window_size(), player_controller_.get_aim_offset(),
                      static_cast<float>(settings.screen_shake_percent) / 100, frame_seconds);
  const WorldRenderOptions options{
      static_cast<EffectLevel>(settings.effect_detail_level - 1),
      settings.should_show_damage_numbers,
      static_cast<float>(settings.teammate_effect_opacity_percent) / 100};
  std::optional<LockOnMarker> lock_on_marker;
  if (const auto& target = player_controller_.get_locked_target())
    lock_on_marker = {target->position, target->radius};
  world_renderer_->draw_world(ui.canvas, *frame, camera_, options, lock_on_marker, frame_seconds);
}

void MatchClient::connect_to_server() {
  JoinOptions join_options{launch_request_.address, player_name_, launch_request_.password};
  if (local_server_) {
    if (!local_server_->get_status()) return;
    const protocol::HostingStatus& status = *local_server_->get_status();
    // Join only after the warning is dismissed, so that the run does not start behind it.
    if (!status.storage_warning.empty() && !is_warning_dismissed_) return;
    join_options.address = local_server_->make_loopback_invite();
    if (launch_request_.kind == ui::LaunchKind::host && !status.lan_address.empty())
      spdlog::info("hosting; players on the local network can join at {}", status.lan_address);
  } else {
    join_options.known_servers_file = data_directory_ / "known-servers";
  }
  try {
    join_options.identity = net::Identity::load_or_create(data_directory_ / "player.key");
    session_.emplace(std::move(join_options));
  } catch (const UserError& error) {
    error_ = ConnectionError::from_user_error(ConnectionErrorKind::rejected, error);
    spdlog::error("{}", error_->message);
  }
}

InputState MatchClient::read_input_state(const ui::UiContext& ui) {
  const Frame* frame = get_frame();
  if (frame == nullptr) return {};
  if (!match_screen_.is_gameplay_input_active())
    return player_controller_.compute_idle_input(*frame);
  const ui::ClientSettings& settings = ui.settings;
  return player_controller_.compute_input(
      ui.devices, settings.bindings, {settings.is_auto_aim_enabled, settings.is_auto_fire_enabled},
      *frame, camera_.to_world(ui.devices.get_pointer_position()));
}

void MatchClient::check_for_errors() {
  if (local_server_) error_ = local_server_->poll_process();
  // Exit with an error after a command-line launch, because a script cannot dismiss a dialog.
  if (error_ && error_->kind == ConnectionErrorKind::rejected &&
      origin_ == LaunchOrigin::command_line) {
    throw UserError("{}{}{}", error_->message, error_->hint.empty() ? "" : " ", error_->hint);
  }
  if (!error_ && session_ && session_->get_state() == ConnectionState::ended)
    error_ = session_->get_error();
  if (error_) spdlog::error("{} {}", error_->message, error_->hint);
}

MatchTransition MatchClient::draw_interface(ui::UiContext& ui) {
  if (error_) return draw_error_dialog(ui);
  if (!session_ && local_server_ && local_server_->get_status() &&
      !local_server_->get_status()->storage_warning.empty()) {
    is_warning_dismissed_ =
        ui::draw_message_dialog(ui, "Saved records", local_server_->get_status()->storage_warning);
    return MatchTransition::none;
  }
  return get_frame() != nullptr ? draw_match_screen(ui) : draw_loading_screen(ui);
}

MatchTransition MatchClient::draw_error_dialog(ui::UiContext& ui) {
  switch (ui::draw_error_dialog(ui, *error_, launch_request_.password)) {
    case ui::ErrorDialogChoice::back:
      return MatchTransition::return_to_menu;
    case ui::ErrorDialogChoice::retry:
      return MatchTransition::relaunch;
    case ui::ErrorDialogChoice::trust_key:
      session_->trust_new_key();
      error_.reset();
      break;
    case ui::ErrorDialogChoice::none:
      break;
  }
  return MatchTransition::none;
}

MatchTransition MatchClient::draw_loading_screen(ui::UiContext& ui) {
  ui.open_page("loading");
  ui::draw_dim_overlay(ui.canvas, ui.get_size(), 0.6F);
  std::string status_text = "Starting the server";
  float target_progress = 0.1F;
  if (const auto fraction = session_ ? session_->get_download_progress() : std::nullopt) {
    status_text = std::format("Downloading the arena: {:.0f}%", *fraction * 100);
    target_progress = std::lerp(0.2F, 1.0F, *fraction);
  } else if (session_ && session_->get_current_match() != nullptr) {
    status_text = "Entering " + session_->get_current_match()->description.arena.name;
    target_progress = 1;
  } else if (session_) {
    status_text =
        local_server_
            ? "Joining"
            : "Connecting to " + sanitize_text(ui::format_server_label(launch_request_.address),
                                               ui::max_address_length);
    target_progress = 0.2F;
  }
  loading_progress_ =
      std::lerp(loading_progress_, target_progress, std::min(1.0F, ui.get_frame_seconds() * 6));
  return ui::draw_loading_screen(ui, "Loading", status_text, loading_progress_)
             ? MatchTransition::return_to_menu
             : MatchTransition::none;
}

MatchTransition MatchClient::draw_match_screen(ui::UiContext& ui) {
  for (protocol::ChatMessage& line : session_->take_chat_messages())
    match_screen_.add_chat_message(std::move(line));
  const JoinedMatch& match = *session_->get_current_match();
  const bool is_host = launch_request_.kind == ui::LaunchKind::host;
  ui::MatchScreenRequests screen_requests = match_screen_.draw_screen(
      ui, {*get_frame(), camera_, match.join_accepted.server_name, match.description,
           session_->get_match_results(), player_controller_.get_aim_offset(),
           session_->get_statistics(), session_->get_state() == ConnectionState::reconnecting,
           is_host ? &*local_server_->get_status() : nullptr});
  for (const PlayerCommand& command : screen_requests.commands) session_->send_command(command);
  if (!screen_requests.chat_message.empty())
    session_->send_chat_message(std::move(screen_requests.chat_message));
  if (screen_requests.should_restart) return MatchTransition::relaunch;
  return screen_requests.should_leave ? MatchTransition::return_to_menu : MatchTransition::none;
}

}  // namespace fivefold::app
