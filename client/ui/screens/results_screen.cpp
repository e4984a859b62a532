#include "client/ui/screens/results_screen.hpp"

#include <format>

#include "client/render/world/player_renderer.hpp"
#include "client/ui/cards/card_renderer.hpp"
#include "client/ui/screens/player_list.hpp"
#include "client/ui/toolkit/widgets.hpp"

namespace fivefold::ui {
namespace {

/// With more players than this, the screen shows a table instead of one panel per player.
constexpr std::size_t max_player_panel_count = 4;
constexpr float player_panel_width = 270;
constexpr float best_runs_width = 330;
constexpr float body_height = 496;

/// Parameters shared by the drawing functions of the results screen.
struct ResultsScreenContext {
  Canvas& canvas;
  const Frame& frame;
  const MatchResults& results;
  float age_seconds;

  bool is_free_for_all() const { return frame.rules->match.is_free_for_all; }
  float get_animation_progress() const { return ease_out(age_seconds - 0.2F, 0.9F); }

  /// Formats `value` scaled by the progress of the count-up animation.
  std::string format_animated_count(std::uint64_t value) const {
    const double progress = get_animation_progress();
    return format_thousands(
        progress < 1 ? static_cast<std::uint64_t>(static_cast<double>(value) * progress) : value);
  }
  std::array<std::string_view, 4> get_statistic_names() const {
    return {"DAMAGE", "KILLS", "REACTIONS", is_free_for_all() ? "ELIMINATIONS" : "REVIVES"};
  }
  std::array<std::uint64_t, 4> get_statistics(const PlayerResult& player) const {
    return {player.damage_dealt, player.profile.kill_count, player.reaction_count,
            is_free_for_all() ? player.profile.elimination_count : player.revive_count};
  }
  std::uint64_t sum_statistic(std::size_t statistic_index) const {
    std::uint64_t sum = 0;
    for (const PlayerResult& player : results.players)
      sum += get_statistics(player)[statistic_index];
    return sum;
  }
  std::uint64_t get_total_kill_count() const { return sum_statistic(1); }
};

/// Returns the 1-based rank by elimination count. Tied players have the same rank.
std::size_t compute_rank(const PlayerResult& player, const MatchResults& results) {
  return 1 + std::ranges::count_if(results.players, [&](const PlayerResult& other) {
           return other.profile.elimination_count > player.profile.elimination_count;
         });
}

void draw_run_summary(const ResultsScreenContext& context, const Rect& area) {
  std::uint32_t max_level = 0;
  for (const PlayerResult& player : context.results.players)
    max_level = std::max(max_level, player.profile.level);
  struct RunSummaryItem {
    std::string_view name;
    std::string value;
    std::string_view icon_name;
    Color color;
  };
  const std::array<RunSummaryItem, 4> items{
      {{"TIME", format_duration(context.results.duration_ticks), "icon/clock", palette::brass},
       {context.is_free_for_all() ? "TOP LEVEL" : "LEVEL", context.format_animated_count(max_level),
        "icon/exp", palette::experience},
       {"KILLS", context.format_animated_count(context.get_total_kill_count()), "icon/attack",
        get_element_color(Element::fire)},
       context.is_free_for_all()
           ? RunSummaryItem{"ELIMINATIONS", context.format_animated_count(context.sum_statistic(3)),
                            "icon/skull", palette::bone}
           : RunSummaryItem{"BOSSES",
                            context.format_animated_count(context.results.boss_kill_count),
                            "icon/skull", palette::danger}}};
  Canvas& canvas = context.canvas;
  CellLayout cells = CellLayout::make_row(area, items.size(), 14);
  for (const RunSummaryItem& item : items) {
    const Rect cell = cells.take_next_cell();
    const Vec2 icon_center = cell.get_center() - Vec2(70, 0);
    draw_panel(canvas, cell);
    canvas.draw_glow(icon_center, 40, to_additive(item.color, 0.4F));
    canvas.draw_sprite(item.icon_name, {icon_center, 2}, lighten_color(item.color, 0.25F));
    draw_fitted_text(canvas, item.value, icon_center + Vec2(34, 6), make_heading_style(34),
                     cell.max.x - icon_center.x - 40);
    canvas.draw_text(item.name, icon_center + Vec2(35, 26),
                     {.size = 15, .color = palette::brass, .letter_spacing = 2});
  }
}

/// Draws the full character sprite over a glow, with the weapon equipped at the end of the run.
void draw_player_character(const ResultsScreenContext& context, PlayerId player_id,
                           const Transform2D& transform, Color glow_color) {
  Canvas& canvas = context.canvas;
  const Frame& frame = context.frame;
  const PlayerRenderState* player = find_by_id(frame.players, player_id);
  const WeaponDefinition& weapon =
      frame.rules->weapons[player != nullptr ? player->weapon_index : 0];
  const float idle_oscillation =
      std::sin(context.age_seconds * 2.4F + static_cast<float>(player_id));
  const auto transform_scope = canvas.push_transform(transform);
  canvas.draw_sprite("ui/rays", {{0, -4}, 0.66F, context.age_seconds * 0.1F},
                     to_additive(glow_color, 0.35F));
  canvas.draw_glow({0, -4}, 54, to_additive(glow_color, 0.5F));
  canvas.draw_glow({0, 24}, {34, 10}, palette::near_black);
  world::draw_player_rig(
      canvas, {.body_transform = {.axis_scale = {1, 1 + 0.015F * idle_oscillation}},
               .player_color = get_player_color(player_id, frame.local_player.id),
               .cape_angle = 0.1F * idle_oscillation,
               .weapon_sprite = &canvas.get_atlas().get_sprite_or_fallback("weapon", weapon.name),
               .weapon_transform = {.position = {3, 6}, .angle = 0.05F * idle_oscillation - 0.1F}});
}

void draw_player_panel(const ResultsScreenContext& context, const PlayerResult& player,
                       const Rect& area) {
  Canvas& canvas = context.canvas;
  const bool is_only_player = context.results.players.size() == 1;
  const bool is_highlighted = player.is_top_ranked && !is_only_player;
  const Color player_color = get_player_color(player.profile.id, context.frame.local_player.id);
  const Vec2 top_center{area.get_center().x, area.min.y};
  const Rect content_area = area.expand_by(-18);
  if (is_highlighted)
    canvas.draw_glow(area.get_center(), area.size() * 0.85F, to_additive(palette::gold, 0.3F));
  draw_panel(canvas, area, is_highlighted ? palette::gold : player_color, 18);
  canvas.draw_outline(make_chamfered_rect(area.expand_by(-7), 14), 1,
                      apply_opacity(is_highlighted ? palette::gold : player_color, 0.3F));
  draw_player_character(
      context, player.profile.id,
      {top_center + Vec2(0, is_only_player ? 190 : 102), is_only_player ? 2.7F : 1.85F},
      is_highlighted ? palette::gold : player_color);
  if (is_highlighted) {
    draw_badge(canvas, top_center, context.is_free_for_all() ? "WINNER" : "BEST", palette::gold);
  } else if (context.is_free_for_all()) {
    draw_badge(canvas, top_center, format_ordinal(compute_rank(player, context.results)),
               palette::muted_gray);
  }
  const float name_y = top_center.y + (is_only_player ? 340.0F : 184.0F);
  draw_fitted_text(canvas, player.profile.name, {top_center.x, name_y},
                   make_outlined_style(27, palette::white, TextAlignment::center),
                   content_area.size().x);

  const auto statistics = context.get_statistics(player);
  CellLayout rows = CellLayout::make_column(
      make_rect(content_area.min.x, name_y + (is_only_player ? 26.0F : 16.0F),
                content_area.size().x, 34),
      4);
  // With one player, omit the last statistic (revives or eliminations) and the comparison bars.
  for (std::size_t i = 0; i < statistics.size() - (is_only_player ? 1 : 0); ++i) {
    const Rect row = rows.take_next_cell();
    double max_value = 1;
    for (const PlayerResult& other : context.results.players)
      max_value = std::max(max_value, static_cast<double>(context.get_statistics(other)[i]));
    const float fraction = static_cast<float>(static_cast<double>(statistics[i]) / max_value) *
                           context.get_animation_progress();
    draw_row_background(canvas, row);
    if (!is_only_player)
      canvas.draw_rect(make_rect(row.min.x + 3, row.max.y - 3, (row.size().x - 6) * fraction, 3),
                       player_color);
    canvas.draw_text(context.get_statistic_names()[i], {row.min.x + 10, row.min.y + 22},
                     {.size = 15, .color = palette::muted_gray, .letter_spacing = 1});
    canvas.draw_text(context.format_animated_count(statistics[i]), {row.max.x - 10, row.min.y + 23},
                     {21, palette::white, TextAlignment::right});
  }
  if (is_only_player) return;
  draw_inventory_tiles(canvas, player.profile.inventory, *context.frame.rules,
                       {{content_area.min.x + 8, top_center.y + 358}, area.max - Vec2(14, 6)},
                       area.size().x > 380 ? 50 : 37);
}

void draw_player_results(const ResultsScreenContext& context, const Rect& area) {
  const std::vector<PlayerResult>& players = context.results.players;
  if (players.size() == 1) {
    const Rect inventory_area{area.min + Vec2(334, 0), area.max};
    draw_player_panel(context, players[0], make_rect(area.min, {320, area.size().y}));
    draw_panel(context.canvas, inventory_area, theme::border, 18);
    draw_section_header(context.canvas, "BUILD", inventory_area.min + Vec2(20, 34),
                        inventory_area.size().x - 40);
    draw_inventory_list(context.canvas, players[0].profile.inventory, *context.frame.rules,
                        {inventory_area.min + Vec2(18, 60), inventory_area.max - 18.0F}, 2);
    return;
  }
  if (players.size() <= max_player_panel_count) {
    CellLayout cells = CellLayout::make_row(area, players.size(), 14);
    for (const PlayerResult& player : players)
      draw_player_panel(context, player, cells.take_next_cell());
    return;
  }
  std::vector<PlayerTableRow> rows;
  for (const PlayerResult& player : players) {
    rows.push_back({&player.profile, {}, player.is_top_ranked});
    for (const std::uint64_t value : context.get_statistics(player))
      rows.back().values.push_back(context.format_animated_count(value));
  }
  draw_panel(context.canvas, area, theme::border, 18);
  draw_player_table(context.canvas, context.frame, area.expand_by(-12),
                    context.get_statistic_names(), rows);
}

void draw_best_runs(const ResultsScreenContext& context, std::span<const RunRecord> runs,
                    const Rect& area) {
  constexpr std::size_t max_row_count = 4;
  Canvas& canvas = context.canvas;
  const MatchResults& results = context.results;
  const Rect content_area = area.expand_by(-18);
  // Identify this run by kill count as well, because runs that reach a time limit have equal
  // durations.
  const auto current_run = std::ranges::find_if(runs, [&](const RunRecord& run) {
    return !results.is_practice && run.duration_ticks == results.duration_ticks &&
           run.kill_count == context.get_total_kill_count();
  });
  const auto current_run_index = static_cast<std::size_t>(current_run - runs.begin());
  const bool is_listed = current_run != runs.end();
  draw_panel(canvas, area, theme::border, 18);
  draw_section_header(canvas, "BEST RUNS", content_area.min + Vec2(2, 20),
                      content_area.size().x - 4);
  if (is_listed && current_run_index == 0)
    draw_badge(canvas, {area.get_center().x, area.min.y}, "NEW BEST", palette::gold);
  if (results.is_practice)
    draw_badge(canvas, {area.get_center().x, area.min.y}, "PRACTICE", palette::muted_gray);
  CellLayout rows = CellLayout::make_column(
      make_rect(content_area.min + Vec2(0, 44), {content_area.size().x, 50}), 4);
  for (std::size_t row_index = 0; row_index < max_row_count; ++row_index) {
    // The last row shows the current run if it ranks below the visible rows.
    const std::size_t run_index = is_listed && row_index + 1 == max_row_count
                                      ? std::max(row_index, current_run_index)
                                      : row_index;
    const Rect row = rows.take_next_cell();
    const bool has_record = run_index < runs.size();
    draw_row_background(canvas, row);
    canvas.draw_text(std::to_string(run_index + 1), row.min + Vec2(20, 33),
                     make_heading_style(22, has_record ? palette::brass : theme::disabled,
                                        TextAlignment::center));
    if (!has_record) continue;
    const RunRecord& run = runs[run_index];
    if (run_index == current_run_index)
      canvas.draw_outline(make_chamfered_rect(row, 4), 1.6F, palette::gold);
    std::string names;
    for (const std::string& name : run.player_names) names += (names.empty() ? "" : ", ") + name;
    canvas.draw_text(format_duration(run.duration_ticks), row.min + Vec2(42, 23),
                     {20, run_index == current_run_index ? palette::gold : palette::white});
    canvas.draw_text(
        std::format("Level {}  ·  {} kills", run.level, format_thousands(run.kill_count)),
        {row.max.x - 10, row.min.y + 22}, make_body_style(15, palette::bone, TextAlignment::right));
    draw_fitted_text(canvas, names, row.min + Vec2(42, 42), make_body_style(16), row.size().x - 52);
  }
}

}  // namespace

Announcement make_outcome_announcement(const Frame& frame, const MatchResults* results) {
  if (!frame.rules->match.is_free_for_all) {
    if (frame.match.outcome == MatchOutcome::victory)
      return {"VICTORY", "You outlasted the horde", palette::gold};
    return {"DEFEAT", "You held out for " + format_duration(frame.match.elapsed_ticks),
            theme::warning};
  }
  Announcement announcement{"TIME IS UP", "", palette::gold};
  if (results == nullptr) return announcement;
  const auto winner_count =
      std::ranges::count(results->players, true, &PlayerResult::is_top_ranked);
  std::string rank_text;
  for (const PlayerResult& player : results->players) {
    const bool is_local_player = player.profile.id == frame.local_player.id;
    if (is_local_player && player.is_top_ranked) announcement.title = "VICTORY";
    if (is_local_player && !player.is_top_ranked) {
      rank_text =
          std::format("  ·  You came {} of {}", format_ordinal(compute_rank(player, *results)),
                      results->players.size());
    }
    if (!player.is_top_ranked) continue;
    announcement.detail = winner_count > 1 ? std::format("{} players share the win", winner_count)
                                           : player.profile.name + " wins";
  }
  announcement.detail += rank_text;
  return announcement;
}

void draw_results(UiContext& ui, const Frame& frame,
                  const protocol::MatchResultsMessage& match_results,
                  const RunStatisticsChart& statistics_chart, float age_seconds) {
  const ResultsScreenContext context{ui.canvas, frame, match_results.results, age_seconds};
  const Vec2 center = ui.get_center();
  const auto opacity_scope = ui.canvas.push_transform({}, ease_out(age_seconds, 0.3F));
  draw_dim_overlay(ui.canvas, ui.get_size(), 0.78F);
  draw_banner(ui, make_outcome_announcement(frame, &context.results), center.y - 362, 64);

  const auto panel_count =
      static_cast<float>(std::min(context.results.players.size(), max_player_panel_count));
  const float players_width = std::max(panel_count * (player_panel_width + 14) - 14, 838.0F);
  // Omit the best runs in a free-for-all: they are ranked by duration, and every free-for-all ends
  // at the time limit.
  const float width =
      context.is_free_for_all() ? players_width + 160 : players_width + 14 + best_runs_width;
  const Vec2 top_left = center - Vec2(width / 2, 184);
  draw_run_summary(context, make_rect(top_left - Vec2(0, 100), {width, 76}));
  draw_player_results(
      context,
      make_rect(top_left, {context.is_free_for_all() ? width : players_width, body_height}));
  if (context.is_free_for_all()) return;
  const Rect best_runs_area =
      make_rect(top_left + Vec2(players_width + 14, 0), {best_runs_width, 292});
  const Rect chart_area{best_runs_area.min + Vec2(0, 306), top_left + Vec2(width, body_height)};
  draw_best_runs(context, match_results.best_runs, best_runs_area);
  draw_panel(ui.canvas, chart_area, theme::border, 18);
  statistics_chart.draw_chart(ui.canvas, chart_area.expand_by(-18),
                              context.get_animation_progress());
}

ResultsChoice draw_results_buttons(UiContext& ui, const Frame& frame, bool is_solo) {
  std::string countdown_text =
      std::format("Next run in {}", ceil_to_seconds(frame.match.countdown_ticks));
  if (frame.players.size() > 1) countdown_text += "  ·  " + format_vote_count(frame);
  ui.canvas.draw_text(countdown_text, ui.get_center() + Vec2(0, 418),
                      make_outlined_style(19, palette::muted_gray, TextAlignment::center));
  const Vec2 top_left = ui.get_center() + Vec2(is_solo ? -258 : -336, 332);
  ResultsChoice choice = ResultsChoice::none;
  if (draw_button(ui, "Play again", make_rect(top_left, {320, 56}),
                  has_local_player_voted(frame) ? ButtonStyle::selected : ButtonStyle::primary) ||
      ui.was_action_pressed(input::InputAction::vote)) {
    choice = ResultsChoice::play_again;
  }
  CellLayout cells = CellLayout::make_row(
      make_rect(top_left + Vec2(336, 0), {is_solo ? 180 : 336, 56}), is_solo ? 1 : 2, 16);
  if (!is_solo && draw_button(ui, "Chat", cells.take_next_cell())) choice = ResultsChoice::chat;
  if (draw_button(ui, "Leave", cells.take_next_cell())) choice = ResultsChoice::leave;
  return choice;
}

}  // namespace fivefold::ui
