#include "client/ui/hud/run_statistics_chart.hpp"

#include <utility>

#include "client/ui/toolkit/shapes.hpp"
#include "client/ui/toolkit/text_format.hpp"

namespace fivefold::ui {
namespace {

constexpr std::size_t max_chart_bar_count = 30;
constexpr std::size_t max_chart_marker_count = 64;

}  // namespace

void RunStatisticsChart::record_frame(const Frame& frame) {
  const MatchState& match = frame.match;
  if (std::exchange(run_number_, match.run_number) != match.run_number ||
      match.phase < MatchPhase::in_progress) {
    samples_.clear();
    markers_.clear();
  }
  if (match.phase != MatchPhase::in_progress) return;
  for (const GameEvent& event : frame.events) {
    if (markers_.size() == max_chart_marker_count) break;
    if (event.kind == EventKind::boss_spawned)
      markers_.push_back({match.elapsed_ticks, palette::danger});
    if (event.kind == EventKind::boss_died)
      markers_.push_back({match.elapsed_ticks, palette::gold});
  }
  if (!samples_.empty() && match.elapsed_ticks - samples_.back().tick < ticks_per_second) return;
  std::uint64_t kill_count = 0;
  for (const PlayerProfile& player : frame.profiles) kill_count += player.kill_count;
  samples_.push_back({match.elapsed_ticks, kill_count});
}

std::vector<float> RunStatisticsChart::compute_kills_per_minute(
    std::size_t max_bucket_count) const {
  if (samples_.size() < 2) return {};
  const std::size_t sample_interval_count = samples_.size() - 1;
  std::vector<float> rates(std::min(max_bucket_count, sample_interval_count));
  for (std::size_t bucket_index = 0; bucket_index < rates.size(); ++bucket_index) {
    const KillCountSample& start_sample =
        samples_[bucket_index * sample_interval_count / rates.size()];
    const KillCountSample& end_sample =
        samples_[(bucket_index + 1) * sample_interval_count / rates.size()];
    // The total decreases when a player leaves, so clamp the difference to 0.
    const auto kill_count = static_cast<double>(
        end_sample.kill_count - std::min(start_sample.kill_count, end_sample.kill_count));
    rates[bucket_index] =
        static_cast<float>(kill_count * 60 / to_seconds(end_sample.tick - start_sample.tick));
  }
  return rates;
}

void RunStatisticsChart::draw_chart(Canvas& canvas, const Rect& area,
                                    float animation_progress) const {
  draw_section_header(canvas, "KILLS A MINUTE", area.min + Vec2(2, 16), area.size().x - 4);
  const Rect plot_area{area.min + Vec2(2, 48), area.max - Vec2(2, 16)};
  const std::vector<float> rates = compute_kills_per_minute(max_chart_bar_count);
  if (rates.empty()) return;
  const float peak_rate = std::ranges::max(rates);
  const float bar_stride = plot_area.size().x / static_cast<float>(rates.size());
  Vec2 bar_origin{plot_area.min.x, plot_area.max.y};
  for (const float rate : rates) {
    const float fraction = rate / std::max(peak_rate, 1.0F) * animation_progress;
    const Color color = get_element_color(Element::fire);
    canvas.draw_rect({bar_origin - Vec2(0, 2 + fraction * plot_area.size().y),
                      bar_origin + Vec2(bar_stride - 2, 0)},
                     {lerp_color(color, theme::highlight, fraction), darken_color(color, 0.5F)});
    bar_origin.x += bar_stride;
  }
  const Tick start_tick = samples_.front().tick;
  const Tick end_tick = samples_.back().tick;
  for (const ChartMarker& marker : markers_) {
    const float fraction =
        static_cast<float>(marker.tick - start_tick) / static_cast<float>(end_tick - start_tick);
    const Vec2 top = plot_area.clamp_point(plot_area.min + Vec2(fraction * plot_area.size().x, 0));
    canvas.draw_line(top, {top.x, plot_area.max.y}, 1.5F, apply_opacity(marker.color, 0.7F));
    canvas.draw_sprite("icon/skull", {top - Vec2(0, 4), 0.8F}, marker.color);
  }
  const float baseline_y = area.max.y + 3;
  canvas.draw_text(format_duration(start_tick), {plot_area.min.x, baseline_y}, make_body_style(15));
  canvas.draw_text("Peak " + format_thousands(std::llround(peak_rate)),
                   {plot_area.get_center().x, baseline_y},
                   {15, theme::highlight, TextAlignment::center});
  canvas.draw_text(format_duration(end_tick), {plot_area.max.x, baseline_y},
                   make_body_style(15, palette::muted_gray, TextAlignment::right));
}

}  // namespace fivefold::ui
