// End-of-run results screen.
#pragma once

#include "client/ui/hud/announcement_queue.hpp"
#include "client/ui/hud/run_statistics_chart.hpp"
#include "shared/protocol/messages.hpp"

namespace fivefold::ui {

/// Returns the banner for the match outcome: defeat, victory or the winner of a free-for-all.
/// `results` is null until they are received from the server.
Announcement make_outcome_announcement(const Frame& frame, const MatchResults* results);

/// Draws the results. `age_seconds`, the time since the screen opened, drives the fade-in and
/// count-up animations.
void draw_results(UiContext& ui, const Frame& frame,
                  const protocol::MatchResultsMessage& match_results,
                  const RunStatisticsChart& statistics_chart, float age_seconds);

enum class ResultsChoice : std::uint8_t { none, play_again, chat, leave };

ResultsChoice draw_results_buttons(UiContext& ui, const Frame& frame, bool is_solo);

}  // namespace fivefold::ui
