#include "client/ui/hud/announcement_queue.hpp"

#include <format>

#include "client/ui/hud/world_indicators.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

constexpr float announcement_duration_seconds = 3;
constexpr std::size_t max_announcement_count = 4;

std::string get_player_name(const Frame& frame, std::uint32_t player_id) {
  const PlayerProfile* profile = find_by_id(frame.profiles, player_id);
  return profile != nullptr ? profile->name : "Someone";
}

std::optional<Announcement> make_death_announcement(const GameEvent& event, const Frame& frame) {
  if (event.player_id == frame.local_player.id) return std::nullopt;
  const std::string name = get_player_name(frame, event.player_id);
  if (!frame.rules->match.is_free_for_all)
    return Announcement{"TEAMMATE DOWN", "Stand by " + name + " to revive them", theme::warning};
  if (event.subject_id != frame.local_player.id) return std::nullopt;
  return Announcement{"ELIMINATION", "You got " + name, palette::gold};
}

Announcement make_objective_announcement(const MatchRules& rules) {
  if (rules.is_free_for_all) return {"FREE-FOR-ALL", "The most eliminations win", theme::highlight};
  return {
      "HOLD OUT",
      rules.time_limit_seconds > 0 ? "Last until the clock runs out" : "Last as long as you can",
      theme::highlight};
}

}  // namespace

std::optional<Announcement> make_announcement(const GameEvent& event, const Frame& frame) {
  const Rules& rules = *frame.rules;
  const Color threat_color = lighten_color(palette::danger, 0.2F);
  switch (event.kind) {
    case EventKind::boss_spawned:
      return Announcement{to_upper_ascii(rules.boss.title), "has entered the arena", threat_color};
    case EventKind::boss_died:
      return Announcement{"BOSS DEFEATED", rules.boss.title + " has fallen", palette::gold};
    case EventKind::formation_announced:
      return Announcement{to_upper_ascii(rules.formations[event.definition_index].title),
                          "Flyers are coming", threat_color, event.position};
    case EventKind::player_died:
      return make_death_announcement(event, frame);
    default:
      return std::nullopt;
  }
}

void AnnouncementQueue::update_announcements(const Frame& frame, float delta_seconds) {
  if (frame.match.phase != MatchPhase::in_progress) {
    queue_.clear();
    max_elapsed_ticks_.reset();
    return;
  }
  if (frame.match.is_paused) delta_seconds = 0;
  age_seconds_ =
      queue_.empty() ? 0 : age_seconds_ + delta_seconds * static_cast<float>(queue_.size());
  if (age_seconds_ > announcement_duration_seconds) {
    queue_.pop_front();
    age_seconds_ = 0;
  }
  const Tick final_minute_start_tick = to_ticks(frame.rules->match.time_limit_seconds - 60);
  if (!max_elapsed_ticks_) {
    queue_.push_back(make_objective_announcement(frame.rules->match));
  } else if (*max_elapsed_ticks_ < final_minute_start_tick &&
             frame.match.elapsed_ticks >= final_minute_start_tick) {
    queue_.push_back({"LAST MINUTE", "The clock is running out", theme::warning});
  }
  max_elapsed_ticks_ = std::max(frame.match.elapsed_ticks, max_elapsed_ticks_.value_or(0));
  for (const GameEvent& event : frame.events) {
    if (event.kind == EventKind::player_died && event.player_id == frame.local_player.id)
      killer_name_ =
          event.subject_id == invalid_player_id ? "" : get_player_name(frame, event.subject_id);
    auto announcement = make_announcement(event, frame);
    if (announcement && queue_.size() < max_announcement_count)
      queue_.push_back(std::move(*announcement));
  }
}

void AnnouncementQueue::draw_announcement(UiContext& ui, const Camera& camera) const {
  if (queue_.empty()) return;
  const Announcement& announcement = queue_.front();
  const auto opacity_scope = ui.canvas.push_transform(
      {},
      ease_out(age_seconds_, 0.25F) * ease_out(announcement_duration_seconds - age_seconds_, 0.4F));
  // Move the banner down if the off-screen indicator is at the top edge, where they would overlap.
  const bool is_source_above = announcement.source_position &&
                               announcement.source_position->y < camera.get_visible_area().min.y;
  draw_banner(ui, announcement,
              (is_source_above ? 280.0F : 190.0F) + 14 * ease_out(age_seconds_, 0.4F), 38);
  if (announcement.source_position)
    draw_offscreen_indicator(ui, camera, *announcement.source_position, "icon/skull",
                             announcement.color);
}

void draw_banner(UiContext& ui, const Announcement& announcement, float y, float font_size) {
  Canvas& canvas = ui.canvas;
  const auto transform_scope = canvas.push_transform({{ui.get_center().x, y}});
  const float half_height = font_size * 0.6F + 24;
  const auto draw_band = [&](float top, float bottom, Color color) {
    for (const float end_x : {-font_size * 12, font_size * 12}) {
      canvas.draw_quad({{{0, top}, {end_x, top}, {end_x, bottom}, {0, bottom}}},
                       {color, palette::transparent, palette::transparent, color});
    }
  };
  draw_band(-half_height, half_height, apply_opacity(palette::near_black, 0.9F));
  draw_band(-half_height - 2, -half_height, announcement.color);
  draw_band(half_height, half_height + 2, announcement.color);
  canvas.draw_glow({0, -12}, {font_size * 7, font_size * 1.3F},
                   to_additive(announcement.color, 0.35F));
  draw_fitted_text(canvas, announcement.title, {0, font_size * 0.35F - 12},
                   make_title_style(font_size, announcement.color), ui.get_size().x);
  canvas.draw_text(
      announcement.detail, {0, font_size * 0.42F + 16},
      make_outlined_style(font_size > 50 ? 23 : 19, palette::bone, TextAlignment::center));
}

void AnnouncementQueue::draw_death_notice(UiContext& ui, const Frame& frame) const {
  const PlayerRenderState* local_player = find_by_id(frame.players, frame.local_player.id);
  if (local_player == nullptr || local_player->state != CharacterState::dead) return;
  Announcement announcement{"YOU ARE DOWN", "A teammate can revive you by standing at your body",
                            theme::warning};
  if (frame.local_player.respawn_tick > 0) {
    announcement.detail = std::format(
        "Back in {}", ceil_to_seconds(frame.local_player.respawn_tick - frame.match.world_tick));
    if (!killer_name_.empty())
      announcement.detail = killer_name_ + " got you  ·  " + announcement.detail;
  } else if (local_player->revive_progress > 0) {
    announcement = {"REVIVING", std::format("{:.0f}%", local_player->revive_progress * 100),
                    palette::health};
  }
  const float y = ui.get_size().y - 270;
  draw_banner(ui, announcement, y, 38);
  if (frame.local_player.spectated_player_id == frame.local_player.id) return;
  draw_prompt(ui.canvas, {ui.get_center().x, y + 84},
              ui.get_binding_label(input::InputAction::interact),
              std::format("Watching {}: switch",
                          get_player_name(frame, frame.local_player.spectated_player_id)));
}

}  // namespace fivefold::ui
