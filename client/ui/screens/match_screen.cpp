#include "client/ui/screens/match_screen.hpp"

#include <utility>

#include "client/ui/hud/world_indicators.hpp"
#include "client/ui/screens/dialogs.hpp"
#include "client/ui/screens/pause_menu.hpp"
#include "client/ui/screens/player_list.hpp"
#include "client/ui/screens/results_screen.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

using input::InputAction;

/// A sound plays once per second during this many final seconds of a countdown.
constexpr int audible_countdown_seconds = 5;
constexpr auto connection_warning_delay = std::chrono::seconds(1);

bool is_paused_for_card_offer(const MatchScreenModel& model) {
  return model.description.is_private_solo && model.frame.match.phase == MatchPhase::in_progress &&
         !model.frame.local_player.offer.cards.empty();
}

Rect get_chat_area(const UiContext& ui, const MatchScreenModel& model) {
  // The results cover the default chat area, so move the chat down to the area of the player status
  // bar, which the results screen does not draw.
  const bool is_results_screen = model.frame.match.phase == MatchPhase::cooldown;
  return make_rect(20, ui.get_size().y - (is_results_screen ? 56.0F : 184.0F),
                   is_results_screen ? 400 : 520, 44);
}

/// Returns a warning if leaving would end a run or disconnect other players, otherwise "". Leaving
/// a remote server does neither.
std::string_view get_leave_warning(const MatchScreenModel& model) {
  if (model.hosting_status != nullptr && model.frame.players.size() > 1)
    return "You are the host: the game ends for everyone.";
  const bool is_local_server = model.description.is_private_solo || model.hosting_status != nullptr;
  return is_local_server && model.frame.match.phase == MatchPhase::in_progress
             ? "This run ends here."
             : "";
}

}  // namespace

MatchScreenRequests MatchScreen::draw_screen(UiContext& ui, const MatchScreenModel& model) {
  update_state(ui, model);
  draw_match_phase(ui, model);
  chat_panel_.draw_log(ui, model.frame.local_player.id, overlay_ == MatchOverlay::chat,
                       get_chat_area(ui, model));
  if (ui.settings.should_show_network_overlay)
    hud_.draw_network_overlay(ui, model.frame, model.connection_statistics);
  if (is_overlay_visible_) {
    draw_overlay(ui, model);
  } else {
    if (ui.devices.is_down(ui.settings.bindings[InputAction::scoreboard]))
      draw_scoreboard(ui, model.frame, model.description);
    if (model.connection_statistics.time_since_last_packet > connection_warning_delay)
      draw_prompt(ui.canvas, ui.get_center() - Vec2(0, 140), "", "Waiting for the server…",
                  theme::warning);
    open_requested_overlay(ui, model);
  }
  if (is_gameplay_input_active_) draw_crosshair(ui, model.frame, model.camera, model.aim_offset);

  const bool should_pause =
      model.description.is_private_solo && overlay_ != MatchOverlay::none && !model.is_reconnecting;
  if (std::exchange(is_pause_requested_, should_pause) != should_pause)
    queue_command(command::SetPaused{should_pause});
  return std::exchange(requests_, {});
}

void MatchScreen::update_state(UiContext& ui, const MatchScreenModel& model) {
  const MatchState& match = model.frame.match;
  card_offer_panel_.update_offer(model.frame, ui.get_frame_seconds());
  announcements_.update_announcements(model.frame, ui.get_frame_seconds());
  statistics_chart_.record_frame(model.frame);
  chat_panel_.report_joins_and_leaves(model.frame.profiles);
  phase_age_seconds_ = std::exchange(phase_, match.phase) == match.phase
                           ? phase_age_seconds_ + ui.get_frame_seconds()
                           : 0;
  const bool has_window_focus = ui.devices.has_focus();
  if (std::exchange(has_window_focus_, has_window_focus) != has_window_focus)
    has_pending_focus_loss_ = !has_window_focus;
  const bool has_countdown =
      match.phase == MatchPhase::warmup || match.phase == MatchPhase::cooldown;
  const int remaining_seconds = has_countdown ? ceil_to_seconds(match.countdown_ticks) : 0;
  if (std::exchange(countdown_seconds_, remaining_seconds) != remaining_seconds &&
      remaining_seconds > 0 && remaining_seconds <= audible_countdown_seconds)
    ui.play_sound(UiSound::countdown);

  if (model.hosting_status != nullptr && is_hosted_on_internet(*model.hosting_status) &&
      !std::exchange(has_shown_invite_dialog_, true))
    overlay_ = MatchOverlay::invite;
  is_overlay_visible_ = overlay_ != MatchOverlay::none || model.is_reconnecting;
  const bool is_offer_modal = is_paused_for_card_offer(model);
  is_gameplay_input_active_ =
      !is_overlay_visible_ && !is_offer_modal &&
      (match.phase == MatchPhase::warmup || match.phase == MatchPhase::in_progress);
  if (!is_overlay_visible_) ui.open_page(is_offer_modal ? "cards" : get_name(match.phase));
}

void MatchScreen::draw_match_phase(UiContext& ui, const MatchScreenModel& model) {
  const auto draw_transition = [&](const Announcement& announcement) {
    draw_dim_overlay(ui.canvas, ui.get_size(), 0.82F);
    draw_banner(ui, announcement, ui.get_center().y, 56);
  };
  switch (model.frame.match.phase) {
    case MatchPhase::entering_map:
      draw_transition({to_upper_ascii(model.description.arena.name),
                       capitalize_first(model.description.mode), theme::highlight});
      break;
    case MatchPhase::warmup:
      if (model.description.is_private_solo) break;
      draw_warmup(ui, model);
      break;
    case MatchPhase::in_progress:
      draw_gameplay(ui, model);
      break;
    case MatchPhase::post_match:
    case MatchPhase::cooldown:
      draw_outcome_or_results(ui, model);
      break;
    case MatchPhase::leaving_map:
      draw_transition({"NEW RUN", "Every level, card and weapon starts afresh", theme::highlight});
      break;
    case MatchPhase::aborted:
      draw_transition({"RUN ABANDONED", "A new one is about to start", theme::warning});
      break;
  }
}

void MatchScreen::draw_warmup(UiContext& ui, const MatchScreenModel& model) {
  const bool is_host = model.hosting_status != nullptr;
  const Rect footer_area = draw_lobby(ui, model.frame, model.server_name, model.description,
                                      is_host ? InviteDialog::summary_height : 0);
  if (is_host)
    invite_dialog_.draw_summary(ui, *model.hosting_status, footer_area, is_gameplay_input_active_);
  if (is_gameplay_input_active_ && ui.was_action_pressed(InputAction::vote))
    queue_command(command::VoteToStart{});
}

void MatchScreen::draw_gameplay(UiContext& ui, const MatchScreenModel& model) {
  const Frame& frame = model.frame;
  const Vec2 offer_bottom_right =
      hud_.draw_hud(ui, frame, model.camera, CardOfferPanel::compact_size.x);
  if (is_paused_for_card_offer(model)) {
    if (!is_overlay_visible_) queue_command(card_offer_panel_.draw_large_offer(ui, frame));
    card_offer_panel_.draw_pick_animation(ui);
    return;
  }
  const bool has_offer = !frame.local_player.offer.cards.empty();
  if (has_offer)
    queue_command(card_offer_panel_.draw_compact_offer(ui, frame, offer_bottom_right,
                                                       is_gameplay_input_active_));
  card_offer_panel_.draw_pick_animation(ui);
  announcements_.draw_announcement(ui, model.camera);
  announcements_.draw_death_notice(ui, frame);
  if (frame.match.is_paused && !model.description.is_private_solo) {
    draw_banner(ui, {"PAUSED", "The server has paused the match", theme::highlight},
                ui.get_center().y - 220, 56);
  }
  if (!is_gameplay_input_active_) return;
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (local_player != nullptr && local_player->state == CharacterState::dead) {
    if (ui.was_action_pressed(InputAction::interact)) queue_command(command::SpectateNext{});
  } else if (ui.settings.should_show_hints) {
    tutorial_hints_.draw_current_hint(
        ui, frame, offer_bottom_right.x - (has_offer ? CardOfferPanel::compact_size.x + 12 : 0));
  }
}

void MatchScreen::draw_outcome_or_results(UiContext& ui, const MatchScreenModel& model) {
  if (is_overlay_visible_ && (overlay_ != MatchOverlay::chat || model.is_reconnecting)) return;
  if (model.frame.match.phase == MatchPhase::post_match || !model.match_results) {
    draw_dim_overlay(ui.canvas, ui.get_size(), 0.5F * ease_out(phase_age_seconds_, 3));
    const auto opacity_scope = ui.canvas.push_transform({}, ease_out(phase_age_seconds_, 0.8F));
    draw_banner(ui,
                make_outcome_announcement(
                    model.frame, model.match_results ? &model.match_results->results : nullptr),
                ui.get_center().y - 200, 96);
    return;
  }
  draw_results(ui, model.frame, *model.match_results, statistics_chart_, phase_age_seconds_);
  if (is_overlay_visible_) return;
  // Ignore input for the first 0.5 s, so that a click to fire the weapon does not activate a
  // button by accident.
  if (phase_age_seconds_ < 0.5F) ui.consume_input();
  const ResultsChoice choice =
      draw_results_buttons(ui, model.frame, model.description.is_private_solo);
  if (choice == ResultsChoice::play_again) queue_command(command::VoteToStart{});
  if (choice == ResultsChoice::chat) overlay_ = MatchOverlay::chat;
  if (choice == ResultsChoice::leave) request_exit(model, MatchOverlay::confirm_leave);
}

void MatchScreen::request_exit(const MatchScreenModel& model, MatchOverlay confirmation_overlay) {
  const bool should_confirm = overlay_ != confirmation_overlay && !get_leave_warning(model).empty();
  overlay_ = should_confirm ? confirmation_overlay : MatchOverlay::none;
  if (!should_confirm)
    (confirmation_overlay == MatchOverlay::confirm_leave ? requests_.should_leave
                                                         : requests_.should_restart) = true;
}

void MatchScreen::open_requested_overlay(const UiContext& ui, const MatchScreenModel& model) {
  const bool is_solo = model.description.is_private_solo;
  const bool should_auto_pause =
      is_solo && is_gameplay_input_active_ && std::exchange(has_pending_focus_loss_, false);
  // On a page with widgets, Enter activates the focused widget instead of opening the chat.
  const bool is_activating_widget = !is_gameplay_input_active_ && !ui.get_widgets().empty() &&
                                    ui.devices.was_pressed(sf::Keyboard::Enter);
  // Escape opens the pause menu regardless of the bindings.
  if (ui.was_action_pressed(InputAction::menu) || ui.devices.was_pressed(sf::Keyboard::Escape) ||
      should_auto_pause) {
    overlay_ = MatchOverlay::pause;
  } else if (!is_solo && !is_activating_widget && ui.was_action_pressed(InputAction::chat)) {
    overlay_ = MatchOverlay::chat;
  }
}

void MatchScreen::draw_overlay(UiContext& ui, const MatchScreenModel& model) {
  if (overlay_ != MatchOverlay::chat || model.is_reconnecting)
    draw_dim_overlay(ui.canvas, ui.get_size(), 0.7F);
  if (model.is_reconnecting) {
    ui.open_page("reconnecting");
    const MatchRules& rules = model.frame.rules->match;
    const float elapsed_fraction =
        ui.get_page_age_seconds() /
        static_cast<float>(std::max(rules.reconnect_timeout_seconds, 1.0));
    std::string_view status_text = rules.is_free_for_all
                                       ? "Your seat, score and cards are held"
                                       : "Your character is safe, and your seat is held";
    if (elapsed_fraction > 1) status_text = "Your seat is no longer held";
    requests_.should_leave = draw_loading_screen(ui, "Reconnecting", status_text, elapsed_fraction);
  } else if (overlay_ == MatchOverlay::chat) {
    ui.open_page("chat");
    if (auto message = chat_panel_.draw_input_field(ui, get_chat_area(ui, model))) {
      requests_.chat_message = std::move(*message);
      overlay_ = MatchOverlay::none;
    }
  } else if (overlay_ == MatchOverlay::settings) {
    if (settings_screen_.draw_screen(ui)) overlay_ = MatchOverlay::pause;
  } else if (overlay_ == MatchOverlay::invite) {
    if (invite_dialog_.draw_dialog(ui, *model.hosting_status)) overlay_ = MatchOverlay::none;
  } else if (overlay_ != MatchOverlay::pause) {
    const auto is_confirmed =
        draw_confirmation_dialog(ui, overlay_ == MatchOverlay::confirm_leave ? "Leave" : "New run",
                                 get_leave_warning(model));
    if (is_confirmed == true) request_exit(model, overlay_);
    if (is_confirmed == false)
      overlay_ = phase_ == MatchPhase::cooldown ? MatchOverlay::none : MatchOverlay::pause;
  } else {
    ui.open_page("pause");
    const PauseChoice choice = draw_pause_menu(ui, model.frame, model.description.is_private_solo,
                                               model.hosting_status != nullptr);
    if (choice == PauseChoice::resume || ui.was_action_pressed(InputAction::menu))
      overlay_ = MatchOverlay::none;
    if (choice == PauseChoice::settings) overlay_ = MatchOverlay::settings;
    if (choice == PauseChoice::invite) overlay_ = MatchOverlay::invite;
    if (choice == PauseChoice::restart) request_exit(model, MatchOverlay::confirm_restart);
    if (choice == PauseChoice::leave) request_exit(model, MatchOverlay::confirm_leave);
  }
}

void MatchScreen::queue_command(std::optional<PlayerCommand> command) {
  if (command) requests_.commands.push_back(*command);
}

}  // namespace fivefold::ui
