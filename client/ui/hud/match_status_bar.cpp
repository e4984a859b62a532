#include "client/ui/hud/match_status_bar.hpp"

#include <format>

#include "client/ui/cards/card_description.hpp"
#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

constexpr Tick boss_warning_ticks = 15 * ticks_per_second;

/// With more teammates than this, the list uses compact rows.
constexpr std::size_t max_full_size_row_count = 5;

void draw_clock(Canvas& canvas, Tick clock_ticks) {
  const std::array<Vec2, 4> background_vertices{{{-122, 14}, {-94, 70}, {94, 70}, {122, 14}}};
  canvas.draw_outline(background_vertices, 6, palette::near_black);
  canvas.draw_polygon(background_vertices, palette::panel);
  canvas.draw_polyline(background_vertices, 1.6F, palette::brass);
  // Use a fixed advance per digit, so that the layout does not shift when a digit changes.
  const std::string text = format_duration(clock_ticks);
  float x = -(static_cast<float>(text.size()) * 29 - 14) / 2;
  for (const char character : text) {
    const float width = character == ':' ? 15 : 29;
    canvas.draw_text({&character, 1}, {x + width / 2, 58},
                     {46, palette::white, TextAlignment::center, FontFace::title});
    x += width;
  }
}

/// Returns the label that replaces a teammate's element icons, or "" if the teammate is alive and
/// connected.
std::string_view get_status_label(const PlayerState& player) {
  if (player.is_disconnected) return "AWAY";
  if (player.state == CharacterState::dead) return player.revive_progress > 0 ? "REVIVING" : "DOWN";
  return player.state == CharacterState::alive ? "" : "LOADING";
}

void draw_teammate(Canvas& canvas, const Frame& frame, const PlayerState& player,
                   const PlayerProfile& profile, bool is_compact) {
  const bool is_dead = player.state == CharacterState::dead;
  const std::string_view status_label = get_status_label(player);
  const Color alert_color = player.revive_progress > 0 ? palette::health : theme::warning;
  const float height = is_compact ? 30 : 46;
  const float baseline_y = is_compact ? 17 : 21;
  draw_panel(canvas, make_rect(0, 0, 222, height), is_dead ? alert_color : theme::border, 8);
  draw_portrait(canvas, {2, height / 2 + 2}, height * 0.6F,
                status_label.empty() ? get_player_color(player.id, frame.local_player.id)
                                     : make_color(0x606878));

  float right_x = 208;
  if (status_label.empty()) {
    for (const Element element : collect_unlocked_elements(profile.inventory, *frame.rules)) {
      draw_element_icon(canvas, element, {right_x - 8, baseline_y - 6}, 0.72F);
      right_x -= 20;
    }
  } else {
    right_x -=
        canvas.draw_text(status_label, {right_x, baseline_y},
                         {15, is_dead ? alert_color : palette::muted_gray, TextAlignment::right});
  }
  draw_fitted_text(canvas, profile.name, {40, baseline_y}, {is_compact ? 16.0F : 18.0F},
                   right_x - 46);
  const float health_fraction =
      player.health / compute_loadout(profile.inventory, *frame.rules).stats.max_health;
  draw_progress_bar(
      canvas, make_rect(40, baseline_y + (is_compact ? 5.0F : 8.0F), 168, is_compact ? 4 : 8),
      is_dead ? ProgressBar{player.revive_progress, palette::white}
              : ProgressBar{health_fraction,
                            health_fraction < 0.3F ? palette::damage : palette::health});
}

void draw_leaderboard(Canvas& canvas, const Frame& frame) {
  const std::vector<const PlayerProfile*> players = rank_players(frame);
  draw_panel(canvas, make_rect(20, 32, 250, 48 + static_cast<float>(players.size()) * 28));
  draw_section_header(canvas, "ELIMINATIONS", {36, 58}, 218);
  float y = 94;
  for (const PlayerProfile* player : players) {
    const Color color = get_player_color(player->id, frame.local_player.id);
    if (player->id == frame.local_player.id)
      canvas.draw_rect(make_rect(26, y - 20, 238, 27), apply_opacity(color, 0.3F));
    draw_player_icon(canvas, {{46, y - 6}, 0.65F}, color);
    draw_fitted_text(canvas, player->name, {66, y}, {18}, 150);
    canvas.draw_text(std::to_string(player->elimination_count), {254, y},
                     make_heading_style(20, theme::highlight, TextAlignment::right));
    y += 28;
  }
}

}  // namespace

void draw_match_progress(UiContext& ui, const Frame& frame) {
  Canvas& canvas = ui.canvas;
  const MatchState& match = frame.match;
  const float width = ui.get_size().x;
  canvas.draw_rect(make_rect(0, 0, width, 110),
                   {apply_opacity(palette::near_black, 0.85F), palette::transparent});
  draw_progress_bar(canvas, make_rect(0, 2, width, 10),
                    {frame.local_player.level_progress, palette::experience, 20});
  canvas.draw_glow({width * frame.local_player.level_progress, 7}, {34, 16},
                   to_additive(lighten_color(palette::experience), 0.9F));

  const auto transform_scope = canvas.push_transform({{width / 2, 0}});
  const Tick time_limit_ticks = to_ticks(frame.rules->match.time_limit_seconds);
  // With a time limit, the clock shows the remaining time, rounded up to whole seconds.
  draw_clock(canvas, time_limit_ticks > 0
                         ? time_limit_ticks - match.elapsed_ticks + ticks_per_second - 1
                         : match.elapsed_ticks);
  if (const PlayerProfile* profile = find_by_id(frame.profiles, frame.local_player.id)) {
    canvas.draw_text(
        std::format("LEVEL {}", profile->level), {-134, 49},
        make_heading_style(25, lighten_color(palette::experience, 0.45F), TextAlignment::right));
  }
  if (match.next_boss_tick > 0) {
    const bool is_boss_imminent = match.next_boss_tick - match.elapsed_ticks < boss_warning_ticks;
    const Color color = is_boss_imminent
                            ? lerp_color(palette::bone, palette::danger, ui.compute_pulse(1))
                            : palette::bone;
    canvas.draw_sprite("icon/skull", {{148, 40}}, color);
    canvas.draw_text("NEXT BOSS " + format_duration(match.next_boss_tick), {168, 47},
                     make_outlined_style(19, color));
  }
}

void draw_boss_bar(UiContext& ui, const Frame& frame) {
  const ActorState* boss = nullptr;
  int boss_count = 0;
  for (const ActorState& actor : frame.actors) {
    if (actor.kind != ActorKind::boss || actor.pose == ActorPose::dead) continue;
    ++boss_count;
    if (boss == nullptr || is_within_distance(actor.position, frame.camera_target,
                                              distance(boss->position, frame.camera_target)))
      boss = &actor;
  }
  if (boss == nullptr) return;

  Canvas& canvas = ui.canvas;
  const auto transform_scope = canvas.push_transform({{ui.get_center().x - 320, 80}});
  draw_panel(canvas, make_rect(0, 0, 640, 50));
  const std::string title = to_upper_ascii(frame.rules->boss.title) +
                            (boss_count > 1 ? std::format("  ×{}", boss_count) : "");
  draw_fitted_text(canvas, title, {18, 22},
                   {18, palette::bone, TextAlignment::left, FontFace::title, 0, 2}, 290);
  draw_progress_bar(canvas, make_rect(18, 29, 518, 12),
                    {boss->health_fraction, palette::danger, 10});
  std::uint64_t living_orb_count = 0;
  for (const ActorState& orb : frame.actors) {
    if (orb.kind != ActorKind::orb || orb.boss_id != boss->id) continue;
    const bool is_alive = orb.pose != ActorPose::dead;
    living_orb_count += is_alive ? 1 : 0;
    const Vec2 position{562 + static_cast<float>(orb.variant) * 28, 25};
    canvas.draw_disc(position, 13, palette::near_black);
    canvas.draw_disc(position, 11.5F, is_alive ? palette::danger : make_color(0x262B3D));
    canvas.draw_sprite(get_orb_icon(canvas.get_atlas(), static_cast<OrbRole>(orb.variant)),
                       {position, 0.65F}, is_alive ? palette::white : palette::muted_gray);
  }
  canvas.draw_text(
      boss->is_shielded ? "SHIELDED: BREAK " + format_count(living_orb_count, "ORB", "ORBS")
                        : "EXPOSED: STRIKE NOW",
      {536, 21},
      {16,
       boss->is_shielded ? lighten_color(palette::muted_gray)
                         : lerp_color(palette::white, palette::gold, ui.compute_pulse(2)),
       TextAlignment::right});
}

void draw_team_status(UiContext& ui, const Frame& frame) {
  if (frame.rules->match.is_free_for_all) {
    draw_leaderboard(ui.canvas, frame);
    return;
  }
  const bool is_compact = frame.players.size() > max_full_size_row_count + 1;
  Vec2 top_left{46, 32};
  for (const PlayerRenderState& player : frame.players) {
    const PlayerProfile* profile = find_by_id(frame.profiles, player.id);
    if (player.id == frame.local_player.id || profile == nullptr) continue;
    const auto transform_scope = ui.canvas.push_transform({top_left});
    draw_teammate(ui.canvas, frame, player, *profile, is_compact);
    top_left.y += is_compact ? 36 : 58;
  }
}

std::vector<const PlayerProfile*> rank_players(const Frame& frame) {
  std::vector<const PlayerProfile*> players;
  players.reserve(frame.profiles.size());
  for (const PlayerProfile& profile : frame.profiles) players.push_back(&profile);
  std::ranges::sort(players, std::greater(), [](const PlayerProfile* player) {
    return std::tuple(player->elimination_count, player->kill_count, -player->id);
  });
  return players;
}

}  // namespace fivefold::ui
