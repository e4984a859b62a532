// Samples kill counts on the client during a run and charts them on the results screen.
#pragma once

#include <vector>

#include "client/render/canvas/canvas.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

class RunStatisticsChart {
 public:
  /// Records samples and boss events. Call once per frame. A new run clears the recorded data.
  void record_frame(const Frame& frame);

  /// Divides the run into at most `max_bucket_count` buckets of approximately equal duration and
  /// returns the kills per minute of all players in each. Returns an empty vector if there are
  /// fewer than two samples.
  std::vector<float> compute_kills_per_minute(std::size_t max_bucket_count) const;

  /// Draws the kill rates as a bar chart with markers for boss spawns and deaths.
  /// `animation_progress` (0 to 1) scales the bar heights.
  void draw_chart(Canvas& canvas, const Rect& area, float animation_progress) const;

 private:
  struct KillCountSample {
    Tick tick = 0;
    std::uint64_t kill_count = 0;  ///< Cumulative, summed over all players.
  };
  struct ChartMarker {
    Tick tick = 0;
    Color color;
  };

  std::uint16_t run_number_ = 0;
  std::vector<KillCountSample> samples_;  ///< One sample per second of match time.
  std::vector<ChartMarker> markers_;
};

}  // namespace fivefold::ui
