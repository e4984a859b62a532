// Top HUD: match progress, boss health and the status of other players.
#pragma once

#include "client/ui/toolkit/ui_context.hpp"
#include "shared/game_state/frame.hpp"

namespace fivefold::ui {

/// Draws the experience bar, the level, the match clock and the spawn time of the next boss.
void draw_match_progress(UiContext& ui, const Frame& frame);

/// Draws the health and orbs of the living boss nearest to the camera target, if any.
void draw_boss_bar(UiContext& ui, const Frame& frame);

/// Draws each teammate's health or, in a free-for-all, the elimination leaderboard.
void draw_team_status(UiContext& ui, const Frame& frame);

/// Returns the profiles sorted by eliminations, then kills (both descending), then ascending id.
std::vector<const PlayerProfile*> rank_players(const Frame& frame);

}  // namespace fivefold::ui
